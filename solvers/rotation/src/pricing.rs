//! Finding a placement that is cheap at given node prices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_layout::Region;
use joinbench_model::{Network, Node, Placement, Table, Workload};
use joinbench_planner::Problem;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::atlas::Atlas;

/// The junctions from which a whole region is built and priced.
const JUNCTIONS: usize = 24;

/// Eq. 1 for one workload, with each hop weighted by the price of the node that relays it.
pub(crate) struct Market<'a> {
    network: &'a Network,
    workload: Workload,
    relay: &'a [f64],
    /// The price of routing the whole of each table to each node.
    entries: [Vec<f64>; 2],
    /// The price of routing one result from each node.
    results: Vec<f64>,
    /// The price of each node as one of a region of the least size.
    members: Vec<f64>,
}

/// The cheapest entry and leg to every node.
struct Legs {
    prices: Vec<f64>,
    previous: Vec<Node>,
    lengths: Vec<u32>,
}

impl<'a> Market<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        atlas: &Atlas,
        workload: Workload,
        relay: &'a [f64],
    ) -> Self {
        let entries = Table::BOTH.map(|table| {
            let each = atlas.entry_prices(table, relay).into_iter();
            each.map(|price| price * workload.tuples[table.index()]).collect()
        });
        let results = atlas.result_prices(relay);
        let per_member = workload.results / workload.least_size as f64;
        let member =
            |(relay, result): (&f64, &f64)| workload.per_link * relay + per_member * result;
        let members = relay.iter().zip(&results).map(member).collect();
        Market { network: problem.network(), workload, relay, entries, results, members }
    }

    /// A heuristic: the cheapest legs to a few promising junctions, each filled out greedily.
    pub(crate) fn cheap_placement(&self, rng: &mut ChaCha8Rng) -> Option<(f64, Placement)> {
        // A node on a leg replaces one of the filling, so it is charged only in part.
        let discount = rng.random_range(0.0..1.0) * self.typical_filling();
        let legs = self.entries.each_ref().map(|entries| self.legs(entries, discount));
        let build = |junction: Node| {
            let mut region: Region =
                legs.iter().flat_map(|legs| legs.back_from(junction)).collect();
            region.grow(self.network, self.workload.least_size, |node| self.members[node]);
            self.priced(region.into_nodes())
        };
        let built = self.junctions(&legs, discount).into_iter().filter_map(build);
        built.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn typical_filling(&self) -> f64 {
        let mut members = self.members.clone();
        let rank = (4 * self.workload.least_size).min(members.len() / 2);
        *members.select_nth_unstable_by(rank, f64::total_cmp).1
    }

    /// Dijkstra's algorithm from every entry at once. A node is paid for on leaving it.
    fn legs(&self, entries: &[f64], discount: f64) -> Legs {
        let count = entries.len();
        let mut legs = Legs {
            prices: entries.to_vec(),
            previous: (0..count).collect(),
            lengths: vec![0; count],
        };
        // Non-negative floats sort as their bits do.
        let starts = entries.iter().zip(0..).filter(|(price, _)| price.is_finite());
        let mut pending: BinaryHeap<_> =
            starts.map(|(price, node)| Reverse((price.to_bits(), node))).collect();
        while let Some(Reverse((bits, node))) = pending.pop() {
            if bits != legs.prices[node].to_bits() {
                continue;
            }
            let onward =
                legs.prices[node] + (self.members[node] - discount).max(0.1 * self.members[node]);
            for next in self.network.neighbours(node) {
                if onward < legs.prices[next] {
                    (legs.prices[next], legs.previous[next]) = (onward, node);
                    legs.lengths[next] = legs.lengths[node] + 1;
                    pending.push(Reverse((onward.to_bits(), next)));
                }
            }
        }
        legs
    }

    /// The nodes with the least estimates, no two of them neighbours.
    fn junctions(&self, [r, s]: &[Legs; 2], discount: f64) -> Vec<Node> {
        let estimate = |node: Node| {
            let length = (r.lengths[node] + s.lengths[node]) as usize;
            let filling = self.workload.least_size.saturating_sub(length).max(1);
            let legs = r.prices[node] + s.prices[node] + length as f64 * discount;
            Reverse(((legs + filling as f64 * self.members[node]).to_bits(), node))
        };
        let mut ranked: BinaryHeap<_> = self.network.nodes().map(estimate).collect();
        let mut junctions: Vec<Node> = Vec::new();
        while let Some(Reverse((_, node))) = ranked.pop().filter(|_| junctions.len() < JUNCTIONS) {
            if !junctions.iter().any(|&other| self.network.are_linked(node, other)) {
                junctions.push(node);
            }
        }
        junctions
    }

    fn priced(&self, region: Vec<Node>) -> Option<(f64, Placement)> {
        let [r, s] = self
            .entries
            .each_ref()
            .map(|prices| region.iter().copied().min_by(|&a, &b| prices[a].total_cmp(&prices[b])));
        let entries = [r?, s?];
        let mean = |prices: &[f64]| {
            region.iter().map(|&node| prices[node]).sum::<f64>() / region.len() as f64
        };
        let price = self.entries[0][entries[0]]
            + self.entries[1][entries[1]]
            + self.workload.per_link * (region.len() - 1) as f64 * mean(self.relay)
            + self.workload.results * mean(&self.results);
        Some((price, Placement::new(region, entries, self.workload.stored)))
    }
}

impl Legs {
    fn back_from(&self, junction: Node) -> impl Iterator<Item = Node> {
        let back = |&node: &Node| Some(self.previous[node]).filter(|&previous| previous != node);
        std::iter::successors(Some(junction), back)
    }
}
