use serde::{Deserialize, Serialize};

/// What no plan can beat on an instance. A planner's own bound holds for regions only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bounds {
    /// No plan that sends every tuple whole costs less, in tuple-hops.
    pub floor: Option<f64>,
    /// No open plan of one part costs less, and so none for any predicate. Nor does a stream's
    /// region. Only a comparison with such an open plan has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_part_bound: Option<f64>,
    /// No plan's first death comes later, in rounds. Only lifetime runs have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling: Option<f64>,
    /// As `ceiling`, for the plans that keep within the nodes' memory: all but the base station's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling_within_memory: Option<f64>,
    /// The ids of the nodes whose batteries set the ceiling, the tightest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bottleneck: Vec<String>,
    /// Why a bound is missing, or weaker than it could be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bound_notes: Vec<String>,
}
