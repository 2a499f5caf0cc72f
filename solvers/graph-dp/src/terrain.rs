//! What the search knows about the network before any table is built.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use joinbench_model::{Network, Node, Routing, Workload};
use joinbench_planner::Problem;
use joinbench_routing::{HopTables, hop_distances};
use rayon::prelude::*;

pub(crate) struct Terrain<'a> {
    pub(crate) network: &'a Network,
    pub(crate) hops: &'a HopTables,
    /// Shortest-path hops to the sink. They differ by at most one between neighbours.
    depth: Vec<u32>,
    /// min over entries e of h(table, e) + the shortest hops from e to the node.
    envelope: [Vec<f64>; 2],
    least_entry: [f64; 2],
    /// Every node's h(v, Q) in ascending order, and the sums of the first i of them.
    sorted: Vec<u32>,
    prefix_sums: Vec<f64>,
}

impl<'a> Terrain<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let (network, hops) = (problem.network(), problem.hop_tables());
        let is_shortest = problem.instance.routing == Routing::Shortest;
        let envelope = |table: usize| {
            let entry = &hops.from_table[table];
            let least = entry.iter().copied().fold(f64::INFINITY, f64::min);
            (if is_shortest { entry.clone() } else { envelope(network, entry) }, least)
        };
        let (((r, least_r), (s, least_s)), (sorted, prefix_sums)) = rayon::join(
            || rayon::join(|| envelope(0), || envelope(1)),
            || sort_and_sum(&hops.to_sink),
        );
        let depth = if is_shortest {
            hops.to_sink.clone()
        } else {
            hop_distances(network, &[problem.instance.sink])
        };
        Terrain {
            network,
            hops,
            depth,
            envelope: [r, s],
            least_entry: [least_r, least_s],
            sorted,
            prefix_sums,
        }
    }

    /// h(v, Q) of the last of the `size` nodes with the fewest hops to the sink.
    pub(crate) fn rim(&self, size: usize) -> u32 {
        self.sorted[size - 1]
    }

    /// The number of nodes at most `level` hops from the sink.
    pub(crate) fn count_within(&self, level: u32) -> usize {
        self.sorted.partition_point(|&hops| hops <= level)
    }

    /// Σ (floor − h(v, Q)) over the nodes with `lowest` ≤ h(v, Q) < `floor`.
    pub(crate) fn shortfall(&self, lowest: u32, floor: u32) -> f64 {
        if lowest >= floor {
            return 0.0;
        }
        let [from, to] =
            [lowest, floor].map(|level| self.sorted.partition_point(|&hops| hops < level));
        (to - from) as f64 * f64::from(floor) - (self.prefix_sums[to] - self.prefix_sums[from])
    }

    /// No placement of this size, or of any larger one, costs less.
    pub(crate) fn bound_from_size(&self, workload: &Workload, size: usize) -> f64 {
        let results = workload.results * self.prefix_sums[size] / size as f64;
        self.least_routes(workload) + workload.per_link * (size - 1) as f64 + results
    }

    fn least_routes(&self, workload: &Workload) -> f64 {
        workload.tuples[0] * self.least_entry[0] + workload.tuples[1] * self.least_entry[1]
    }

    /// Each node with a bound below `cutoff` on the placements of these sizes that hold it.
    ///
    /// Each link of the region can bring the entries nearer their tables by at most `saving`: the
    /// larger rate if the node is on the path between the entries, and both rates otherwise.
    pub(crate) fn promising(
        &self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        saving: f64,
        cutoff: f64,
    ) -> Vec<(Node, f64)> {
        let (smallest, largest) = (*sizes.start(), *sizes.end());
        let least_routes = self.least_routes(workload);
        let bound = |node: Node| {
            let routes = workload.tuples[0] * self.envelope[0][node]
                + workload.tuples[1] * self.envelope[1][node];
            let worthwhile_links =
                if saving > workload.per_link { (routes - least_routes) / saving } else { 0.0 };
            let links = worthwhile_links.clamp((smallest - 1) as f64, (largest - 1) as f64);
            let depth = self.depth[node] as usize;
            let mean_hops = (self.least_sum(depth, smallest) / largest as f64)
                .max(depth as f64 - (largest - 1) as f64 / 2.0);
            (routes - saving * links).max(least_routes)
                + workload.per_link * links
                + workload.results * mean_hops
        };
        let bounds = self.network.nodes().into_par_iter().map(|node| (node, bound(node)));
        bounds.filter(|&(_, bound)| bound < cutoff).collect()
    }

    /// The least Σ h(v, Q) of `size` connected nodes of which one is at `depth`: they can descend
    /// by one level each, and the rest are no cheaper than the network's cheapest.
    fn least_sum(&self, depth: usize, size: usize) -> f64 {
        let descending = size.min(depth + 1);
        let descent = descending as f64 * (depth as f64 - (descending - 1) as f64 / 2.0);
        (descent + self.prefix_sums[size - descending]).max(self.prefix_sums[size])
    }
}

fn sort_and_sum(hops: &[u32]) -> (Vec<u32>, Vec<f64>) {
    let mut sorted = hops.to_vec();
    sorted.par_sort_unstable();
    let sums = sorted.iter().scan(0.0, |sum, &hops| {
        *sum += f64::from(hops);
        Some(*sum)
    });
    let sums = std::iter::once(0.0).chain(sums).collect();
    (sorted, sums)
}

/// Dijkstra's algorithm from every node at once, each starting at its own value.
fn envelope(network: &Network, values: &[f64]) -> Vec<f64> {
    let mut lowest = values.to_vec();
    // Non-negative floats sort as their bits do.
    let mut queue: BinaryHeap<_> =
        values.iter().zip(0..).map(|(value, node)| Reverse((value.to_bits(), node))).collect();
    while let Some(Reverse((bits, node))) = queue.pop() {
        if bits == lowest[node as Node].to_bits() {
            let onward = f64::from_bits(bits) + 1.0;
            for neighbour in network.neighbours(node) {
                if onward < lowest[neighbour] {
                    lowest[neighbour] = onward;
                    queue.push(Reverse((onward.to_bits(), neighbour)));
                }
            }
        }
    }
    lowest
}
