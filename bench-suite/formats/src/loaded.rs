//! What the readers of a network give back.

use joinbench_model::Deployment;
use serde::Serialize;

use crate::Projection;
use crate::error::quoted;
use crate::table::Row;

/// A scenario's nodes, and what the user should know about how they were read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedDeployment {
    /// The nodes, with any measured links and resources.
    pub deployment: Deployment,
    /// What was left out or assumed.
    pub notices: Vec<String>,
    /// Present when the file had latitudes and longitudes.
    pub projection: Option<Projection>,
    /// Present when the positions came from a file.
    pub layout: Option<PositionLayout>,
    /// Present when the links came from a file.
    pub link_layout: Option<LinkLayout>,
}

impl LoadedDeployment {
    pub(crate) fn of(deployment: Deployment) -> Self {
        let notices = Vec::new();
        LoadedDeployment { deployment, notices, projection: None, layout: None, link_layout: None }
    }
}

/// How a link file was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LinkLayout {
    /// `table`, `k7`, `cooja` or `netjson`.
    pub kind: &'static str,
    /// The same for people.
    pub description: String,
    /// Where the two ends and the quality came from.
    pub columns: Vec<ColumnUse>,
    /// The pairs of nodes that hear each other.
    pub two_way: usize,
    /// The pairs where only one hears the other. No acknowledgement comes back, so they are no links.
    pub one_way: usize,
}

/// How a position file was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PositionLayout {
    /// `table`, `cooja`, `ns-2` or `geojson`.
    pub kind: &'static str,
    /// The same for people, such as "a table separated by commas, with a header".
    pub description: String,
    /// Where the ids and the coordinates came from.
    pub columns: Vec<ColumnUse>,
    /// The radio range that the file states, in its own unit.
    pub radio_range: Option<f64>,
}

/// Where one kind of value came from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnUse {
    /// Such as `id`, `x`, `lat` or `src`.
    pub role: &'static str,
    /// Such as `column 2 ("east")`.
    pub source: String,
}

impl ColumnUse {
    pub(crate) fn new(role: &'static str, source: impl Into<String>) -> Self {
        ColumnUse { role, source: source.into() }
    }

    pub(crate) fn of_table(role: &'static str, column: usize, header: Option<&Row>) -> Self {
        let source = match header.map(|header| header.cell(column)) {
            None | Some("") => format!("column {}", column + 1),
            Some(name) => format!("column {} ({})", column + 1, quoted(name)),
        };
        ColumnUse { role, source }
    }
}
