//! The costs of all links, paths and routes, as dense matrices.

use std::sync::Arc;

use joinbench_model::{Instance, LeastCosts, Network, Node, Stop, Table};
use joinbench_routing::Router;

use crate::score::CONNECTED;

/// What one tuple pays to go from any node to any other. The costs may differ by direction.
///
/// The tables take 32 bytes for each pair of nodes, so they are meant for small networks.
#[derive(Clone, Debug)]
pub struct CostTables {
    network: Arc<Network>,
    links: Matrix,
    /// The least costs of paths, with a row for each start.
    pub(super) paths_from: Matrix,
    /// The same costs, with a row for each end.
    pub(super) paths_to: Matrix,
    /// The costs of the routing's own routes, with a row for each destination.
    pub(super) routes_to: Matrix,
    /// The mean cost of a route from each table's sources to each node.
    pub(super) from_table: [Vec<f64>; 2],
}

impl CostTables {
    /// Takes any costs that are finite and not negative.
    ///
    /// `link(from, to, cost)` prices one hop over a link whose own cost is `cost`, and
    /// `route(from, to)` prices the routing's route between two different nodes.
    pub fn new(
        instance: &Instance,
        link: impl FnMut(Node, Node, f64) -> f64,
        route: impl FnMut(Node, Node) -> f64,
    ) -> Self {
        CostTables::until(instance, link, route, &Stop::default()).expect("nothing stops it")
    }

    fn until(
        instance: &Instance,
        mut link: impl FnMut(Node, Node, f64) -> f64,
        mut route: impl FnMut(Node, Node) -> f64,
        stop: &Stop,
    ) -> Option<Self> {
        let network = &instance.network;
        let links = Matrix::of_rows(network, stop, |from| {
            let mut row = vec![f64::INFINITY; network.node_count()];
            network.links(from).for_each(|(to, cost)| row[to] = link(from, to, cost));
            row
        })?;
        let paths_from = Matrix::of_rows(network, stop, |from| {
            LeastCosts::priced(network, [(from, 0.0)], |a, b, _| links.row(a)[b]).into_costs()
        })?;
        let paths_to = Matrix::of_rows(network, stop, |to| {
            network.nodes().map(|from| paths_from.row(from)[to]).collect()
        })?;
        let routes_to = Matrix::of_rows(network, stop, |to| {
            network.nodes().map(|from| if from == to { 0.0 } else { route(from, to) }).collect()
        })?;
        let from_table = Table::BOTH.map(|table| {
            let shares = instance.source_shares(table);
            let mean =
                |to| shares.clone().map(|(from, share)| share * routes_to.row(to)[from]).sum();
            network.nodes().map(mean).collect()
        });
        let network = Arc::clone(network);
        Some(CostTables { network, links, paths_from, paths_to, routes_to, from_table })
    }

    /// Takes the instance's own costs, which are those that the evaluator charges. It gives `None`
    /// if `stop` comes due first.
    pub fn of(instance: &Instance, router: &Router, stop: &Stop) -> Option<Self> {
        let (mut destination, mut routes) = (0, router.to(0));
        let route = |from, to| {
            if to != destination {
                (destination, routes) = (to, router.to(to));
            }
            routes.cost(from).expect(CONNECTED)
        };
        CostTables::until(instance, |_, _, cost| cost, route, stop)
    }

    pub(super) fn node_count(&self) -> usize {
        self.network.node_count()
    }

    /// The nodes of a cheapest path, with both of its ends.
    pub(super) fn path(&self, from: Node, to: Node) -> Vec<Node> {
        let step = |a, b: Node, _| self.links.row(a)[b];
        LeastCosts::priced(&self.network, [(from, 0.0)], step).path_to(to).expect(CONNECTED)
    }
}

/// A cost for each pair of nodes.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    width: usize,
    costs: Vec<f64>,
}

impl Matrix {
    fn of_rows(
        network: &Network,
        stop: &Stop,
        mut row: impl FnMut(Node) -> Vec<f64>,
    ) -> Option<Self> {
        let rows = network.nodes().map(|node| (!stop.is_due()).then(|| row(node)));
        Some(Matrix {
            width: network.node_count(),
            costs: rows.collect::<Option<Vec<_>>>()?.concat(),
        })
    }

    #[inline]
    pub fn row(&self, node: Node) -> &[f64] {
        &self.costs[node * self.width..][..self.width]
    }
}
