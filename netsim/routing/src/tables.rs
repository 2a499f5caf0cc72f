use joinbench_model::{Instance, Node, RouteFinder, Table};

use crate::{Router, UNREACHABLE};

/// The cost of every route that a placement can depend on, indexed by node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HopTables {
    /// h(R, v) and h(S, v): the mean over the table's sources.
    pub from_table: [Vec<f64>; 2],
    /// The hops of the route from v to the sink, which are its cost where every link costs 1.
    pub to_sink: Vec<u32>,
    /// h(v, Q).
    pub cost_to_sink: Vec<f64>,
}

impl HopTables {
    /// `router` must be the instance's.
    pub fn new(instance: &Instance, router: &Router) -> HopTables {
        let nodes: Vec<Node> = instance.network.nodes().collect();
        let from = |table: Table| router.mean_costs(instance.sources(table), &nodes);
        let (from_r, from_s) = rayon::join(|| from(Table::R), || from(Table::S));
        let mut routes = router.to(instance.sink);
        let measure = |&node: &Node| routes.measure(node).unwrap_or((UNREACHABLE, f64::INFINITY));
        let (to_sink, cost_to_sink) = nodes.iter().map(measure).unzip();
        HopTables { from_table: [from_r, from_s], to_sink, cost_to_sink }
    }
}
