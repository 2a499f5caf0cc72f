//! Branch and bound over region sizes and junctions, where memories are equal.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use joinbench_model::{Node, Workload};
use joinbench_planner::lesser;
use rayon::prelude::*;

use crate::relaxation::{Frame, Junction, Relaxation, Zones};
use crate::solver::{Branch, Solver};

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
        let mut junctions = on_legs.clone();
        if let Some(inherited) = inherited {
            let known: HashMap<Node, f64> = inherited.into_iter().collect();
            junctions.retain(|(node, _)| known.contains_key(node));
            junctions.iter_mut().for_each(|(node, bound)| *bound = known[node]);
        }
        if !junctions.is_empty() && !is_given_up && !self.limits.search.is_out_of_time() {
            let zones = self.zones(workload, &sizes, &on_legs);
            junctions.par_sort_unstable_by_key(|&(node, _)| zones.legs.slot(node));
            if sizes.start() == sizes.end() {
                self.settle_size(workload, *sizes.start(), &zones, &mut junctions);
            } else if let Some(bounds) = self.bound_sizes(workload, &sizes, zones, &junctions) {
                return self.branch(workload, sizes, &junctions, bounds);
            }
        }
        let bound = junctions.iter().map(|&(_, bound)| bound).fold(f64::INFINITY, lesser);
        self.open.push(Branch { bound, workload: *workload, sizes, rooms: None });
    }

    /// Bounds every junction at every size with two sets of tables.
    ///
    /// For any one region, cost is linear in the weight of a level, and its true weight J/k lies
    /// between those of the smallest and the largest size. Each set of tables bounds the region's
    /// cost at one of those two weights, so interpolating the bounds gives one at J/k.
    fn bound_sizes(
        &mut self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        zones: Zones,
        junctions: &[Junction],
    ) -> Option<Vec<f64>> {
        let (tables, limits) = (self.tables, self.limits);
        let (smallest, largest) = (*sizes.start(), *sizes.end());
        let (floor, width) = (tables.levels.rim(smallest), largest - smallest + 1);
        let frame = |size: usize| {
            let pricing = tables.pricing(workload, size);
            Frame { tables, workload, zones: &zones, pricing, floor, largest }
        };
        let (mut bounds, at_first, relaxation) = limits.batch(|allowance| {
            allowance.take_layer(2 * width, junctions.len())?;
            let last = frame(largest).relax(allowance)?;
            let at_last = last.bounds(junctions, sizes.clone(), allowance)?;
            drop(last.legs);
            let (frame, tails) = (frame(smallest), Some(last.tails));
            let tails = tails.filter(|_| tables.network.has_unit_costs());
            let first = match tails {
                Some(tails) => Relaxation { frame, legs: frame.legs(allowance)?, tails },
                None => frame.relax(allowance)?,
            };
            Some((at_last, first.bounds(junctions, sizes.clone(), allowance)?, first))
        })?;

        let inverse = |size: usize| 1.0 / size as f64;
        let share_of_last = |size: usize| {
            (inverse(smallest) - inverse(size)) / (inverse(smallest) - inverse(largest))
        };
        let shares: Vec<f64> = sizes.clone().map(share_of_last).collect();
        let rows = (bounds.par_chunks_mut(width), at_first.par_chunks(width), junctions);
        let ranked = rows.into_par_iter().filter_map(|(row, at_first, &(node, known))| {
            for ((bound, first), share) in row.iter_mut().zip(at_first).zip(&shares) {
                *bound = known.max(first + share * (*bound - first));
            }
            let (&bound, size) = row.iter().zip(sizes.clone()).min_by(|a, b| a.0.total_cmp(b.0))?;
            (bound < self.cutoff()).then_some((bound, node, size))
        });
        let skeletons = relaxation.best_skeletons(ranked.collect(), limits.settings.junctions);
        self.complete_all(workload, &skeletons);
        Some(bounds)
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
            let least = |row: &[f64]| row[first..=last].iter().copied().fold(f64::INFINITY, lesser);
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
