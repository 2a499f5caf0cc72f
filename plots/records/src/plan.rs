//! Plans with their nodes named by id.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One part of an open plan, which joins a share of the keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The share of all tuples that have its keys.
    pub share: f64,
    /// With real readings, the values that it joins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<Vec<String>>,
    /// The room that each node gives it.
    pub stores: BTreeMap<String, Quotas>,
    /// Where R's tuples go.
    pub r: Flow,
    /// Where S's tuples go.
    pub s: Flow,
}

/// The tuples of each table that one node stores for one part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Quotas {
    /// The room for tuples of R.
    pub r: u64,
    /// The room for tuples of S.
    pub s: u64,
}

/// The way of one table's tuples through a part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flow {
    /// The node that they are routed to. Without one they go straight to their homes.
    pub entry: Option<String>,
    /// The links that each of them then crosses.
    pub tree: Vec<[String; 2]>,
}

/// One plan of a schedule. Its fields are those of a [`Run`](crate::Run).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shift {
    /// How many rounds the shift is planned to last.
    pub rounds: f64,
    /// The tables that the plan stores: `r`, `s` or `both`.
    pub stored: String,
    /// The nodes of a region, or the stores of an open plan.
    pub region: Vec<String>,
    /// Where R enters a region.
    pub entry_r: Option<String>,
    /// Where S enters a region.
    pub entry_s: Option<String>,
    /// Whether the sink joins alone, with unlimited memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub base_station: bool,
    /// The parts of an open plan. A region has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}
