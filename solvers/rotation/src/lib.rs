//! Schedules of placements that prolong a network's life.

use joinbench_planner::{Outcome, Planner, Problem, Search};

/// The `rotation` planner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation;

impl Planner for Rotation {
    fn name(&self) -> &str {
        "rotation"
    }

    fn plan(&self, _problem: &Problem, _search: &Search) -> Outcome {
        Outcome::skipped("not implemented yet")
    }
}
