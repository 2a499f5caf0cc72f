//! Gradient descent on the geometric model.

use joinbench_planner::{Outcome, Planner, Problem, Search};

/// The `gradient` planner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient;

impl Planner for Gradient {
    fn name(&self) -> &str {
        "gradient"
    }

    fn plan(&self, _problem: &Problem, _search: &Search) -> Outcome {
        Outcome::skipped("not implemented yet")
    }
}
