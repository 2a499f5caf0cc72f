//! Gradient descent on the geometric model.

#![deny(missing_docs)]

#[cfg(test)]
mod tests;

use joinbench_continuum::{Bend, Breadth, Explorer};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable};
use serde::{Deserialize, Serialize};

/// The paper's quartet and legs, with the three points freed from the positions of nodes.
///
/// L-BFGS runs from several starts, so the result is a good local optimum, with no proof.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient;

impl Planner for Gradient {
    fn name(&self) -> &str {
        "gradient"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "a local optimum of the geometric model"
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&Settings::default(), problem, search)
    }
}

/// What a user may set of [`Gradient`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The shapes that descents start from.
    pub starts: usize,
    /// The best rough results that are polished.
    pub finalists: usize,
}

impl Default for Settings {
    fn default() -> Self {
        let Breadth { starts, finalists, .. } = Breadth::default();
        Settings { starts, finalists }
    }
}

impl Tunable for Gradient {
    type Settings = Settings;

    const SETTINGS: &[(&str, &str)] = &[Breadth::STARTS, Breadth::FINALISTS];

    fn validate(settings: &Settings) -> Result<(), String> {
        Breadth::new(settings.starts, settings.finalists).validate()
    }

    fn plan_with(&self, settings: &Settings, problem: &Problem, search: &Search) -> Outcome {
        let breadth = Breadth::new(settings.starts, settings.finalists);
        let mut explorer = Explorer::new(problem, search).with_breadth(breadth);
        explorer.explore(&Bend::Geodesic);
        explorer.conclude()
    }
}
