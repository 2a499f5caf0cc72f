use serde::{Deserialize, Serialize};

/// A set of plans that a bound can hold for. Each class contains those listed before it, so a
/// bound holds for a plan whose class is no greater than the bound's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PlanClass {
    /// The paper's plans, in which both tables enter one connected set of nodes and cross all of it.
    Region,
    /// Open plans of one part, which serve any predicate.
    OnePart,
    /// Every plan that fits the nodes' memory, with any number of parts.
    WithinMemory,
    /// Every plan, even the base station with its unlimited memory.
    Unlimited,
}

/// A proven limit below which no plan of a class can cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LowerBound {
    /// The plans that it holds for.
    pub class: PlanClass,
    /// The limit, in tuple-hops.
    pub cost: f64,
    /// Whether a limit on time or work ended its proof early. It then holds, but could be higher.
    pub stopped_early: bool,
}

impl LowerBound {
    /// A bound whose proof ran to its end.
    pub fn new(class: PlanClass, cost: f64) -> Self {
        LowerBound { class, cost, stopped_early: false }
    }
}
