//! Lower bounds on the least costs from a table's sources, which outlast many deaths.

use joinbench_model::{Instance, Node, RouteFinder, Table};
use joinbench_routing::Router;

/// More than the rounding of a total, and less than the least step between two.
const ROUNDING: f64 = 1e-3;

/// The mean cost m(v) from the sources to each node, at some earlier time. By the triangle
/// inequality, a source s then had m(v) − m(s) ≤ d(s, v) ≤ m(v) + m(s). Since then d can only have risen.
#[derive(Default)]
pub(super) struct SourceCosts {
    /// By node, or empty before they are first needed. Nodes that were already lost have 0.
    means: Vec<f64>,
    sources: Vec<Node>,
    /// The highest mean of a source.
    spread: f64,
    /// How many more searches may be in vain before fresh means would have been cheaper.
    pub(super) credit: usize,
}

impl SourceCosts {
    /// `originals` has the number of each of the `survivors` among all the `nodes`.
    pub(super) fn new(
        survivors: &Instance,
        router: &Router,
        originals: &[Node],
        nodes: usize,
        table: Table,
    ) -> Self {
        let (sources, mut means) = (survivors.sources(table), vec![0.0; nodes]);
        let found = router.mean_costs(sources, &Vec::from_iter(survivors.network.nodes()));
        originals.iter().zip(found).for_each(|(&node, mean)| means[node] = mean);
        let sources: Vec<Node> = sources.iter().map(|&source| originals[source]).collect();
        let spread = sources.iter().map(|&source| means[source]).fold(0.0, f64::max);
        SourceCosts { means, credit: sources.len(), sources, spread }
    }

    /// No more than a node's cost from any source.
    #[inline]
    pub(super) fn least(&self, node: Node) -> f64 {
        self.means.get(node).map_or(0.0, |mean| (mean - self.spread - ROUNDING).max(0.0))
    }

    /// For any node, no more than the sum of its costs from the live sources.
    pub(super) fn least_total(&self, is_live: impl Fn(Node) -> bool) -> impl Fn(Node) -> f64 {
        let (live, lost): (Vec<Node>, Vec<Node>) =
            self.sources.iter().partition(|&&at| is_live(at));
        let slack = lost.iter().map(|&source| self.means[source]).sum::<f64>() + ROUNDING;
        move |node| live.len() as f64 * self.means[node] - slack
    }
}
