//! Planning on the network itself, with a lower bound over every region size.
//!
//! `terrain` rules out most nodes and sizes. Over the rest, `legs` and `tails` tabulate walks, and
//! `relaxation` joins them into a bound and the skeleton of a plan. `solver` narrows the sizes and
//! junctions until none can win, and `local_search` polishes the plans where a gap remains.

mod candidate;
mod legs;
mod limits;
mod local_search;
mod one_size;
mod relaxation;
mod size_range;
mod solver;
mod tails;
mod terrain;
mod zone;

use joinbench_model::Routing;
use joinbench_planner::{Outcome, Planner, Problem, Search};

/// The recommended planner: dynamic programming over real hop counts, then local search.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphDp;

impl Planner for GraphDp {
    fn name(&self) -> &str {
        "graph-dp"
    }

    /// Under GPSR the tables prove no optimum, so it starts from the paper's plans and cannot
    /// end worse than them.
    fn warm_starts(&self, problem: &Problem) -> Vec<&'static str> {
        match problem.instance.routing {
            Routing::Shortest => Vec::new(),
            _ => vec!["centroid", "path-join", "heuristic", "exhaustive"],
        }
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        solver::solve(problem, search).unwrap_or_else(Outcome::no_room)
    }
}
