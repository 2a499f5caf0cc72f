//! The cost of sending the results to the sink, as a sum over the region's nodes.

use joinbench_model::Node;
use rayon::prelude::*;

/// A number for each node. With equal memories it is h(v, Q).
pub(crate) struct Levels {
    by_node: Vec<f64>,
    /// Ascending, and the sums of the first i of them.
    sorted: Vec<f64>,
    prefix_sums: Vec<f64>,
}

/// For each region P that it is used on, the results cost at least
///
/// ```text
/// constant + weight · Σ over P of level(v)
/// ```
///
/// With equal memories and k nodes, a weight of J/k makes that exact.
#[derive(Clone, Copy)]
pub(crate) struct Pricing<'a> {
    pub(crate) levels: &'a Levels,
    pub(crate) weight: f64,
    pub(crate) constant: f64,
}

impl Levels {
    pub(crate) fn new(by_node: Vec<f64>) -> Levels {
        let mut sorted = by_node.clone();
        sorted.par_sort_unstable_by(f64::total_cmp);
        let sums = sorted.iter().scan(0.0, |sum, level| {
            *sum += level;
            Some(*sum)
        });
        let prefix_sums = std::iter::once(0.0).chain(sums).collect();
        Levels { by_node, sorted, prefix_sums }
    }

    #[inline]
    pub(crate) fn of(&self, node: Node) -> f64 {
        self.by_node[node]
    }

    /// How far a node is above `threshold`, if at all.
    #[inline]
    pub(crate) fn excess(&self, node: Node, threshold: f64) -> f64 {
        (self.by_node[node] - threshold).max(0.0)
    }

    /// The `count` least levels, ascending.
    pub(crate) fn lowest(&self, count: usize) -> &[f64] {
        &self.sorted[..count]
    }

    /// The last of the `count` least levels.
    pub(crate) fn rim(&self, count: usize) -> f64 {
        self.sorted[count - 1]
    }

    /// The sum of the `count` least levels.
    #[inline]
    pub(crate) fn least_sum(&self, count: usize) -> f64 {
        self.prefix_sums[count]
    }

    /// The number of nodes on or below `threshold`.
    pub(crate) fn count_within(&self, threshold: f64) -> usize {
        self.sorted.partition_point(|&level| level <= threshold)
    }

    /// Σ (threshold − level) over the nodes with `lowest` ≤ level < `threshold`.
    pub(crate) fn shortfall(&self, lowest: f64, threshold: f64) -> f64 {
        if lowest >= threshold {
            return 0.0;
        }
        let [from, to] =
            [lowest, threshold].map(|end| self.sorted.partition_point(|&level| level < end));
        (to - from) as f64 * threshold - (self.prefix_sums[to] - self.prefix_sums[from])
    }
}
