//! The quotas and flows of one part.

use std::collections::{BTreeMap, HashSet};

use joinbench_model::{Node, OpenFlow, OpenPart, Subgraph};
use joinbench_planner::{Problem, ReachCosts};

use crate::keys::Load;

/// How the tables reach a part.
pub(crate) struct Wiring<'a> {
    problem: &'a Problem,
    /// Without them, a table is routed all the way.
    reach_costs: Option<&'a ReachCosts>,
}

impl<'a> Wiring<'a> {
    /// Tables are routed to their parts.
    pub fn routed(problem: &'a Problem) -> Self {
        Wiring { problem, reach_costs: None }
    }

    /// Where the routing makes detours, a table's tree starts early enough to avoid them.
    pub fn without_detours(problem: &'a Problem) -> Self {
        Wiring { problem, reach_costs: Some(problem.reach_costs()) }
    }

    /// The cost of getting one of a table's tuples to a node.
    pub fn reach(&self, table: usize, node: Node) -> f64 {
        match self.reach_costs {
            Some(reach_costs) => reach_costs.costs(table)[node],
            None => self.problem.hop_tables().from_table[table][node],
        }
    }

    /// Fills `stores` in order, with R and then S. They and some relays make up the connected `nodes`.
    pub fn part(&self, stores: &[Node], nodes: &[Node], load: Load) -> OpenPart {
        let (mut left, mut quotas) = (load.quotas, BTreeMap::new());
        for &node in stores {
            let memory = self.problem.instance.memory(node);
            let r = left[0].min(memory);
            let s = left[1].min(memory - r);
            left = [left[0] - r, left[1] - s];
            quotas.extend((r + s > 0).then_some((node, [r, s])));
        }
        let flows = [0, 1].map(|table| self.flow(table, nodes, &quotas));
        OpenPart::new(load.share, quotas, flows)
    }

    /// A table's tree reaches the other's stores. It reaches its own too, unless the routing finds
    /// the cheapest way to them.
    fn flow(&self, table: usize, nodes: &[Node], quotas: &BTreeMap<Node, [u64; 2]>) -> OpenFlow {
        let skips_homes = self.problem.router.is_least_cost();
        let visits = quotas.iter().filter(|(_, quotas)| !skips_homes || quotas[1 - table] > 0);
        let mut needed: HashSet<Node> = visits.map(|(&node, _)| node).collect();
        let costs = quotas.keys().map(|&node| (self.reach(table, node), node));
        let (Some((_, root)), false) =
            (costs.min_by(|a, b| a.0.total_cmp(&b.0)), needed.is_empty())
        else {
            return OpenFlow::default();
        };
        let mut all =
            self.reach_costs.map_or(vec![root], |reach_costs| reach_costs.path(table, root));
        let entry = all[0];
        all.extend(nodes);
        all.sort_unstable();
        all.dedup();
        let links: Vec<_> =
            self.problem.network().spanning_tree(&all).iter().map(|link| link.ends).collect();
        let mut tree = Subgraph::new(all, &links).tree_from(entry);
        for &[parent, child] in tree.iter().rev() {
            if needed.contains(&child) {
                needed.insert(parent);
            }
        }
        tree.retain(|[_, child]| needed.contains(child));
        OpenFlow::new(entry, tree)
    }
}
