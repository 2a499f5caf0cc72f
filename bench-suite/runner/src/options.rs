use std::time::Duration;

use joinbench_records::Provenance;

/// How to run a comparison.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// For each planner, warm starts included.
    pub time_limit: Option<Duration>,
    /// The most evaluations of each planner, warm starts included. Unlike the clock, it stops a
    /// planner at the same point on every machine.
    pub work_limit: Option<u64>,
    /// Whether each plan also plays a round in the simulator.
    pub simulate: bool,
    /// The build and machine to record.
    pub provenance: Provenance,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            time_limit: None,
            work_limit: None,
            simulate: true,
            provenance: crate::provenance(None),
        }
    }
}
