//! JSON documents that carry a format version.

use std::path::Path;

use joinbench_model::limits::MAX_FILE_BYTES;
use joinbench_records::FORMAT;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{FormatError, read_text, write_atomically};

/// Reads a JSON record, refusing one whose `format` is missing or newer than this build's.
pub fn read_record<T: DeserializeOwned>(path: &Path) -> Result<T, FormatError> {
    parse_record(&read_text(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
}

/// As [`read_record`], from text such as one line of a JSON Lines file.
pub fn parse_record<T: DeserializeOwned>(text: &str) -> Result<T, FormatError> {
    if version_of(text, FORMAT)?.is_none() {
        return Err(FormatError::new("it has no \"format\", so joinbench did not write it"));
    }
    parse_json(text)
}

/// Writes a record as indented JSON, atomically.
pub fn write_record(path: &Path, record: &impl Serialize) -> Result<(), FormatError> {
    let mut bytes =
        serde_json::to_vec_pretty(record).map_err(|error| FormatError::new(error).in_file(path))?;
    bytes.push(b'\n');
    write_atomically(path, &bytes)
}

/// The document's `format`, if it states one. It may be no later than `newest`.
pub(crate) fn version_of(text: &str, newest: u32) -> Result<Option<u64>, FormatError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        format: Option<u64>,
    }
    match parse_json::<Versioned>(text)?.format {
        Some(format) if format > u64::from(newest) => Err(FormatError::new(format!(
            "it has format {format}, but this joinbench reads up to format {newest}; \
             install a newer joinbench"
        ))),
        format => Ok(format),
    }
}

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, FormatError> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let is_keyed = error.inner().is_data() && error.path().iter().next().is_some();
        FormatError { key: is_keyed.then(|| error.path().to_string()), ..json_error(error.inner()) }
    })?;
    json.end().map_err(|error| json_error(&error))?;
    Ok(value)
}

pub(crate) fn json_error(error: &serde_json::Error) -> FormatError {
    let (line, column) = (error.line(), error.column());
    let full = error.to_string();
    let cause = full.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&full);
    let message = if error.is_data() {
        format!("{cause} (column {column})")
    } else {
        format!("not valid JSON: {cause} (column {column})")
    };
    FormatError::new(message).at_line(line.max(1))
}
