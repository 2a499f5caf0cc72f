use joinbench_model::{Instance, Node, Table};

use crate::{Router, UNREACHABLE};

/// So many routes to the sink are measured between two calls of a watcher.
const ROUTES_AT_ONCE: usize = 1 << 12;

/// The cost of every route that a placement can depend on, indexed by node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HopTables {
    /// h(R, v) and h(S, v): the mean over the table's sources, by their shares of its tuples.
    pub from_table: [Vec<f64>; 2],
    /// The hops of the route from v to the sink, which are its cost where every link costs 1.
    pub to_sink: Vec<u32>,
    /// h(v, Q): the cost of the route from v to the sink.
    pub cost_to_sink: Vec<f64>,
}

impl HopTables {
    /// `router` must be the instance's.
    pub fn new(instance: &Instance, router: &Router) -> HopTables {
        HopTables::watched(instance, router, |_| true).expect("nothing stops it")
    }

    /// As [`new`](Self::new). Between batches of work `watch` hears what share is done, and gives
    /// up on the tables by answering `false`.
    pub fn watched(
        instance: &Instance,
        router: &Router,
        mut watch: impl FnMut(f64) -> bool,
    ) -> Option<HopTables> {
        let nodes: Vec<Node> = instance.network.nodes().collect();
        let mut from = |table: Table| {
            let mut watch = |share| watch((table.index() as f64 + share) / 2.0);
            router.watched_mean_costs(instance.source_weights(table), &nodes, &mut watch)
        };
        let (from_r, from_s) = (from(Table::R)?, from(Table::S)?);
        let mut routes = router.to(instance.sink);
        let mut measured = (Vec::new(), Vec::new());
        for batch in nodes.chunks(ROUTES_AT_ONCE) {
            watch(1.0).then_some(())?;
            let measure = |&node| routes.measure(node).unwrap_or((UNREACHABLE, f64::INFINITY));
            measured.extend(batch.iter().map(measure));
        }
        let (to_sink, cost_to_sink) = measured;
        Some(HopTables { from_table: [from_r, from_s], to_sink, cost_to_sink })
    }
}
