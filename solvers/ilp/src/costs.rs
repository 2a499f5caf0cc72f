//! The cost of a region, in the terms that the integer program uses.

use joinbench_layout::Region;
use joinbench_model::{Class, Network, Node, Placement, Table, Workload};
use joinbench_planner::Problem;
use ordered_float::OrderedFloat;

/// Costs closer than this share count as equal.
pub(crate) const TOLERANCE: f64 = 1e-10;

/// One workload's cost for regions of one size:
///
/// ```text
/// cost = entry(R) + entry(S) + spread + c·(the tree's surcharges) + J·(the mean level, by memory)
/// ```
///
/// A link's *surcharge* is what it costs beyond 1.
#[derive(Clone, Copy)]
pub(crate) struct Costs<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) workload: Workload,
    pub(crate) size: usize,
    /// With unequal memories, the least and the most room of these regions.
    pub(crate) rooms: Option<[f64; 2]>,
}

impl<'a> Costs<'a> {
    pub(crate) fn of(problem: &'a Problem, placement: &Placement) -> Self {
        let (instance, region) = (&problem.instance, placement.region());
        let room = region.iter().map(|&node| instance.memory(node) as f64).sum();
        let rooms = (!instance.has_equal_memories()).then_some([room; 2]);
        Costs {
            problem,
            workload: instance.workload(placement.stored()),
            size: region.len(),
            rooms,
        }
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

    /// J/k, which is what a level costs where memories are equal.
    pub(crate) fn hop_price(&self) -> f64 {
        self.workload.results / self.size as f64
    }

    /// h(node, Q).
    pub(crate) fn level(&self, node: Node) -> f64 {
        self.problem.hop_tables().cost_to_sink[node]
    }

    pub(crate) fn memory(&self, node: Node) -> f64 {
        self.problem.instance.memory(node) as f64
    }

    /// Whether the node's memory alone is within the most room.
    pub(crate) fn admits(&self, node: Node) -> bool {
        self.rooms.is_none_or(|[_, most]| self.memory(node) <= most)
    }

    /// A connected set, grown to the size and then until it has room. Nodes that hold most for
    /// what they cost come first.
    pub(crate) fn complete(&self, nodes: impl IntoIterator<Item = Node>) -> Option<Placement> {
        let (mut region, workload) = (Region::from_iter(nodes), &self.workload);
        if self.rooms.is_none() {
            region.grow(self.network(), self.size, |node| self.level(node));
        } else {
            region.make_room(&self.problem.instance, workload.stored, |node| {
                let share = (self.memory(node) / workload.held as f64).min(1.0);
                workload.per_link / share + workload.results * self.level(node)
            });
        }
        self.place(region.into_nodes())
    }

    /// The region, entered where each table is cheapest.
    pub(crate) fn place(&self, region: Vec<Node>) -> Option<Placement> {
        let [r, s] = Table::BOTH.map(|table| {
            region.iter().copied().min_by_key(|&at| OrderedFloat(self.entry(table, at)))
        });
        Some(Placement::new(region, [r?, s?], self.workload.stored))
    }
}

/// Orders nodes by level, then by number. A region's first node in this order is its *anchor*.
pub(crate) fn rank(problem: &Problem, node: Node) -> (OrderedFloat<f64>, Node) {
    (OrderedFloat(problem.hop_tables().cost_to_sink[node]), node)
}

/// The cheapest of the valid `known` placements and of regions grown from the best single node.
pub(crate) fn first_incumbent(problem: &Problem, known: &[Placement]) -> Option<Placement> {
    let grown = problem.instance.workloads().into_iter().filter_map(|workload| {
        let rooms = [workload.held as f64, f64::INFINITY];
        let rooms = (!problem.instance.has_equal_memories()).then_some(rooms);
        let costs = Costs { problem, workload, size: workload.least_size, rooms };
        let alone = |node: &Node| {
            let routes = costs.entry(Table::R, *node) + costs.entry(Table::S, *node);
            OrderedFloat(routes + workload.results * costs.level(*node))
        };
        costs.complete(problem.network().nodes().min_by_key(alone))
    });
    let is_usable = |placement: &&Placement| {
        placement.class() == Class::InNetwork && placement.validate(&problem.instance).is_ok()
    };
    let candidates = known.iter().filter(is_usable).cloned().chain(grown);
    candidates.min_by_key(|placement| OrderedFloat(problem.cost(placement)))
}
