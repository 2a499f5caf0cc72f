//! What it costs at least to reach the entries from part of a region.

use joinbench_model::Workload;
use joinbench_planner::lesser;

use crate::bound_tables::BoundTables;
use crate::zone::Zone;

/// By the number of further nodes, the cheapest walk to an entry of R, to one of S, and to both:
/// the entries' costs, those nodes' prices and their links' surcharges. The last may fork.
pub(crate) type Arms = [[f64; 3]];

/// The [`Arms`] from each slot of a zone.
pub(crate) struct ArmTable {
    size: usize,
    arms: Vec<[f64; 3]>,
}

impl ArmTable {
    /// For regions of `size` nodes.
    pub(crate) fn new(
        tables: &BoundTables<'_>,
        workload: &Workload,
        zone: &Zone,
        prices: &[f64],
        size: usize,
    ) -> ArmTable {
        let mut arms = vec![[f64::INFINITY; 3]; prices.len() * size];
        for (own, &node) in arms.chunks_mut(size).zip(zone.nodes()) {
            let [r, s] = [0, 1].map(|at| workload.tuples[at] * tables.hops.from_table[at][node]);
            own[0] = [r, s, r + s];
        }
        for count in 1..size {
            let leaving: [Vec<f64>; 3] = [0, 1, 2].map(|arm| {
                let slots = arms.chunks(size).zip(prices);
                slots.map(|(own, price)| own[count - 1][arm] + price).collect()
            });
            for (slot, own) in arms.chunks_mut(size).enumerate() {
                own[count] =
                    leaving.each_ref().map(|from| zone.least_around(slot, from, workload.per_link));
                own[count][2] = to_both(own, count);
            }
        }
        ArmTable { size, arms }
    }

    #[inline]
    pub(crate) fn of(&self, slot: usize) -> &Arms {
        &self.arms[slot * self.size..][..self.size]
    }
}

/// The cheapest way to both entries over `count` further nodes: together, or apart from the start.
#[inline]
pub(crate) fn to_both(arms: &Arms, count: usize) -> f64 {
    let apart = arms[..=count].iter().zip(arms[..=count].iter().rev());
    apart.map(|(r, s)| r[0] + s[1]).fold(arms[count][2], lesser)
}
