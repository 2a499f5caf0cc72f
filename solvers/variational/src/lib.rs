//! Legs solved by the calculus of variations.
//!
//! [`least_action_path`] minimises ∫ w ds for any [`Weight`]. The planner uses it with
//! w = max(|z| − λ, 0): at a fixed size, a longer leg takes its nodes from the far end of the
//! region, at distance λ from the sink, which the paper's weight |z| leaves out.

#![deny(missing_docs)]

mod newton;
mod path;
mod weight;

use joinbench_continuum::{Bend, Breadth, Candidate, Explorer};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use serde::{Deserialize, Serialize};

pub use newton::action;
pub use path::least_action_path;
pub use weight::{Radial, Weight};

/// A pass that gains less than this share of the cost is the last.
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

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "never worse than gradient in the geometric model, at equal settings"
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

/// What a user may set of [`Variational`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The shapes that descents start from.
    pub starts: usize,
    /// The best rough results that are polished.
    pub finalists: usize,
    /// The straight pieces of a leg.
    pub pieces: usize,
    /// The most times that legs are solved and their ends moved.
    pub passes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        let Breadth { starts, finalists, .. } = Breadth::default();
        Settings { starts, finalists, pieces: 24, passes: 8 }
    }
}

impl Tunable for Variational {
    type Settings = Settings;

    const SETTINGS: &[(&str, &str)] = &[
        Breadth::STARTS,
        Breadth::FINALISTS,
        ("pieces", "the straight pieces of a leg"),
        ("passes", "the most times that legs are solved and their ends moved"),
    ];

    fn validate(settings: &Settings) -> Result<(), String> {
        Breadth::new(settings.starts, settings.finalists).validate()?;
        require_within("pieces", settings.pieces, 2..=1000)?;
        require_within("passes", settings.passes, 1..=1000)
    }

    fn plan_with(&self, settings: &Settings, problem: &Problem, search: &Search) -> Outcome {
        let breadth = Breadth::new(settings.starts, settings.finalists);
        let mut explorer = Explorer::new(problem, search).with_breadth(breadth);
        for bend in [Bend::Geodesic, Bend::straight()] {
            if let Some(best) = explorer.explore(&bend).into_iter().next() {
                free_the_legs(&mut explorer, best, settings, search);
            }
        }
        explorer.conclude()
    }
}

/// Only legs just solved for their ends compete. One that was stretched to follow its ends could
/// lie in the free disk at more than its shortest length, which is a false saving.
fn free_the_legs(
    explorer: &mut Explorer,
    mut current: Candidate,
    settings: &Settings,
    search: &Search,
) {
    let mut previous = f64::INFINITY;
    for _ in 0..settings.passes {
        // Without results the floor is not finite, and straight legs are best.
        if search.should_stop() || !current.floor().is_finite() {
            return;
        }
        let weight = Radial { floor: current.floor() };
        let solve = |[entry, junction]: [_; 2]| {
            Bend::through(&least_action_path(&weight, entry, junction, settings.pieces))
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
