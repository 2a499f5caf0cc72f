use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use joinbench_model::{OpenPlan, Placement, Plan, Stop};

use crate::Outcome;

/// One run of a planner: its limits and warm starts, and the record of its progress.
#[derive(Debug)]
pub struct Search {
    started: Instant,
    limit: Option<Duration>,
    work_limit: Option<u64>,
    stop: Stop,
    warm_starts: Vec<Placement>,
    open_warm_starts: Vec<OpenPlan>,
    was_cut_short: AtomicBool,
    evaluations: AtomicU64,
    improvements: Mutex<Vec<(Duration, Plan)>>,
}

impl Search {
    /// Starts the clock.
    pub fn new(limit: Option<Duration>, warm_starts: Vec<Placement>) -> Self {
        Search {
            started: Instant::now(),
            limit,
            work_limit: None,
            stop: Stop::default().after(limit),
            warm_starts,
            open_warm_starts: Vec::new(),
            was_cut_short: AtomicBool::new(false),
            evaluations: AtomicU64::new(0),
            improvements: Mutex::default(),
        }
    }

    /// Also stops once this many evaluations are counted.
    #[must_use]
    pub fn with_work_limit(self, work_limit: Option<u64>) -> Self {
        Search { work_limit, ..self }
    }

    /// Also stops when `stop` is due, so that another thread can cancel the search.
    #[must_use]
    pub fn with_stop(self, stop: &Stop) -> Self {
        Search { stop: stop.after(self.remaining()), ..self }
    }

    /// The search's deadline and cancellation, for work below the planner that counts no evaluations.
    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    /// Also starts from these open plans.
    #[must_use]
    pub fn with_open_warm_starts(self, open_warm_starts: Vec<OpenPlan>) -> Self {
        Search { open_warm_starts, ..self }
    }

    /// A search with no limit and no warm start.
    pub fn unlimited() -> Self {
        Search::new(None, Vec::new())
    }

    /// Valid in-class placements from the planners named by `Planner::warm_starts`.
    pub fn warm_starts(&self) -> &[Placement] {
        &self.warm_starts
    }

    /// Valid open plans from the same planners.
    pub fn open_warm_starts(&self) -> &[OpenPlan] {
        &self.open_warm_starts
    }

    /// The time since the planner began, without its warm starts.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time that is left, or `None` when there is no limit.
    pub fn remaining(&self) -> Option<Duration> {
        self.limit.map(|limit| limit.saturating_sub(self.elapsed()))
    }

    /// The evaluations left, or `None` when they are not limited.
    pub fn remaining_work(&self) -> Option<u64> {
        self.work_limit.map(|limit| limit.saturating_sub(self.evaluations()))
    }

    /// Whether the search is cancelled, or its time or work is used up. Once this has answered `true`,
    /// [`conclude`](Self::conclude) reports a time limit.
    pub fn should_stop(&self) -> bool {
        let is_late = self.remaining_work() == Some(0) || self.stop.is_due();
        if is_late {
            self.was_cut_short.store(true, Ordering::Relaxed);
        }
        is_late
    }

    /// Adds to the planner's count of work, which must not depend on timing or threads.
    ///
    /// Count a parallel batch after it ends, if its tasks poll [`should_stop`](Self::should_stop).
    /// A work limit then stops the planner at the same point on any number of threads.
    pub fn count(&self, evaluations: u64) {
        self.evaluations.fetch_add(evaluations, Ordering::Relaxed);
    }

    /// The work counted so far.
    pub fn evaluations(&self) -> u64 {
        self.evaluations.load(Ordering::Relaxed)
    }

    /// Notes a new best plan. The runner scores these later, to chart cost over time.
    pub fn improved(&self, plan: Plan) {
        self.improvements.lock().expect("pushing cannot panic").push((self.elapsed(), plan));
    }

    /// Each plan given to [`improved`](Self::improved), with its time.
    pub fn into_improvements(self) -> Vec<(Duration, Plan)> {
        self.improvements.into_inner().expect("pushing cannot panic")
    }

    /// The outcome of a search that ends with `plan`, whether it finished or was cut short.
    pub fn conclude(&self, plan: Plan) -> Outcome {
        if self.was_cut_short.load(Ordering::Relaxed) {
            Outcome::out_of_time(Some(plan))
        } else {
            Outcome::finished(plan)
        }
    }
}
