//! The placement problem as an integer program.
//!
//! Regions fall into *blocks* by what they store, their size, their *anchor* (the node nearest the
//! sink) and, where memories differ, their room. Bounds remove the blocks and nodes that cannot
//! beat the best plan so far, and a solver takes a flow model of each block that remains.
//!
//! This planner is the check on `graph-dp`, but not a wholly independent one. Both read the same
//! hop tables, and their bounds rest on one argument, coded twice: walks that join the entries and
//! the anchor, with the other nodes priced against a threshold. The program itself uses none of that.

#![deny(missing_docs)]

mod backend;
mod block;
mod costs;
mod export;
mod lagrangian;
mod limits;
mod patch;
mod program;
mod proof;
mod reduction;
mod sizes;
mod solver;
#[cfg(test)]
mod tests;
mod walks;
mod warm_start;

use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use serde::{Deserialize, Serialize};

pub use export::lp_file;
pub use limits::TooLarge;

/// The `ilp` planner. When it finishes, its plan is optimal among in-class placements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ilp;

/// What can be set of [`Ilp`]. It changes how long a proof takes, and not the optimum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The nodes of a block's first program, for each node of the region.
    pub core: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { core: 3 }
    }
}

impl Planner for Ilp {
    fn name(&self) -> &str {
        "ilp"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "the best region, or a lower bound when a limit stops it"
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&Settings::default(), problem, search)
    }

    fn declines(&self, problem: &Problem, requested: bool) -> Option<String> {
        limits::reason_to_decline(problem, requested)
    }

    fn default_work_limit(&self) -> Option<u64> {
        Some(limits::QUICK_WORK)
    }

    fn warm_starts(&self, problem: &Problem) -> Vec<&'static str> {
        match problem.network().has_positions() {
            true => vec!["median", "centroid", "heuristic"],
            false => vec!["median"],
        }
    }
}

impl Tunable for Ilp {
    type Settings = Settings;

    const SETTINGS: &'static [(&'static str, &'static str)] =
        &[("core", "the nodes of a block's first program, for each node of the region")];

    fn validate(settings: &Settings) -> Result<(), String> {
        require_within("core", settings.core, 1..=1000)
    }

    fn plan_with(&self, settings: &Settings, problem: &Problem, search: &Search) -> Outcome {
        match costs::first_incumbent(problem, search.warm_starts()) {
            Some(start) => proof::Proof::new(problem, search, start, settings.core).run(),
            None => Outcome::no_room(),
        }
    }
}
