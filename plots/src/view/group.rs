//! Some of the runs, and their averages.

use std::collections::{HashMap, HashSet};

use super::{Milestone, Sample};
use crate::statistics::{Estimate, by_seed, mean, quantile};

/// Some of the samples, such as those of one panel. An average covers the runs that have a value.
#[derive(Clone, Default)]
pub struct Group<'a> {
    pub title: String,
    pub samples: Vec<&'a Sample<'a>>,
}

impl<'a> Group<'a> {
    pub fn only(&self, keep: impl Fn(&Sample) -> bool) -> Group<'a> {
        let samples = self.samples.iter().copied().filter(|sample| keep(sample)).collect();
        Group { title: self.title.clone(), samples }
    }

    pub fn of(&self, planner: usize) -> Group<'a> {
        self.only(|sample| sample.planner == planner)
    }

    pub fn count(&self, holds: impl Fn(&Sample) -> bool) -> usize {
        self.samples.iter().filter(|sample| holds(sample)).count()
    }

    /// One run of each instance, for what its runs share.
    pub fn instances(&self) -> Group<'a> {
        let mut instances = self.clone();
        instances.samples.dedup_by_key(|sample| sample.instance);
        instances
    }

    /// The values of each independent observation. The runs of one seed share a field, so they are
    /// one observation. So are all the seeds together, if none changed a problem or a value.
    pub fn observations<T: PartialEq>(&self, value: impl Fn(&Sample) -> Option<T>) -> Vec<Vec<T>> {
        let mut valued: Vec<_> =
            self.samples.iter().filter_map(|&s| Some((s, value(s)?))).collect();
        let key = |&(sample, _): &(&'a Sample<'a>, T)| (&sample.point, sample.planner);
        let mut firsts = HashMap::new();
        let seeds_change_nothing = valued.iter().all(|run| {
            let first = *firsts.entry(key(run)).or_insert(run);
            std::ptr::eq(first, run) || (first.1 == run.1 && first.0.has_same_problem(run.0))
        });
        if seeds_change_nothing && firsts.len() < valued.len() {
            let mut seen = HashSet::new();
            valued.retain(|run| seen.insert(key(run)));
            return vec![valued.into_iter().map(|(_, value)| value).collect()];
        }
        by_seed(valued.into_iter().map(|(sample, value)| (sample.unit, value)))
    }

    /// The mean of each observation.
    pub fn seed_means(&self, value: impl Fn(&Sample) -> Option<f64>) -> Vec<f64> {
        self.observations(value).iter().filter_map(|values| mean(values)).collect()
    }

    /// The arithmetic mean, which suits amounts: costs, times and counts.
    pub fn mean(&self, value: impl Fn(&Sample) -> Option<f64>) -> Option<Estimate> {
        Estimate::of(&self.seed_means(value))
    }

    /// The mean that suits ratios: twice and half average to one.
    pub fn geometric_mean(&self, ratio: impl Fn(&Sample) -> Option<f64>) -> Option<Estimate> {
        Some(self.mean(|sample| Some(ratio(sample)?.ln()))?.map(f64::exp))
    }

    /// The geometric mean of the ratios that these gaps stand for. Both are in percent.
    pub fn mean_gap(&self, gap: impl Fn(&Sample) -> Option<f64>) -> Option<Estimate> {
        let logarithm = self.mean(|sample| Some((gap(sample)? / 100.0).ln_1p()))?;
        Some(logarithm.map(|logarithm| 100.0 * logarithm.exp_m1()))
    }

    /// The values of the runs, from the least up.
    pub fn values(&self, value: impl Fn(&Sample) -> Option<f64>) -> Vec<f64> {
        let mut values = self.observations(value).concat();
        values.sort_by(f64::total_cmp);
        values
    }

    pub fn median(&self, value: impl Fn(&Sample) -> Option<f64>) -> Option<f64> {
        quantile(&self.values(value), 0.5)
    }

    /// The mean round of the milestone. A run stopped before it counts with its length, as
    /// dropping it would understate the planner that lasts longest.
    pub fn lifetime(&self, milestone: Milestone) -> Option<Estimate> {
        Some(self.limited_by(milestone, self.mean(|sample| sample.reached(milestone))?))
    }

    /// The same mean in days, if the scenario says how long a round takes.
    pub fn lifetime_in_days(&self, milestone: Milestone) -> Option<Estimate> {
        Some(self.limited_by(milestone, self.mean(|s| s.days(s.reached(milestone)?))?))
    }

    /// The geometric mean of first death ÷ ceiling, in percent.
    pub fn share_of_ceiling(&self) -> Option<Estimate> {
        let share = self.geometric_mean(|s| Some(100.0 * s.first_death()? / s.ceiling()?))?;
        Some(self.limited_by(Milestone::FirstDeath, share))
    }

    /// Marks an average of the milestone as a lower limit, if some run outlasted its simulation.
    pub fn limited_by(&self, milestone: Milestone, mut average: Estimate) -> Estimate {
        average.at_least = self.count(|sample| sample.outlasted(milestone)) > 0;
        average
    }
}
