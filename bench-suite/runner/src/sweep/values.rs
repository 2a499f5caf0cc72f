//! Dotted keys and their values: single ones, lists and ranges.

use std::collections::HashSet;

use joinbench_formats::{FormatError, from_table, unquoted};
use serde::Deserialize;
use toml::{Table, Value};

use super::MAX_RUNS;
use super::file::fault;

pub type Settings = Vec<(String, Value)>;

/// Whether the table under `key` is one value, a place or a range, and not a section of keys.
fn is_value(key: &str, table: &Table) -> bool {
    // In `sink.node = [1, 2]` the list belongs to `node`, and `sink` is a section.
    let is_single = |value: &Value| !value.is_array() && !value.is_table();
    let is_place = ["node", "lat", "lon"].iter().any(|&part| table.contains_key(part))
        && table.values().all(is_single);
    // Directly under a planner's name, any word is a setting: `planners.mine.steps`.
    let is_planner = key.strip_prefix("planners.").is_some_and(|name| !name.contains('.'));
    let is_range = ["log", "linear", "steps", "from", "to"].iter().any(|&k| table.contains_key(k));
    table.is_empty() || (!is_planner && (is_place || is_range))
}

/// The values of a table under their dotted keys, however the file nests or quotes them.
/// `section` is where the table is, for errors.
pub fn flatten(table: Table, section: &str) -> Result<Settings, FormatError> {
    let mut settings = Settings::new();
    let mut open: Vec<(String, Value)> = table.into_iter().rev().collect();
    while let Some((key, value)) = open.pop() {
        match value {
            Value::Table(inner) if !is_value(&key, &inner) => {
                open.extend(
                    inner.into_iter().rev().map(|(part, value)| (format!("{key}.{part}"), value)),
                );
            }
            value => {
                settings.push((key.split('.').map(str::trim).collect::<Vec<_>>().join("."), value))
            }
        }
    }
    // A section comes before the keys inside it, which therefore win.
    settings.sort_by(|a, b| a.0.cmp(&b.0));
    if let Some(pair) = settings.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(fault(
            format!("{section}.{}", pair[0].0),
            "this key is given twice; remove one",
        ));
    }
    match settings.iter().find(|(key, _)| key == "network.seed") {
        Some((key, _)) => {
            Err(fault(format!("{section}.{key}"), "give seeds with the top-level key `seeds`"))
        }
        None => Ok(settings),
    }
}

/// Whether `key` is `section` or lies inside it.
pub fn within(key: &str, section: &str) -> bool {
    key.strip_prefix(section).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    log: Option<Vec<f64>>,
    linear: Option<Vec<f64>>,
    steps: usize,
}

const FORMS: &str =
    "give a list such as [1, 2], or a range such as { log = [1e-6, 1e-2], steps = 5 }";

/// The distinct values of a list or range. `accepts` tells whether the key takes a value, so that
/// a range over a count is rounded and one over a length is not.
pub fn expand(
    key: &str,
    given: Value,
    accepts: impl Fn(Value) -> bool,
) -> Result<Vec<Value>, FormatError> {
    let place = format!("sweep.{key}");
    let mut values = match given {
        Value::Array(values) if !values.is_empty() => values,
        Value::Table(table) => {
            let numbers = range(table).map_err(|error| fault(&place, error))?;
            let is_count = (numbers.iter().find(|number| number.fract() != 0.0))
                .is_some_and(|&number| !accepts(number.into()) && accepts(number.round().into()));
            numbers
                .into_iter()
                .map(|n| Value::Float(if is_count { n.round() } else { n }))
                .collect()
        }
        _ => return Err(fault(place, format!("{FORMS}; a single value belongs in [set]"))),
    };
    // 1e4 and 10000 are one value, and must read the same in the results.
    for value in &mut values {
        // A key that takes any text is a name, and the node "007" is not the node 7.
        let number = unquoted(value.clone());
        if number != *value && !accepts("any text".into()) {
            *value = number;
        }
        if let Value::Float(number) = *value
            && number.fract() == 0.0
            && number.abs() < 9e15
        {
            *value = Value::Integer(number as i64);
        }
    }
    let mut seen = HashSet::new();
    values.retain(|value| seen.insert(value.to_string()));
    Ok(values)
}

fn range(table: Table) -> Result<Vec<f64>, String> {
    let Range { log, linear, steps } =
        from_table(table).map_err(|error| format!("{error}. In all, {FORMS}"))?;
    let (is_log, from, to) = match (log.as_deref(), linear.as_deref()) {
        (Some(&[from, to]), None) => (true, from, to),
        (None, Some(&[from, to])) => (false, from, to),
        _ => return Err(format!("a range has two ends, under either `log` or `linear`; {FORMS}")),
    };
    if !(2..=MAX_RUNS).contains(&steps) {
        return Err(format!(
            "{steps} steps are not usable; give 2 to {MAX_RUNS}, counting both ends"
        ));
    }
    if ![from, to].iter().all(|&end| end.is_finite() && (end > 0.0 || !is_log)) {
        return Err(
            "the ends of a range must be finite, and those of a log range above zero".to_owned()
        );
    }
    // Inner values are rounded, so that they read well and are the same with any maths library.
    let round =
        |value: f64, digits: usize| format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let digits = if is_log {
        4 - ((to / from).ln().abs() / steps as f64).log10().clamp(-8.0, 0.0) as i32
    } else {
        12
    };
    let inner = (1..steps - 1).map(|step| {
        let share = step as f64 / (steps - 1) as f64;
        let value =
            if is_log { from * (to / from).powf(share) } else { from * (1.0 - share) + to * share };
        round(value, digits as usize)
    });
    Ok([from].into_iter().chain(inner).chain([to]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str, accepts: impl Fn(Value) -> bool) -> String {
        Value::Array(expand("key", text.parse().unwrap(), accepts).unwrap()).to_string()
    }

    #[test]
    fn ranges_hold_both_ends_and_round_values() {
        assert_eq!(
            expanded("{ log = [0.01, 1], steps = 5 }", |_| true),
            "[0.01, 0.03162, 0.1, 0.3162, 1]"
        );
        assert_eq!(
            expanded("{ linear = [0.1, 0.4], steps = 4 }", |_| true),
            "[0.1, 0.2, 0.3, 0.4]"
        );
    }

    #[test]
    fn a_range_over_a_count_is_whole_and_has_no_repeats() {
        let is_whole = |value: Value| value.as_float().is_some_and(|number| number.fract() == 0.0);
        assert_eq!(expanded("{ log = [1, 4], steps = 7 }", is_whole), "[1, 2, 3, 4]");
        assert_eq!(expanded("[10000, 1e4, 5]", is_whole), "[10000, 5]");
    }

    #[test]
    fn numbers_in_quotes_are_numbers_unless_the_key_is_a_name() {
        assert_eq!(expanded("['1e4', 10000, ' 0.5']", |value| !value.is_str()), "[10000, 0.5]");
        assert_eq!(expanded("['007']", |_| true), r#"["007"]"#);
        let file = |text: &str| super::super::file::ExperimentFile::new(text.parse().unwrap());
        assert_eq!(file("format = '1'\nseeds = '2'").unwrap().seeds(), Ok(Some(vec![1, 2])));
        assert_eq!(file("seeds = ['7', 3]").unwrap().seeds(), Ok(Some(vec![3, 7])));
    }

    #[test]
    fn a_list_of_nodes_and_a_setting_called_steps_are_keys() {
        let keys = |text: &str| {
            let settings = flatten(text.parse().unwrap(), "sweep").unwrap();
            settings.into_iter().map(|(key, _)| key).collect::<Vec<_>>()
        };
        assert_eq!(keys("query.sink.node = ['a', 'b']"), ["query.sink.node"]);
        assert_eq!(keys("query.sink.node = 'a'"), ["query.sink"]);
        assert_eq!(
            keys("query.sink = { lat = [1, 2], lon = [3] }"),
            ["query.sink.lat", "query.sink.lon"]
        );
        assert_eq!(keys("planners.mine.steps = [1, 2]"), ["planners.mine.steps"]);
        assert_eq!(
            keys("planners.mine.steps = { log = [1, 9], steps = 3 }"),
            ["planners.mine.steps"]
        );
    }

    #[test]
    fn nested_and_quoted_keys_are_the_same() {
        let flat = |text: &str| flatten(text.parse().unwrap(), "set");
        assert_eq!(flat("a.b.c = 1"), flat("[a]\n'b.c' = 1"));
        assert_eq!(flat("a.b = 1\n'a.b' = 2").unwrap_err().key.unwrap(), "set.a.b");
    }
}
