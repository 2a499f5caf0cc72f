//! Pricing the results where memories are unequal.

use joinbench_model::Workload;

use crate::bound_tables::BoundTables;
use crate::levels::Levels;

/// A linear bound on the results of the regions whose room M = Σ m(v) is in a range [M₁, M₂].
///
/// For any `pivot` λ, the results cost J·λ + J·Σ m(v)·(h(v, Q) − λ)/M. Dividing the positive terms
/// by M₂ and the negative ones by M₁ can only lower that. So can adding μ·(M₁ − M) for a
/// `multiplier` μ ≥ 0, which is how the walks learn that they need room.
#[derive(Clone, Copy)]
pub(crate) struct RoomPricing {
    pub(crate) range: [u64; 2],
    pub(crate) pivot: f64,
    pub(crate) multiplier: f64,
}

impl RoomPricing {
    /// The levels and the constant, for a weight of 1.
    pub(crate) fn levels(self, tables: &BoundTables<'_>, workload: &Workload) -> (Levels, f64) {
        // Sums of memories saturate, so the last range has no end.
        let most = if self.range[1] == u64::MAX { f64::INFINITY } else { self.range[1] as f64 };
        let least = self.range[0] as f64;
        let level = |node| {
            let memory = tables.instance.memory(node) as f64;
            // A node that passes the range by itself is in none of these regions, so any level will do.
            if memory > most {
                return workload.results * self.pivot + workload.per_link * 1e3;
            }
            let above = tables.levels.of(node) - self.pivot;
            let room = if above > 0.0 { most } else { least };
            memory * (workload.results * above / room - self.multiplier)
        };
        let constant = workload.results * self.pivot + self.multiplier * least;
        (Levels::new(tables.network.nodes().map(level).collect()), constant)
    }
}

/// The most room that 0, 1, 2, ... nodes have, of those memories that are at most `cap`.
pub(crate) fn most_room(memories: impl Iterator<Item = u64>, cap: u64) -> Vec<u64> {
    let mut memories: Vec<u64> = memories.filter(|&memory| memory <= cap).collect();
    memories.sort_unstable();
    let sums = memories.iter().rev().scan(0u64, |room, &memory| {
        *room = room.saturating_add(memory);
        Some(*room)
    });
    std::iter::once(0).chain(sums).collect()
}

/// No region with this much room has a lower mean of h(v, Q): fill the nearest memories first.
pub(crate) fn least_mean(tables: &BoundTables<'_>, room: u64) -> f64 {
    let mut nodes: Vec<_> = tables.network.nodes().collect();
    nodes.sort_unstable_by(|&a, &b| {
        tables.levels.of(a).total_cmp(&tables.levels.of(b)).then(a.cmp(&b))
    });
    let (mut lacking, mut load) = (room, 0.0);
    for node in nodes {
        let stored = tables.instance.memory(node).min(lacking);
        (lacking, load) = (lacking - stored, load + stored as f64 * tables.levels.of(node));
    }
    load / room as f64
}
