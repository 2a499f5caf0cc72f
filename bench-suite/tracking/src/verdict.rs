use std::collections::BTreeSet;

use crate::{Quality, Snapshot, Timing};

/// Costs may rise by this share, and gaps by this much, which covers rounding.
const QUALITY_MARGIN: f64 = 1e-6;
/// Work counts may grow by this share.
const WORK_MARGIN: f64 = 0.10;
/// Two runs' intervals must be this share apart. Within one run they miss drift between runs.
const TIME_MARGIN: f64 = 0.15;

/// How a row compares with the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Within the margins.
    Same,
    /// The baseline lacks it.
    New,
    /// A lower cost or gap, or less work.
    Better,
    /// Beyond the noise.
    Faster,
    /// Beyond the noise.
    Slower,
    /// A higher cost or gap.
    WorsePlan,
    /// More evaluations.
    MoreWork,
    /// The baseline had a plan, and this run has none.
    NoPlan,
}

impl Verdict {
    /// Time never fails a run, since a busy machine can cause that.
    pub fn fails(self) -> bool {
        matches!(self, Verdict::WorsePlan | Verdict::MoreWork | Verdict::NoPlan)
    }

    /// As the table prints it.
    pub fn label(self) -> &'static str {
        match self {
            Verdict::Same => "",
            Verdict::New => "new",
            Verdict::Better => "better",
            Verdict::Faster => "faster",
            Verdict::Slower => "slower",
            Verdict::WorsePlan => "FAIL: worse cost or gap",
            Verdict::MoreWork => "FAIL: more work",
            Verdict::NoPlan => "FAIL: no plan",
        }
    }
}

/// One row of the table. Each pair is the baseline's value, then the current one.
#[derive(Clone, Debug)]
pub struct Change {
    /// The instance and planner, or the benchmark.
    pub name: String,
    /// Of the plan, if the row is a planner's.
    pub quality: [Option<Quality>; 2],
    /// Of the benchmark, if the row is one.
    pub timing: [Option<Timing>; 2],
    /// The outcome.
    pub verdict: Verdict,
}

/// A row for each plan of either snapshot, and for each current timing.
pub fn changes(baseline: &Snapshot, current: &Snapshot) -> Vec<Change> {
    let planned: BTreeSet<&String> =
        baseline.quality.keys().chain(current.quality.keys()).collect();
    let plans = planned.into_iter().map(|name| {
        let quality = [baseline, current].map(|snapshot| snapshot.quality.get(name).copied());
        Change { name: name.clone(), quality, timing: [None; 2], verdict: judge_quality(quality) }
    });
    let times = current.timings.iter().map(|(name, &now)| {
        let before = baseline.timings.get(name).copied();
        let verdict = before.map_or(Verdict::New, |before| judge_time(before, now));
        Change { name: name.clone(), quality: [None; 2], timing: [before, Some(now)], verdict }
    });
    plans.chain(times).collect()
}

fn judge_quality(quality: [Option<Quality>; 2]) -> Verdict {
    let (before, now) = match quality {
        [Some(before), Some(now)] => (before, now),
        [_, None] => return Verdict::NoPlan,
        [None, _] => return Verdict::New,
    };
    let is_worse = |a: Quality, b: Quality| {
        let gap = |quality: Quality| quality.gap.unwrap_or(f64::INFINITY);
        a.cost > b.cost * (1.0 + QUALITY_MARGIN) || gap(a) > gap(b) + QUALITY_MARGIN
    };
    let works_more =
        |a: Quality, b: Quality| a.evaluations as f64 > b.evaluations as f64 * (1.0 + WORK_MARGIN);
    if is_worse(now, before) {
        Verdict::WorsePlan
    } else if works_more(now, before) {
        Verdict::MoreWork
    } else if is_worse(before, now) || works_more(before, now) {
        Verdict::Better
    } else {
        Verdict::Same
    }
}

fn judge_time(before: Timing, now: Timing) -> Verdict {
    if now.low > before.high * (1.0 + TIME_MARGIN) {
        Verdict::Slower
    } else if before.low > now.high * (1.0 + TIME_MARGIN) {
        Verdict::Faster
    } else {
        Verdict::Same
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_flagged_only_beyond_the_noise_and_never_fails() {
        let timing = |mean: f64, noise: f64| Timing { mean, low: mean - noise, high: mean + noise };
        assert_eq!(judge_time(timing(1.0, 0.3), timing(1.5, 0.3)), Verdict::Same);
        assert_eq!(judge_time(timing(1.0, 0.0), timing(1.1, 0.0)), Verdict::Same);
        assert_eq!(judge_time(timing(1.0, 0.05), timing(1.5, 0.05)), Verdict::Slower);
        assert_eq!(judge_time(timing(1.5, 0.05), timing(1.0, 0.05)), Verdict::Faster);
        assert!(!Verdict::Slower.fails());
    }

    #[test]
    fn a_weaker_bound_fails_at_the_same_cost() {
        let with_gap = |gap| Some(Quality { cost: 10.0, gap, evaluations: 5 });
        assert_eq!(judge_quality([with_gap(Some(0.0)), with_gap(Some(0.01))]), Verdict::WorsePlan);
        assert_eq!(judge_quality([with_gap(Some(0.0)), with_gap(None)]), Verdict::WorsePlan);
    }
}
