//! A lower bound on every quartet made from two lists of legs.
//!
//! The two legs interact only through their total length, which decides whether they fit and how
//! much is left for the tail. So each list is bucketed by length, each bucket keeps its cheapest
//! leg, and the lists are combined by min-plus convolution with the cost of the rest.
//!
//! A leg's moment is split into |Cq|·length, which goes with the rest, and the *surplus* above
//! that. Moving the junction changes the legs' moments and the tail's in opposite ways. This split
//! cancels most of that before anything is bounded, and so prunes far sooner.

use std::ops::RangeInclusive;

use joinbench_cost::GeometricModel;
use joinbench_model::Workload;

/// A possible leg from one entry. Its true length and moment may be known only within bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub(crate) entry: u32,
    pub(crate) entering: f64,
    pub(crate) shortest: f64,
    pub(crate) longest: f64,
    /// At most the true moment − |Cq|·length.
    pub(crate) surplus: f64,
}

/// What is fixed while legs vary.
#[derive(Clone)]
pub(crate) struct Frame<'a> {
    pub(crate) model: &'a GeometricModel,
    pub(crate) workload: &'a Workload,
    pub(crate) sizes: RangeInclusive<usize>,
    /// At most the junction's distance from the sink.
    pub(crate) reach: f64,
}

impl Frame<'_> {
    /// The price of a unit of moment at the smallest size, and at the largest.
    pub(crate) fn prices(&self) -> [f64; 2] {
        [self.sizes.start(), self.sizes.end()]
            .map(|&size| self.model.moment_price(self.workload, size))
    }
}

/// A leg's bucket, and a lower bound on its share of the cost.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub(crate) bucket: usize,
    pub(crate) cost: f64,
}

pub(crate) struct Relaxation<'a> {
    frame: Frame<'a>,
    /// The length at which each table's first bucket starts.
    floors: [f64; 2],
    width: f64,
    /// One for each leg, in the order of the lists.
    pub(crate) shares: [Vec<Share>; 2],
    /// Each bucket's least share, and the leg that has it.
    least: [Vec<f64>; 2],
    cheapest: [Vec<usize>; 2],
    /// The least cost of all but the legs, by the sum of the two buckets.
    rest: Vec<f64>,
    /// For each bucket, the least cost of the other leg and the rest.
    completion: [Vec<f64>; 2],
}

impl<'a> Relaxation<'a> {
    /// Buckets are no narrower than `blur`, the uncertainty of the lengths. `None` if a list is empty.
    pub(crate) fn new(frame: Frame<'a>, legs: &[Vec<Leg>; 2], blur: f64) -> Option<Self> {
        let [range_r, range_s] = legs.each_ref().map(|legs| {
            legs.iter()
                .map(|leg| (leg.shortest, leg.shortest))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        });
        let ranges = [range_r?, range_s?];
        // The convolution then costs about as much as making the lists did.
        let buckets = (3.0 * ((legs[0].len() + legs[1].len()) as f64).sqrt()).min(256.0);
        let widest = (ranges[0].1 - ranges[0].0).max(ranges[1].1 - ranges[1].0);
        let width = (widest / buckets).max(blur).max(1e-9 * frame.model.hop_length);
        let floors = ranges.map(|(floor, _)| floor);

        // A leg longer than its bucket's floor raises the rest, unless it replaces nodes of a disk
        // that reaches past the junction.
        let [dearest, cheapest] = frame.prices();
        let overhang = frame.model.disk_radius(*frame.sizes.end() as f64) - frame.reach;
        let (refund, per_length) = (dearest * overhang.max(0.0), 1.0 / width);
        let shares = [0, 1].map(|table| {
            let share = |leg: &Leg| {
                let bucket = ((leg.shortest - floors[table]) * per_length) as usize;
                let excess = leg.longest - (floors[table] + bucket as f64 * width);
                let surplus = lesser(dearest * leg.surplus, cheapest * leg.surplus);
                Share { bucket, cost: leg.entering + surplus - refund * excess }
            };
            legs[table].iter().map(share).collect::<Vec<_>>()
        });
        let [(least_r, cheapest_r), (least_s, cheapest_s)] = [0, 1].map(|table| {
            bucket_minima(
                &shares[table],
                ((ranges[table].1 - floors[table]) * per_length) as usize + 1,
            )
        });

        let mut relaxation = Relaxation {
            frame,
            floors,
            width,
            shares,
            rest: vec![f64::INFINITY; least_r.len() + least_s.len() - 1],
            least: [least_r, least_s],
            cheapest: [cheapest_r, cheapest_s],
            completion: Default::default(),
        };
        relaxation.complete();
        Some(relaxation)
    }

    fn complete(&mut self) {
        let mut rest = std::mem::take(&mut self.rest);
        for size in self.frame.sizes.clone() {
            rest.iter_mut()
                .zip(self.rest_at(size))
                .for_each(|(least, cost)| *least = lesser(*least, cost));
        }
        self.completion = [0, 1].map(|table| {
            let mut completion = vec![f64::INFINITY; self.least[table].len()];
            for (bucket, &other) in self.least[1 - table].iter().enumerate() {
                lower_to(&mut completion, &rest[bucket..], other);
            }
            completion
        });
        self.rest = rest;
    }

    /// The cost of all but the entries and surpluses at one size, for each sum of buckets whose legs may fit.
    fn rest_at(&self, size: usize) -> impl Iterator<Item = f64> + '_ {
        let Frame { model, workload, reach, .. } = &self.frame;
        let (spread, price) =
            (workload.per_link * (size - 1) as f64, model.moment_price(workload, size));
        let (room, allowance) = (size as f64 * model.hop_length, model.leg_allowance(size));
        let lengths =
            (0..).map(|sum| self.floors[0] + self.floors[1] + f64::from(sum) * self.width);
        lengths.take_while(move |&length| length <= allowance).map(move |length| {
            spread
                + price
                    * (reach * length + model.remainder_moment((room - length).max(0.0), *reach))
        })
    }

    /// No quartet from the lists costs less.
    pub(crate) fn bound(&self) -> f64 {
        self.least[0]
            .iter()
            .zip(&self.completion[0])
            .map(|(leg, rest)| leg + rest)
            .fold(f64::INFINITY, lesser)
    }

    /// No quartet with this leg costs less.
    #[inline]
    pub(crate) fn bound_with(&self, table: usize, share: Share) -> f64 {
        share.cost + self.completion[table][share.bucket]
    }

    /// No quartet with both of these legs costs less.
    #[inline]
    pub(crate) fn bound_with_both(&self, r: Share, s: Share) -> f64 {
        r.cost + s.cost + self.rest[r.bucket + s.bucket]
    }

    /// The legs of one list that may still beat `cutoff`.
    pub(crate) fn survivors<'b>(
        &'b self,
        table: usize,
        legs: &'b [Leg],
        cutoff: f64,
    ) -> impl Iterator<Item = &'b Leg> {
        let pairs = legs.iter().zip(&self.shares[table]);
        pairs.filter(move |&(_, &share)| self.bound_with(table, share) < cutoff).map(|(leg, _)| leg)
    }

    /// The position in the list of each bucket's cheapest leg, with its bound.
    pub(crate) fn champions(&self, table: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let buckets =
            self.cheapest[table].iter().zip(&self.least[table]).zip(&self.completion[table]);
        buckets
            .map(|((&leg, least), rest)| (leg, least + rest))
            .filter(|(_, bound)| bound.is_finite())
    }

    /// The narrowest range that holds every size which may still beat `cutoff`.
    pub(crate) fn surviving_sizes(&self, cutoff: f64) -> Option<RangeInclusive<usize>> {
        let mut sizes = self.frame.sizes.clone();
        if sizes.start() == sizes.end() {
            return (self.bound() < cutoff).then_some(sizes);
        }
        let mut both = vec![f64::INFINITY; self.rest.len()];
        for (bucket, &leg_r) in self.least[0].iter().enumerate() {
            lower_to(&mut both[bucket..], &self.least[1], leg_r);
        }
        let may_win = |&size: &usize| {
            both.iter().zip(self.rest_at(size)).any(|(legs, rest)| legs + rest < cutoff)
        };
        let first = sizes.find(may_win)?;
        Some(first..=sizes.rfind(may_win).unwrap_or(first))
    }
}

fn bucket_minima(shares: &[Share], buckets: usize) -> (Vec<f64>, Vec<usize>) {
    let (mut least, mut cheapest) = (vec![f64::INFINITY; buckets], vec![0; buckets]);
    for (index, share) in shares.iter().enumerate() {
        if share.cost < least[share.bucket] {
            (least[share.bucket], cheapest[share.bucket]) = (share.cost, index);
        }
    }
    (least, cheapest)
}

/// One row of a min-plus product: `targets[i] = min(targets[i], costs[i] + extra)`.
fn lower_to(targets: &mut [f64], costs: &[f64], extra: f64) {
    if extra.is_finite() {
        targets
            .iter_mut()
            .zip(costs)
            .for_each(|(target, cost)| *target = lesser(*target, cost + extra));
    }
}

/// Unlike `f64::min`, which must handle NaN, this is one SIMD instruction.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
