use serde::{Deserialize, Serialize};

/// One round of a plan in the simulator.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Simulated {
    pub transmissions: u64,
    /// The joined pairs that reached the sink.
    pub results: u64,
    /// The pairs of a central join of the same tuples.
    pub results_central: u64,
    pub seconds: f64,
}

/// What planning on the sink's estimates cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Catalogue {
    /// Sampling the tables and sending the plan to their sources.
    pub setup_transmissions: u64,
    /// The cost of the same planner's plan when it knows the true values.
    pub informed_cost: Option<f64>,
}
