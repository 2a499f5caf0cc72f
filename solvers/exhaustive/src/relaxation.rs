//! A lower bound on every quartet made from two lists of legs.
//!
//! The two legs interact only through their total length, which decides whether they fit and how
//! much is left for the tail. So each list is bucketed by length, each bucket keeps its cheapest
//! leg, and the lists are combined by min-plus convolution with the cost of the rest.
//!
//! A quartet's cost is linear in the price of moment, which falls as the size grows. So the legs
//! are priced at only the two *ends* of the range of sizes, and interpolated in between.

use std::ops::RangeInclusive;

use joinbench_cost::GeometricModel;
use joinbench_model::Workload;
use joinbench_planner::lesser;

use crate::min_plus::{convolve, correlate, greater};

/// A possible leg from one entry. Its true length and moment may be known only within bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub(crate) entry: u32,
    pub(crate) entering: f64,
    pub(crate) shortest: f64,
    pub(crate) longest: f64,
    /// At most the true moment.
    pub(crate) moment: f64,
    /// At most the true moment − |Cq|·length.
    pub(crate) surplus: f64,
}

/// The distance from the sink that a leg's nodes are measured against. Both give valid bounds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pivot {
    /// Legs pay their whole moment, and leave the tail as little as they might. This is tight when
    /// the tail ends near the sink, but it ignores whether the legs fit.
    Sink,
    /// Legs pay their surplus, and |Cq|·length goes with the rest. Moving the junction changes
    /// the legs' moments and the tail's in opposite ways, and this cancels most of that before
    /// anything is bounded. It is tight when the tail is short.
    Junction,
}

/// What is fixed while legs vary.
#[derive(Clone)]
pub(crate) struct Frame<'a> {
    pub(crate) model: &'a GeometricModel,
    pub(crate) workload: &'a Workload,
    pub(crate) sizes: RangeInclusive<usize>,
    /// At most the junction's distance from the sink.
    pub(crate) reach: f64,
    pub(crate) pivot: Pivot,
}

/// A leg's bucket, and a lower bound on its share of the cost at each end.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    bucket: usize,
    costs: [f64; 2],
}

/// A list of costs for each end.
type Ends = [Vec<f64>; 2];

pub(crate) struct Relaxation {
    /// For each table, one for each leg.
    pub(crate) shares: [Vec<Share>; 2],
    /// For each table, each bucket's least share.
    least: [Ends; 2],
    /// What may be added to two shares, by the sum of their buckets.
    rest: Ends,
    /// The bound at each size.
    by_size: Vec<(usize, f64)>,
}

/// For each table and bucket, the least cost of the other leg and the rest.
pub(crate) struct Completions([Ends; 2]);

impl Relaxation {
    /// Buckets are no narrower than `blur`, the uncertainty of the lengths. `None` if a list is empty.
    pub(crate) fn new(frame: &Frame<'_>, legs: &[Vec<Leg>; 2], blur: f64) -> Option<Self> {
        let allowance = frame.model.leg_allowance(*frame.sizes.end());
        let [range_r, range_s] = legs.each_ref().map(|legs| {
            let lengths = legs.iter().map(|leg| (frame.key(leg), frame.key(leg)));
            lengths
                .reduce(|a, b| (lesser(a.0, b.0), greater(a.1, b.1)))
                .map(|(low, high)| (low, high.min(allowance).max(low)))
        });
        let ranges = [range_r?, range_s?];
        // The convolutions then cost about as much as making the lists did.
        let buckets = (1.5 * ((legs[0].len() + legs[1].len()) as f64).sqrt()).min(256.0);
        let widest = (ranges[0].1 - ranges[0].0).max(ranges[1].1 - ranges[1].0);
        let width = (widest / buckets).max(blur).max(1e-9 * frame.model.hop_length);

        let [(shares_r, least_r), (shares_s, least_s)] =
            [0, 1].map(|table| frame.share_out(&legs[table], ranges[table], width));
        let both = [0, 1].map(|end| convolve(&least_r[end], &least_s[end]));
        let (lowest, by_size) = frame.add_rest(&both, ranges[0].0 + ranges[1].0, width);
        // Interpolated to any size, these are at most the true rest at that size.
        let rest = both.map(|both| {
            let rest = |(&lowest, legs): (&f64, f64)| {
                if lowest.is_finite() { lowest - legs } else { lowest }
            };
            lowest.iter().zip(both).map(rest).collect()
        });
        Some(Relaxation { shares: [shares_r, shares_s], least: [least_r, least_s], rest, by_size })
    }

    /// No quartet from the lists costs less.
    pub(crate) fn bound(&self) -> f64 {
        self.by_size.iter().map(|&(_, bound)| bound).fold(f64::INFINITY, lesser)
    }

    /// The narrowest range that holds every size which may still beat `cutoff`.
    pub(crate) fn surviving_sizes(&self, cutoff: f64) -> Option<RangeInclusive<usize>> {
        let mut sizes =
            self.by_size.iter().filter(|&&(_, bound)| bound < cutoff).map(|&(size, _)| size);
        let first = sizes.next()?;
        Some(first..=sizes.next_back().unwrap_or(first))
    }

    pub(crate) fn completions(&self) -> Completions {
        Completions(
            [1, 0]
                .map(|other| [0, 1].map(|end| correlate(&self.rest[end], &self.least[other][end]))),
        )
    }

    /// No quartet with both of these legs costs less.
    #[inline]
    pub(crate) fn bound_with_both(&self, r: Share, s: Share) -> f64 {
        let at = |end: usize| r.costs[end] + s.costs[end] + self.rest[end][r.bucket + s.bucket];
        lesser(at(0), at(1))
    }
}

impl Completions {
    /// No quartet with this leg costs less.
    #[inline]
    pub(crate) fn bound_with(&self, table: usize, share: Share) -> f64 {
        let at = |end: usize| share.costs[end] + self.0[table][end][share.bucket];
        lesser(at(0), at(1))
    }
}

impl Frame<'_> {
    /// Drops the legs and the sizes that cannot beat `cutoff`. Returns a bound on what is left, or
    /// `None` if nothing is.
    pub(crate) fn narrow(
        &mut self,
        legs: &mut [Vec<Leg>; 2],
        blur: f64,
        cutoff: f64,
    ) -> Option<f64> {
        let relaxation = Relaxation::new(self, legs, blur)?;
        self.sizes = relaxation.surviving_sizes(cutoff)?;
        let completions = relaxation.completions();
        for (table, legs) in legs.iter_mut().enumerate() {
            // Whether a leg stays is hard to predict, so each is copied and none is branched on.
            let mut kept = 0;
            for (index, &share) in relaxation.shares[table].iter().enumerate() {
                legs[kept] = legs[index];
                kept += usize::from(completions.bound_with(table, share) < cutoff);
            }
            legs.truncate(kept);
        }
        Some(relaxation.bound())
    }

    /// The length that a leg is bucketed by: the one that flatters it.
    #[inline]
    fn key(&self, leg: &Leg) -> f64 {
        if self.pivot == Pivot::Sink { leg.longest } else { leg.shortest }
    }

    fn prices(&self) -> [f64; 2] {
        [self.sizes.start(), self.sizes.end()]
            .map(|&size| self.model.moment_price(self.workload, size))
    }

    /// Each leg's share, and each bucket's least. Legs too long to fit get infinite shares.
    fn share_out(
        &self,
        legs: &[Leg],
        (floor, ceiling): (f64, f64),
        width: f64,
    ) -> (Vec<Share>, Ends) {
        // A leg longer than its bucket's floor raises the rest, unless it replaces nodes of a disk
        // that reaches past the junction.
        let overhang = (self.model.disk_radius(*self.sizes.end() as f64) - self.reach).max(0.0);
        let (prices, per_length) = (self.prices(), 1.0 / width);
        let allowance = self.model.leg_allowance(*self.sizes.end());
        let bucket_of = |length: f64| ((length - floor) * per_length) as u32;
        let mut least = vec![[f64::INFINITY; 2]; bucket_of(ceiling) as usize + 1];
        let share = |leg: &Leg| {
            if leg.shortest > allowance {
                return Share { bucket: 0, costs: [f64::INFINITY; 2] };
            }
            let bucket = bucket_of(lesser(self.key(leg), ceiling));
            let moment = match self.pivot {
                Pivot::Sink => leg.moment,
                Pivot::Junction => {
                    leg.surplus - overhang * (leg.longest - floor - f64::from(bucket) * width)
                }
            };
            let costs = prices.map(|price| leg.entering + price * moment);
            let least = &mut least[bucket as usize];
            *least = [lesser(least[0], costs[0]), lesser(least[1], costs[1])];
            Share { bucket: bucket as usize, costs }
        };
        let shares = legs.iter().map(share).collect();
        (shares, [0, 1].map(|end| least.iter().map(|costs| costs[end]).collect()))
    }

    /// Adds the spanning tree, the tail and the disk to `both` legs, whose total length is
    /// `shortest` and then a `width` more each. Returns the least cost by length, and by size.
    fn add_rest(&self, both: &Ends, shortest: f64, width: f64) -> (Vec<f64>, Vec<(usize, f64)>) {
        let (model, [first_price, last_price]) = (self.model, self.prices());
        let lengths: Vec<f64> =
            (0..both[0].len() as u32).map(|sum| shortest + f64::from(sum) * width).collect();
        let drift: Vec<f64> = both[0]
            .iter()
            .zip(&both[1])
            .map(|(&first, last)| if first.is_finite() { last - first } else { 0.0 })
            .collect();
        let (mut lowest, mut costs) =
            (vec![f64::INFINITY; lengths.len()], Vec::with_capacity(lengths.len()));
        let at_size = |size: usize| {
            let price = model.moment_price(self.workload, size);
            let progress = if first_price > last_price {
                (first_price - price) / (first_price - last_price)
            } else {
                0.0
            };
            let (spread, room) =
                (self.workload.per_link * (size - 1) as f64, size as f64 * model.hop_length);
            let (fitting, pivot, room) = match self.pivot {
                // Each leg may reach the top of its bucket.
                Pivot::Sink => (&lengths[..], 0.0, room - 2.0 * width),
                Pivot::Junction => (
                    &lengths
                        [..lengths.partition_point(|&length| length <= model.leg_allowance(size))],
                    self.reach,
                    room,
                ),
            };
            costs.clear();
            costs.extend(fitting.iter().zip(&both[0]).zip(&drift).map(
                |((&length, legs), drift)| {
                    let moment = pivot * length
                        + model.remainder_moment(greater(room - length, 0.0), self.reach);
                    legs + progress * drift + spread + price * moment
                },
            ));
            lowest
                .iter_mut()
                .zip(&costs)
                .for_each(|(lowest, &cost)| *lowest = lesser(*lowest, cost));
            (size, costs.iter().copied().fold(f64::INFINITY, lesser))
        };
        let by_size = self.sizes.clone().map(at_size).collect();
        (lowest, by_size)
    }
}
