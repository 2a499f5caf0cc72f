//! Branch and bound over region sizes and junctions, where memories are equal.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use joinbench_model::{Node, Workload};
use joinbench_planner::lesser;
use rayon::prelude::*;

use crate::relaxation::{Frame, Junction, Relaxation, Zones, least};
use crate::solver::{Branch, Solver};
use crate::thresholds::Thresholds;

/// Two thresholds, or one halving, that leave this share of the gap are not worth following up.
const STUCK: f64 = 0.7;
/// Dual ascent takes over a range that halving does not help, if it has no more junctions.
const FEW_JUNCTIONS: usize = 200;

impl Solver<'_> {
    pub(crate) fn explore_sizes(&mut self, workloads: &[Workload]) {
        // The least size is usually best, and its plan then rules out most of the others.
        for workload in workloads {
            self.explore(workload, workload.least_size..=workload.least_size, None);
        }
        for workload in workloads {
            let mut smallest = workload.least_size + 1;
            while let Some(largest) = (smallest..=smallest + smallest / 2)
                .take_while(|&size| size <= self.tables.network.node_count())
                .take_while(|&size| self.tables.bound_from_size(workload, size) < self.cutoff())
                .last()
            {
                self.explore(workload, smallest..=largest, None);
                smallest = largest + 1;
            }
        }
        self.settle_stuck();
    }

    /// Tries dual ascent on the ranges that were set aside. If that leaves a gap, halving goes on.
    fn settle_stuck(&mut self) {
        let Some(mut stuck) = self.stuck.take().filter(|stuck| !stuck.is_empty()) else { return };
        self.polish(vec![self.best.clone()]);
        stuck.iter_mut().for_each(|branch| self.rule_out_low_anchors(branch));
        let left = self.branch_on_nodes(stuck.clone());
        let proven = left.iter().map(|branch| branch.bound).fold(f64::INFINITY, lesser);
        for Branch { workload, sizes, mut junctions, .. } in stuck {
            junctions.iter_mut().for_each(|(_, bound)| *bound = bound.max(proven));
            self.prune(&mut junctions);
            self.explore(&workload, sizes, Some(junctions));
        }
    }

    /// The best plan may lie in a basin far from the sink. The nodes below it would then be prizes
    /// that spoil the dual ascent, so the tables first try to show that no winning region has one.
    fn rule_out_low_anchors(&mut self, branch: &mut Branch) {
        let levels = self.best.nodes.iter().map(|&node| self.tables.levels.of(node));
        let (lowest, Branch { workload, sizes, .. }) =
            (levels.fold(f64::INFINITY, lesser), &*branch);
        let zones = self.zones(workload, sizes, &self.on_legs(workload, sizes));
        let mut left = branch.junctions.clone();
        self.bound_sizes(workload, sizes, &zones, lowest.next_down(), &mut left);
        if left.is_empty() {
            branch.lowest = lowest;
        }
    }

    /// Settles the regions of these sizes, with one of the `inherited` junctions if there are any.
    fn explore(
        &mut self,
        workload: &Workload,
        sizes: RangeInclusive<usize>,
        inherited: Option<Vec<Junction>>,
    ) {
        if inherited.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let on_legs = self.on_legs(workload, &sizes);
        let is_given_up = inherited.is_some()
            && self.limits.has_branched_enough(self.tables.network.node_count());
        let (mut junctions, before) = (on_legs.clone(), inherited.as_deref().map(least_bound));
        if let Some(inherited) = inherited {
            let known: HashMap<Node, f64> = inherited.into_iter().collect();
            junctions.retain(|(node, _)| known.contains_key(node));
            junctions.iter_mut().for_each(|(node, bound)| *bound = known[node]);
        }
        if !junctions.is_empty() && !is_given_up && !self.limits.search.should_stop() {
            let zones = self.zones(workload, &sizes, &on_legs);
            junctions.par_sort_unstable_by_key(|&(node, _)| zones.legs.slot(node));
            if sizes.start() == sizes.end() {
                self.settle_size(workload, *sizes.start(), &zones, &mut junctions);
            } else if let Some(bounds) =
                self.bound_sizes(workload, &sizes, &zones, f64::INFINITY, &mut junctions)
            {
                drop(zones);
                let (cutoff, bound) = (self.cutoff(), least(&bounds));
                let is_stuck = junctions.len() <= FEW_JUNCTIONS
                    && before.is_some_and(|before| cutoff - bound > STUCK * (cutoff - before));
                return match self.stuck.as_mut().filter(|_| is_stuck) {
                    Some(stuck) => {
                        stuck.push(Branch { junctions, ..Branch::new(bound, *workload, sizes) })
                    }
                    None => self.branch(workload, sizes, &junctions, bounds),
                };
            }
        }
        let bound = least_bound(&junctions);
        self.open.push(Branch { junctions, ..Branch::new(bound, *workload, sizes) });
    }

    /// A row of bounds, one for each size, for each junction that may still win. It tries new
    /// thresholds while they close much of the gap. It considers no anchor above `highest_anchor`.
    fn bound_sizes(
        &mut self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        zones: &Zones,
        highest_anchor: f64,
        junctions: &mut Vec<Junction>,
    ) -> Option<Vec<f64>> {
        let (levels, width) = (&self.tables.levels, sizes.clone().count());
        self.limits.batch(|allowance| allowance.take_layer(3 * width, junctions.len()))?;
        let known = junctions.iter().flat_map(|&(_, known)| std::iter::repeat_n(known, width));
        let mut bounds: Vec<f64> = known.collect();
        let (mut thresholds, mut threshold) = (Thresholds::new(levels), levels.rim(*sizes.start()));
        let mut gaps = Vec::new();
        for _ in 0..self.limits.settings.floors {
            let Some(skeletons) = self.raise(
                workload,
                sizes,
                zones,
                [threshold, highest_anchor],
                junctions,
                &mut bounds,
            ) else {
                return Some(bounds).filter(|_| !gaps.is_empty());
            };
            self.complete_all(workload, &skeletons);
            let cutoff = self.cutoff();
            for ((_, known), row) in junctions.iter_mut().zip(bounds.chunks(width)) {
                *known = least(row);
            }
            let open = bounds.chunks(width).filter(|row| least(row) < cutoff);
            bounds = open.flatten().copied().collect();
            self.prune(junctions);
            gaps.push(cutoff - least(&bounds));
            let is_stuck = matches!(gaps[..], [.., before, _, now] if now > STUCK * before);
            match thresholds.after(threshold, &skeletons) {
                Some(next) if !junctions.is_empty() && !is_stuck => threshold = next,
                _ => break,
            }
        }
        Some(bounds)
    }

    /// Raises `bounds` with two sets of tables, and returns the best skeletons.
    ///
    /// For any one region, cost is linear in the weight of a level, and its true weight J/k lies
    /// between those of the smallest and the largest size. Each set of tables bounds the region's
    /// cost at one of those two weights, so interpolating the bounds gives one at J/k.
    fn raise(
        &self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        zones: &Zones,
        [threshold, highest_anchor]: [f64; 2],
        junctions: &[Junction],
        bounds: &mut [f64],
    ) -> Option<Vec<(Vec<Node>, usize)>> {
        let (tables, limits) = (self.tables, self.limits);
        let (smallest, largest) = (*sizes.start(), *sizes.end());
        let (cutoff, width) = (self.cutoff(), largest - smallest + 1);
        let highest_anchor = highest_anchor.min(tables.highest_anchor(workload, smallest, cutoff));
        let frame = |size: usize| {
            let pricing = tables.pricing(workload, size);
            Frame { tables, workload, zones, pricing, threshold, largest, highest_anchor }
        };
        let inverse = |size: usize| 1.0 / size as f64;
        let share_of_first = |size: usize| {
            (inverse(size) - inverse(largest)) / (inverse(smallest) - inverse(largest))
        };
        let shares: Vec<f64> = sizes.clone().map(share_of_first).collect();
        // A higher weight costs a region no less, so the bound at the last size holds at every size.
        let blend = |last: f64, first: f64, share: f64| match last < first && share > 0.0 {
            true => last + share * (first - last),
            false => last,
        };

        let (at_last, last) = limits.batch(|allowance| {
            let last = frame(largest).relax(allowance)?;
            let suffices = |_, row: &[f64]| least(row) >= cutoff;
            Some((last.bounds(junctions, sizes.clone(), suffices, allowance)?, last))
        })?;
        bounds.iter_mut().zip(&at_last).for_each(|(bound, last)| *bound = bound.max(*last));
        let rows =
            bounds.chunks_mut(width).zip(at_last.chunks(width)).zip(junctions.iter().copied());
        let (mut rows, open): (Vec<_>, Vec<Junction>) =
            rows.filter(|((row, _), _)| least(row) < cutoff).unzip();
        if open.is_empty() {
            return Some(Vec::new());
        }
        drop(last.legs);
        let (at_first, relaxation) = limits.batch(|allowance| {
            let frame = frame(smallest);
            let tails = match tables.network.has_unit_costs() {
                true => last.tails,
                false => frame.tails(allowance)?,
            };
            let first = Relaxation { frame, legs: frame.legs(allowance)?, tails };
            let suffices = |index: usize, row: &[f64]| {
                let mut ends = rows[index].1.iter().zip(row).zip(&shares);
                ends.all(|((&last, &first), &share)| blend(last, first, share) >= cutoff)
            };
            Some((first.bounds(&open, sizes.clone(), suffices, allowance)?, first))
        })?;
        let rows = (&mut rows, at_first.par_chunks(width), &open).into_par_iter();
        let ranked = rows.filter_map(|((row, at_last), at_first, &(node, _))| {
            for (column, bound) in row.iter_mut().enumerate() {
                *bound = bound.max(blend(at_last[column], at_first[column], shares[column]));
            }
            let (&bound, size) = row.iter().zip(sizes.clone()).min_by(|a, b| a.0.total_cmp(b.0))?;
            (bound < cutoff).then_some((bound, node, size))
        });
        Some(relaxation.best_skeletons(ranked.collect(), limits.settings.junctions))
    }

    /// Halves the sizes that may still win. `bounds` has a row of sizes for each junction.
    fn branch(
        &mut self,
        workload: &Workload,
        sizes: RangeInclusive<usize>,
        junctions: &[Junction],
        bounds: Vec<f64>,
    ) {
        let (smallest, width) = (*sizes.start(), sizes.clone().count());
        let mut lowest = vec![f64::INFINITY; width];
        for row in bounds.chunks(width) {
            lowest
                .iter_mut()
                .zip(row)
                .for_each(|(lowest, &bound)| *lowest = lesser(*lowest, bound));
        }
        let open: Vec<usize> =
            (0..width).filter(|&column| lowest[column] < self.cutoff()).collect();
        let half = |columns: &[usize]| {
            let (first, last) = (*columns.first()?, *columns.last()?);
            let least = |row: &[f64]| least(&row[first..=last]);
            let members = junctions
                .iter()
                .zip(bounds.chunks(width))
                .map(|(&(node, _), row)| (node, least(row)));
            Some((least(&lowest), smallest + first..=smallest + last, members.collect::<Vec<_>>()))
        };
        let (low, high) = open.split_at(open.len() / 2);
        let mut halves: Vec<_> = [low, high].into_iter().filter_map(half).collect();
        drop(bounds);
        halves.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, sizes, mut members) in halves {
            self.prune(&mut members);
            self.explore(workload, sizes, Some(members));
        }
    }
}

fn least_bound(junctions: &[Junction]) -> f64 {
    junctions.iter().map(|&(_, bound)| bound).fold(f64::INFINITY, lesser)
}
