use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Outcome, Planner, Problem, Search};

/// A planner with settings, which users give as in `gradient:starts=8`.
///
/// Its [`Planner::plan`] should be [`plan_with`](Self::plan_with) the default settings.
pub trait Tunable: Planner + Clone + 'static {
    /// A struct with `#[serde(default, deny_unknown_fields)]`.
    type Settings: Default + Serialize + DeserializeOwned + Send + Sync;

    /// Each setting's name, and what it means.
    const SETTINGS: &'static [(&'static str, &'static str)];

    /// Says which setting cannot be used, and what to give instead.
    fn validate(settings: &Self::Settings) -> Result<(), String>;

    /// As [`Planner::plan`], with valid settings.
    fn plan_with(&self, settings: &Self::Settings, problem: &Problem, search: &Search) -> Outcome;
}

/// The usual check of [`Tunable::validate`].
pub fn require_within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{name}: give {} to {}", range.start(), range.end()))
}
