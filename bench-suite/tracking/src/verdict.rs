//! How the plans and the work of this build compare with the baseline.

use std::collections::BTreeSet;

use joinbench_suite::Track;

use crate::{Quality, Snapshot};

/// A value may worsen by this share, and a gap by this much, which covers rounding.
const QUALITY_MARGIN: f64 = 1e-6;
/// Work counts may grow by this share.
const WORK_MARGIN: f64 = 0.10;

/// How a result compares with the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is within the margins.
    Same,
    /// The baseline lacks it.
    New,
    /// It has a better plan, a smaller gap or less work.
    Better,
    /// It has a worse plan or a wider gap.
    WorsePlan,
    /// It took more evaluations.
    MoreWork,
    /// The baseline had a plan, and this run has none.
    NoPlan,
}

impl Verdict {
    /// Whether it is a regression.
    pub fn fails(self) -> bool {
        matches!(self, Verdict::WorsePlan | Verdict::MoreWork | Verdict::NoPlan)
    }

    /// The words that the table prints for it.
    pub fn label(self) -> &'static str {
        match self {
            Verdict::Same => "",
            Verdict::New => "new",
            Verdict::Better => "better",
            Verdict::WorsePlan => "FAIL: worse plan or gap",
            Verdict::MoreWork => "FAIL: more work",
            Verdict::NoPlan => "FAIL: no plan",
        }
    }
}

/// One planner on one instance, in the baseline and now.
#[derive(Clone, Debug)]
pub struct Change {
    /// The instance and the planner.
    pub name: String,
    /// The baseline's result, and then the current one.
    pub quality: [Option<Quality>; 2],
    /// How the two compare.
    pub verdict: Verdict,
}

/// A change for each result that either snapshot has.
pub fn changes(baseline: &Snapshot, current: &Snapshot) -> Vec<Change> {
    let names: BTreeSet<&String> = baseline.quality.keys().chain(current.quality.keys()).collect();
    let change = |name: &String| {
        let quality = [baseline, current].map(|snapshot| snapshot.quality.get(name).copied());
        let verdict = judge(Track::of(name).unwrap_or(Track::Any), quality);
        Change { name: name.clone(), quality, verdict }
    };
    names.into_iter().map(change).collect()
}

fn judge(track: Track, quality: [Option<Quality>; 2]) -> Verdict {
    let (before, now) = match quality {
        [Some(before), Some(now)] => (before, now),
        [_, None] => return Verdict::NoPlan,
        [None, _] => return Verdict::New,
    };
    let is_worse = |a: Quality, b: Quality| {
        let gap = |quality: Quality| quality.gap.unwrap_or(f64::INFINITY);
        track.gap(a.value, b.value) > QUALITY_MARGIN || gap(a) > gap(b) + QUALITY_MARGIN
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weaker_bound_fails_at_the_same_cost() {
        let with_gap = |gap| Some(Quality { value: 10.0, gap, evaluations: 5 });
        for weaker in [Some(0.01), None] {
            assert_eq!(
                judge(Track::Any, [with_gap(Some(0.0)), with_gap(weaker)]),
                Verdict::WorsePlan
            );
        }
    }

    #[test]
    fn a_higher_value_is_better_only_for_a_lifetime() {
        let higher = [10.0, 11.0].map(|value| Some(Quality { value, gap: None, evaluations: 5 }));
        assert_eq!(judge(Track::Lifetime, higher), Verdict::Better);
        assert_eq!(judge(Track::Equal, higher), Verdict::WorsePlan);
    }
}
