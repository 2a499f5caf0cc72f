//! Scenario files and their overrides.

use std::path::{Path, PathBuf};

use joinbench_model::Scenario;
use joinbench_model::limits::MAX_KEY_DEPTH;
use joinbench_model::scenario::{FieldSpec, NetworkSpec};
use joinbench_records::FORMAT;
use toml::{Table, Value};

use crate::built_in::{self, built_in_name, path_from};
use crate::settings::FILE_KEYS;
use crate::{FormatError, from_table, locate_key, parse_override, read_table, set_key, unquoted};

const FIELD_KEYS: [&str; 3] = ["nodes", "area", "field"];
/// Each of these gives the nodes, in place of a field.
const NODE_KEYS: [&str; 2] = ["network.file", "network.links"];

/// Reads and validates a scenario file, or the built-in scenario, with `KEY=VALUE` overrides.
///
/// The path `suite:NAME` stands for an instance of the standard suite.
pub fn read_scenario(path: Option<&Path>, overrides: &[String]) -> Result<Scenario, FormatError> {
    with_overrides(scenario_table(path)?, path, overrides).map(|(scenario, _)| scenario)
}

/// As [`read_scenario`], for keys that are read already. `path` is the file that they came from, if
/// any. The keys come back too, with the overrides among them.
pub fn with_overrides(
    mut table: Table,
    path: Option<&Path>,
    overrides: &[String],
) -> Result<(Scenario, Table), FormatError> {
    let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
    let mut overridden = Vec::new();
    for setting in overrides {
        let (key, mut value) = parse_override(setting)?;
        if let (true, Value::String(file)) = (FILE_KEYS.contains(&key.as_str()), &mut value) {
            *file = file_on_command_line(file, folder).map_err(|error| error.at_key(&key))?;
        }
        set_scenario_key(&mut table, &key, value)?;
        overridden.push(key);
    }
    if overridden.iter().any(|key| NODE_KEYS.contains(&key.as_str())) {
        // The order of the overrides must not decide between a file and a field.
        let clash = |key: &&String| FIELD_KEYS.iter().any(|name| within(key, &field_key(name)));
        overridden.iter().find(clash).map_or(Ok(()), |key| Err(file_and_field(key)))?;
    }
    scenario_from_table(table.clone(), folder).map(|scenario| (scenario, table)).map_err(|error| {
        let faulty = error.key.as_deref().unwrap_or_default();
        let is_override = overridden.iter().any(|key| within(key, faulty) || within(faulty, key));
        match path {
            Some(path) if !is_override => locate_key(error, path),
            _ => error,
        }
    })
}

/// The keys of a scenario file, or of the built-in scenario, not yet checked.
pub fn scenario_table(path: Option<&Path>) -> Result<Table, FormatError> {
    match path {
        Some(path) => built_in_name(path).map_or_else(|| read_table(path), built_in::scenario),
        None => {
            let mut table = Table::try_from(Scenario::default()).map_err(FormatError::new)?;
            // Retries that are given mean more than their default does.
            table.remove("failures");
            remove_from_network(&mut table, &FIELD_KEYS);
            // Its default depends on the links.
            remove_from_network(&mut table, &["routing"]);
            Ok(table)
        }
    }
}

/// As [`set_key`], except that a key removes those that it replaces. A file of positions or links
/// replaces a generated field, and a table's sources are given in only one way.
pub fn set_scenario_key(table: &mut Table, key: &str, value: Value) -> Result<(), FormatError> {
    if NODE_KEYS.contains(&key) {
        remove_from_network(table, &FIELD_KEYS);
    }
    if key == "network.radius" && has_lossy_links(table) {
        let message = "measured and drawn links have no radius; change network.max_etx instead";
        return Err(FormatError::new(message).at_key(key));
    }
    if let Some((section @ ("query.r" | "query.s"), name)) = key.rsplit_once('.')
        && let Some(Value::Table(spec)) = value_at(table, section)
    {
        make_way_for(name, spec);
    }
    set_key(table, key, value)
}

/// Removes the keys of a table that `name` replaces. Listed sources that move keep their number.
fn make_way_for(name: &str, spec: &mut Table) {
    let listed = spec.get("nodes").and_then(Value::as_array).map(Vec::len);
    let replaced: &[&str] = match name {
        "center" => &["nodes"],
        "sources" => &["radius"],
        "radius" => &["sources"],
        _ => &[],
    };
    spec.retain(|key, _| !replaced.contains(&key));
    if let ("center", Some(count)) = (name, listed)
        && !spec.contains_key("radius")
    {
        spec.entry("sources").or_insert(Value::Integer(count as i64));
    }
}

/// Makes a valid scenario of a table. Relative paths in it start from `folder`.
pub fn scenario_from_table(mut table: Table, folder: &Path) -> Result<Scenario, FormatError> {
    check_version(table.remove("format").map(unquoted))?;
    for key in FILE_KEYS {
        if let Some(value @ (Value::String(_) | Value::Integer(_))) = value_at(&mut table, key) {
            let file = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            *value = Value::try_from(path_from(folder, file))
                .map_err(|error| FormatError::new(error).at_key(key))?;
        }
    }
    table.iter_mut().for_each(|(key, value)| quote_node_ids(key, value, 0));
    if table.contains_key("readings") {
        stand_in_for_measured(&mut table);
    }
    if has_lossy_links(&table) && value_at(&mut table, "network.routing").is_none() {
        set_key(&mut table, "network.routing", "etx".into())?;
    }
    let mut scenario: Scenario = from_table(table)?;
    settle_source(&mut scenario.network)?;
    scenario.validate()?;
    Ok(scenario)
}

fn has_lossy_links(table: &Table) -> bool {
    let has = |key| table.get("network").is_some_and(|network| network.get(key).is_some());
    has("links") || has("shadowing")
}

/// Readings replace these values with measured ones, so a scenario need not give them.
fn stand_in_for_measured(table: &mut Table) {
    for (section, key) in [("query", "selectivity"), ("query.r", "tuples"), ("query.s", "tuples")] {
        if let Some(Value::Table(section)) = value_at(table, section) {
            section.entry(key).or_insert(Value::Integer(1));
        }
    }
}

/// Lets `{ node = 17 }` stand for `{ node = "17" }` in any place.
fn quote_node_ids(key: &str, value: &mut Value, depth: usize) {
    match value {
        _ if depth == MAX_KEY_DEPTH => {}
        Value::Table(table) => {
            if let (Some(id @ Value::Integer(_)), "sink" | "center") = (table.get_mut("node"), key)
            {
                *id = Value::String(id.to_string());
            }
            table.iter_mut().for_each(|(key, inner)| quote_node_ids(key, inner, depth + 1));
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| quote_node_ids(key, item, depth + 1))
        }
        _ => {}
    }
}

fn check_version(format: Option<Value>) -> Result<(), FormatError> {
    let message = match format {
        None => return Ok(()),
        Some(Value::Integer(format)) if (1..=i64::from(FORMAT)).contains(&format) => return Ok(()),
        Some(Value::Integer(format @ 1..)) => format!(
            "this joinbench reads up to format {FORMAT}, not {format}; install a newer joinbench"
        ),
        Some(_) => format!("give a whole number, such as {FORMAT}"),
    };
    Err(FormatError::new(message).at_key("format"))
}

/// Nodes come from a file or from a field, and no key of the other may be silently ignored.
fn settle_source(network: &mut NetworkSpec) -> Result<(), FormatError> {
    if network.columns.is_some() && network.file.is_none() {
        let message = "this describes a position file; give network.file too, or remove it";
        return Err(FormatError::new(message).at_key("network.columns"));
    }
    if network.file.is_some() || network.links.is_some() {
        let given = [
            network.nodes.is_some(),
            network.area.is_some(),
            network.field != FieldSpec::default(),
        ];
        let clash = FIELD_KEYS.iter().zip(given).find(|&(_, is_given)| is_given);
        return clash.map_or(Ok(()), |(name, _)| Err(file_and_field(&field_key(name))));
    }
    (network.nodes, network.area) = (Some(network.nodes()), Some(network.area()));
    Ok(())
}

fn file_and_field(key: &str) -> FormatError {
    let message = "this describes a generated field, but network.file or network.links gives \
                   the nodes; remove one of the two";
    FormatError::new(message).at_key(key)
}

fn field_key(name: &str) -> String {
    format!("network.{name}")
}

fn remove_from_network(table: &mut Table, keys: &[&str]) {
    if let Some(Value::Table(network)) = table.get_mut("network") {
        network.retain(|key, _| !keys.contains(&key));
    }
}

/// A path typed in a shell may start from the working folder as well as from the scenario's.
fn file_on_command_line(file: &str, folder: &Path) -> Result<String, FormatError> {
    let found = |path: PathBuf| path.canonicalize().ok();
    match (found(folder.join(file)), found(file.into())) {
        (None, Some(here)) => Ok(here.to_string_lossy().into_owned()),
        (Some(there), Some(here)) if here != there => Err(FormatError::new(format!(
            "{file} could be {} or {}; give the full path",
            there.display(),
            here.display()
        ))),
        _ => Ok(file.to_owned()),
    }
}

fn value_at<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut Value> {
    let mut parts = key.split('.');
    let first = table.get_mut(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get_mut(part))
}

/// Whether `key` is `section` or lies inside it.
fn within(key: &str, section: &str) -> bool {
    key.strip_prefix(section).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
