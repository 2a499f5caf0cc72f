//! Running one planner under the clock and the count of work.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use joinbench_layout::lay_out;
use joinbench_model::{Class, OpenPlan, Placement, Plan, Stop};
use joinbench_planner::{Ending, Outcome, Planner, Problem, Search};

use crate::attempt::Attempt;
use crate::options::shared_stop;
use crate::scoring::assess;
use crate::{Registry, RunError, Selected, Trial};

/// Warm starts of warm starts go no deeper, which also ends any cycle of them.
const MAX_WARM_START_DEPTH: usize = 4;
/// The time of a shorter run is mostly that of cold caches and interruptions. Such a run is made
/// [`SHORT_RUNS`] times, and the median one counts.
const SHORT_RUN: Duration = Duration::from_millis(1);
const SHORT_RUNS: usize = 5;

/// What a planner may use, warm starts included.
#[derive(Clone, Copy)]
struct Budget {
    time: Option<Duration>,
    work: Option<u64>,
}

impl Budget {
    fn half(self) -> Budget {
        Budget { time: self.time.map(|time| time / 2), work: self.work.map(|work| work / 2) }
    }

    fn after(self, warm: &WarmStarts) -> Budget {
        Budget {
            time: self.time.map(|time| time.saturating_sub(warm.spent)),
            work: self.work.map(|work| work.saturating_sub(warm.work)),
        }
    }
}

#[derive(Default)]
struct WarmStarts {
    placements: Vec<Placement>,
    open_plans: Vec<OpenPlan>,
    spent: Duration,
    work: u64,
}

/// Runs planners on one problem, one at a time, each with its own limits.
pub struct Trials<'a> {
    problem: &'a Problem,
    registry: &'a Registry,
    budget: Budget,
    stop: Stop,
    /// Whether a baseline's plan stands in for a planner that is left without hop tables.
    pub(crate) has_stand_ins: bool,
    /// The attempts by planner and work limit. A finished attempt serves again, and is charged again.
    finished: HashMap<(String, Option<u64>), Attempt>,
    /// The time spent on the hop tables, and whether they were finished.
    hop_tables: Option<(Duration, bool)>,
}

impl<'a> Trials<'a> {
    /// Prepares to run planners on `problem`. Their warm starts come from `registry`.
    pub fn new(problem: &'a Problem, registry: &'a Registry, time_limit: Option<Duration>) -> Self {
        Trials {
            problem,
            registry,
            budget: Budget { time: time_limit, work: None },
            stop: Stop::default(),
            has_stand_ins: true,
            finished: HashMap::new(),
            hop_tables: None,
        }
    }

    /// Also ends the planner at work, and skips any later one, once `stop` is due.
    #[must_use]
    pub fn with_stop(self, stop: &Stop) -> Self {
        Trials { stop: stop.clone(), ..self }
    }

    /// Also stops each planner after this many evaluations, those of its warm starts included.
    #[must_use]
    pub fn with_work_limit(mut self, work_limit: Option<u64>) -> Self {
        self.budget.work = work_limit;
        self
    }

    /// Times a planner, then lays out, validates and scores its plan. A panic is a failed trial.
    pub fn run(&mut self, selected: &Selected) -> Trial {
        self.run_with_progress(selected, &|_| ())
    }

    pub(crate) fn run_with_progress(
        &mut self,
        selected: &Selected,
        progress: &dyn Fn(&str),
    ) -> Trial {
        let (planner, mut budget) = (&*selected.planner, self.budget);
        if !selected.requested && budget.time.is_none() {
            budget.work = budget.work.or(planner.default_work_limit());
        }
        let attempt = match self.reason_to_skip(planner, selected.requested) {
            Some(reason) => Attempt::instant(Outcome::skipped(reason)),
            None if !planner.uses_hop_tables() => self.attempt(planner, budget, 0),
            None => match self.build_hop_tables(progress) {
                (_, false) => self.without_hop_tables(),
                // Each planner that reads the tables is charged for them, so order does not matter.
                (spent, true) => {
                    progress(&format!("planning with {}", planner.name()));
                    budget.time = budget.time.map(|time| time.saturating_sub(spent));
                    self.attempt(planner, budget, 0)
                }
            },
        };
        assess(self.problem, planner.name(), attempt, &self.stop, self.budget.time)
    }

    /// The time that the shared hop tables took, if any planner needed them.
    pub fn hop_table_seconds(&self) -> Option<f64> {
        self.hop_tables.map(|(time, _)| time.as_secs_f64())
    }

    fn reason_to_skip(&self, planner: &dyn Planner, requested: bool) -> Option<String> {
        if self.stop.is_due() {
            return Some("the run was cancelled before its turn".to_owned());
        }
        if planner.needs_positions() && !self.problem.network().has_positions() {
            return Some("it needs positions; give network.file".to_owned());
        }
        planner.declines(self.problem, requested)
    }

    /// The hop tables are tried once, within the time limit.
    pub(crate) fn build_hop_tables(&mut self, progress: &dyn Fn(&str)) -> (Duration, bool) {
        *self.hop_tables.get_or_insert_with(|| {
            let (started, stop) = (Instant::now(), shared_stop(&self.stop, self.budget.time));
            let tables = self.problem.watched_hop_tables(|share| {
                progress(&format!("building the hop tables, {:.0}% done", 100.0 * share));
                !stop.is_due()
            });
            (started.elapsed(), tables.is_some())
        })
    }

    /// The plan of a baseline that needs no tables, for a planner that was left without them.
    fn without_hop_tables(&mut self) -> Attempt {
        let name = if self.problem.network().has_positions() { "centroid" } else { "sink-region" };
        let mut attempt = match self.registry.get(name) {
            Ok(baseline) if self.has_stand_ins && !self.stop.is_due() => {
                self.attempt(&*baseline, Budget { time: None, work: None }, 0)
            }
            _ => Attempt::instant(Outcome::out_of_time(None)),
        };
        attempt.outcome = Outcome::out_of_time(attempt.outcome.plan);
        attempt.stand_in = Some(name);
        attempt
    }

    fn attempt(&mut self, planner: &dyn Planner, budget: Budget, depth: usize) -> Attempt {
        let key = (planner.name().to_owned(), budget.work);
        let fits = |earlier: &&Attempt| budget.time.is_none_or(|limit| earlier.spent <= limit);
        if let Some(earlier) = self.finished.get(&key).filter(fits) {
            return earlier.clone();
        }
        let warm = match self.warm_up(planner, budget.half(), depth) {
            Ok(warm) => warm,
            Err(error) => {
                return Attempt::instant(Outcome::failed(format!(
                    "its warm start is wrong: {error}"
                )));
            }
        };
        let left = budget.after(&warm);
        let once = || self.plan_once(planner, &warm, left);
        let mut attempt = once();
        let is_short = attempt.spent < warm.spent + SHORT_RUN;
        if is_short && planner.is_repeatable() && attempt.outcome.ending == Ending::Finished {
            let mut attempts: Vec<Attempt> = (1..SHORT_RUNS).map(|_| once()).collect();
            attempts.retain(|again| again.outcome.ending == Ending::Finished);
            attempts.push(attempt);
            attempts.sort_by_key(|attempt| attempt.spent);
            attempt = attempts.swap_remove(attempts.len() / 2);
        }
        if attempt.outcome.ending == Ending::Finished {
            self.finished.insert(key, attempt.clone());
        }
        attempt
    }

    fn plan_once(&self, planner: &dyn Planner, warm: &WarmStarts, left: Budget) -> Attempt {
        let (placements, open_plans) = (warm.placements.clone(), warm.open_plans.clone());
        let search = Search::new(left.time, placements)
            .with_open_warm_starts(open_plans)
            .with_work_limit(left.work)
            .with_stop(&self.stop);
        let planned = match self.stop.is_due() {
            true => Ok(Outcome::out_of_time(None)),
            false => catch_unwind(AssertUnwindSafe(|| planner.plan(self.problem, &search))),
        };
        Attempt {
            spent: warm.spent + search.elapsed(),
            outcome: planned.unwrap_or_else(|panic| Outcome::failed(describe_panic(&*panic))),
            evaluations: search.evaluations(),
            work: warm.work + search.evaluations(),
            improvements: search
                .into_improvements()
                .into_iter()
                .map(|(at, plan)| (warm.spent + at, plan))
                .collect(),
            stand_in: None,
        }
    }

    /// Runs a planner's warm starts, which share `budget`.
    fn warm_up(
        &mut self,
        planner: &dyn Planner,
        budget: Budget,
        depth: usize,
    ) -> Result<WarmStarts, RunError> {
        let (problem, mut warm) = (self.problem, WarmStarts::default());
        let names =
            if depth < MAX_WARM_START_DEPTH { planner.warm_starts(problem) } else { Vec::new() };
        let helpers = names.into_iter().map(|name| self.registry.get(name));
        for helper in helpers.collect::<Result<Vec<_>, _>>()? {
            if self.reason_to_skip(&*helper, false).is_some()
                || (helper.uses_hop_tables() && !self.build_hop_tables(&|_| ()).1)
            {
                continue;
            }
            let attempt = self.attempt(&*helper, budget.after(&warm), depth + 1);
            let started = Instant::now();
            let instance = &problem.instance;
            match attempt.outcome.plan {
                Some(Plan::Open(open)) => {
                    warm.open_plans.extend(open.validate(instance).is_ok().then_some(open));
                }
                // What a cancellation cuts short here is never used, as the planner then does not run.
                Some(plan) => {
                    let placement = lay_out(instance, &problem.router.until(&self.stop), &plan);
                    warm.placements.extend(placement.filter(|placement| {
                        placement.class() == Class::InNetwork
                            && placement.validate(instance).is_ok()
                    }));
                }
                None => (),
            }
            warm.spent += attempt.spent + started.elapsed();
            warm.work += attempt.work;
        }
        Ok(warm)
    }
}

fn describe_panic(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic
        .downcast_ref::<&str>()
        .copied()
        .or(panic.downcast_ref::<String>().map(String::as_str));
    format!("the planner panicked: {}", text.unwrap_or("no message"))
}

#[cfg(test)]
mod tests;
