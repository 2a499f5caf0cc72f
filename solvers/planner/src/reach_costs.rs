//! Ways round the routing's detours.

use std::sync::Arc;

use joinbench_model::{LeastCosts, Network, Node};
use joinbench_routing::{HopTables, Router};

/// A link counts this much more in a path than in a route, so that a path must save more than
/// rounding to be worth spelling out.
const MARKUP: f64 = 1.0 + 1e-9;

/// The cheapest way for each table to reach each node in an open plan: by a route to some entry,
/// and on along a path that its tree spells out. Under least-cost routing it is the route alone.
#[derive(Debug)]
pub struct ReachCosts {
    network: Arc<Network>,
    /// The costs, indexed by table and then by node.
    costs: [Vec<f64>; 2],
    is_entry: [Vec<bool>; 2],
}

impl ReachCosts {
    pub(crate) fn new(network: &Arc<Network>, router: &Router, hops: &HopTables) -> Self {
        let costs = hops.from_table.each_ref().map(|routes| {
            if router.is_least_cost() {
                return routes.clone();
            }
            let entries = routes.iter().copied().enumerate();
            LeastCosts::priced(network, entries, |_, _, link| MARKUP * link).into_costs()
        });
        let is_entry = [0, 1].map(|table| {
            costs[table].iter().zip(&hops.from_table[table]).map(|(a, b)| a == b).collect()
        });
        ReachCosts { network: Arc::clone(network), costs, is_entry }
    }

    /// The cost at each node for one tuple of R (0) or of S (1).
    pub fn costs(&self, table: usize) -> &[f64] {
        &self.costs[table]
    }

    /// The path from the entry to `node`, both included.
    pub fn path(&self, table: usize, node: Node) -> Vec<Node> {
        let costs = &self.costs[table];
        let back = |&at: &Node| {
            let mut links = self.network.links(at).filter(|_| !self.is_entry[table][at]);
            links.find(|&(from, link)| costs[from] + MARKUP * link == costs[at]).map(|link| link.0)
        };
        let mut path: Vec<Node> = std::iter::successors(Some(node), back).collect();
        path.reverse();
        path
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::any_problem;

    #[test]
    fn each_path_costs_what_is_said_and_no_step_improves_on_it() {
        let mut shortcuts = 0;
        for problem in (0..24).map(|seed| any_problem(seed, 60)) {
            let (network, reach_costs) = (problem.network(), problem.reach_costs());
            for (table, node) in network.nodes().flat_map(|node| [(0, node), (1, node)]) {
                let (path, costs) = (reach_costs.path(table, node), reach_costs.costs(table));
                let routes = &problem.hop_tables().from_table[table];
                let links =
                    path.windows(2).map(|ends| network.link_cost(ends[0], ends[1]).unwrap());
                assert!((routes[path[0]] + links.sum::<f64>() - costs[node]).abs() < 1e-6);
                assert!(costs[node] <= routes[node]);
                assert!(
                    network.links(node).all(|(to, link)| costs[to] <= costs[node] + link + 1e-6)
                );
                shortcuts += usize::from(path.len() > 1);
            }
        }
        assert!(shortcuts > 0);
    }
}
