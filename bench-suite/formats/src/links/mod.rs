//! Files of measured links. `docs/links.md` describes each format.

mod columns;
mod cooja;
mod k7;
mod measurements;
mod netjson;
mod rows;

use std::path::Path;

use serde::de::IgnoredAny;

use crate::cooja::with_simulation;
use crate::files::without_fence;
use crate::record::json_error;
use crate::text::{is_json, is_xml, read_data};
use crate::{FormatError, LoadedDeployment};
use measurements::Measurements;

/// Reads a link table, a K7 trace, a Cooja directed graph or NetJSON, whatever the file's name.
///
/// `columns` is the scenario's `network.link_columns`. The links join the nodes of `positions`.
/// Without those, the nodes are the file's own, in the order of their first mention.
pub fn read_links(
    path: &Path,
    columns: Option<&str>,
    positions: Option<LoadedDeployment>,
) -> Result<LoadedDeployment, FormatError> {
    parse_links(without_fence(&read_data(path)?), columns)
        .and_then(|measurements| measurements.join(positions))
        .map_err(|error| error.in_file(path))
}

fn parse_links(text: &str, columns: Option<&str>) -> Result<Measurements, FormatError> {
    if !is_json(text) && !is_xml(text) {
        return rows::read(text, columns);
    }
    if columns.is_some() {
        return Err(columns::SETTING.refuse("only a plain table needs this key; remove it"));
    }
    if is_xml(text) {
        return with_simulation(text, cooja::read);
    }
    match json_length(text)? {
        length if text[length..].trim().is_empty() => netjson::read(text),
        length => k7::read(text, length),
    }
}

/// The length of the JSON document that the text starts with.
fn json_length(text: &str) -> Result<usize, FormatError> {
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    documents.next().transpose().map_err(|error| json_error(&error))?;
    Ok(documents.byte_offset())
}
