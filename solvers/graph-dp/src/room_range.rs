//! Branch and bound over a region's room, where memories are unequal.

use joinbench_model::Workload;
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;

use crate::candidate::{Candidate, Totals};
use crate::levels::Pricing;
use crate::relaxation::Frame;
use crate::rooms::{RoomPricing, least_mean, most_room};
use crate::solver::{Branch, Solver};

/// A range is halved until it is no wider than its least room over this.
const FINEST: u64 = 16;
/// The multipliers that are tried, as multiples of what a tuple of room costs in links.
const MULTIPLIERS: [f64; 4] = [1.0, 0.4, 2.5, 6.0];

/// The regions of one workload whose room is in a range.
#[derive(Clone)]
struct Band {
    workload: Workload,
    range: [u64; 2],
    /// One for each size that may still win, ascending.
    branches: Vec<Branch>,
    is_tabulated: bool,
}

impl Solver<'_> {
    /// Takes the band with the least bound each time, and tabulates it or halves it.
    pub(crate) fn explore_rooms(&mut self, workloads: &[Workload]) {
        let total = self.tables.instance.room(self.tables.network.nodes());
        let mut bands = Vec::new();
        for workload in workloads {
            let starts = std::iter::successors(Some(workload.held.max(1)), |at| at.checked_mul(2));
            for least in starts.take_while(|&least| least <= total) {
                bands
                    .push(self.band(workload, [least, least.saturating_add(least - 1).min(total)]));
            }
        }
        let mut plans = Vec::new();
        while let Some(mut band) = self.take_least(&mut bands) {
            let [least, most] = band.range;
            let is_given_up = self.limits.search.should_stop()
                || self.limits.has_branched_enough(self.tables.network.node_count());
            if is_given_up || (band.is_tabulated && most - least <= least / FINEST) {
                self.open.extend(band.branches);
            } else if band.is_tabulated {
                let middle = least.midpoint(most);
                bands.extend([[least, middle], [middle + 1, most]].map(|half| band.narrowed(half)));
            } else {
                let is_first = plans.is_empty();
                plans.extend(self.tabulate(&mut band));
                if is_first {
                    self.polish(plans.clone());
                }
                bands.push(Band { is_tabulated: true, ..band });
            }
        }
        if self.open.iter().any(|branch| branch.bound < self.cutoff()) {
            self.polish(plans);
        }
    }

    /// Every size that can have such room, with a bound that ignores connectivity.
    fn band(&self, workload: &Workload, range: [u64; 2]) -> Band {
        let tables = self.tables;
        let most = most_room(tables.network.nodes().map(|at| tables.instance.memory(at)), range[1]);
        let results = workload.results * least_mean(tables, range[0]);
        let rooms = Some(RoomPricing { range, pivot: 0.0, multiplier: 0.0 });
        let branch = |size: usize| {
            let bound = tables.bound_from_size(workload, size) + results;
            Branch { rooms, ..Branch::new(bound, *workload, size..=size) }
        };
        let sizes = most.partition_point(|&room| room < range[0])..most.len();
        let branches = sizes.map(branch).take_while(|each| each.bound < self.cutoff()).collect();
        Band { workload: *workload, range, branches, is_tabulated: false }
    }

    fn take_least(&self, bands: &mut Vec<Band>) -> Option<Band> {
        bands.iter_mut().for_each(|band| band.branches.retain(|each| each.bound < self.cutoff()));
        bands.retain(|band| !band.branches.is_empty());
        let bound = |band: &Band| band.branches.iter().map(|each| OrderedFloat(each.bound)).min();
        let least = (0..bands.len()).min_by_key(|&place| bound(&bands[place]))?;
        Some(bands.remove(least))
    }

    /// Raises the bound of each size, pricing by pricing, and returns the plans made on the way.
    ///
    /// The pricing decides a region's anchor, and so its junction. Bounds of different pricings
    /// can therefore be compared only after taking the least over the junctions.
    fn tabulate(&mut self, band: &mut Band) -> Vec<Candidate> {
        let (tables, limits, workload) = (self.tables, self.limits, &band.workload);
        let mut plans = Vec::new();
        for rooms in self.pricings(band) {
            band.branches.retain(|branch| branch.bound < self.cutoff());
            let (Some(first), Some(last)) = (band.branches.first(), band.branches.last()) else {
                break;
            };
            let (smallest, largest) = (*first.sizes.start(), *last.sizes.end());
            let (sizes, width) = (smallest..=largest, largest - smallest + 1);
            let junctions = self.on_legs(workload, &sizes);
            let zones = self.zones(workload, &sizes, &junctions);
            let (levels, constant) = rooms.levels(tables, workload);
            let pricing = Pricing { levels: &levels, weight: 1.0, constant };
            let threshold = levels.rim(smallest);
            let highest_anchor = f64::INFINITY;
            let frame = Frame {
                tables,
                workload,
                zones: &zones,
                pricing,
                threshold,
                largest,
                highest_anchor,
            };
            let Some((bounds, relaxation)) = limits.batch(|allowance| {
                allowance.take_layer(width, junctions.len())?;
                let relaxation = frame.relax(allowance)?;
                Some((
                    relaxation.bounds(&junctions, sizes.clone(), |_, _| false, allowance)?,
                    relaxation,
                ))
            }) else {
                break;
            };
            for branch in &mut band.branches {
                let column = bounds.iter().skip(branch.sizes.start() - smallest).step_by(width);
                let bound = column.copied().fold(f64::INFINITY, lesser);
                if bound > branch.bound {
                    (branch.bound, branch.rooms) = (bound, Some(rooms));
                }
            }
            // Plans are made at the sizes that look best, and at the size of the best so far.
            let least = band.branches.iter().min_by_key(|branch| OrderedFloat(branch.bound));
            let least = least.map_or(smallest, |branch| *branch.sizes.start());
            for size in [least, self.best.nodes.len().clamp(smallest, largest)] {
                let rows = junctions.iter().zip(bounds.chunks(width));
                let ranked = rows.map(|(&(node, _), row)| (row[size - smallest], node, size));
                let mut skeletons =
                    relaxation.best_skeletons(ranked.collect(), limits.settings.junctions);
                skeletons.iter_mut().for_each(|(_, size)| *size = 1);
                plans.extend(self.complete_all(workload, &skeletons));
            }
        }
        plans
    }

    /// A pivot at the best plan's mean loses least on the regions that come near it.
    fn pricings(&self, band: &Band) -> Vec<RoomPricing> {
        let best = Totals::of(self.tables, self.best.nodes.iter().copied(), 0.0);
        let (range, mean) = (band.range, best.load / best.shares);
        let unit = band.workload.per_link * self.best.nodes.len() as f64 / range[0] as f64;
        let plain = [mean, mean / 2.0, 0.0].map(|pivot| (pivot, 0.0));
        let all = plain.into_iter().chain(MULTIPLIERS.map(|factor| (mean, factor * unit)));
        all.map(|(pivot, multiplier)| RoomPricing { range, pivot, multiplier }).collect()
    }
}

impl Band {
    fn narrowed(&self, range: [u64; 2]) -> Band {
        let mut band = Band { range, is_tabulated: false, ..self.clone() };
        let pricings = band.branches.iter_mut().filter_map(|branch| branch.rooms.as_mut());
        pricings.for_each(|pricing| pricing.range = range);
        band
    }
}
