//! Released names that better ones have replaced.

use joinbench_model::{Placement, Plan, Stop};
use joinbench_planner::Problem;
use joinbench_records::Simulated;

use crate::RunError;
use crate::lifetime::ComparedLifetimes;
use crate::simulation::Simulation;

/// The former name of [`ComparedLifetimes`].
#[deprecated(note = "use ComparedLifetimes")]
pub type Lived = ComparedLifetimes;

impl Simulation {
    /// Plays one round of a region.
    #[deprecated(note = "use Simulation::play, which takes any plan")]
    pub fn run(&self, problem: &Problem, placement: &Placement) -> Result<Simulated, RunError> {
        self.play(problem, &Plan::Nodes(placement.clone()), &Stop::default())
    }

    /// The former name of [`play`](Self::play).
    #[deprecated(note = "use Simulation::play")]
    pub fn run_plan(&self, problem: &Problem, plan: &Plan) -> Result<Simulated, RunError> {
        self.play(problem, plan, &Stop::default())
    }
}
