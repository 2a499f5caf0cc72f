//! TOML files of settings, such as scenarios and experiments.

mod lenient;

use std::path::Path;

use joinbench_model::limits::{MAX_KEY_DEPTH, MAX_SETTINGS_BYTES};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use crate::error::quoted;
use crate::files::without_fence;
use crate::{FormatError, read_text};

pub use lenient::unquoted;

pub(crate) const FILE_KEYS: [&str; 4] =
    ["network.file", "network.links", "network.resources", "readings.file"];

/// Whether the value of a scenario's dotted key is a path.
pub fn names_a_file(key: &str) -> bool {
    FILE_KEYS.contains(&key)
}

/// Reads a TOML file.
pub fn read_table(path: &Path) -> Result<Table, FormatError> {
    let text = read_text(path, MAX_SETTINGS_BYTES)?;
    let text = without_fence(&text);
    text.parse().map_err(|error| syntax_error(text, &error).in_file(path))
}

fn syntax_error(text: &str, error: &toml::de::Error) -> FormatError {
    let cause = format!("not valid TOML: {}", error.message());
    let Some(span) = error.span() else { return FormatError::new(cause) };
    let line = line_at(text, span.start);
    let written = quoted(text.lines().nth(line - 1).unwrap_or_default().trim());
    FormatError::new(format!("{cause}, in {written}")).at_line(line)
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Adds the file, and the line of the error's key in it, to an error about that file's settings.
pub fn locate_key(error: FormatError, path: &Path) -> FormatError {
    if error.file.is_some() {
        return error;
    }
    let line = || {
        // A pipe cannot be read a second time.
        let text = path.is_file().then(|| read_text(path, MAX_SETTINGS_BYTES))?.ok()?;
        line_of_key(without_fence(&text), error.key.as_ref()?)
    };
    FormatError { line: line(), ..error }.in_file(path)
}

/// The line of the key, or else of the innermost section that would hold it.
fn line_of_key(text: &str, key: &str) -> Option<usize> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    // An error about two keys names both.
    let (mut value, mut rest, mut offset) = (&root, key.split(',').next()?, None);
    while let Some((inner, after)) = step_into(value, rest) {
        (value, rest, offset) =
            (inner.get_ref(), after.trim_start_matches('.'), Some(inner.span().start));
    }
    Some(line_at(text, offset?))
}

/// Follows the first part of a key: `[2]`, or a name, which may have dots of its own.
fn step_into<'a>(
    value: &'a DeValue<'a>,
    key: &'a str,
) -> Option<(&'a Spanned<DeValue<'a>>, &'a str)> {
    if let Some((index, rest)) = key.strip_prefix('[').and_then(|key| key.split_once(']')) {
        return Some((value.as_array()?.get(index.parse::<usize>().ok()?)?, rest));
    }
    let matches = value.as_table()?.iter().filter_map(|(name, inner)| {
        let rest = key.strip_prefix(&**name.get_ref())?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((inner, rest))
    });
    matches.min_by_key(|(_, rest)| rest.len())
}

/// Splits `KEY=VALUE`. A value that is not TOML is a string.
pub fn parse_override(setting: &str) -> Result<(String, Value), FormatError> {
    let Some((key, text)) = setting.split_once('=') else {
        let message = format!("--set {} needs the form KEY=VALUE", quoted(setting));
        return Err(FormatError::new(format!("{message}, such as network.radius=0.18")));
    };
    let (key, text) = (key.trim(), text.trim());
    let is_name = key.ends_with(".node") || names_a_file(key);
    let value = match text.parse::<Value>() {
        // As TOML, the id 0x1F would be 31.
        Ok(value) if is_name && !value.is_str() => Value::from(text),
        Ok(Value::Datetime(_)) => Value::from(text),
        Ok(value) => value,
        Err(error) if !is_name && text.starts_with(['[', '{']) => {
            let message = format!("{} is not valid TOML: {}", quoted(text), error.message());
            return Err(FormatError::new(message).at_key(key));
        }
        Err(_) => Value::from(text),
    };
    Ok((key.to_owned(), value))
}

/// Sets a dotted key, such as `query.r.tuples`, making the tables on the way to it.
pub fn set_key(table: &mut Table, key: &str, value: Value) -> Result<(), FormatError> {
    let parts: Vec<&str> = key.split('.').map(str::trim).collect();
    let is_usable = parts.len() <= MAX_KEY_DEPTH && !parts.contains(&"");
    let Some((last, sections)) = parts.split_last().filter(|_| is_usable) else {
        let message = format!("{} is not a key; write one like network.radius", quoted(key));
        return Err(FormatError::new(message));
    };
    let mut table = table;
    for &section in sections {
        let slot = table.entry(section).or_insert(Value::Boolean(false));
        // `query.sink.node` replaces a sink given as [x, y].
        if !slot.is_table() {
            *slot = Value::Table(Table::new());
        }
        table = slot.as_table_mut().expect("it was just made a table");
    }
    table.insert((*last).to_owned(), value);
    Ok(())
}

/// Deserializes any settings. An error names its key, and suggests the nearest known name.
///
/// A number may be in quotes, `1e4` may stand for a whole number and a whole number for a name, and
/// a choice may be in any letter case.
pub fn from_table<T: DeserializeOwned>(table: Table) -> Result<T, FormatError> {
    serde_path_to_error::deserialize(lenient::Lenient(Value::Table(table))).map_err(|error| {
        let mut key = error.path().iter().next().map(|_| error.path().to_string());
        let fault = error.into_inner();
        if let Some(missing) = fault.missing_key {
            key = Some(key.map_or(missing.to_owned(), |section| format!("{section}.{missing}")));
        }
        FormatError { key, ..FormatError::new(fault.message) }
    })
}
