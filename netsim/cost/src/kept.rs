//! Routes that are kept between one score and the next.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench_model::{Arrangement, Instance, Node, Table};
use joinbench_routing::{HopTables, Router};

use crate::open::combine_open;
use crate::score::CONNECTED;
use crate::{Score, score_with_tables, ways_home};

/// The most routes whose costs are kept, at eight bytes each.
const MAX_KEPT: usize = 32 << 20;

/// Scores many plans on one instance, by the same formulas as [`score`](crate::score) and
/// [`score_open`](crate::score_open). Any number of threads may share it.
///
/// The first use of a destination costs every route to it, and keeps those costs. Once 256 MiB are
/// kept, routes to further destinations are found afresh each time.
#[derive(Debug)]
pub struct KeptRoutes {
    instance: Instance,
    router: Router,
    tables: HopTables,
    /// The cost of each route, by its destination and then by its start.
    costs: Vec<OnceLock<Box<[f64]>>>,
    destinations_left: AtomicUsize,
}

impl KeptRoutes {
    /// Prepares to score plans on `instance`, whose hop tables are `tables`.
    pub fn new(instance: Instance, tables: HopTables) -> KeptRoutes {
        let nodes = instance.network.node_count();
        KeptRoutes {
            router: Router::of(&instance),
            instance,
            tables,
            costs: vec![OnceLock::new(); nodes],
            destinations_left: AtomicUsize::new(MAX_KEPT / nodes),
        }
    }

    /// The instance that it scores plans on.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The instance's router, which gives the nodes of any route.
    pub fn router(&self) -> &Router {
        &self.router
    }

    /// The cost of the routes from each table to every node, and from every node to the sink.
    pub fn hop_tables(&self) -> &HopTables {
        &self.tables
    }

    /// The cost of the route from one node to another.
    ///
    /// # Panics
    /// If either is not a node of the network.
    pub fn route_cost(&self, from: Node, to: Node) -> f64 {
        match self.kept_to(to) {
            Some(costs) => costs[from],
            None => self.router.to(to).cost(from).expect(CONNECTED),
        }
    }

    /// The score of an arrangement that is known to be valid.
    pub fn score(&self, arrangement: &Arrangement) -> Score {
        let tables = &self.tables;
        let from_table = |table: Table, stops: &[Node]| {
            stops.iter().map(|&stop| tables.from_table[table.index()][stop]).collect()
        };
        match arrangement {
            Arrangement::Region(placement) => score_with_tables(&self.instance, tables, placement),
            Arrangement::Open(plan) => combine_open(
                &self.instance,
                plan,
                from_table,
                |tree, homes| self.ways_home(tree, homes),
                |home| tables.cost_to_sink[home],
            ),
        }
    }

    fn ways_home(&self, tree: &[Node], homes: &[Node]) -> Option<Vec<f64>> {
        tree.first()?;
        let way = |home: &Node| match tree.binary_search(home) {
            Ok(_) => Some(0.0),
            Err(_) => {
                let costs = self.kept_to(*home)?;
                tree.iter().map(|&node| costs[node]).reduce(f64::min)
            }
        };
        let kept: Option<Vec<f64>> = homes.iter().map(way).collect();
        kept.or_else(|| ways_home(&self.router, tree, homes))
    }

    /// The cost of every route to `destination`, unless there is no room left to keep them.
    fn kept_to(&self, destination: Node) -> Option<&[f64]> {
        let slot = &self.costs[destination];
        if slot.get().is_none() {
            let take_one = |left: usize| left.checked_sub(1);
            self.destinations_left
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_one)
                .ok()?;
        }
        Some(slot.get_or_init(|| {
            let mut routes = self.router.to(destination);
            self.instance.network.nodes().map(|from| routes.cost(from).expect(CONNECTED)).collect()
        }))
    }
}
