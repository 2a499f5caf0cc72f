//! Open plans of one part, for any predicate.
//!
//! Such a plan is two trees: R's tuples cross one, which holds S's stores, and S's cross the other.
//! For given trees, [`best_quotas`] finds the best stores exactly, so the search is over trees alone.
//! `starts` builds pairs of them round junctions that `legs` prices, `anneal` improves a pair
//! within a `zone` of nearby nodes, and `race` gives ever more moves to ever fewer pairs.

#![deny(missing_docs)]

mod anneal;
mod demand;
mod draft;
mod legs;
mod quotas;
mod race;
mod starts;
mod stores;
#[cfg(test)]
mod tests;
mod trees;
mod zone;

use joinbench_model::Mode;
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use serde::{Deserialize, Serialize};

pub use stores::best_quotas;

/// Stores each table where the other passes, so that a tuple visits only half of the stores.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split;

/// How long [`Split`] searches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SplitSettings {
    /// The number of junctions to start from.
    pub starts: usize,
    /// The moves tried on each start in the first round, for each node of its trees.
    pub moves: u64,
    /// The seed of the random moves.
    pub seed: u64,
}

impl Default for SplitSettings {
    fn default() -> Self {
        SplitSettings { starts: 8, moves: 100, seed: 0 }
    }
}

impl Planner for Split {
    fn name(&self) -> &str {
        "split"
    }

    fn guarantee(&self) -> &str {
        "the best quotas for its trees; on a stream, no worse than graph-dp"
    }

    /// A static region's cost is an estimate, which no open plan need match.
    fn warm_starts(&self, problem: &Problem) -> Vec<&'static str> {
        match problem.instance.query.mode {
            Mode::Stream => vec!["graph-dp"],
            Mode::Static => Vec::new(),
        }
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&SplitSettings::default(), problem, search)
    }
}

impl Tunable for Split {
    type Settings = SplitSettings;

    const SETTINGS: &'static [(&'static str, &'static str)] = &[
        ("starts", "the junctions to start from"),
        ("moves", "the moves tried on each start at first, for each node of its trees"),
        ("seed", "chooses the moves"),
    ];

    fn validate(settings: &SplitSettings) -> Result<(), String> {
        require_within("starts", settings.starts, 1..=1000)?;
        require_within("moves", settings.moves, 0..=1_000_000)
    }

    fn plan_with(&self, settings: &SplitSettings, problem: &Problem, search: &Search) -> Outcome {
        let starts = starts::all(problem, search, settings.starts);
        let race = race::Race { problem, search, moves: settings.moves, seed: settings.seed };
        race.run(starts).map_or_else(Outcome::no_room, |plan| search.conclude(plan))
    }
}
