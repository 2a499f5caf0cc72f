use std::time::Duration;

use joinbench_model::Plan;
use joinbench_planner::Outcome;

/// What a planner returned, before anything is scored.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    /// The time taken, with that of its warm starts.
    pub spent: Duration,
    /// The evaluations that the planner itself counted.
    pub evaluations: u64,
    /// The evaluations with those of its warm starts.
    pub work: u64,
    pub improvements: Vec<(Duration, Plan)>,
    /// The baseline that ran in the planner's place, because the hop tables ran out of time.
    pub stand_in: Option<&'static str>,
}

impl Attempt {
    pub fn instant(outcome: Outcome) -> Attempt {
        Attempt {
            outcome,
            spent: Duration::ZERO,
            evaluations: 0,
            work: 0,
            improvements: Vec::new(),
            stand_in: None,
        }
    }
}
