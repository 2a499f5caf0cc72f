//! The cost of a region, in the terms that the integer program uses.

use joinbench_layout::Region;
use joinbench_model::{Class, Network, Node, Placement, Table, Workload};
use joinbench_planner::Problem;

/// Costs closer than this share count as equal.
pub(crate) const TOLERANCE: f64 = 1e-10;

/// One workload's cost for regions of one size:
///
/// ```text
/// cost = entry(R) + entry(S) + spread + hop_price · Σ over the region of level(v)
/// ```
#[derive(Clone, Copy)]
pub(crate) struct Costs<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) workload: Workload,
    pub(crate) size: usize,
}

impl<'a> Costs<'a> {
    pub(crate) fn of(problem: &'a Problem, placement: &Placement) -> Self {
        let workload = problem.instance.query.workload(placement.stored());
        Costs { problem, workload, size: placement.region().len() }
    }

    pub(crate) fn network(&self) -> &'a Network {
        self.problem.network()
    }

    /// N·h(table, node).
    pub(crate) fn entry(&self, table: Table, node: Node) -> f64 {
        let hops = self.problem.hop_tables().from_table[table.index()][node];
        self.workload.tuples[table.index()] * hops
    }

    /// c·(k − 1).
    pub(crate) fn spread(&self) -> f64 {
        self.workload.per_link * (self.size - 1) as f64
    }

    /// J/k.
    pub(crate) fn hop_price(&self) -> f64 {
        self.workload.results / self.size as f64
    }

    /// h(node, Q).
    pub(crate) fn level(&self, node: Node) -> f64 {
        f64::from(self.problem.hop_tables().to_sink[node])
    }

    /// The region, entered where each table is cheapest.
    pub(crate) fn place(&self, region: Vec<Node>) -> Option<Placement> {
        let [r, s] = Table::BOTH.map(|table| {
            let cheaper =
                |a: &Node, b: &Node| self.entry(table, *a).total_cmp(&self.entry(table, *b));
            region.iter().copied().min_by(cheaper)
        });
        Some(Placement::new(region, [r?, s?], self.workload.stored))
    }
}

/// Orders nodes by level, then by number. A region's first node in this order is its *anchor*.
pub(crate) fn rank(problem: &Problem, node: Node) -> (u32, Node) {
    (problem.hop_tables().to_sink[node], node)
}

pub(crate) fn ranked(problem: &Problem) -> Vec<Node> {
    let mut nodes: Vec<Node> = problem.network().nodes().collect();
    nodes.sort_unstable_by_key(|&node| rank(problem, node));
    nodes
}

/// The cheapest of the valid `known` placements and of regions grown from the best single node.
pub(crate) fn first_incumbent(problem: &Problem, known: &[Placement]) -> Option<Placement> {
    let grown = problem.instance.workloads().into_iter().filter_map(|workload| {
        let costs = Costs { problem, workload, size: workload.least_size };
        let alone = |node: &Node| {
            let routes = costs.entry(Table::R, *node) + costs.entry(Table::S, *node);
            routes + workload.results * costs.level(*node)
        };
        let seed = problem.network().nodes().min_by(|a, b| alone(a).total_cmp(&alone(b)))?;
        let mut region = Region::from_iter([seed]);
        region.grow(problem.network(), costs.size, |node| costs.level(node));
        costs.place(region.into_nodes())
    });
    let is_usable = |placement: &&Placement| {
        placement.class() == Class::InNetwork && placement.validate(&problem.instance).is_ok()
    };
    let candidates = known.iter().filter(is_usable).cloned().chain(grown);
    candidates.min_by(|a, b| problem.cost(a).total_cmp(&problem.cost(b)))
}
