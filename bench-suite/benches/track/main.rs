//! `make bench`: plan quality and work against the baseline, the cliffs, and times against another
//! build. It fails on a regression. `docs/performance.md` gives the rules.

mod quality;
mod times;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

use clap::{Parser, ValueEnum};
use comfy_table::{CellAlignment, Table, presets};
use joinbench_tracking::{Cliff, Error, Snapshot, chart_history};

const PROGRAM: &str = env!("CARGO_BIN_EXE_joinbench");
/// This machine's history and charts, which git ignores.
const LOCAL: &str = ".bench";
/// No further pairs of runs start after this, so that all parts end within five minutes.
const TIME_ALLOWED: Duration = Duration::from_secs(270);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Quality,
    Cliffs,
    Times,
}

#[derive(Parser)]
struct Args {
    /// The parts to run
    #[arg(default_values = ["quality", "cliffs", "times"])]
    parts: Vec<Part>,
    /// Another build of joinbench, to run in turns with this one
    #[arg(long)]
    base: Option<PathBuf>,
    /// Make this run's quality the baseline
    #[arg(long)]
    save: bool,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<ExitCode, Error> {
    let (args, started, program) = (Args::parse(), Instant::now(), Path::new(PROGRAM));
    let (mut snapshot, mut regressions) = (Snapshot::of_quality(Default::default()), 0);
    if args.parts.contains(&Part::Quality) {
        (snapshot, regressions) = quality::against_baseline(args.save)?;
    }
    if args.parts.contains(&Part::Cliffs) {
        for cliff in Cliff::all().iter().filter(|cliff| !cliff.is_long) {
            println!("{}", cliff.measure(program, 1)?);
        }
    }
    if args.parts.contains(&Part::Times) {
        let slower;
        (snapshot.seconds, slower) = match &args.base {
            Some(base) => times::against(base, program, started + TIME_ALLOWED)?,
            None => (times::alone(program)?, 0),
        };
        regressions += slower;
    }
    if !snapshot.quality.is_empty() && !snapshot.seconds.is_empty() {
        add_to_history(snapshot)?;
    }
    println!("Regressions: {regressions}. This took {:.0} s.", started.elapsed().as_secs_f64());
    Ok(if regressions == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn add_to_history(mut snapshot: Snapshot) -> Result<(), Error> {
    let (commit, history) = (option_env!("JOINBENCH_COMMIT"), Path::new(LOCAL).join("history"));
    snapshot.provenance = Some(joinbench::runner::provenance(commit));
    snapshot.taken = Some(SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
    snapshot.write(&history.join(format!("{}.json", commit.unwrap_or("uncommitted"))))?;
    chart_history(&history, Path::new(LOCAL))
}

/// Prints the rows, if there are any, with all columns but the first aligned right.
fn print_table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    if !table.is_empty() {
        println!("\n{}\n", table.trim_fmt());
    }
}
