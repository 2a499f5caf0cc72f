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
use crate::positions::names_coordinates;
use crate::record::json_error;
use crate::table::TextTable;
use crate::text::{is_json, is_xml, read_data};
use crate::{FormatError, LoadedDeployment};
use measurements::Measurements;
pub(crate) use rows::{Likeness, likeness};

/// Reads a link table, a K7 trace, a Cooja directed graph or NetJSON, whatever the file's name.
///
/// `columns` is the scenario's `network.link_columns`. The links join the nodes of `positions`.
/// Without those, the nodes are the file's own, in the order of their first mention.
pub fn read_links(
    path: &Path,
    columns: Option<&str>,
    positions: Option<LoadedDeployment>,
) -> Result<LoadedDeployment, FormatError> {
    parse_links(without_fence(&read_data(path)?), columns, positions)
        .map_err(|error| error.in_file(path))
}

pub(crate) fn parse_links(
    text: &str,
    columns: Option<&str>,
    positions: Option<LoadedDeployment>,
) -> Result<LoadedDeployment, FormatError> {
    measurements(text, columns)?.join(positions)
}

/// Whether a file says that it holds links, by its format or its header.
pub(crate) fn names_links(text: &str) -> bool {
    if is_json(text) {
        let is_k7 = |length| {
            text[..length].contains("\"channels\"") && !text[..length].contains("\"coordinates\"")
        };
        text.contains("\"NetworkGraph\"")
            || (text.contains("\"channels\"") && json_length(text).is_ok_and(is_k7))
    } else if is_xml(text) {
        text.contains("DirectedGraphMedium") && text.contains("<edge")
    } else {
        let table = TextTable::new(text, columns::names_ends);
        table.header().is_some_and(|row| columns::names_ends(row) && !names_coordinates(row))
    }
}

fn measurements(text: &str, columns: Option<&str>) -> Result<Measurements, FormatError> {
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
