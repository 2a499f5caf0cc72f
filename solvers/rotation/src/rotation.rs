//! Plans that take turns.

use std::rc::Rc;

use joinbench_ceiling::{Mix, WearModel};
use joinbench_model::Arrangement;
use joinbench_model::scenario::Predicate;
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use serde::{Deserialize, Serialize};

use crate::load::wear_model;
use crate::rotating::Rotating;
use crate::start::Starts;
use crate::timetable::{Timetable, is_late};

/// Shifts are dropped only while moves cost more than this share of the lifetime.
const TOLERATED_LOSS: f64 = 0.05;

/// The `rotation` planner. It puts off the first death, at the price of more traffic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation;

/// The settings of [`Rotation`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RotationSettings {
    /// The most that the mean cost of a round may be, as a multiple of graph-dp's.
    pub max_traffic: Option<f64>,
    /// Where frames are lost, the least mean yield, as a share of graph-dp's.
    pub min_yield: f64,
    /// The most batches of new plans.
    pub batches: usize,
}

impl Default for RotationSettings {
    fn default() -> Self {
        RotationSettings { max_traffic: None, min_yield: crate::MIN_YIELD, batches: 30 }
    }
}

impl Planner for Rotation {
    fn name(&self) -> &str {
        "rotation"
    }

    fn guarantee(&self) -> &str {
        "at the expected rates, its first death comes no earlier than graph-dp's, split's or balanced's"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn warm_starts(&self, problem: &Problem) -> Vec<&'static str> {
        let partition =
            (problem.instance.query.predicate == Predicate::Equal).then_some("partition");
        ["graph-dp", "split", "balanced"].into_iter().chain(partition).collect()
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&RotationSettings::default(), problem, search)
    }
}

impl Tunable for Rotation {
    type Settings = RotationSettings;

    const SETTINGS: &'static [(&'static str, &'static str)] = &[
        ("max_traffic", "the most that a round may cost on average, as a multiple of graph-dp's"),
        ("min_yield", "where frames are lost, the least mean yield, as a share of graph-dp's"),
        ("batches", "the most batches of 20 new plans"),
    ];

    fn validate(settings: &RotationSettings) -> Result<(), String> {
        require_within("max_traffic", settings.max_traffic.unwrap_or(1.0), 1.0..=1000.0)?;
        require_within("min_yield", settings.min_yield, 0.0..=1.0)?;
        require_within("batches", settings.batches, 1..=1000)
    }

    fn plan_with(
        &self,
        settings: &RotationSettings,
        problem: &Problem,
        search: &Search,
    ) -> Outcome {
        let model = wear_model(problem);
        let RotationSettings { max_traffic, min_yield, batches } = *settings;
        let Some(starts) = Starts::new(problem, &model, search, max_traffic, min_yield) else {
            return Outcome::no_room();
        };
        let [mix, hardiest] = Rotating::run(problem, search, &model, starts, batches);
        let fixed = Timetable::fixed(hardiest.parts[0].0.plan.clone(), hardiest.peak);
        search.conclude(best_timetable(problem, search, &model, mix, fixed).into_plan())
    }
}

/// The timetable of `mix` or of some of its plans, unless `best` lasts longer. With small batteries
/// the moves matter, and fewer, longer shifts can last longer.
fn best_timetable(
    problem: &Problem,
    search: &Search,
    model: &WearModel,
    mix: Mix<Arrangement>,
    mut best: Timetable,
) -> Timetable {
    let mut next = Some(mix);
    while let Some(mix) = next.filter(|mix| mix.peak * best.lifetime < 1.0) {
        let timetable = Timetable::new(problem, model, &mix, search);
        let is_settled = timetable.lifetime * mix.peak >= 1.0 - TOLERATED_LOSS;
        if timetable.lifetime > best.lifetime {
            best = timetable;
        }
        next = if is_settled { None } else { thinned(&mix, model, search) };
    }
    best
}

/// The best mix of the longer two thirds of its plans, if that leaves more than one.
fn thinned(mix: &Mix<Arrangement>, model: &WearModel, search: &Search) -> Option<Mix<Arrangement>> {
    let mut parts: Vec<_> = mix.parts.iter().collect();
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    parts.truncate(2 * parts.len() / 3);
    let columns: Vec<_> = parts.into_iter().map(|(column, _)| Rc::clone(column)).collect();
    columns.get(1).and_then(|_| mix.best_of(&columns, model.idle(), || is_late(search)))
}
