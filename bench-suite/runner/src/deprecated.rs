//! Released names that better ones have replaced.

use std::path::Path;

use joinbench_formats::FormatError;
use joinbench_model::{Placement, Plan, Stop};
use joinbench_planner::Problem;
use joinbench_records::{Provenance, Simulated};

use crate::RunError;
use crate::lifetime::ComparedLifetimes;
use crate::simulation::Simulation;
use crate::sweep::{Build, Experiment, Sweep};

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

impl<'a> Sweep<'a> {
    /// A sweep in a folder, whose build is known by the running executable.
    #[deprecated(note = "use Sweep::in_folder, and say what the build is")]
    pub fn open(
        experiment: &'a Experiment,
        out: &Path,
        provenance: Provenance,
    ) -> Result<Self, RunError> {
        let program = std::env::current_exe().map_err(FormatError::new)?;
        Self::in_folder(experiment, out, &Build::of_file(&program, provenance)?)
    }
}
