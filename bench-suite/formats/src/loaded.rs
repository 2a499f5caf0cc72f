//! What the readers of a network give back.

use joinbench_model::{Deployment, Node};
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
    /// How degrees became metres, if the file had latitudes and longitudes.
    pub projection: Option<Projection>,
    /// How the positions were read, if they came from a file.
    pub layout: Option<PositionLayout>,
    /// How the links were read, if they were measured.
    pub link_layout: Option<LinkLayout>,
    /// The sender, the receiver and the delivery ratio of every direction that was heard, whatever
    /// its link costs. Nodes are places in `deployment.ids`. It is empty unless ratios were measured.
    pub delivery_ratios: Vec<(Node, Node, f64)>,
}

impl LoadedDeployment {
    pub(crate) fn of(deployment: Deployment) -> Self {
        LoadedDeployment {
            deployment,
            notices: Vec::new(),
            projection: None,
            layout: None,
            link_layout: None,
            delivery_ratios: Vec::new(),
        }
    }
}

impl From<Deployment> for LoadedDeployment {
    fn from(deployment: Deployment) -> Self {
        LoadedDeployment::of(deployment)
    }
}

/// How a link file was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LinkLayout {
    /// The format: `table`, `matrix`, `edge-list`, `node-link`, `netjson`, `k7`, `cooja` or `memory`.
    pub kind: &'static str,
    /// The format in words.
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
    /// The format: `table`, `cooja`, `ns-2` or `geojson`.
    pub kind: &'static str,
    /// The format in words, such as "a table separated by commas, with a header".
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
    /// The kind of value, such as `id`, `x`, `lat` or `src`.
    pub role: &'static str,
    /// Its place in the file, such as `column 2 ("east")`.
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
