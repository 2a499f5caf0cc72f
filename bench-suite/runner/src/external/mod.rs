//! Planners that are outside commands.

use joinbench_planner::{Outcome, Planner, Problem, Search};

/// A planner that runs a command.
#[derive(Clone, Debug)]
pub struct ExternalPlanner {
    name: String,
}

impl ExternalPlanner {
    pub fn new(name: &str, _command: &str) -> Result<Self, crate::RunError> {
        Ok(ExternalPlanner { name: name.to_owned() })
    }
}

impl Planner for ExternalPlanner {
    fn name(&self) -> &str {
        &self.name
    }

    fn plan(&self, _problem: &Problem, _search: &Search) -> Outcome {
        Outcome::skipped("not implemented yet")
    }
}
