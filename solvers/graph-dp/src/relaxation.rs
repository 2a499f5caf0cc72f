//! Legs and tail, combined at a junction.
//!
//! Take a region's minimum spanning tree. The part of it that joins the two entries and the anchor
//! is two legs and a tail, which meet at a junction and share no other node. A region of k nodes
//! costs at least
//!
//! ```text
//! entries + c·(k − 1) + c·(the surcharges of that part) + constant + weight·Σ level(v)
//! ```
//!
//! as its other links cost 1 or more. The tables let legs and tail be walks that may repeat nodes,
//! which adds choices and removes none. So their cheapest combination is a lower bound, under any
//! routing, and the nodes that it visits are the start of a plan.

use std::ops::RangeInclusive;

use joinbench_model::{Node, Workload};
use joinbench_planner::lesser;
use rayon::prelude::*;

use crate::bound_tables::BoundTables;
use crate::legs::LegTable;
use crate::levels::Pricing;
use crate::limits::Allowance;
use crate::tails::TailTable;
use crate::zone::Zone;

/// The skeletons that are tried at one junction.
const SKELETONS_TRIED: usize = 3;
/// A rough bound takes this many lengths of a leg as one.
const BLOCK: usize = 8;

/// A junction, and a bound on the regions that have it.
pub(crate) type Junction = (Node, f64);

/// Where the parts of a region that may still win can lie.
pub(crate) struct Zones {
    pub(crate) legs: Zone,
    /// It contains the legs' zone.
    pub(crate) tail: Zone,
}

/// All that the tables depend on.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) tables: &'a BoundTables<'a>,
    pub(crate) workload: &'a Workload,
    pub(crate) zones: &'a Zones,
    pub(crate) pricing: Pricing<'a>,
    pub(crate) threshold: f64,
    /// The most nodes of a region.
    pub(crate) largest: usize,
    /// No region that may still win has an anchor of a higher level.
    pub(crate) highest_anchor: f64,
}

impl<'a> Frame<'a> {
    /// The tails are measured in levels, so where every link costs 1 they serve any weight.
    pub(crate) fn tails(self, allowance: &Allowance<'_>) -> Option<TailTable<'a>> {
        // The weight may be zero, and a lower price is always safe.
        let link_price = (self.workload.per_link / self.pricing.weight).min(1e30);
        let (levels, longest) = (self.pricing.levels, self.largest - 1);
        TailTable::new(
            levels,
            &self.zones.tail,
            self.threshold,
            self.highest_anchor,
            link_price,
            longest,
            allowance,
        )
    }

    pub(crate) fn legs(self, allowance: &Allowance<'_>) -> Option<[LegTable<'a>; 2]> {
        let Frame { workload, pricing: Pricing { levels, weight, .. }, .. } = self;
        let zone = &self.zones.legs;
        let anchor_price = (weight * (self.highest_anchor - self.threshold)).max(0.0);
        let table = |table: usize| {
            let (from, nodes) = (&self.tables.hops.from_table[table], zone.nodes().iter());
            let entering = nodes.clone().map(|&node| workload.tuples[table] * from[node]).collect();
            let prices = nodes.map(|&node| weight * levels.excess(node, self.threshold)).collect();
            LegTable::new(
                zone,
                entering,
                prices,
                workload.per_link,
                anchor_price,
                self.largest - 1,
                allowance,
            )
        };
        let (r, s) = rayon::join(|| table(0), || table(1));
        Some([r?, s?])
    }

    /// `None` if the allowance runs out first.
    pub(crate) fn relax(self, allowance: &Allowance<'_>) -> Option<Relaxation<'a>> {
        let (tails, legs) = rayon::join(|| self.tails(allowance), || self.legs(allowance));
        Some(Relaxation { frame: self, legs: legs?, tails: tails? })
    }
}

pub(crate) struct Relaxation<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) legs: [LegTable<'a>; 2],
    pub(crate) tails: TailTable<'a>,
}

/// Buffers that one thread reuses from junction to junction.
#[derive(Default)]
struct Scratch {
    legs: [Vec<f64>; 2],
    /// The cheapest pair of legs, by their total length.
    both: Vec<f64>,
    tails: Vec<f64>,
    /// The cheapest leg of each block of lengths.
    blocks: [Vec<f64>; 2],
}

impl Relaxation<'_> {
    /// A row of bounds for each junction, or `None` if time runs out. A rough row is much quicker,
    /// and stands if it `suffices` for the junction at that index.
    pub(crate) fn bounds(
        &self,
        junctions: &[Junction],
        sizes: RangeInclusive<usize>,
        suffices: impl Fn(usize, &[f64]) -> bool + Sync,
        allowance: &Allowance<'_>,
    ) -> Option<Vec<f64>> {
        const BATCH: usize = 128;
        let (smallest, width) = (*sizes.start(), sizes.clone().count());
        let mut bounds = vec![f64::INFINITY; junctions.len() * width];
        bounds.par_chunks_mut(BATCH * width).enumerate().try_for_each(|(batch, rows)| {
            let mut scratch = Scratch::default();
            for (row, index) in rows.chunks_mut(width).zip(batch * BATCH..) {
                let Some((_, slot)) = self.read_legs(junctions[index].0, &mut scratch) else {
                    continue;
                };
                let reach = scratch.legs[0].len() + scratch.legs[1].len();
                let counts = smallest.saturating_sub(reach - 1)..smallest + width - 1;
                scratch.tails.clear();
                scratch.tails.extend(counts.map(|count| self.tail_cost(slot, count)));
                if reach > 4 * BLOCK {
                    self.bound_roughly(smallest, row, &mut scratch);
                    if suffices(index, row) {
                        continue;
                    }
                }
                self.bound(smallest, row, &mut scratch);
            }
            allowance.take(rows.len())
        })?;
        Some(bounds)
    }

    /// For each size from `smallest` up, a bound on the regions with these legs and tails.
    fn bound(&self, smallest: usize, bounds: &mut [f64], scratch: &mut Scratch) {
        let (Scratch { legs, both, tails, .. }, largest) = (scratch, smallest + bounds.len() - 1);
        pair(legs, largest - 1, both);
        bounds.fill(f64::INFINITY);
        // Size k takes legs of length L and a tail of k − 1 − L more nodes.
        let fewest = largest - tails.len();
        for (length, &legs) in both.iter().enumerate().filter(|(_, legs)| legs.is_finite()) {
            let first = smallest.max(length + 1);
            let pairs =
                bounds[first - smallest..].iter_mut().zip(&tails[first - 1 - length - fewest..]);
            pairs.for_each(|(bound, tail)| *bound = lesser(*bound, legs + tail));
        }
        bounds.iter_mut().zip(smallest..).for_each(|(bound, size)| *bound += self.fixed_cost(size));
    }

    /// As [`bound`](Self::bound), but each block of lengths costs as little as its cheapest, and
    /// takes the cheapest tail that any of them could have at any of a block of sizes.
    fn bound_roughly(&self, smallest: usize, bounds: &mut [f64], scratch: &mut Scratch) {
        let Scratch { legs, both, tails, blocks } = scratch;
        let largest = smallest + bounds.len() - 1;
        for (blocks, legs) in blocks.iter_mut().zip(legs) {
            blocks.clear();
            blocks.extend(legs.chunks(BLOCK).map(least));
        }
        pair(blocks, (largest - 1) / BLOCK, both);
        // The i-th block of sizes down from the largest, with legs in blocks that sum to j, has a
        // tail in one of the three blocks from the (i + j)-th down from the longest.
        let [short, window] = blocks;
        short.clear();
        short.extend(tails.rchunks(BLOCK).map(least));
        window.clear();
        window.extend((0..short.len()).map(|at| least(&short[at..short.len().min(at + 3)])));
        for (down, bounds) in bounds.rchunks_mut(BLOCK).enumerate() {
            let costs = both.iter().zip(&window[down..]).map(|(legs, tail)| legs + tail);
            bounds.fill(costs.fold(f64::INFINITY, lesser));
        }
        bounds.iter_mut().zip(smallest..).for_each(|(bound, size)| *bound += self.fixed_cost(size));
    }

    #[inline]
    fn tail_cost(&self, slot: usize, count: usize) -> f64 {
        self.frame.pricing.weight * self.tails.cost(slot, count)
    }

    fn fixed_cost(&self, size: usize) -> f64 {
        let Frame { workload, pricing, threshold, .. } = self.frame;
        let results = pricing.weight * size as f64 * threshold + pricing.constant;
        workload.per_link * (size - 1) as f64 + results
    }

    /// Fills `scratch.legs`, and returns the junction's slots in the two zones.
    fn read_legs(&self, junction: Node, scratch: &mut Scratch) -> Option<(usize, usize)> {
        let zones = self.frame.zones;
        let slots = (zones.legs.slot(junction)?, zones.tail.slot(junction)?);
        self.legs.iter().zip(&mut scratch.legs).for_each(|(table, legs)| table.read(slots.0, legs));
        Some(slots)
    }

    /// The skeletons at the `tried` most promising of `(bound, junction, size)`, each with its size.
    pub(crate) fn best_skeletons(
        &self,
        mut ranked: Vec<(f64, Node, usize)>,
        tried: usize,
    ) -> Vec<(Vec<Node>, usize)> {
        let order = |a: &(f64, Node, usize), b: &(f64, Node, usize)| {
            a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
        };
        if ranked.len() > tried {
            ranked.select_nth_unstable_by(tried, order);
            ranked.truncate(tried);
        }
        ranked.sort_by(order);
        let at_junction = |(_, node, size)| {
            self.skeletons(node, size, SKELETONS_TRIED).into_iter().map(move |nodes| (nodes, size))
        };
        ranked.into_par_iter().flat_map_iter(at_junction).collect()
    }

    /// The nodes of the `count` cheapest combinations at a junction, one for each total length of
    /// the legs. Each set is connected, and has at most `size` distinct nodes.
    fn skeletons(&self, junction: Node, size: usize, count: usize) -> Vec<Vec<Node>> {
        let mut scratch = Scratch::default();
        let Some((leg_slot, tail_slot)) = self.read_legs(junction, &mut scratch) else {
            return Vec::new();
        };
        pair(&scratch.legs, size - 1, &mut scratch.both);
        let Scratch { legs: [r, s], both, .. } = scratch;
        let total = |length: usize| both[length] + self.tail_cost(tail_slot, size - 1 - length);
        let mut lengths: Vec<usize> =
            (0..both.len()).filter(|&length| total(length).is_finite()).collect();
        lengths.sort_by(|&a, &b| total(a).total_cmp(&total(b)));
        let skeleton = |length: usize| {
            let is_the_pair = |&length_r: &usize| {
                s.get(length - length_r).is_some_and(|leg_s| r[length_r] + leg_s == both[length])
            };
            let length_r = (0..r.len().min(length + 1)).find(is_the_pair)?;
            let legs = [
                self.legs[0].walk(leg_slot, length_r),
                self.legs[1].walk(leg_slot, length - length_r),
            ];
            Some([legs.concat(), self.tails.walk(tail_slot, size - 1 - length)].concat())
        };
        lengths.into_iter().take(count).filter_map(skeleton).collect()
    }
}

/// Puts in `both` the cheapest pair of legs of each total length up to `longest`.
fn pair([r, s]: &[Vec<f64>; 2], longest: usize, both: &mut Vec<f64>) {
    both.clear();
    both.resize((r.len() + s.len() - 1).min(longest + 1), f64::INFINITY);
    for (length, &leg_r) in
        r.iter().enumerate().take(longest + 1).filter(|(_, leg)| leg.is_finite())
    {
        let pairs = both[length..].iter_mut().zip(s);
        pairs.for_each(|(pair, leg_s)| *pair = lesser(*pair, leg_r + leg_s));
    }
}

#[inline]
pub(crate) fn least(costs: &[f64]) -> f64 {
    costs.iter().copied().fold(f64::INFINITY, lesser)
}

#[cfg(test)]
mod tests {
    use joinbench_planner::Search;
    use joinbench_planner::testing::random_problem;

    use super::*;
    use crate::Settings;
    use crate::limits::Limits;

    #[test]
    fn a_rough_bound_is_never_above_the_full_one() {
        let mut lower = 0;
        for seed in 0..8 {
            let problem = random_problem(seed, 500);
            let (tables, workload) =
                (&BoundTables::new(&problem), &problem.instance.workloads()[0]);
            let zone = || Zone::new(problem.network(), problem.network().nodes());
            let zones = &Zones { legs: zone(), tail: zone() };
            let (sizes, junctions) = (
                5 + 4 * seed as usize..=50,
                problem.network().nodes().map(|node| (node, 0.0)).collect::<Vec<_>>(),
            );
            let (pricing, threshold) = (tables.pricing(workload, 50), tables.levels.rim(20));
            let frame = Frame {
                tables,
                workload,
                zones,
                pricing,
                threshold,
                largest: 50,
                highest_anchor: f64::INFINITY,
            };
            let limits = Limits { search: &Search::unlimited(), settings: &Settings::default() };
            let [rough, full] = limits.batch(|allowance| {
                let relaxation = frame.relax(allowance).unwrap();
                [true, false].map(|is_rough| {
                    relaxation
                        .bounds(&junctions, sizes.clone(), |_, _| is_rough, allowance)
                        .unwrap()
                })
            });
            assert!(rough.iter().zip(&full).all(|(rough, full)| rough <= full), "seed {seed}");
            lower += usize::from(rough != full);
        }
        assert!(lower >= 4, "{lower}");
    }
}
