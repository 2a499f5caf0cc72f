//! The placement problem as an integer program.

use joinbench_planner::{Outcome, Planner, Problem, Search};

/// The `ilp` planner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ilp;

impl Planner for Ilp {
    fn name(&self) -> &str {
        "ilp"
    }

    fn plan(&self, _problem: &Problem, _search: &Search) -> Outcome {
        Outcome::skipped("not implemented yet")
    }
}
