//! Files of node positions. `docs/positions.md` describes each format.

mod bare;
mod columns;
mod cooja;
mod degrees;
mod geojson;
mod names;
mod nodes;
mod ns2;
mod rows;

use std::path::Path;

use joinbench_model::limits::MAX_FILE_BYTES;
use serde::Serialize;

use crate::files::without_fence;
use crate::{FormatError, LoadedDeployment, read_text};

/// How a position file was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PositionLayout {
    /// `table`, `cooja`, `ns-2` or `geojson`.
    pub kind: &'static str,
    /// The same for people, such as "a table separated by commas, with a header".
    pub description: String,
    pub columns: Vec<ColumnUse>,
    /// The radio range that the file states, in its own unit.
    pub radio_range: Option<f64>,
}

/// Where the ids, or one coordinate, came from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnUse {
    /// `id`, `x`, `y`, `lat` or `lon`.
    pub role: &'static str,
    pub source: String,
}

impl ColumnUse {
    fn new(role: &'static str, source: impl Into<String>) -> Self {
        ColumnUse { role, source: source.into() }
    }
}

/// Reads a table, a Cooja simulation, an ns-2 movement file or GeoJSON, whatever the file's name.
///
/// `columns` is the scenario's `network.columns`.
pub fn read_positions(path: &Path, columns: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    parse_positions(without_fence(&read_text(path, MAX_FILE_BYTES)?), columns)
        .map_err(|error| error.in_file(path))
}

fn parse_positions(text: &str, columns: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let only_tables = |format: &str| match columns {
        Some(_) => Err(columns::bad_setting(format!("{format} has no columns; remove this key"))),
        None => Ok(()),
    };
    if geojson::is_json(text) {
        geojson::read(text, columns)
    } else if cooja::is_xml(text) {
        only_tables("a Cooja simulation")?;
        cooja::read(text)
    } else if ns2::is_movement(text) {
        only_tables("an ns-2 movement file")?;
        ns2::read(text)
    } else {
        rows::read(text, columns)
    }
}

/// Finds the lines of places in a text. It reads the text once if they are asked for in order.
struct LineFinder<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineFinder<'a> {
    fn new(text: &'a str) -> Self {
        LineFinder { text, offset: 0, line: 1 }
    }

    fn line_at(&mut self, offset: usize) -> usize {
        if offset < self.offset {
            *self = LineFinder::new(self.text);
        }
        self.line += self.text[self.offset..offset].matches('\n').count();
        self.offset = offset;
        self.line
    }
}
