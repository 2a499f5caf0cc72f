use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::{Error, Timing};

#[derive(Deserialize)]
struct Benchmark {
    full_id: String,
}

#[derive(Deserialize)]
struct Estimates {
    mean: Estimate,
}

/// In nanoseconds.
#[derive(Deserialize)]
struct Estimate {
    point_estimate: f64,
    confidence_interval: Interval,
}

#[derive(Deserialize)]
struct Interval {
    lower_bound: f64,
    upper_bound: f64,
}

/// The latest estimate of each benchmark below criterion's output folder.
pub fn read_timings(folder: &Path) -> Result<BTreeMap<String, Timing>, Error> {
    let latest = folder.join("new");
    if latest.is_dir() {
        let Benchmark { full_id } =
            serde_json::from_slice(&fs::read(latest.join("benchmark.json"))?)?;
        let Estimates { mean } = serde_json::from_slice(&fs::read(latest.join("estimates.json"))?)?;
        let Interval { lower_bound, upper_bound } = mean.confidence_interval;
        let [mean, low, high] =
            [mean.point_estimate, lower_bound, upper_bound].map(|nanos| nanos * 1e-9);
        return Ok(BTreeMap::from([(full_id, Timing { mean, low, high })]));
    }
    let mut timings = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            timings.extend(read_timings(&path)?);
        }
    }
    Ok(timings)
}
