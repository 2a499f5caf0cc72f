//! The files that `plan` and `score` can save beside their usual output.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use joinbench_formats::{plan_geojson, write_atomically, write_record};
use joinbench_runner::{Loaded, Trial};

#[derive(Debug, clap::Args)]
pub struct Export {
    /// Also save the plan's nodes as GeoJSON points; the positions must be latitudes and longitudes
    #[arg(long, value_name = "FILE")]
    geojson: Option<PathBuf>,
    /// Also save the plan's routes and trees with their rates, for another simulator to replay
    #[arg(long, value_name = "FILE")]
    flows: Option<PathBuf>,
}

impl Export {
    /// Refuses, before any long work, to export what could not be saved.
    pub fn check(&self, loaded: &Loaded, plans: usize) -> anyhow::Result<()> {
        ensure!(
            self.geojson.is_none() || loaded.projection.is_some(),
            "--geojson needs positions in latitude and longitude, but these are plain x and y; \
             if they are degrees, set network.columns, as in \"id,lat,lon\"",
        );
        for (flag, path) in [("geojson", &self.geojson), ("flows", &self.flows)] {
            ensure!(
                path.is_none() || plans == 1,
                "--{flag} saves one plan, but {plans} were given"
            );
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.geojson, &self.flows].into_iter().filter_map(Option::as_deref)
    }

    /// GeoJSON shows a schedule by its first shift. A trial without a plan saves nothing.
    pub fn save(&self, loaded: &Loaded, trial: &Trial) -> anyhow::Result<()> {
        let Some(first) = trial.turns.first() else { return Ok(()) };
        if let Some((path, projection)) = self.geojson.as_ref().zip(loaded.projection.as_ref()) {
            let points = plan_geojson(&loaded.problem.instance, &first.arrangement, projection);
            write_record(path, &points)?;
        }
        if let Some(path) = &self.flows {
            // Indenting would give each node of each route a line of its own.
            write_atomically(path, &serde_json::to_vec(&loaded.flows(trial)?)?)?;
        }
        Ok(())
    }
}
