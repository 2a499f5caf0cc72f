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
    pub(crate) floor: f64,
    /// The most nodes of a region.
    pub(crate) largest: usize,
}

impl<'a> Frame<'a> {
    /// The tails are measured in levels, so where every link costs 1 they serve any weight.
    pub(crate) fn tails(self, allowance: &Allowance<'_>) -> Option<TailTable<'a>> {
        // The weight may be zero, and a lower price is always safe.
        let link_price = (self.workload.per_link / self.pricing.weight).min(1e30);
        let (levels, longest) = (self.pricing.levels, self.largest - 1);
        TailTable::new(levels, &self.zones.tail, self.floor, link_price, longest, allowance)
    }

    pub(crate) fn legs(self, allowance: &Allowance<'_>) -> Option<[LegTable<'a>; 2]> {
        let Frame { workload, pricing: Pricing { levels, weight, .. }, .. } = self;
        let zone = &self.zones.legs;
        let table = |table: usize| {
            let (from, nodes) = (&self.tables.hops.from_table[table], zone.nodes().iter());
            let entering = nodes.clone().map(|&node| workload.tuples[table] * from[node]).collect();
            let prices = nodes.map(|&node| weight * levels.excess(node, self.floor)).collect();
            LegTable::new(zone, entering, prices, workload.per_link, self.largest - 1, allowance)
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
}

impl Relaxation<'_> {
    /// A row of bounds for each junction, or `None` if time runs out.
    pub(crate) fn bounds(
        &self,
        junctions: &[Junction],
        sizes: RangeInclusive<usize>,
        allowance: &Allowance<'_>,
    ) -> Option<Vec<f64>> {
        const BATCH: usize = 128;
        let width = sizes.clone().count();
        let mut bounds = vec![f64::INFINITY; junctions.len() * width];
        (bounds.par_chunks_mut(BATCH * width), junctions.par_chunks(BATCH))
            .into_par_iter()
            .try_for_each(|(rows, batch)| {
                let mut scratch = Scratch::default();
                for (row, &(node, _)) in rows.chunks_mut(width).zip(batch) {
                    self.bound(node, *sizes.start(), row, &mut scratch);
                }
                allowance.take(rows.len())
            })?;
        Some(bounds)
    }

    /// For each size from `smallest` up, a bound on the regions with this junction.
    /// `bounds` must start out infinite.
    fn bound(&self, junction: Node, smallest: usize, bounds: &mut [f64], scratch: &mut Scratch) {
        let largest = smallest + bounds.len() - 1;
        let Some((_, tail_slot)) = self.pair_legs(junction, largest - 1, scratch) else { return };
        let Scratch { both, tails, .. } = scratch;
        let fewest = smallest.saturating_sub(both.len());
        tails.clear();
        tails.extend((fewest..largest).map(|count| self.tail_cost(tail_slot, count)));

        // Size k takes legs of length L and a tail of k − 1 − L more nodes.
        for (length, &legs) in both.iter().enumerate().filter(|(_, legs)| legs.is_finite()) {
            let first = smallest.max(length + 1);
            let pairs =
                bounds[first - smallest..].iter_mut().zip(&tails[first - 1 - length - fewest..]);
            pairs.for_each(|(bound, tail)| *bound = lesser(*bound, legs + tail));
        }
        bounds.iter_mut().zip(smallest..).for_each(|(bound, size)| *bound += self.fixed_cost(size));
    }

    #[inline]
    fn tail_cost(&self, slot: usize, count: usize) -> f64 {
        self.frame.pricing.weight * self.tails.cost(slot, count)
    }

    fn fixed_cost(&self, size: usize) -> f64 {
        let Frame { workload, pricing, floor, .. } = self.frame;
        let results = pricing.weight * size as f64 * floor + pricing.constant;
        workload.per_link * (size - 1) as f64 + results
    }

    /// Fills `scratch.both`, and returns the junction's slots in the two zones.
    fn pair_legs(
        &self,
        junction: Node,
        longest: usize,
        scratch: &mut Scratch,
    ) -> Option<(usize, usize)> {
        let zones = self.frame.zones;
        let slots = (zones.legs.slot(junction)?, zones.tail.slot(junction)?);
        let Scratch { legs: [r, s], both, .. } = scratch;
        self.legs[0].read(slots.0, r);
        self.legs[1].read(slots.0, s);
        both.clear();
        both.resize((r.len() + s.len() - 1).min(longest + 1), f64::INFINITY);
        for (length, &leg_r) in
            r.iter().enumerate().take(longest + 1).filter(|(_, leg)| leg.is_finite())
        {
            both[length..]
                .iter_mut()
                .zip(&*s)
                .for_each(|(pair, leg_s)| *pair = lesser(*pair, leg_r + leg_s));
        }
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
        let Some((leg_slot, tail_slot)) = self.pair_legs(junction, size - 1, &mut scratch) else {
            return Vec::new();
        };
        let Scratch { legs: [r, s], both, .. } = scratch;
        let total = |length: usize| both[length] + self.tail_cost(tail_slot, size - 1 - length);
        let mut lengths: Vec<usize> =
            (0..both.len()).filter(|&length| both[length].is_finite()).collect();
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
