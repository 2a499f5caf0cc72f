//! Gradient descent on the geometric model.

#[cfg(test)]
mod tests;

use joinbench_continuum::{Bend, Explorer};
use joinbench_planner::{Outcome, Planner, Problem, Search};

/// The paper's quartet and legs, with the three points freed from the positions of nodes.
///
/// L-BFGS runs from several starts, so the result is a good local optimum, with no proof.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient;

impl Planner for Gradient {
    fn name(&self) -> &str {
        "gradient"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let mut explorer = Explorer::new(problem, search);
        explorer.explore(&Bend::Geodesic);
        explorer.conclude()
    }
}
