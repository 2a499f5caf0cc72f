//! Settings and plans, from Python's values.

use joinbench::formats::PlanFile;
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::error::Error;
use crate::reading::Reader;

fn to_json(value: &Bound<'_, PyAny>) -> Result<Value, String> {
    Value::deserialize(Reader::of(value)).map_err(|error| error.to_string())
}

/// Converts the keys of a scenario or of an experiment.
pub fn to_table(keys: &Bound<'_, PyAny>) -> Result<toml::Table, Error> {
    match to_toml(&to_json(keys).map_err(Error::Value)?, "")? {
        toml::Value::Table(table) => Ok(table),
        _ => Err(Error::value("give the keys as a dictionary")),
    }
}

/// Converts a dictionary to `KEY=VALUE` settings. Text stays as it is, to be read as `--set` reads it.
pub fn to_overrides(settings: &Bound<'_, PyAny>) -> Result<Vec<String>, Error> {
    fn flatten(key: String, value: toml::Value, overrides: &mut Vec<String>) {
        match value {
            toml::Value::Table(section) if !key.contains('.') => {
                section
                    .into_iter()
                    .for_each(|it| flatten(format!("{key}.{}", it.0), it.1, overrides));
            }
            toml::Value::String(text) => overrides.push(format!("{key}={text}")),
            other => overrides.push(format!("{key}={other}")),
        }
    }
    let Value::Object(settings) =
        to_json(settings).map_err(|it| Error::Value(format!("set: {it}")))?
    else {
        return Err(Error::value("set: give a dictionary, such as {\"network.radius\": 0.18}"));
    };
    let mut overrides = Vec::new();
    for (key, value) in settings {
        let value = to_toml(&value, &key)?;
        flatten(key, value, &mut overrides);
    }
    Ok(overrides)
}

fn to_toml(value: &Value, key: &str) -> Result<toml::Value, Error> {
    let Value::Object(section) = value else {
        let refuse = |_| Error::Value(format!("{key}: None is no value; leave the key out"));
        return toml::Value::try_from(value).map_err(refuse);
    };
    let entry = |(name, inner): (&String, _)| {
        Ok((name.clone(), to_toml(inner, format!("{key}.{name}").trim_start_matches('.'))?))
    };
    section.iter().map(entry).collect::<Result<_, _>>().map(toml::Value::Table)
}

/// Reads a plan's keys, by the same rules as a plan file's.
pub fn to_plan(plan: &Bound<'_, PyAny>) -> Result<PlanFile, Error> {
    PlanFile::from_keys(Reader::of(plan)).map_err(|unplaced| {
        // Only the slower reader of text names the faulty key. Its line would mean nothing here.
        let mut error = match to_json(plan) {
            Ok(keys @ Value::Object(_)) => PlanFile::parse(&keys.to_string())
                .err()
                .filter(|it| it.key.is_some())
                .unwrap_or(unplaced),
            Ok(_) => {
                return Error::invalid_plan(
                    "a plan is a dictionary, with region, entry_r and entry_s",
                );
            }
            Err(_) => unplaced,
        };
        error.line = None;
        Error::invalid_plan(error)
    })
}
