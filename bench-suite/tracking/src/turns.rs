//! Two builds run in turns, and the verdict on their times.
//!
//! A shared machine's speed drifts by far more than the changes that matter. Two runs that follow
//! each other meet nearly the same speed, so only the ratio within each such pair is used. The sign
//! test then judges the median ratio. It assumes nothing about the noise, and a run that was
//! interrupted counts as one vote, however long it took.

use std::collections::BTreeMap;

/// The seconds that one run of a workload took, by the name of their row.
pub type Times = BTreeMap<String, f64>;

/// A change is reported from this median ratio up, which is halfway to a slowdown of 10%.
const REPORTED: f64 = 1.05;
/// Two builds of one source can differ by this ratio, through where their code lies in memory.
const LAYOUT: f64 = 1.02;
/// The chance of a false alarm in one test. It is small because every row is tested many times.
const FALSE_ALARM: f64 = 2e-5;
/// A row is settled as unchanged once its median is within this ratio, with 99% confidence.
const UNCHANGED: f64 = 1.07;
const MISS: f64 = 0.01;
/// Every row gets this many pairs. One that looks changed needs at least 16, to reach `FALSE_ALARM`.
const LEAST_PAIRS: usize = 12;
const MOST_PAIRS: usize = 200;

/// One of the two programs that take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    /// The revision to compare with.
    Base,
    /// The working tree.
    Current,
}

/// How the current build's time compares with the base's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpeedChange {
    /// The two are within 7% of each other.
    Same,
    /// The current build takes at least 5% longer, beyond the noise.
    Slower,
    /// The base takes at least 5% longer, beyond the noise.
    Faster,
    /// The machine was too noisy to tell in the time allowed.
    Unclear,
}

/// The paired times of one row: the base's, then the current build's.
#[derive(Clone, Debug, Default)]
pub struct Pairs(Vec<[f64; 2]>);

impl Pairs {
    /// A row that takes fewer seconds than this is mostly noise, and is left out.
    pub const SHORTEST: f64 = 0.01;

    /// How many pairs were run.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The median time of one build, in seconds.
    pub fn seconds(&self, build: Build) -> f64 {
        median(self.0.iter().map(|pair| pair[build as usize]))
    }

    /// The median, over the pairs, of the current build's time divided by the base's.
    pub fn ratio(&self) -> f64 {
        median(self.0.iter().map(|[base, current]| current / base))
    }

    /// What the pairs so far show.
    pub fn change(&self) -> SpeedChange {
        let above = |ratio: f64| self.chance(|[base, current]| current > ratio * base);
        let below = |ratio: f64| self.chance(|[base, current]| current < ratio * base);
        if self.ratio() >= REPORTED && above(LAYOUT) <= FALSE_ALARM {
            SpeedChange::Slower
        } else if self.ratio() <= 1.0 / REPORTED && below(1.0 / LAYOUT) <= FALSE_ALARM {
            SpeedChange::Faster
        } else if below(UNCHANGED).max(above(1.0 / UNCHANGED)) <= MISS {
            SpeedChange::Same
        } else {
            SpeedChange::Unclear
        }
    }

    /// The chance that as many pairs as these, or more, would pass `test` if each tossed a coin.
    fn chance(&self, test: impl Fn([f64; 2]) -> bool) -> f64 {
        let (count, failed) = (self.count(), self.0.iter().filter(|&&pair| !test(pair)).count());
        let next = |ways: f64, chosen: usize| ways * (count - chosen) as f64 / (chosen + 1) as f64;
        let ways = (0..=failed)
            .scan(1.0, |ways, chosen| Some(std::mem::replace(ways, next(*ways, chosen))));
        ways.sum::<f64>() / 2f64.powi(count as i32)
    }

    fn is_long_enough(&self) -> bool {
        self.seconds(Build::Base).max(self.seconds(Build::Current)) >= Pairs::SHORTEST
    }
}

/// The middle value, or the upper of the two in the middle.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Runs each workload on both builds, round after round, and gives the pairs of each row.
///
/// The builds swap their order in every round, so that neither gains from going second. A workload
/// drops out once all of its rows are settled, which leaves the remaining time to the noisy ones.
pub fn in_turns<Workload, Error>(
    workloads: &[Workload],
    mut run: impl FnMut(&Workload, Build) -> Result<Times, Error>,
    is_out_of_time: impl Fn() -> bool,
) -> Result<Vec<(String, Pairs)>, Error> {
    let mut rows = vec![BTreeMap::<String, Pairs>::new(); workloads.len()];
    for round in 0..MOST_PAIRS {
        for (workload, rows) in workloads.iter().zip(&mut rows) {
            let is_open =
                |pairs: &Pairs| pairs.is_long_enough() && pairs.change() == SpeedChange::Unclear;
            if round >= LEAST_PAIRS && (is_out_of_time() || !rows.values().any(is_open)) {
                continue;
            }
            let mut times = [Times::new(), Times::new()];
            for turn in round..round + 2 {
                times[turn % 2] = run(workload, [Build::Base, Build::Current][turn % 2])?;
            }
            let [base, current] = times;
            for (name, seconds) in current {
                if let Some(&before) = base.get(&name) {
                    rows.entry(name).or_default().0.push([before, seconds]);
                }
            }
        }
    }
    Ok(rows.into_iter().flatten().filter(|(_, pairs)| pairs.is_long_enough()).collect())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The verdicts on 30 workloads of 0.1 s, in 150 s on a simulated machine. Its speed jumps
    /// every few seconds within a third, each run varies by ±6%, and one run in 20 is held up.
    /// The current build lies 1% worse in memory, and its first workload takes `planted` times as long.
    fn on_a_drifting_machine(seed: u64, planted: f64) -> Vec<SpeedChange> {
        let (mut rng, clock, mut slowness) = (ChaCha8Rng::seed_from_u64(seed), Cell::new(0.0), 1.0);
        let run = |&workload: &usize, build| {
            if rng.random_bool(0.05) {
                slowness = rng.random_range(1.0..1.35);
            }
            let own = if workload == 0 { 1.01 * planted } else { 1.01 };
            let held_up = if rng.random_bool(0.05) { rng.random_range(1.0..3.0) } else { 1.0 };
            let noise = slowness * held_up * rng.random_range(0.94..1.06);
            let seconds = 0.1 * noise * if build == Build::Current { own } else { 1.0 };
            clock.set(clock.get() + seconds);
            Ok::<_, ()>(Times::from([(workload.to_string(), seconds)]))
        };
        let rows = in_turns(&Vec::from_iter(0..30), run, || clock.get() > 150.0).unwrap();
        rows.iter().map(|(_, pairs)| pairs.change()).collect()
    }

    /// No row is flagged. The time allows about 25 pairs a row, which leaves a few rows unsettled.
    fn assert_quiet(changes: &[SpeedChange], seed: u64) {
        let count = |wanted| changes.iter().filter(|&&change| change == wanted).count();
        assert_eq!([SpeedChange::Slower, SpeedChange::Faster].map(count), [0, 0], "seed {seed}");
        assert!(count(SpeedChange::Unclear) <= changes.len() / 5, "seed {seed}: {changes:?}");
    }

    #[test]
    fn a_change_of_a_tenth_is_flagged_in_its_row_alone() {
        for seed in 0..20 {
            let (planted, expected) =
                [(1.1, SpeedChange::Slower), (0.88, SpeedChange::Faster)][seed % 2];
            let changes = on_a_drifting_machine(seed as u64, planted);
            assert_eq!(changes[0], expected, "seed {seed}");
            assert_quiet(&changes[1..], seed as u64);
        }
    }

    #[test]
    fn a_build_against_itself_stays_quiet() {
        for seed in 100..120 {
            assert_quiet(&on_a_drifting_machine(seed, 1.0), seed);
        }
    }

    #[test]
    fn the_sign_test_has_the_binomial_tail() {
        let pairs = Pairs((0..10).map(|pair| [1.0, f64::from(pair)]).collect());
        assert_eq!(pairs.chance(|[_, current]| current >= 2.0), (1.0 + 10.0 + 45.0) / 1024.0);
    }
}
