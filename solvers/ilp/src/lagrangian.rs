//! Bounds on the cost of a region's results that are sums over its nodes.
//!
//! With equal memories, a node costs q(v) = (J/k)·level(v). With a room M in [M₁, M₂], for any
//! pivot λ and multiplier μ ≥ 0, the results cost at least J·λ + μ·M₁ + Σ q(v), where
//!
//! ```text
//! q(v) = m(v)·(J·(level(v) − λ)/M′ − μ),     M′ = M₂ above the pivot, and M₁ below it
//! ```
//!
//! For any *threshold* φ, a region P of k nodes, all from a set A, then has
//!
//! ```text
//! Σ_P q(v)  ≥  k·φ  +  Σ_P max(q(v) − φ, 0)  −  Σ_A max(φ − q(v), 0)
//! ```
//!
//! The middle terms are the nodes' *prices*. None is negative, so the cheapest walks bound their
//! sum. The last terms are the *rebates*. Nothing here depends on the routing.

use joinbench_model::Node;

use crate::costs::Costs;

/// Each threshold gives a valid bound, so trying only a few is safe.
const MAX_THRESHOLDS: usize = 5;
/// The multipliers that are tried, as multiples of what a tuple of room costs in links.
const MULTIPLIERS: [f64; 4] = [0.0, 0.5, 1.5, 8.0];

/// One choice of λ, μ and φ.
#[derive(Clone, Copy)]
pub(crate) struct Lagrangian<'a> {
    costs: Costs<'a>,
    pivot: f64,
    multiplier: f64,
    threshold: f64,
}

impl<'a> Lagrangian<'a> {
    /// The choices worth trying on regions among `nodes`.
    pub(crate) fn choices(costs: Costs<'a>, nodes: &[Node]) -> Vec<Self> {
        let plain = Lagrangian { costs, pivot: 0.0, multiplier: 0.0, threshold: 0.0 };
        let Some([least, _]) = costs.rooms else {
            return plain.on_thresholds(nodes, MAX_THRESHOLDS);
        };
        let levels = lowest(nodes.iter().map(|&node| costs.level(node)), 2 * costs.size);
        let unit = costs.workload.per_link * costs.size as f64 / least;
        let low = MULTIPLIERS.map(|factor| (levels[0], factor * unit));
        let high = MULTIPLIERS.map(|factor| (levels[levels.len() - 1], factor * unit));
        let on_thresholds =
            |(pivot, multiplier)| Lagrangian { pivot, multiplier, ..plain }.on_thresholds(nodes, 2);
        low.into_iter().chain(high).flat_map(on_thresholds).collect()
    }

    /// Thresholds spread from the least q to that of the k-th cheapest node, ascending.
    fn on_thresholds(self, nodes: &[Node], count: usize) -> Vec<Self> {
        let lowest = lowest(nodes.iter().map(|&node| self.cost(node)), self.costs.size);
        let pick = |step: usize| lowest[step * (lowest.len() - 1) / (count - 1)];
        let mut thresholds: Vec<f64> = (0..count).map(pick).collect();
        thresholds.dedup();
        thresholds.into_iter().map(|threshold| Lagrangian { threshold, ..self }).collect()
    }

    /// q(v).
    fn cost(&self, node: Node) -> f64 {
        let (costs, above) = (&self.costs, self.costs.level(node) - self.pivot);
        let Some([least, most]) = costs.rooms else { return costs.hop_price() * above };
        let room = if above > 0.0 { most } else { least };
        costs.memory(node) * (costs.workload.results * above / room - self.multiplier)
    }

    pub(crate) fn price(&self, node: Node) -> f64 {
        (self.cost(node) - self.threshold).max(0.0)
    }

    pub(crate) fn rebate(&self, node: Node) -> f64 {
        (self.threshold - self.cost(node)).max(0.0)
    }

    /// The part of the bound that every region has: c·(k − 1) + J·λ + μ·M₁ + k·φ.
    pub(crate) fn base(&self) -> f64 {
        let costs = &self.costs;
        let room = costs.rooms.map_or(0.0, |[least, _]| self.multiplier * least);
        costs.spread()
            + costs.workload.results * self.pivot
            + room
            + costs.size as f64 * self.threshold
    }
}

/// The distinct values among the `count` least, ascending.
fn lowest(values: impl Iterator<Item = f64>, count: usize) -> Vec<f64> {
    let mut lowest: Vec<f64> = values.collect();
    lowest.sort_by(f64::total_cmp);
    lowest.truncate(count);
    lowest.dedup();
    lowest
}
