use joinbench_model::{LowerBound, Plan};

/// How a planner stopped. None of these is an error of the program.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ending {
    /// It ran to its end.
    Finished,
    /// The limit on time or work stopped it.
    OutOfTime,
    /// No plan of the planner's kind exists.
    Infeasible(String),
    /// It does not take on this problem, for this reason.
    Skipped(String),
    /// It went wrong, for this reason.
    Failed(String),
}

/// What a planner returns. The runner calls a plan the best region when its cost meets `lower_bound`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How it stopped.
    pub ending: Ending,
    /// Its best plan, if it has any.
    pub plan: Option<Plan>,
    /// A proven bound on the cost of every region, of every size.
    pub lower_bound: Option<f64>,
    /// A proven bound on a class of plans that is wider than the regions.
    pub open_bound: Option<LowerBound>,
    /// The end of what an outside planner wrote on stderr.
    pub stderr: Option<String>,
}

impl Outcome {
    /// The outcome of a planner that ran to its end, with this plan.
    pub fn finished(plan: Plan) -> Self {
        Outcome {
            ending: Ending::Finished,
            plan: Some(plan),
            lower_bound: None,
            open_bound: None,
            stderr: None,
        }
    }

    /// The limit on time or work stopped it.
    pub fn out_of_time(best_so_far: Option<Plan>) -> Self {
        Outcome {
            ending: Ending::OutOfTime,
            plan: best_so_far,
            lower_bound: None,
            open_bound: None,
            stderr: None,
        }
    }

    /// No plan of the planner's kind exists.
    pub fn infeasible(reason: impl Into<String>) -> Self {
        Outcome::without_plan(Ending::Infeasible(reason.into()))
    }

    /// The outcome when `Instance::workloads` is empty.
    pub fn no_room() -> Self {
        Outcome::infeasible("the network has no room for the join")
    }

    /// The outcome of a planner that does not take on this problem.
    pub fn skipped(reason: impl Into<String>) -> Self {
        Outcome::without_plan(Ending::Skipped(reason.into()))
    }

    /// The outcome of a planner that went wrong.
    pub fn failed(reason: impl Into<String>) -> Self {
        Outcome::without_plan(Ending::Failed(reason.into()))
    }

    /// Adds a proven bound on the cost of every region.
    #[must_use]
    pub fn with_bound(self, lower_bound: f64) -> Self {
        Outcome { lower_bound: Some(lower_bound), ..self }
    }

    /// Adds a proven bound on a class of plans that is wider than the regions.
    #[must_use]
    pub fn with_open_bound(self, bound: LowerBound) -> Self {
        Outcome { open_bound: Some(bound), ..self }
    }

    fn without_plan(ending: Ending) -> Self {
        Outcome { ending, plan: None, lower_bound: None, open_bound: None, stderr: None }
    }
}
