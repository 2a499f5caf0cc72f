//! The cheapest walk on which a table can arrive at each node, passing the other table's stores.

use joinbench_model::{Network, Node};
use joinbench_planner::{Problem, lesser};

use crate::demand::Demand;

/// The nodes and links that the walks of one table may visit in all. Past it they are cut short.
const WORK: usize = 40_000_000;

/// One table's walks. With a the cost of its approach, and p the price of filling a node with the
/// other table,
///
/// ```text
/// X(1, v) = N·a(v) + p(v)        X(k, v) = p(v) + min over links uv of X(k − 1, u) + N·cost(uv)
/// ```
///
/// A walk may circle among cheap nodes. That stands for a tree that branches there.
pub(crate) struct Legs<'a> {
    network: &'a Network,
    tuples: f64,
    /// Whether the walk stores nothing, and so may be shorter than the longest.
    only_relays: bool,
    /// The price p of each node.
    pub prices: Vec<f64>,
    /// The cost X for each length and node.
    costs: Vec<Vec<f32>>,
    /// The nodes that it takes to store the other table, or else this one.
    pub size: usize,
}

impl<'a> Legs<'a> {
    /// If the other table goes direct, its route to each node is part of that node's price.
    pub fn new(
        problem: &'a Problem,
        demand: &Demand,
        table: usize,
        other_goes_direct: bool,
    ) -> Self {
        let (network, hops, other) = (problem.network(), problem.hop_tables(), 1 - table);
        let only_relays = demand.held[other] == 0;
        let held = demand.held[if only_relays { table } else { other }] as f64;
        let mean_memory =
            problem.instance.room(network.nodes()) as f64 / network.node_count() as f64;
        let size = ((held / mean_memory).ceil() as usize).clamp(1, network.node_count());
        let price = |node: Node| {
            let way = if other_goes_direct { hops.from_table[other][node] } else { 0.0 };
            demand.held[other] as f64 / size as f64
                * demand.price(other, way, hops.cost_to_sink[node])
        };
        let (tuples, prices) = (demand.tuples[table], network.nodes().map(price).collect());
        let mut legs = Legs { network, tuples, only_relays, prices, costs: Vec::new(), size };
        let approach = problem.reach_costs().costs(table);
        let enter = |node: Node| (tuples * approach[node] + legs.prices[node]) as f32;
        legs.costs.push(network.nodes().map(enter).collect());
        for _ in 1..size.min(WORK / (4 * network.node_count() + 2 * network.link_count())) {
            let shorter = &legs.costs[legs.costs.len() - 1];
            let extend = |node: Node| {
                let before =
                    legs.steps(shorter, node).map(|(_, cost)| cost).fold(f64::INFINITY, lesser);
                (before + legs.prices[node]) as f32
            };
            legs.costs.push(network.nodes().map(extend).collect());
        }
        legs
    }

    /// The nodes that a walk can come to `node` from, each with the cost of arriving that way.
    #[inline]
    fn steps(&self, shorter: &[f32], node: Node) -> impl Iterator<Item = (Node, f64)> {
        let wait = self.only_relays.then_some((node, 0.0));
        let ways = wait.into_iter().chain(self.network.links(node));
        ways.map(move |(from, link)| (from, f64::from(shorter[from]) + self.tuples * link))
    }

    /// The cost of a tree of the full size whose walk ends at `node`, if the rest is as dear as it.
    pub fn cost(&self, node: Node) -> f64 {
        let rest = (self.size - self.costs.len()) as f64;
        f64::from(self.costs[self.costs.len() - 1][node]) + rest * self.prices[node]
    }

    /// The nodes of a cheap walk that ends at `end`, which it adds to `taken`. A node that is
    /// already taken has no room left, so it costs one link more.
    pub fn walk_to(&self, end: Node, taken: &mut [bool]) -> Vec<Node> {
        let (mut walk, mut at) = (vec![end], end);
        taken[end] = true;
        for shorter in self.costs.iter().rev().skip(1) {
            let toll =
                |node: Node| if taken[node] && !self.only_relays { self.tuples } else { 0.0 };
            let steps = self.steps(shorter, at).map(|(from, cost)| (from, cost + toll(from)));
            at = steps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(at, |(from, _)| from);
            taken[at] |= !self.only_relays;
            walk.push(at);
        }
        walk
    }
}
