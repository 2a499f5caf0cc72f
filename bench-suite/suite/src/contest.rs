//! A run of planners on a track, as an experiment for a sweep.

use std::path::Path;
use std::time::Duration;

use joinbench_records::experiment::Results;
use joinbench_runner::sweep::Experiment;
use joinbench_runner::{Registry, RunError};
use serde_json::json;

use crate::{Entry, Records, Scoreboard, Track};

/// Some planners on the instances of one track, under one limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contest {
    /// The track.
    pub track: Track,
    /// The instances to run, with the records that they are scored against.
    pub instances: Vec<Entry>,
    /// The planners' names, with any settings.
    pub planners: Vec<String>,
    /// The time that each planner has for each instance, on one thread.
    pub time_limit: Duration,
    /// The evaluations that each planner has for each instance, if they are limited too.
    pub work_limit: Option<u64>,
}

impl Contest {
    /// The limit under which scoreboards can be compared with the manual's.
    pub const TIME_LIMIT: Duration = Duration::from_secs(10);

    /// The track's built-in planners on all of its instances, under the standard limit.
    pub fn new(track: Track, records: &Records) -> Contest {
        Contest {
            track,
            instances: records.of_track(track).cloned().collect(),
            planners: track.planners(),
            time_limit: Contest::TIME_LIMIT,
            work_limit: None,
        }
    }

    /// The experiment that has one case for each instance. `registry` must hold the planners.
    ///
    /// It builds each instance once, and fails if one does not have its pinned digest.
    pub fn experiment(&self, registry: Registry) -> Result<Experiment, RunError> {
        self.instances.iter().try_for_each(|entry| entry.load().map(drop))?;
        let case = |Entry { name, .. }: &Entry| json!({ "name": name, "scenario": format!("suite:{name}") });
        let mut keys = json!({
            "planners": self.planners,
            "run": [if self.track == Track::Lifetime { "lifetime" } else { "evaluation" }],
            "time_limit": self.time_limit.as_secs_f64(),
            "case": Vec::from_iter(self.instances.iter().map(case)),
        });
        if let Some(middling) = self.instances.get(self.instances.len() / 2) {
            keys["example"] = json!({ "case": middling.name });
        }
        if let Some(limit) = self.work_limit {
            keys["work_limit"] = limit.min(i64::MAX as u64).into();
        }
        let table = toml::Table::try_from(keys).map_err(joinbench_formats::FormatError::new)?;
        let title = format!("The suite's track {}", self.track);
        Ok(Experiment::new(table, &title, Path::new(""), registry)?)
    }

    /// Scores the results of this contest's experiment. A run that they lack counts as unsolved.
    pub fn scoreboard(&self, results: &Results) -> Scoreboard {
        Scoreboard::new(self, results)
    }
}
