use joinbench_geometry::Point;
use serde::{Deserialize, Serialize};

/// Where the nodes are: with a [`InstanceRecord`](crate::InstanceRecord) and a run, all that a map needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkMap {
    /// The [`FORMAT`](crate::FORMAT) that it was written in.
    pub format: u32,
    /// The radio range of a unit disk, and zero where links are measured.
    pub radius: f64,
    /// Whether coordinates are known to be in metres.
    pub metres: bool,
    /// The connected nodes. Per-node lists in other records follow this order.
    pub ids: Vec<String>,
    /// Each node's position, in the order of `ids`.
    pub positions: Vec<Point>,
    /// Where the nodes outside the largest component are.
    pub left_out: Vec<Point>,
    /// Every link, as places in `ids`. Only a small network lists them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<[usize; 2]>,
    /// Whether the nodes have no positions of their own, so that these come from a graph layout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub graph_layout: bool,
    /// The [`NetworkSummary::digest`](crate::NetworkSummary::digest) of the network shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}
