//! Files of node positions. `docs/positions.md` describes each format.

mod bare;
mod choice;
mod columns;
mod cooja;
mod crs;
mod degrees;
mod geojson;
mod names;
mod nodes;
mod ns2;
mod rows;
mod wkt;

use std::path::Path;

pub(crate) use choice::names_coordinates;
pub(crate) use names::id_columns;

use crate::cooja::with_simulation;
use crate::files::without_fence;
use crate::links::{Likeness, likeness};
use crate::refusal::Expected;
use crate::text::{is_json, is_xml, read_data};
use crate::{FormatError, LoadedDeployment};

/// Reads a table, a Cooja simulation, an ns-2 movement file or GeoJSON, whatever the file's name.
///
/// `columns` is the scenario's `network.columns`.
pub fn read_positions(path: &Path, columns: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let text = read_data(path)?;
    let text = without_fence(&text);
    // A Cooja graph places its motes too.
    if columns.is_none() && !is_xml(text) && likeness(text) == Likeness::Stated {
        let advice = "it holds links, so give it as network.links; if it is a table with one row \
                      for each node, say which column is which in network.columns";
        return Err(FormatError::new(advice).in_file(path));
    }
    parse_positions(text, columns).map_err(|error| error.in_file(path))
}

pub(crate) fn parse_positions(
    text: &str,
    columns: Option<&str>,
) -> Result<LoadedDeployment, FormatError> {
    let only_tables = |format: &str| match columns {
        Some(_) => Err(columns::bad_setting(format!("{format} has no columns; remove this key"))),
        None => Ok(()),
    };
    if is_json(text) {
        geojson::read(text, columns)
    } else if is_xml(text) {
        only_tables("a Cooja simulation")?;
        with_simulation(text, Expected::Positions, cooja::read)
    } else if ns2::is_movement(text) {
        only_tables("an ns-2 movement file")?;
        ns2::read(text)
    } else {
        rows::read(text, columns)
    }
}
