//! The commands that show, check and improve the records.

use std::path::PathBuf;

use anyhow::ensure;
use joinbench_records::FORMAT;
use joinbench_runner::sweep::{holds_results, read_results};
use joinbench_suite::{Entry, Records, Track};
use rayon::prelude::*;
use serde_json::json;

use super::Selection;
use crate::cli::{output, table};

/// Show each instance with its best known value and its bound
#[derive(Debug, clap::Args)]
pub struct List {
    #[command(flatten)]
    selection: Selection,
    /// Print them as one JSON document
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> anyhow::Result<()> {
        let (entries, version) = (self.selection.entries()?, Records::built_in().version);
        if self.json {
            return output::print_json(
                &json!({ "format": FORMAT, "version": version, "instances": entries }),
            );
        }
        output::print(format_args!(
            "{}\n\nThese are the records of version {version}. Best is a cost in tuple-hops, or in the track \
             lifetime\nthe round of the first death. A gap of 0% proves the plan optimal in its track.",
            describe(&entries)
        ))
    }
}

fn describe(entries: &[&Entry]) -> String {
    let row = |entry: &&Entry| {
        let planner = entry.found_by.planner.clone().unwrap_or_default();
        let [best, bound] = [entry.best, entry.bound].map(table::amount);
        vec![entry.name.clone(), planner, best, bound, table::gap(entry.gap())]
    };
    table::render(&["instance", "found by", "best", "bound", "gap"], 2, entries.iter().map(row))
}

/// Print an instance's best known plan as JSON
#[derive(Debug, clap::Args)]
pub struct Plan {
    /// The name of an instance, as `suite list` shows it
    name: String,
    /// The plan is JSON with or without this flag
    #[arg(long, hide = true)]
    json: bool,
}

impl Plan {
    pub fn run(self) -> anyhow::Result<()> {
        output::print_json(&Records::built_in().plan(&self.name)?)
    }
}

/// Check each instance's digest, and score its best known plan again
#[derive(Debug, clap::Args)]
pub struct Verify {
    #[command(flatten)]
    selection: Selection,
    /// Print the outcome as one JSON document
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<()> {
        let entries = self.selection.entries()?;
        let fault = |entry: &&Entry| {
            Some(format!("{}: {}", entry.name, Records::built_in().verify(entry).err()?))
        };
        let faults: Vec<String> = entries.par_iter().filter_map(fault).collect();
        let (count, verified) = (entries.len(), entries.len() - faults.len());
        if self.json {
            output::print_json(
                &json!({ "format": FORMAT, "verified": verified, "faults": faults }),
            )?;
        } else {
            output::print(format_args!(
                "{verified} of {count} instances have their pinned digests and recorded values."
            ))?;
        }
        ensure!(faults.is_empty(), "some records do not hold:\n{}", faults.join("\n"));
        Ok(())
    }
}

/// Take the better plans and bounds of `suite run` into a checkout's records
///
/// Each plan is scored again, and no record gets worse. The next build has the new records.
#[derive(Debug, clap::Args)]
pub struct Adopt {
    /// The folders that `suite run` saved its results in
    #[arg(value_name = "RESULTS", required = true)]
    results: Vec<PathBuf>,
    /// The folder of the records
    #[arg(long, value_name = "DIR", default_value = "bench-suite/suite/records")]
    records: PathBuf,
}

impl Adopt {
    pub fn run(self) -> anyhow::Result<()> {
        let (mut records, mut changed) = (Records::read(&self.records)?, Vec::new());
        let version = records.version;
        for folder in &self.results {
            let tracks = Track::ALL.iter().map(|track| folder.join(track.name()));
            let sweeps: Vec<PathBuf> =
                tracks.chain([folder.clone()]).filter(|at| holds_results(at)).collect();
            ensure!(!sweeps.is_empty(), "{} holds no results of `suite run`", folder.display());
            for sweep in sweeps {
                let improved = records.adopt(&read_results(&sweep)?, &crate::registry())?;
                changed.extend(improved.into_iter().map(|entry| entry.name));
            }
        }
        if changed.is_empty() {
            return output::print("No plan or bound improves on the records.");
        }
        records.version = version + 1;
        records.write(&self.records)?;
        let entries = records.instances.iter().filter(|entry| changed.contains(&entry.name));
        let rows = describe(&entries.collect::<Vec<_>>());
        output::print(format_args!(
            "{rows}\n\nThese changed, and the records now have version {}.",
            records.version
        ))
    }
}
