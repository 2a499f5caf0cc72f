//! The exact search at one junction.

use std::ops::RangeInclusive;

use joinbench_geometry::{Geodesic, Measure};
use joinbench_model::Workload;

use crate::quartet::{Field, Quartet};
use crate::relaxation::{Frame, Leg, Relaxation};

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
        entries: [Vec<u32>; 2],
        sizes: RangeInclusive<usize>,
        incumbent: &mut Incumbent,
    ) {
        let legs = [0, 1].map(|table| {
            entries[table].iter().map(|&entry| self.exact_leg(entry, table)).collect::<Vec<_>>()
        });
        incumbent.evaluations += (legs[0].len() + legs[1].len()) as u64;
        self.solve_sizes(&legs, sizes, incumbent);
    }

    fn exact_leg(&self, entry: u32, table: usize) -> Leg {
        let spot = &self.field.spots[entry as usize];
        let hub = &self.field.spots[self.node];
        let Measure { length, moment } = Geodesic::new(spot.at, hub.at).measure();
        let surplus = moment - hub.reach * length;
        Leg { entry, entering: spot.entering[table], shortest: length, longest: length, surplus }
    }

    /// Halves the range of sizes, narrowing the lists on the way, until one size is left.
    fn solve_sizes(
        &self,
        legs: &[Vec<Leg>; 2],
        sizes: RangeInclusive<usize>,
        incumbent: &mut Incumbent,
    ) {
        let reach = self.field.spots[self.node].reach;
        let (first, last) = (*sizes.start(), *sizes.end());
        let frame = Frame { model: self.field.model, workload: self.workload, sizes, reach };
        let Some(relaxation) = Relaxation::new(frame, legs, 0.0) else { return };
        if first == last {
            return self.enumerate(legs, &relaxation, first, incumbent);
        }
        let cutoff = incumbent.cutoff();
        let Some((first, last)) =
            relaxation.surviving_sizes(cutoff).map(RangeInclusive::into_inner)
        else {
            return;
        };
        let legs = [0, 1]
            .map(|table| relaxation.survivors(table, &legs[table], cutoff).copied().collect());
        let middle = first.midpoint(last);
        for half in [first..=middle, middle + 1..=last].into_iter().filter(|half| !half.is_empty())
        {
            self.solve_sizes(&legs, half, incumbent);
        }
    }

    /// Tries pairs of legs, the most promising first, while their bounds may still win.
    fn enumerate(
        &self,
        legs: &[Vec<Leg>; 2],
        relaxation: &Relaxation<'_>,
        size: usize,
        incumbent: &mut Incumbent,
    ) {
        let [ranked_r, ranked_s] = [0, 1].map(|table| {
            let bounds = legs[table].iter().zip(&relaxation.shares[table]);
            let bounds =
                bounds.map(|(leg, &share)| (relaxation.bound_with(table, share), leg, share));
            let mut ranked: Vec<_> =
                bounds.filter(|(bound, ..)| *bound < incumbent.cutoff()).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked
        });
        let reach = self.field.spots[self.node].reach;
        for &(bound_r, leg_r, share_r) in &ranked_r {
            for &(bound_s, leg_s, share_s) in &ranked_s {
                if bound_r.max(bound_s) >= incumbent.cutoff() {
                    break;
                }
                if relaxation.bound_with_both(share_r, share_s) >= incumbent.cutoff() {
                    continue;
                }
                incumbent.evaluations += 1;
                let length = leg_r.shortest + leg_s.shortest;
                let both =
                    Measure { length, moment: leg_r.surplus + leg_s.surplus + reach * length };
                let Some(region) = self.field.model.region_cost(self.workload, both, reach, size)
                else {
                    continue;
                };
                incumbent.best = incumbent.best.cheaper(Quartet {
                    cost: leg_r.entering + leg_s.entering + region,
                    entries: [leg_r.entry as usize, leg_s.entry as usize],
                    junction: self.node,
                    size,
                    workload: *self.workload,
                });
            }
        }
    }
}
