//! Planners with settings, as in `gradient:starts=8`.

use std::sync::Arc;

use joinbench_formats::{FormatError, from_table};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable};
use toml::Table;

use crate::Settings;

/// One thing that a user may set of a planner.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct PlannerSetting {
    /// The key that names the setting.
    pub name: &'static str,
    /// The value that it has where none is given.
    pub default: serde_json::Value,
    /// What it does.
    pub meaning: &'static str,
}

/// A [`Tunable`] without its type of settings, so that a registry can hold any.
pub(crate) trait Tuner: Send + Sync {
    fn settings(&self) -> Vec<PlannerSetting>;

    /// The planner with these settings, under a name of its own.
    fn variant(&self, name: String, settings: Table) -> Result<Arc<dyn Planner>, FormatError>;
}

impl<P: Tunable> Tuner for P {
    fn settings(&self) -> Vec<PlannerSetting> {
        let defaults = serde_json::json!(P::Settings::default());
        let setting = |&(name, meaning): &(&'static str, _)| PlannerSetting {
            name,
            default: defaults[name].clone(),
            meaning,
        };
        P::SETTINGS.iter().map(setting).collect()
    }

    fn variant(&self, name: String, settings: Table) -> Result<Arc<dyn Planner>, FormatError> {
        let settings = from_table(settings)?;
        P::validate(&settings).map_err(FormatError::new)?;
        Ok(Arc::new(Variant { name, planner: self.clone(), settings }))
    }
}

/// Builds a planner from any settings, which are not known in advance.
pub(crate) struct FreeSettings<F>(pub F);

impl<F> Tuner for FreeSettings<F>
where
    F: Fn(String, Settings) -> Result<Arc<dyn Planner>, String> + Send + Sync,
{
    fn settings(&self) -> Vec<PlannerSetting> {
        Vec::new()
    }

    fn variant(&self, name: String, settings: Table) -> Result<Arc<dyn Planner>, FormatError> {
        let settings = settings.into_iter().map(|(key, value)| (key, serde_json::json!(value)));
        (self.0)(name, settings.collect()).map_err(FormatError::new)
    }
}

struct Variant<P: Tunable> {
    name: String,
    planner: P,
    settings: P::Settings,
}

impl<P: Tunable> Planner for Variant<P> {
    fn name(&self) -> &str {
        &self.name
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.planner.plan_with(&self.settings, problem, search)
    }

    fn guarantee(&self) -> &str {
        self.planner.guarantee()
    }

    fn needs_positions(&self) -> bool {
        self.planner.needs_positions()
    }

    fn declines(&self, problem: &Problem, requested: bool) -> Option<String> {
        self.planner.declines(problem, requested)
    }

    fn default_work_limit(&self) -> Option<u64> {
        self.planner.default_work_limit()
    }

    fn warm_starts(&self, problem: &Problem) -> Vec<&'static str> {
        self.planner.warm_starts(problem)
    }

    fn identity(&self) -> String {
        self.planner.identity()
    }

    fn input_files(&self) -> Vec<std::path::PathBuf> {
        self.planner.input_files()
    }

    fn is_repeatable(&self) -> bool {
        self.planner.is_repeatable()
    }

    fn uses_hop_tables(&self) -> bool {
        self.planner.uses_hop_tables()
    }
}
