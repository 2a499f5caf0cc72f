//! Legs solved by the calculus of variations.
//!
//! [`least_action_path`] minimises ∫ w ds for any [`Weight`]. The planner uses it with
//! w = max(|z| − λ, 0): at a fixed size, a longer leg takes its nodes from the far end of the
//! region, at distance λ from the sink, which the paper's weight |z| leaves out.

mod newton;
mod path;
mod weight;

use joinbench_continuum::{Bend, Candidate, Explorer};
use joinbench_planner::{Outcome, Planner, Problem, Search};

pub use newton::action;
pub use path::least_action_path;
pub use weight::{Radial, Weight};

/// The pieces of a leg between its corners.
const PIECES: usize = 24;
const MAX_ROUNDS: usize = 8;
/// A round that gains less than this share of the cost is the last.
const LEAST_GAIN: f64 = 1e-8;

/// Alternates between solving both legs and moving their ends.
///
/// It starts from the best shapes found with hyperbolas and with straight legs, and keeps one of
/// those if free legs gain nothing, so it is never worse than either.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variational;

impl Planner for Variational {
    fn name(&self) -> &str {
        "variational"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let mut explorer = Explorer::new(problem, search);
        for bend in [Bend::Geodesic, Bend::straight()] {
            if let Some(best) = explorer.explore(&bend).into_iter().next() {
                free_the_legs(&mut explorer, best, search);
            }
        }
        explorer.conclude()
    }
}

/// Only legs just solved for their ends compete. One that was stretched to follow its ends could
/// lie in the free disk at more than its shortest length, which is a false saving.
fn free_the_legs(explorer: &mut Explorer, mut current: Candidate, search: &Search) {
    let mut previous = f64::INFINITY;
    for _ in 0..MAX_ROUNDS {
        // Without results the floor is not finite, and straight legs are best.
        if search.is_out_of_time() || !current.floor().is_finite() {
            return;
        }
        let weight = Radial { floor: current.floor() };
        let solve = |[entry, junction]: [_; 2]| {
            Bend::through(&least_action_path(&weight, entry, junction, PIECES))
        };
        let solved = explorer.rebend(&current, current.ends().map(solve));
        search.count(2);
        if solved.cost() >= previous * (1.0 - LEAST_GAIN) {
            return;
        }
        previous = solved.cost();
        current = explorer.move_ends(&solved);
    }
}
