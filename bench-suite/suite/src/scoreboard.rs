//! One row of measures for each planner in a track.

use std::collections::BTreeMap;

use joinbench_records::experiment::{Record, Results};
use joinbench_records::{Run, Status};
use serde::Serialize;

use crate::adoption::{MARGIN, runs_on};
use crate::{Contest, Entry, Track};

/// The seconds that are added to each time before their geometric mean is taken, so that a change
/// of a millisecond counts for little.
const SHIFT: f64 = 0.01;
/// A planner looks at the clock between batches of work, so it may pass its limit by this share and
/// then by these seconds. A plan that comes later does not count.
const GRACE: (f64, f64) = (0.1, 0.25);

/// How each planner did on the instances of one track.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scoreboard {
    /// The track.
    pub track: Track,
    /// How many of its instances were run.
    pub instances: usize,
    /// The seconds that each planner had for each instance.
    pub time_limit: f64,
    /// The planners, those that solved the most first, and then by their mean gap.
    pub planners: Vec<Score>,
}

/// One planner's row. A gap is a ratio minus 1, as [`Track::gap`] defines it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The planner's name, with any settings.
    pub planner: String,
    /// The instances on which it gave a plan that the track admits.
    pub solved: usize,
    /// The instances on which its plan matched the record or beat it.
    pub best: usize,
    /// The instances on which its plan met its own bound, or one that the run found without a planner.
    pub proven: usize,
    /// The geometric mean of its ratios to the records, minus 1, over the instances that it solved.
    pub mean_gap: Option<f64>,
    /// Its largest gap to a record.
    pub worst_gap: Option<f64>,
    /// The mean of its primal integrals. It is 0 for the record at once, and 1 for no plan in time.
    pub primal_integral: f64,
    /// The shifted geometric mean of its times. An unsolved instance counts as the time limit.
    pub seconds: f64,
    /// One sentence for each reason that an instance was left unsolved, or that a plan did not count.
    pub remarks: Vec<String>,
}

impl Scoreboard {
    pub(crate) fn new(contest: &Contest, results: &Results) -> Scoreboard {
        let time_limit = contest.time_limit.as_secs_f64();
        let score = |planner: &String| {
            let runs = contest.instances.iter().map(|entry| {
                (entry, runs_on(results, &entry.name).find(|it| it.run.planner == *planner))
            });
            let outcomes = runs.clone().map(|(entry, run)| Solution::of(entry, run?, time_limit));
            let score = Score::new(planner, &Vec::from_iter(outcomes), time_limit);
            let made = runs.filter_map(|(entry, record)| Some((entry, &record?.run)));
            Score { remarks: remarks(made, time_limit), ..score }
        };
        let mut planners: Vec<Score> = results.outline.planners.iter().map(score).collect();
        let gap = |score: &Score| score.mean_gap.unwrap_or(f64::INFINITY);
        planners.sort_by(|a, b| b.solved.cmp(&a.solved).then(gap(a).total_cmp(&gap(b))));
        Scoreboard {
            track: contest.track,
            instances: contest.instances.len(),
            time_limit,
            planners,
        }
    }
}

/// The last moment at which a plan counts.
fn deadline(time_limit: f64) -> f64 {
    time_limit * (1.0 + GRACE.0) + GRACE.1
}

/// Groups one planner's shortfalls by their cause, and names the first instance of each.
fn remarks<'a>(runs: impl Iterator<Item = (&'a Entry, &'a Run)>, time_limit: f64) -> Vec<String> {
    let mut groups = BTreeMap::<(&str, &str), Vec<(&Entry, &Run)>>::new();
    for (entry, run) in runs {
        let cause = match (run.own_cost(), entry.track.objection(run)) {
            (None, _) if run.status == Status::Failed => ("failed", ""),
            (None, _) => ("gave no plan", ""),
            (_, Some(objection)) => ("gave a plan that was not counted", objection),
            _ if run.seconds > deadline(time_limit) => {
                ("overran the time limit", "only a plan that it had reported by then counts")
            }
            _ => continue,
        };
        groups.entry(cause).or_default().push((entry, run));
    }
    let sentence = |((what, why), runs): ((&str, &str), Vec<(&Entry, &Run)>)| {
        let (Entry { name, .. }, run) = runs[0];
        let more = if runs.len() > 1 { format!(" and {} more", runs.len() - 1) } else { "".into() };
        let why = Some(why).filter(|why| !why.is_empty()).or(run.reason.as_deref());
        let why = why.map_or(String::new(), |why| format!(": {}", why.trim_end_matches('.')));
        format!("{} {what} on {name}{more}{why}.", run.planner)
    };
    groups.into_iter().map(sentence).collect()
}

/// The measures of one run that solved its instance.
struct Solution {
    gap: f64,
    is_proven: bool,
    primal_integral: f64,
    seconds: f64,
}

impl Solution {
    fn of(entry: &Entry, record: &Record, time_limit: f64) -> Option<Solution> {
        let (track, run) = (entry.track, &record.run);
        let last = track.value(run, record.lifetime.as_ref())?;
        // A trace has costs and no lifetimes. A cost below the bound is that of a plan from outside
        // the track, such as the base station.
        let earlier =
            run.trace.iter().filter(|held| track != Track::Lifetime && held.cost >= entry.bound);
        let held = earlier.map(|held| (held.seconds, held.cost)).chain([(run.seconds, last)]);
        let held = held.filter(|&(seconds, _)| seconds <= deadline(time_limit));
        let (_, value) = held.clone().next_back()?;
        let gaps = held.map(|(seconds, value)| (seconds, track.gap(value, entry.best)));
        let bound = track.bound(&record.setting, &[run]);
        Some(Solution {
            gap: track.gap(value, entry.best),
            is_proven: bound.is_some_and(|bound| track.gap(value, bound) <= 0.0),
            primal_integral: primal_integral(gaps, time_limit),
            seconds: run.seconds,
        })
    }
}

/// The mean over the time limit of (cost − best) ÷ cost, which is gap ÷ (1 + gap). It is 1 before
/// the first plan. `gaps` gives the moment of each plan, in order, and its gap to the best.
fn primal_integral(gaps: impl Iterator<Item = (f64, f64)>, time_limit: f64) -> f64 {
    let (mut area, mut since, mut level) = (0.0, 0.0, 1.0);
    for (seconds, gap) in gaps.take_while(|&(seconds, _)| seconds < time_limit) {
        area += level * (seconds - since) / time_limit;
        (since, level) = (seconds, (1.0 - 1.0 / (1.0 + gap)).max(0.0));
    }
    area + level * if since > 0.0 { 1.0 - since / time_limit } else { 1.0 }
}

impl Score {
    fn new(planner: &str, outcomes: &[Option<Solution>], time_limit: f64) -> Score {
        let solved = || outcomes.iter().flatten();
        let mean_or = |unsolved: f64, measure: fn(&Solution) -> f64| {
            let values = outcomes.iter().map(|outcome| outcome.as_ref().map_or(unsolved, measure));
            values.sum::<f64>() / outcomes.len() as f64
        };
        let (count, logarithms) =
            (solved().count(), solved().map(|run| run.gap.ln_1p()).sum::<f64>());
        Score {
            planner: planner.to_owned(),
            solved: count,
            best: solved().filter(|run| run.gap <= MARGIN).count(),
            proven: solved().filter(|run| run.is_proven).count(),
            mean_gap: (count > 0).then(|| (logarithms / count as f64).exp_m1()),
            worst_gap: solved().map(|run| run.gap).reduce(f64::max),
            primal_integral: mean_or(1.0, |run| run.primal_integral),
            seconds: mean_or((time_limit + SHIFT).ln(), |run| (run.seconds + SHIFT).ln()).exp()
                - SHIFT,
            remarks: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primal_integral_is_the_area_under_the_steps() {
        // Nothing for 1 s, twice the best cost for 4 s, and then 1.25 times it. The last is too late.
        let gaps = [(1.0, 1.0), (5.0, 0.25), (11.0, 0.0)];
        let area = 1.0 + 4.0 * 0.5 + 5.0 * 0.2;
        assert!((primal_integral(gaps.into_iter(), 10.0) - area / 10.0).abs() < 1e-12);
        assert_eq!(primal_integral([(0.0, -0.1)].into_iter(), 10.0), 0.0);
        assert_eq!(primal_integral([(0.1, 0.0)].into_iter(), 0.0), 1.0);
    }

    #[test]
    fn an_unsolved_instance_has_no_gap_but_counts_in_the_integral_and_the_time() {
        let solved = |gap, seconds| {
            Some(Solution { gap, is_proven: gap == 0.0, primal_integral: 0.1, seconds })
        };
        let score = Score::new("mine", &[solved(0.0, 0.0), solved(0.21, 0.09), None], 0.99);
        assert_eq!(
            (score.solved, score.best, score.proven, score.worst_gap),
            (2, 1, 1, Some(0.21))
        );
        let means = [score.mean_gap.unwrap(), score.primal_integral, score.seconds];
        assert!(
            means.iter().zip([0.1, 0.4, 0.09]).all(|(a, b)| (a - b).abs() < 1e-12),
            "{means:?}"
        );
    }
}
