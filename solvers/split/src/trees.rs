//! A pair of trees on the whole network, and the plan that it stands for.

use joinbench_cost::ways_home;
use joinbench_model::{Node, OpenFlow, OpenPart, OpenPlan, Table};
use joinbench_planner::Problem;

use crate::demand::Demand;
use crate::quotas::{Quotas, Store};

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
        let mut all = self.nodes.concat();
        all.sort_unstable();
        all.dedup();
        let store = |&node: &Node| Store {
            memory: problem.instance.memory(node),
            prices: [f64::INFINITY; 2],
        };
        let mut solver = Quotas::default();
        solver.stores.extend(all.iter().map(store));
        for table in (0..2).filter(|&table| self.demand.held[table] > 0) {
            for (home, way) in self.nodes[1 - table].iter().zip(self.ways_home(problem, table)) {
                let to_sink = problem.hop_tables().cost_to_sink[*home];
                let store = &mut solver.stores[all.partition_point(|node| node < home)];
                store.prices[table] = self.demand.price(table, way, to_sink);
            }
        }
        let storage = solver.solve(self.demand.held)?;
        let stores = all.into_iter().zip(solver.quotas).filter(|(_, quotas)| *quotas != [0; 2]);
        let [(r, of_r), (s, of_s)] = Table::BOTH.map(|table| self.flow(problem, table.index()));
        let plan =
            OpenPlan::new(self.demand.stored, vec![OpenPart::new(1.0, stores.collect(), [r, s])]);
        Some((plan, storage + of_r + of_s))
    }

    /// The cost of a table's route to each node of the other tree.
    fn ways_home(&self, problem: &Problem, table: usize) -> Vec<f64> {
        let (homes, direct) = (&self.nodes[1 - table], &problem.hop_tables().from_table[table]);
        ways_home(&problem.router, &self.nodes[table], homes)
            .unwrap_or_else(|| homes.iter().map(|&home| direct[home]).collect())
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
