//! A statistic of the seeds, with its bootstrap interval.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::mean;

/// Up to five seeds have fewer resamples than this, so all of theirs are taken.
const RESAMPLES: usize = 4000;

/// A statistic with its two-sided 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The statistic itself: a mean of some kind, or a ratio of means.
    pub mean: f64,
    ends: Option<[f64; 2]>,
    /// The independent observations behind it.
    pub count: usize,
    /// Whether some of them are lower limits, which makes this one too.
    pub at_least: bool,
}

impl Estimate {
    pub fn exact(value: f64) -> Estimate {
        Estimate { mean: value, ends: None, count: 1, at_least: false }
    }

    /// The arithmetic mean of one value a seed.
    pub fn of(values: &[f64]) -> Option<Estimate> {
        Estimate::bootstrap(values, |values| mean(values).unwrap_or(f64::NAN))
    }

    /// The expanded percentile interval: the statistic's quantiles over resamples of the seeds.
    /// Its ends are values that the statistic takes, so they keep within any limit that it has.
    pub fn bootstrap<T: Copy + PartialEq>(
        seeds: &[T],
        statistic: impl Fn(&[T]) -> f64,
    ) -> Option<Estimate> {
        let (first, count) = (seeds.first()?, seeds.len());
        let mean = Some(statistic(seeds)).filter(|mean| !mean.is_nan())?;
        let ends = if seeds.iter().all(|seed| seed == first) {
            (count > 1).then_some([mean; 2])
        } else {
            percentiles(resampled(seeds, statistic), tail(count))
        };
        Some(Estimate { mean, ends, count, at_least: false })
    }

    /// The ends of the interval. A single observation gives none.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.ends
    }

    /// The same estimate on another scale. `rescale` must keep the order of values.
    pub fn map(self, rescale: impl Fn(f64) -> f64) -> Estimate {
        Estimate { mean: rescale(self.mean), ends: self.ends.map(|ends| ends.map(rescale)), ..self }
    }
}

/// The share of resamples beyond each end. The plain 2.5% is too narrow for few seeds, so it is
/// Φ(−√(n/(n − 1))·t(0.975, n − 1)), which on normal data gives the width of a t interval.
fn tail(seeds: usize) -> f64 {
    let n = seeds as f64;
    let student = StudentsT::new(0.0, 1.0, n - 1.0).expect("there are two seeds or more");
    Normal::standard().cdf(-(n / (n - 1.0)).sqrt() * student.inverse_cdf(0.975))
}

/// Every estimate draws the same places, so the same results always give the same intervals.
fn resampled<T: Copy>(seeds: &[T], statistic: impl Fn(&[T]) -> f64) -> Vec<f64> {
    let count = seeds.len();
    let all = count.checked_pow(count as u32).filter(|&all| all <= RESAMPLES);
    let (mut random, mut resample) = (ChaCha8Rng::seed_from_u64(0), seeds.to_vec());
    let draw = |mut digits: usize| {
        for pick in &mut resample {
            *pick = seeds[all.map_or_else(|| random.random_range(0..count), |_| digits % count)];
            digits /= count;
        }
        statistic(&resample)
    };
    (0..all.unwrap_or(RESAMPLES)).map(draw).filter(|value| !value.is_nan()).collect()
}

fn percentiles(mut values: Vec<f64>, tail: f64) -> Option<[f64; 2]> {
    let (last, beyond) = (values.len().checked_sub(1)?, (tail * values.len() as f64) as usize);
    Some([beyond, last - beyond].map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn assert_ends(estimate: Option<Estimate>, expected: [f64; 2]) {
        let ends = estimate.unwrap().interval().unwrap();
        let slack = 0.04 * (expected[1] - expected[0]);
        assert!((0..2).all(|end| (ends[end] - expected[end]).abs() < slack), "{ends:?}");
    }

    /// From `scipy.stats.bootstrap` 1.17: percentiles of 400,000 resamples, at the expanded level.
    #[test]
    fn intervals_match_scipy() {
        assert!((tail(8) - 0.005737520517).abs() < 1e-8);
        let costs = [1.0, 2.0, 2.5, 3.0, 4.0, 6.0, 9.0, 20.0];
        assert_ends(Estimate::of(&costs), [2.25, 12.0625]);

        let pairs: Vec<_> = costs.into_iter().zip([2., 2., 3., 5., 4., 9., 8., 30.]).collect();
        let ratio = |pairs: &[(f64, f64)]| {
            pairs.iter().map(|pair| pair.0).sum::<f64>()
                / pairs.iter().map(|pair| pair.1).sum::<f64>()
        };
        assert_ends(Estimate::bootstrap(&pairs, ratio), [0.65, 1.0232558]);
    }

    #[test]
    fn one_value_has_no_interval_and_none_has_no_mean() {
        assert_eq!(Estimate::of(&[4.0]), Some(Estimate::exact(4.0)));
        assert_eq!(Estimate::of(&[]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn an_interval_holds_the_mean_and_keeps_within_skewed_values(
            powers in prop::collection::vec(0..20i32, 2..12),
        ) {
            let values: Vec<f64> = powers.iter().map(|&power| 2f64.powi(power)).collect();
            let estimate = Estimate::of(&values).unwrap();
            let [low, high] = estimate.interval().unwrap();
            prop_assert!(low <= estimate.mean && estimate.mean <= high);
            prop_assert!(values.iter().any(|&value| value <= low));
            prop_assert!(values.iter().any(|&value| value >= high));
            prop_assert_eq!(Some(estimate), Estimate::of(&values));
        }
    }
}
