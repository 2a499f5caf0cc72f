use joinbench_geometry::Point;
use serde::{Deserialize, Serialize};

/// Where the nodes are: with a [`Setting`](crate::Setting) and a run, all that a map needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkMap {
    pub format: u32,
    pub radius: f64,
    /// Whether coordinates are known to be in metres.
    pub metres: bool,
    /// The connected nodes. Per-node lists in other records follow this order.
    pub ids: Vec<String>,
    pub positions: Vec<Point>,
    pub left_out: Vec<Point>,
}
