use joinbench_geometry::Point;
use serde::{Deserialize, Serialize};

/// One round of a plan in the simulator.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Simulated {
    /// The traffic of the round, in the unit of the cost.
    pub transmissions: u64,
    /// The joined pairs that reached the sink.
    pub results: u64,
    /// The pairs of a central join of the same tuples.
    pub results_central: u64,
    /// The time that simulating took.
    pub seconds: f64,
}

/// What planning on the sink's estimates cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Catalogue {
    /// The frames sent to sample the tables and to tell their sources the plan.
    pub setup_transmissions: u64,
    /// The cost of the same planner's plan when it knows the true values.
    pub informed_cost: Option<f64>,
    /// The run's cost less `informed_cost`. A planner that is not exact can gain by luck.
    pub estimation_cost: Option<f64>,
    /// The part of the set-up that collected the sample.
    pub sample_transmissions: u64,
    /// The values that the planner was given.
    pub estimates: Estimated,
}

/// What the sink believed. Pairs list R, then S.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimated {
    /// The tuples of the sample that reached the sink.
    pub sampled: [u64; 2],
    /// The tuples that each table was taken to send in a round.
    pub tuples: [u64; 2],
    /// How many sources it knew of.
    pub sources: [usize; 2],
    /// The mean position of the sources that it knew of.
    pub centres: [Point; 2],
    /// The share of sampled pairs that matched.
    pub selectivity: f64,
    /// Nodes per unit of area.
    pub density: f64,
}
