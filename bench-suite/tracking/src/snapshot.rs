//! What one run of the benchmarks measured, as the baseline and the history keep it.

use std::collections::BTreeMap;
use std::path::Path;

use joinbench_formats::write_atomically;
use joinbench_records::{FORMAT, Provenance};
use joinbench_suite::Records;
use serde::{Deserialize, Serialize};

use crate::{Error, Times};

/// One run of the benchmarks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The version of the file.
    pub format: u32,
    /// The build and the machine. The baseline has neither, since it holds on every machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// When it was taken, in seconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken: Option<u64>,
    /// Each result, by `instance/planner`.
    pub quality: BTreeMap<String, Quality>,
    /// Each median time, by `workload/stage`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seconds: Times,
}

/// The measures of one run that noise cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// The plan's cost, or in the track `lifetime` its first death.
    #[serde(alias = "cost")]
    pub value: f64,
    /// The plan's gap to the bound that this run proved, if it proved one.
    pub gap: Option<f64>,
    /// The planner's count of its work.
    pub evaluations: u64,
}

/// One planner's results in one track, taken together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The instances on which it gave a plan.
    pub plans: usize,
    /// The geometric mean of its ratios to the suite's records, minus 1.
    pub gap: f64,
    /// The sum of its evaluations.
    pub evaluations: u64,
}

impl Snapshot {
    /// A snapshot of only what is the same on every machine.
    pub fn of_quality(quality: BTreeMap<String, Quality>) -> Self {
        Snapshot { format: FORMAT, provenance: None, taken: None, quality, seconds: Times::new() }
    }

    /// Saves it as JSON with a line for each result, so that a change of the baseline reads well.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let text = serde_json::to_string(self)?.replace("},", "},\n") + "\n";
        Ok(write_atomically(path, text.as_bytes())?)
    }

    /// The summary of each `track/planner`, against today's records.
    pub fn summaries(&self) -> BTreeMap<String, Summary> {
        let mut summaries = BTreeMap::<String, Summary>::new();
        for (key, quality) in &self.quality {
            let (instance, planner) = key.split_once('/').unwrap_or_default();
            let Ok(entry) = Records::built_in().entry(instance) else { continue };
            let summary = summaries.entry(format!("{}/{planner}", entry.track)).or_default();
            summary.plans += 1;
            summary.gap += entry.track.gap(quality.value, entry.best).ln_1p();
            summary.evaluations += quality.evaluations;
        }
        for summary in summaries.values_mut() {
            summary.gap = (summary.gap / summary.plans as f64).exp_m1();
        }
        summaries
    }
}
