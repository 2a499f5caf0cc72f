//! Ruling out many sizes at once.

use std::ops::RangeInclusive;

use joinbench_model::Workload;
use rayon::prelude::*;

use crate::limits::Allowance;
use crate::relaxation::{Junction, Relaxation, Zones, leg_prices, leg_tables};
use crate::solver::Solver;
use crate::tails::TailTable;
use crate::zone::lesser;

impl Solver<'_> {
    /// Bounds every junction at every size with two sets of tables.
    ///
    /// A region's cost is linear in the weight J/k of a hop to the sink. So bounds taken at the
    /// weights of the smallest and the largest size can be interpolated to those in between.
    pub(crate) fn bound_sizes(
        &mut self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        zones: Zones,
        junctions: &[Junction],
    ) -> Option<Vec<f64>> {
        let (terrain, allowance) = (self.terrain, Allowance { search: self.search });
        let (smallest, largest) = (*sizes.start(), *sizes.end());
        let (floor, width) = (terrain.rim(smallest), largest - smallest + 1);
        allowance.take_layer(2 * width, junctions.len())?;
        let tails = TailTable::new(terrain, &zones.tail, floor, largest - 1, &allowance)?;
        let inverse = |size: usize| 1.0 / size as f64;
        let share_of_last = |size: usize| {
            (inverse(smallest) - inverse(size)) / (inverse(smallest) - inverse(largest))
        };
        let shares: Vec<f64> = sizes.clone().map(share_of_last).collect();

        let mut bounds = Vec::new();
        for end in [largest, smallest] {
            let weight = workload.results / end as f64;
            let prices = leg_prices(terrain, &zones, floor, weight);
            let legs =
                leg_tables(terrain, workload, &zones.legs, &prices, largest - 1, &allowance)?;
            let relaxation =
                Relaxation { workload, zones: &zones, floor, weight, legs, tails: &tails };
            let at_end = relaxation.bounds(junctions, sizes.clone(), self.search)?;
            if end == largest {
                bounds = at_end;
                continue;
            }
            let rows =
                (bounds.par_chunks_mut(width), at_end.par_chunks(width), junctions).into_par_iter();
            let ranked = rows.filter_map(|(row, at_first, &(node, known))| {
                for ((bound, first), share) in row.iter_mut().zip(at_first).zip(&shares) {
                    *bound = known.max(first + share * (*bound - first));
                }
                let (&bound, size) =
                    row.iter().zip(sizes.clone()).min_by(|a, b| a.0.total_cmp(b.0))?;
                (bound < self.cutoff()).then_some((bound, node, size))
            });
            self.complete_all(workload, &relaxation.best_skeletons(ranked.collect()));
        }
        Some(bounds)
    }

    /// Halves the sizes that may still win. `bounds` has a row of sizes for each junction.
    pub(crate) fn branch(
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
