//! The interface that every planner implements.
//!
//! A planner reads a [`Problem`], works within a [`Search`] and returns an [`Outcome`]. It never
//! scores itself and never calls another planner: the runner does both.

#![deny(missing_docs)]

mod deprecated;
mod growth;
mod outcome;
mod problem;
mod reach_costs;
mod search;
mod settings;
pub mod testing;

#[allow(deprecated)]
pub use deprecated::Approaches;
pub use growth::Growth;
pub use outcome::{Ending, Outcome};
pub use problem::Problem;
pub use reach_costs::ReachCosts;
pub use search::Search;
pub use settings::{Tunable, require_within};

/// The lesser of two costs. Unlike [`f64::min`] it does not look for NaN, so loops over it vectorise.
#[inline]
pub fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// A method of planning a join.
pub trait Planner: Send + Sync {
    /// The name used on the command line and in results.
    fn name(&self) -> &str;

    /// Makes a plan. Long work must poll [`Search::should_stop`] and return its best so far.
    fn plan(&self, problem: &Problem, search: &Search) -> Outcome;

    /// One line on what is known of its plans, for `joinbench planners`.
    fn guarantee(&self) -> &str {
        "none"
    }

    /// Whether it works on geometry. If so, it is skipped on a network without positions.
    fn needs_positions(&self) -> bool {
        false
    }

    /// Why this planner will not take on the problem, if it will not. `requested` tells whether
    /// the user named the planner. It is asked before any warm start is run, so it must be quick.
    fn declines(&self, _problem: &Problem, _requested: bool) -> Option<String> {
        None
    }

    /// The evaluations that it may take when the user neither names it nor sets a limit.
    fn default_work_limit(&self) -> Option<u64> {
        None
    }

    /// The planners whose placements the runner should put in [`Search::warm_starts`].
    /// Their time counts as this planner's own, and a name that is unknown fails its run.
    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whatever its plans depend on beside its name, the problem and the program's build, such as a
    /// digest of its source code. A sweep reuses a saved run only if this is the same.
    fn identity(&self) -> String {
        String::new()
    }

    /// The files that its plans depend on. A sweep reuses a saved run only if they are the same.
    fn input_files(&self) -> Vec<std::path::PathBuf> {
        Vec::new()
    }

    /// Whether planning again gives the same plan and has no other effect. If so, the runner repeats
    /// a run that is too short to be timed well.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// Whether [`Problem::hop_tables`] is used. If so, the runner builds and times them apart.
    fn uses_hop_tables(&self) -> bool {
        true
    }
}
