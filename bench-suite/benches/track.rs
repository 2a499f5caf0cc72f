//! Prints one table of plan quality, work and time against the baselines, and fails on a regression.
//!
//! `--timed` adds the last results of the `speed` benchmarks and keeps the run in the history.
//! `--save` makes this run the baseline.

use std::path::Path;
use std::process::ExitCode;
use std::time::SystemTime;

use comfy_table::{CellAlignment, Table, presets};
use joinbench::formats::{read_record, write_record};
use joinbench_tracking::{
    Change, Error, Snapshot, changes, chart_history, fixed_instances, measure_quality, read_timings,
};

/// The same on every machine, so it is kept in git.
const QUALITY_BASELINE: &str = "bench-suite/benches/baseline.json";
/// This machine's timings, history and charts.
const LOCAL: &str = ".bench";

fn main() -> Result<ExitCode, Error> {
    let has_flag = |flag: &str| std::env::args().any(|argument| argument == flag);
    let (local, time_baseline) = (Path::new(LOCAL), Path::new(LOCAL).join("baseline.json"));
    let quality = Snapshot::of_quality(measure_quality(&joinbench::registry(), fixed_instances())?);
    let mut current = quality.clone();
    if has_flag("--timed") {
        let commit = option_env!("JOINBENCH_COMMIT");
        current.timings = read_timings(&local.join("criterion"))?;
        current.provenance = Some(joinbench::runner::provenance(commit));
        current.taken = Some(SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
        write_record(
            &local.join(format!("history/{}.json", commit.unwrap_or("uncommitted"))),
            &current,
        )?;
        chart_history(&local.join("history"), local)?;
    }
    let mut baseline: Snapshot = read_record(Path::new(QUALITY_BASELINE))?;
    if time_baseline.exists() {
        baseline.timings = read_record::<Snapshot>(&time_baseline)?.timings;
    }
    let changes = changes(&baseline, &current);
    println!("{}", table(&changes));

    if has_flag("--save") {
        write_record(Path::new(QUALITY_BASELINE), &quality)?;
        if has_flag("--timed") {
            write_record(&time_baseline, &current)?;
        }
        println!("Saved as the baseline.");
        return Ok(ExitCode::SUCCESS);
    }
    let failed = changes.iter().filter(|change| change.verdict.fails()).count();
    println!("{} passed, {failed} failed", changes.len() - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn table(changes: &[Change]) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header([
        "",
        "cost",
        "gap",
        "evaluations",
        "time",
        "verdict",
    ]);
    for Change { name, quality, timing, verdict } in changes {
        table.add_row([
            name.clone(),
            cell(quality.map(|quality| Some(quality?.cost)), |cost| format!("{cost:.1}")),
            cell(quality.map(|quality| quality?.gap), |gap| format!("{:.2}%", 100.0 * gap)),
            cell(quality.map(|quality| Some(quality?.evaluations as f64)), |count| {
                count.to_string()
            }),
            cell(timing.map(|timing| Some(timing?.mean)), |seconds| {
                format!("{:.3} ms", 1e3 * seconds)
            }),
            verdict.label().to_owned(),
        ]);
    }
    table
        .column_iter_mut()
        .skip(1)
        .take(4)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// The current value, after the baseline's if that reads differently.
fn cell(values: [Option<f64>; 2], show: fn(f64) -> String) -> String {
    match values.map(|value| value.map(show)) {
        [Some(before), now] if Some(&before) != now.as_ref() => {
            format!("{before} -> {}", now.as_deref().unwrap_or("none"))
        }
        [_, now] => now.unwrap_or_default(),
    }
}
