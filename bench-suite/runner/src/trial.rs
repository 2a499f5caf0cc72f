//! Running one planner under the clock.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use joinbench_layout::lay_out;
use joinbench_model::{Class, Placement, Plan};
use joinbench_planner::{Ending, Outcome, Planner, Problem, Search};

use crate::scoring::assess;
use crate::{Registry, Selected, Trial};

/// Warm starts of warm starts go no deeper, which also ends any cycle of them.
const MAX_WARM_START_DEPTH: usize = 4;

/// What a planner returned, before anything is scored.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub(crate) outcome: Outcome,
    pub(crate) spent: Duration,
    pub(crate) evaluations: u64,
    pub(crate) improvements: Vec<(Duration, Plan)>,
}

impl Attempt {
    pub(crate) fn instant(outcome: Outcome) -> Attempt {
        Attempt { outcome, spent: Duration::ZERO, evaluations: 0, improvements: Vec::new() }
    }
}

/// Runs planners on one problem, one at a time, each with its own time limit.
pub struct Trials<'a> {
    problem: &'a Problem,
    registry: &'a Registry,
    time_limit: Option<Duration>,
    /// A finished attempt serves again as a warm start, and its time is charged again.
    finished: HashMap<String, Attempt>,
    hop_table_time: Option<Duration>,
}

impl<'a> Trials<'a> {
    /// `registry` supplies the warm starts.
    pub fn new(problem: &'a Problem, registry: &'a Registry, time_limit: Option<Duration>) -> Self {
        Trials { problem, registry, time_limit, finished: HashMap::new(), hop_table_time: None }
    }

    /// Times a planner, then lays out, validates and scores its plan. A panic is a failed trial.
    pub fn run(&mut self, selected: &Selected) -> Trial {
        assess(self.problem, selected.planner.name(), self.attempt(selected))
    }

    pub fn hop_table_seconds(&self) -> Option<f64> {
        self.hop_table_time.map(|time| time.as_secs_f64())
    }

    pub(crate) fn attempt(&mut self, selected: &Selected) -> Attempt {
        self.attempt_within(&*selected.planner, selected.requested, self.time_limit, 0)
    }

    fn attempt_within(
        &mut self,
        planner: &dyn Planner,
        requested: bool,
        limit: Option<Duration>,
        depth: usize,
    ) -> Attempt {
        if let Some(reason) = planner.declines(self.problem, requested) {
            return Attempt::instant(Outcome::skipped(reason));
        }
        let fits = |earlier: &&Attempt| limit.is_none_or(|limit| earlier.spent <= limit);
        if let Some(earlier) = self.finished.get(planner.name()).filter(fits) {
            return earlier.clone();
        }
        if planner.uses_hop_tables() && self.hop_table_time.is_none() {
            let started = Instant::now();
            self.problem.hop_tables();
            self.hop_table_time = Some(started.elapsed());
        }
        let (warm_starts, warming) = self.warm_up(planner, limit, depth);
        let search = Search::new(limit.map(|limit| limit.saturating_sub(warming)), warm_starts);
        let planned = catch_unwind(AssertUnwindSafe(|| planner.plan(self.problem, &search)));
        let attempt = Attempt {
            spent: warming + search.elapsed(),
            outcome: planned.unwrap_or_else(|panic| Outcome::failed(describe_panic(&*panic))),
            evaluations: search.evaluations(),
            improvements: search
                .into_improvements()
                .into_iter()
                .map(|(at, plan)| (warming + at, plan))
                .collect(),
        };
        if attempt.outcome.ending == Ending::Finished {
            self.finished.insert(planner.name().to_owned(), attempt.clone());
        }
        attempt
    }

    /// The warm starts share half of the time limit.
    fn warm_up(
        &mut self,
        planner: &dyn Planner,
        limit: Option<Duration>,
        depth: usize,
    ) -> (Vec<Placement>, Duration) {
        let problem = self.problem;
        let (mut placements, mut spent) = (Vec::new(), Duration::ZERO);
        let names =
            if depth < MAX_WARM_START_DEPTH { planner.warm_starts(problem) } else { Vec::new() };
        for helper in names.into_iter().filter_map(|name| self.registry.get(name).ok()) {
            let share = limit.map(|limit| (limit / 2).saturating_sub(spent));
            let attempt = self.attempt_within(&*helper, false, share, depth + 1);
            let started = Instant::now();
            let placement = attempt
                .outcome
                .plan
                .and_then(|plan| lay_out(&problem.instance, &problem.router, &plan));
            placements.extend(placement.filter(|placement| {
                placement.class() == Class::InNetwork
                    && placement.validate(&problem.instance).is_ok()
            }));
            spent += attempt.spent + started.elapsed();
        }
        (placements, spent)
    }
}

fn describe_panic(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic
        .downcast_ref::<&str>()
        .copied()
        .or(panic.downcast_ref::<String>().map(String::as_str));
    format!("the planner panicked: {}", text.unwrap_or("no message"))
}
