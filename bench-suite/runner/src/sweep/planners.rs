//! The settings that an experiment gives its planners, with keys such as `planners.gradient.starts`.

use joinbench_formats::{FormatError, unknown_name};
use toml::Value;

use super::base::{Change, PLANNERS};
use super::file::fault;
use super::values::within;
use crate::Registry;
use crate::registry::is_variant_of;

/// The name of a listed planner, followed by the settings that `changes` give it. A later change wins.
pub fn variant_name(listed: &str, changes: &[&Change]) -> String {
    let mut words = std::collections::BTreeMap::new();
    for (key, value) in changes.iter().flat_map(|change| &change.settings) {
        if let Some((_, setting)) = split(key).filter(|(planner, _)| is_variant_of(listed, planner))
        {
            words.insert(setting, word(setting, value));
        }
    }
    words.into_values().fold(listed.to_owned(), |name, word| name + &word)
}

/// Checks that a key under `planners` names a listed planner and a setting that takes this value.
pub fn check(
    section: &str,
    key: &str,
    value: &Value,
    listed: &[String],
    registry: &Registry,
) -> Result<(), FormatError> {
    if !within(key, PLANNERS) {
        return Ok(());
    }
    let refuse = |message: String| fault(format!("{section}.{key}"), message);
    let usage =
        || refuse("name a planner and its setting, as in planners.gradient.starts".to_owned());
    let (planner, setting) = split(key).ok_or_else(usage)?;
    let mut variants = listed.iter().filter(|name| is_variant_of(name, planner)).peekable();
    if variants.peek().is_none() {
        let known: Vec<&str> = listed.iter().map(String::as_str).collect();
        return Err(refuse(unknown_name("listed planner", planner, &known)));
    }
    variants.try_for_each(|name| {
        registry
            .get(&format!("{name}{}", word(setting, value)))
            .map(drop)
            .map_err(|error| refuse(error.to_string()))
    })
}

fn split(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix(PLANNERS)?.strip_prefix('.')?.rsplit_once('.')
}

fn word(setting: &str, value: &Value) -> String {
    format!(":{setting}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}
