//! What a scenario's sizes in bytes come to.

use std::collections::BTreeMap;

use joinbench_model::scenario::Ship;
use serde::{Deserialize, Serialize};

/// The weights and slots of an instance whose messages are not all standard tuples. A weight is a
/// message's bytes on the air, divided by those of a standard tuple. Pairs list R, then S.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SizeSummary {
    /// Whether whole tuples travel through the join, or only their keys.
    pub ship: Ship,
    /// The weight of what each table sends into the join.
    pub weights: [f64; 2],
    /// The weight of a result, or of a semi-join's match.
    pub result_weight: f64,
    /// The slots of a node that has no memory of its own.
    pub slots: u64,
    /// The tuples of each table that the sink of a semi-join fetches in a round.
    pub fetched: [f64; 2],
    /// What fetching them costs, in tuple-hops. It is a part of every plan's cost and every bound.
    pub fetch: f64,
    /// By id, the most bytes of its own tuples that each source of a semi-join must keep at one time.
    pub kept_bytes: BTreeMap<String, u64>,
}

/// A plan that would cost less if the scenario shipped keys in place of tuples, or the reverse.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OtherShipping {
    /// The way of shipping that the scenario did not choose.
    pub ship: Ship,
    /// The planner that was run again with it.
    pub planner: String,
    /// The cost of its plan then, with any fetch.
    pub cost: f64,
    /// The share of the cost that this saves, against the same planner's run.
    pub saving: f64,
}

impl std::fmt::Display for OtherShipping {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (way, key) = match self.ship {
            Ship::Keys => ("keys, as a semi-join,", "keys"),
            _ => ("whole tuples", "tuples"),
        };
        let (planner, percent) = (&self.planner, 100.0 * self.saving);
        write!(
            formatter,
            "Shipping {way} would cost {percent:.1}% less with {planner}; set query.ship = \"{key}\"."
        )
    }
}
