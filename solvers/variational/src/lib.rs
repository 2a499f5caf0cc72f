//! Legs solved by the calculus of variations.

use joinbench_planner::{Outcome, Planner, Problem, Search};

/// The `variational` planner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variational;

impl Planner for Variational {
    fn name(&self) -> &str {
        "variational"
    }

    fn plan(&self, _problem: &Problem, _search: &Search) -> Outcome {
        Outcome::skipped("not implemented yet")
    }
}
