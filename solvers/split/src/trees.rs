//! A pair of trees on the whole network, and the plan that it stands for.

use joinbench_model::{Node, OpenFlow, OpenPlan, Table};
use joinbench_planner::Problem;

use crate::demand::Demand;
use crate::stores::with_quotas;

/// The nodes that R's tuples cross, and those that S's cross.
///
/// Each set ascends and is connected. Its table takes the cheapest approach to any of its nodes,
/// and crosses a minimum spanning tree. A table whose set is empty goes straight to its homes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trees {
    pub demand: Demand,
    pub nodes: [Vec<Node>; 2],
}

/// Trees, with their best plan and its cost.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub trees: Trees,
    pub plan: OpenPlan,
    pub cost: f64,
}

impl Trees {
    pub fn new(demand: Demand, mut nodes: [Vec<Node>; 2]) -> Trees {
        for set in &mut nodes {
            set.sort_unstable();
            set.dedup();
        }
        Trees { demand, nodes }
    }

    /// The nodes of both, each counted once for each tree that it is on.
    pub fn size(&self) -> usize {
        self.nodes[0].len() + self.nodes[1].len()
    }

    /// Gives them their cheapest quotas, or `None` if they lack room.
    pub fn evaluate(self, problem: &Problem) -> Option<Candidate> {
        let (plan, cost) = self.with_approaches(problem).plan(problem)?;
        Some(Candidate { trees: self, plan, cost })
    }

    /// The search prices an approach without holding its nodes, so it moves with the tree.
    fn with_approaches(&self, problem: &Problem) -> Trees {
        let reach_costs = problem.reach_costs();
        let extended = |table: usize| {
            let (nodes, costs) = (&self.nodes[table], reach_costs.costs(table));
            let nearest = nodes.iter().min_by(|&&a, &&b| costs[a].total_cmp(&costs[b]));
            let path = nearest.into_iter().flat_map(|&node| reach_costs.path(table, node));
            path.chain(nodes.iter().copied()).collect()
        };
        Trees::new(self.demand, [0, 1].map(extended))
    }

    fn plan(&self, problem: &Problem) -> Option<(OpenPlan, f64)> {
        let [(r, of_r), (s, of_s)] = Table::BOTH.map(|table| self.flow(problem, table.index()));
        let (plan, storage) = with_quotas(problem, &self.demand, [r, s])?;
        Some((plan, storage + of_r + of_s))
    }

    /// A table's flow, and the cost of reaching and crossing its tree.
    fn flow(&self, problem: &Problem, table: usize) -> (OpenFlow, f64) {
        let (nodes, to_entry) = (&self.nodes[table], &problem.hop_tables().from_table[table]);
        let Some(&entry) = nodes.iter().min_by(|&&a, &&b| to_entry[a].total_cmp(&to_entry[b]))
        else {
            return (OpenFlow::default(), 0.0);
        };
        let links = problem.network().spanning_tree(nodes);
        let each = links.iter().fold(to_entry[entry], |sum, link| sum + link.cost);
        let tree = links.iter().map(|link| link.ends).collect();
        (OpenFlow::new(entry, tree), self.demand.tuples[table] * each)
    }
}
