//! Charts of the snapshots kept for each commit.

use std::collections::BTreeMap;
use std::path::Path;

use joinbench_formats::{read_record, write_atomically};
use joinbench_geometry::Point;
use joinbench_plots::{Scale, trend};

use crate::{Error, Snapshot};

const DOTS_PER_INCH: u32 = 150;

/// Draws time, gap and work over the snapshots in `history`, oldest first, into `out`.
pub fn chart_history(history: &Path, out: &Path) -> Result<(), Error> {
    let mut snapshots: Vec<Snapshot> = Vec::new();
    for entry in std::fs::read_dir(history)? {
        snapshots.push(read_record(&entry?.path())?);
    }
    snapshots.sort_by_key(|snapshot| snapshot.taken);

    let chart = |name: &str,
                 title: &str,
                 scale: Scale,
                 values: &dyn Fn(&Snapshot) -> Vec<(String, f64)>| {
        let mut panels: BTreeMap<String, BTreeMap<String, Vec<Point>>> = BTreeMap::new();
        for (snapshot, number) in snapshots.iter().zip(1..) {
            for (key, value) in values(snapshot) {
                let (panel, series) = key.split_once('/').unwrap_or((&key, &key));
                let points = panels
                    .entry(panel.to_owned())
                    .or_default()
                    .entry(series.to_owned())
                    .or_default();
                points.push(Point::new(f64::from(number), value));
            }
        }
        let panels: Vec<_> = panels
            .into_iter()
            .map(|(title, series)| (title, series.into_iter().collect()))
            .collect();
        let Some(figure) = trend(name, "Commit (row of commits.csv)", title, scale, &panels)?
        else {
            return Ok(());
        };
        let files = figure.files(DOTS_PER_INCH)?;
        files.iter().try_for_each(|file| {
            Ok::<_, Error>(write_atomically(&out.join(&file.name), &file.bytes)?)
        })
    };
    chart("time", "Time (s)", Scale::Log, &|snapshot| {
        snapshot.seconds.clone().into_iter().collect()
    })?;
    chart("gap", "Mean gap to the records (%)", Scale::Symlog, &|snapshot| {
        snapshot.summaries().into_iter().map(|(key, summary)| (key, 100.0 * summary.gap)).collect()
    })?;
    chart("work", "Work (evaluations)", Scale::Log, &|snapshot| {
        let counts =
            snapshot.summaries().into_iter().filter(|(_, summary)| summary.evaluations > 0);
        counts.map(|(key, summary)| (key, summary.evaluations as f64)).collect()
    })?;

    let row = |(snapshot, number): (&Snapshot, u32)| {
        let commit =
            snapshot.provenance.as_ref().and_then(|provenance| provenance.commit.as_deref());
        format!("{number},{}\n", joinbench_records::csv_cell(commit.unwrap_or_default()))
    };
    let rows: String = snapshots.iter().zip(1..).map(row).collect();
    Ok(write_atomically(
        &out.join("figures/commits.csv"),
        format!("row,commit\n{rows}").as_bytes(),
    )?)
}
