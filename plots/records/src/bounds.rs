use serde::{Deserialize, Serialize};

use crate::{LowerBound, PlanClass};

/// What no plan can beat on an instance, as found without any planner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bounds {
    /// No plan that sends every tuple whole costs less, in tuple-hops.
    pub floor: Option<f64>,
    /// No open plan of one part costs less, and so none for any predicate. Nor does a stream's
    /// region. Under an equality, only a comparison with such an open plan has this bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_part_bound: Option<f64>,
    /// Every bound on cost with its class of plans. Older results have only the two fields above,
    /// so read [`Bounds::on_cost`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lower_bounds: Vec<LowerBound>,
    /// No plan's first death comes later, in rounds. Only lifetime runs have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling: Option<f64>,
    /// As `ceiling`, for the plans that keep within the nodes' memory: all but the base station's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling_within_memory: Option<f64>,
    /// The ids of the nodes whose batteries set the ceiling, the tightest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bottleneck: Vec<String>,
    /// The ceilings if all of those nodes had larger batteries. Only the `lifetime` command finds
    /// them, and its `bottleneck` then also has the nodes that tie.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
    /// Why a bound is missing, or weaker than it could be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bound_notes: Vec<String>,
}

impl Bounds {
    /// Every bound on cost, each with the class of plans that it holds for. Some may come twice.
    pub fn on_cost(&self) -> impl Iterator<Item = LowerBound> {
        let named = [(PlanClass::Unlimited, self.floor), (PlanClass::OnePart, self.one_part_bound)];
        let named =
            named.into_iter().filter_map(|(class, cost)| Some(LowerBound::new(class, cost?)));
        named.chain(self.lower_bounds.iter().copied())
    }
}

/// What larger batteries in the bottleneck would do to the ceilings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Upgrade {
    /// The number of times as large that each of those batteries is.
    pub factor: f64,
    /// The value that [`Bounds::ceiling`] then has.
    pub ceiling: f64,
    /// The value that [`Bounds::ceiling_within_memory`] then has.
    pub ceiling_within_memory: f64,
}
