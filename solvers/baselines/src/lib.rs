//! Simple planners: the paper's own points of comparison, and rivals from the literature.

#![deny(missing_docs)]

mod centre;
mod fixed;
mod path_join;
mod single_node;
mod sink_region;
#[cfg(test)]
mod tests;

pub use centre::{Centroid, Spring};
pub use fixed::{BaseStation, Naive};
pub use path_join::PathJoin;
pub use single_node::{HillClimb, Median};
pub use sink_region::SinkRegion;

use joinbench_model::Plan;
use joinbench_planner::{Outcome, Search};

/// Concludes with the cheapest of `(cost, plan)`, the first among equals.
fn cheapest(search: &Search, candidates: impl IntoIterator<Item = (f64, Plan)>) -> Outcome {
    match candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, plan)) => search.conclude(plan),
        None => Outcome::no_room(),
    }
}
