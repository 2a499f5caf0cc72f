//! The placement problem as an integer program.
//!
//! Regions fall into *blocks* by what they store, their size and their *anchor*, the node with the
//! fewest hops to the sink. Bounds remove the blocks and nodes that cannot beat the best plan so
//! far, and good_lp solves a flow model of each block that remains. This planner is the check on
//! `graph-dp`, so the two share no code beyond the hop tables.

mod block;
mod costs;
mod export;
mod limits;
mod patch;
mod program;
mod proof;
mod reduction;
mod solver;
#[cfg(test)]
mod tests;
mod walks;
mod warm_start;

use joinbench_planner::{Outcome, Planner, Problem, Search};

pub use export::lp_file;
pub use limits::TooLarge;

/// The `ilp` planner. When it finishes, its plan is optimal among in-class placements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ilp;

impl Planner for Ilp {
    fn name(&self) -> &str {
        "ilp"
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        match costs::first_incumbent(problem, search.warm_starts()) {
            Some(start) => proof::Proof::new(problem, search, start).run(),
            None => Outcome::no_room(),
        }
    }

    fn declines(&self, problem: &Problem, requested: bool) -> Option<String> {
        limits::reason_to_decline(problem, requested)
    }

    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        vec!["median", "centroid", "heuristic"]
    }
}
