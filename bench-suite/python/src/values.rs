//! From Python's dictionaries, lists and numpy values to JSON values.

use joinbench::formats::PlanFile;
use joinbench::runner::Evaluator;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde_json::{Map, Value};

use crate::error::Error;

/// A schedule of open plans is 8 deep. The limit keeps a list that holds itself off the stack.
const MAX_DEPTH: usize = 32;

/// Converts a value. A number that is not finite becomes text, since JSON's null has a meaning.
pub fn to_json(value: &Bound<'_, PyAny>) -> Result<Value, String> {
    convert(value, MAX_DEPTH).map_err(|error| error.value(value.py()).to_string())
}

fn convert(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    let refuse = |fault: String| Err(Error::Value(fault).into());
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_str()?.into());
    }
    let Some(depth) = depth.checked_sub(1) else {
        return refuse(format!("values are nested more than {MAX_DEPTH} deep"));
    };
    let inner = |item: Bound<'_, PyAny>| convert(&item, depth);
    if let Ok(list) = value.cast::<PyList>() {
        list.iter().map(inner).collect()
    } else if let Ok(tuple) = value.cast::<PyTuple>() {
        tuple.iter().map(inner).collect()
    } else if let Ok(dictionary) = value.cast::<PyDict>() {
        let mut map = Map::with_capacity(dictionary.len());
        for (key, item) in dictionary {
            let key = match inner(key)? {
                Value::String(text) => text,
                other => other.to_string().trim_end_matches(".0").to_owned(),
            };
            match map.entry(key) {
                serde_json::map::Entry::Vacant(slot) => slot.insert(inner(item)?),
                taken => return refuse(format!("the key {:?} is given twice", taken.key())),
            };
        }
        Ok(map.into())
    } else if value.is_none() {
        Ok(Value::Null)
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Ok(truth.is_true().into())
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map(Value::from).or_else(|_| Ok(value.str()?.to_str()?.into()))
    } else if let Ok(number) = value.cast::<PyFloat>() {
        let number = number.value();
        Ok(if number.is_finite() { number.into() } else { number.to_string().into() })
    } else if value.hasattr("tolist")? {
        inner(value.call_method0("tolist")?)
    } else if value.hasattr("__fspath__")? {
        inner(value.call_method0("__fspath__")?)
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        inner(PyDict::from_sequence(mapping.items()?.as_any())?.into_any())
    } else if value.hasattr("__len__")? && !value.hasattr("decode")? {
        value.try_iter()?.map(|item| inner(item?)).collect()
    } else {
        refuse(format!("a value of type {} cannot be used here", value.get_type().name()?))
    }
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
pub fn plan_keys(plan: &Value) -> Result<PlanFile, Error> {
    if !plan.is_object() {
        return Err(Error::invalid_plan(
            "a plan is a dictionary, with region, entry_r and entry_s",
        ));
    }
    // Only the slower reader names the faulty key. Its line would mean nothing here.
    PlanFile::from_keys(plan).or_else(|_| PlanFile::parse(&plan.to_string())).map_err(
        |mut error| {
            error.line = None;
            Error::invalid_plan(error)
        },
    )
}

/// The terms of a plan's cost.
pub fn terms(evaluator: &Evaluator, plan: &Value) -> Result<joinbench::records::CostTerms, Error> {
    evaluator.terms_of_keys(&plan_keys(plan)?).map_err(Error::invalid_plan)
}
