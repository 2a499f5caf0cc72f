//! Lower bounds on the least costs from a table's sources, which outlast many deaths.

use joinbench_model::{Instance, Node, RouteFinder, Table};

/// More than the rounding of a total, and less than the least step between two.
const ROUNDING: f64 = 1e-3;

/// The weighted mean cost m(v) from the sources to each node, at some earlier time. By the triangle
/// inequality, a source s then had m(v) − m(s) ≤ d(s, v) ≤ m(v) + m(s). Since then d can only have risen.
#[derive(Default)]
pub(super) struct SourceCosts {
    /// The mean of each node, which is 0 for one that was already lost. The list is empty until it
    /// is first needed.
    means: Vec<f64>,
    /// Each source with its weight.
    sources: Vec<(Node, f64)>,
    /// The highest mean of a source.
    spread: f64,
    /// How many more searches may be in vain before fresh means would have been cheaper.
    pub(super) credit: usize,
}

impl SourceCosts {
    /// `originals` has the number of each of the `survivors` among all the `nodes`.
    pub(super) fn new(
        survivors: &Instance,
        router: &impl RouteFinder,
        originals: &[Node],
        nodes: usize,
        table: Table,
    ) -> Self {
        let mut means = vec![0.0; nodes];
        let found =
            router.table_costs(survivors, table, &Vec::from_iter(survivors.network.nodes()));
        originals.iter().zip(found).for_each(|(&node, mean)| means[node] = mean);
        let weighted = |(source, weight): (Node, u64)| (originals[source], weight as f64);
        let sources: Vec<_> = survivors.source_weights(table).map(weighted).collect();
        let spread = sources.iter().map(|&(source, _)| means[source]).fold(0.0, f64::max);
        SourceCosts { means, credit: sources.len(), sources, spread }
    }

    /// No more than a node's cost from any source.
    #[inline]
    pub(super) fn least(&self, node: Node) -> f64 {
        self.means.get(node).map_or(0.0, |mean| (mean - self.spread - ROUNDING).max(0.0))
    }

    /// For any node, no more than the weighted sum of its costs from the live sources.
    pub(super) fn least_total(&self, is_live: impl Fn(Node) -> bool) -> impl Fn(Node) -> f64 {
        let (live, lost): (Vec<(Node, f64)>, Vec<_>) =
            self.sources.iter().partition(|&&(at, _)| is_live(at));
        let slack =
            lost.iter().map(|&(at, weight)| weight * self.means[at]).sum::<f64>() + ROUNDING;
        let weight: f64 = live.iter().map(|&(_, weight)| weight).sum();
        move |node| weight * self.means[node] - slack
    }
}
