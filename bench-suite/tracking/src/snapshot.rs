use std::collections::BTreeMap;

use joinbench_records::{FORMAT, Provenance};
use serde::{Deserialize, Serialize};

/// One run of the benchmarks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The version of the file.
    pub format: u32,
    /// Absent from the quality baseline, which holds on every machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// When it was taken, in seconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken: Option<u64>,
    /// By `instance/planner`.
    pub quality: BTreeMap<String, Quality>,
    /// By `group/benchmark`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub timings: BTreeMap<String, Timing>,
}

impl Snapshot {
    /// A snapshot of only what is the same on every machine.
    pub fn of_quality(quality: BTreeMap<String, Quality>) -> Self {
        Snapshot {
            format: FORMAT,
            provenance: None,
            taken: None,
            quality,
            timings: BTreeMap::new(),
        }
    }
}

/// What noise cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// In tuple-hops.
    pub cost: f64,
    /// To the highest lower bound on the instance.
    pub gap: Option<f64>,
    /// The planner's count of its work.
    pub evaluations: u64,
}

/// A mean time in seconds, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The estimate.
    pub mean: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}
