//! The exact search at one junction.

use std::ops::RangeInclusive;

use joinbench_geometry::{Geodesic, Measure};
use joinbench_model::Workload;

use crate::quartet::{Field, Quartet};
use crate::relaxation::{Frame, Leg, Pivot, Relaxation};

/// A bound within this share of the best cost counts as a tie, so that rounding cannot make the
/// search wade through the many equal quartets of a lattice.
const TIE: f64 = 1e-12;

/// The best quartet so far, and the count of legs and quartets costed.
pub(crate) struct Incumbent {
    pub(crate) best: Quartet,
    pub(crate) evaluations: u64,
}

impl Incumbent {
    /// Only bounds below this are worth following.
    pub(crate) fn cutoff(&self) -> f64 {
        self.best.cost * (1.0 - TIE)
    }
}

pub(crate) struct Junction<'a> {
    pub(crate) field: &'a Field<'a>,
    pub(crate) workload: &'a Workload,
    pub(crate) node: usize,
}

impl Junction<'_> {
    /// Finds the best quartet with these entries and sizes, if it beats the incumbent.
    pub(crate) fn solve(
        &self,
        entries: &[Vec<u32>; 2],
        sizes: RangeInclusive<usize>,
        incumbent: &mut Incumbent,
    ) {
        let mut legs = [0, 1].map(|table| {
            entries[table].iter().map(|&entry| self.exact_leg(entry, table)).collect::<Vec<_>>()
        });
        incumbent.evaluations += (legs[0].len() + legs[1].len()) as u64;
        let reach = self.field.spots[self.node].reach;
        let mut frame = Frame {
            model: self.field.model,
            workload: self.workload,
            sizes,
            reach,
            pivot: Pivot::Sink,
        };
        if frame.narrow(&mut legs, 0.0, incumbent.cutoff()).is_none() {
            return;
        }
        frame.pivot = Pivot::Junction;
        let Some(relaxation) = Relaxation::new(&frame, &legs, 0.0) else { return };
        let Some(sizes) = relaxation.surviving_sizes(incumbent.cutoff()) else { return };

        // The most promising legs come first, so that the cutoff falls early.
        let completions = relaxation.completions();
        let [ranked_r, ranked_s] = [0, 1].map(|table| {
            let bounds = relaxation.shares[table]
                .iter()
                .map(|&share| completions.bound_with(table, share))
                .zip(0..);
            let mut ranked: Vec<(f64, usize)> =
                bounds.filter(|&(bound, _)| bound < incumbent.cutoff()).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked
        });
        for &(bound_r, r) in &ranked_r {
            for &(bound_s, s) in &ranked_s {
                if bound_r.max(bound_s) >= incumbent.cutoff() {
                    break;
                }
                if relaxation.bound_with_both(relaxation.shares[0][r], relaxation.shares[1][s])
                    < incumbent.cutoff()
                {
                    self.try_pair([legs[0][r], legs[1][s]], sizes.clone(), incumbent);
                }
            }
        }
    }

    fn exact_leg(&self, entry: u32, table: usize) -> Leg {
        let (spot, hub) = (&self.field.spots[entry as usize], &self.field.spots[self.node]);
        let Measure { length, moment } = Geodesic::new(spot.at, hub.at).measure();
        Leg {
            entry,
            moment,
            entering: spot.entering[table],
            shortest: length,
            longest: length,
            surplus: moment - hub.reach * length,
        }
    }

    fn try_pair(&self, [r, s]: [Leg; 2], sizes: RangeInclusive<usize>, incumbent: &mut Incumbent) {
        let (reach, length) = (self.field.spots[self.node].reach, r.shortest + s.shortest);
        let both = Measure { length, moment: r.moment + s.moment };
        for size in sizes {
            incumbent.evaluations += 1;
            let Some(region) = self.field.model.region_cost(self.workload, both, reach, size)
            else {
                continue;
            };
            incumbent.best = incumbent.best.cheaper(Quartet {
                cost: r.entering + s.entering + region,
                entries: [r.entry as usize, s.entry as usize],
                junction: self.node,
                size,
                workload: *self.workload,
            });
        }
    }
}
