//! The part `times`. Every run has one thread, which makes its time steadier.

use std::path::Path;
use std::time::Instant;

use joinbench_tracking::{
    Build, Error, Pairs, SpeedChange, Times, Usage, Workload, in_turns, median,
};

use crate::print_table;

const REPEATS_ALONE: usize = 5;

/// Prints the median time of each row, with no verdict.
pub fn alone(program: &Path) -> Result<Times, Error> {
    let (folder, mut medians) = (tempfile::tempdir()?, Times::new());
    for workload in Workload::short(folder.path())? {
        let runs =
            (0..REPEATS_ALONE).map(|_| Ok(Usage::of(program, &workload, 1)?.times(&workload)));
        let runs = runs.collect::<Result<Vec<Times>, Error>>()?;
        medians.extend(
            runs[0].keys().map(|row| (row.clone(), median(runs.iter().map(|run| run[row])))),
        );
    }
    medians.retain(|_, &mut seconds| seconds >= Pairs::SHORTEST);
    print_table(
        ["", "time"],
        medians.iter().map(|(row, &seconds)| [row.clone(), milliseconds(seconds)]),
    );
    println!(
        "To judge these times, run them in turns with another build: make bench BASE=REVISION"
    );
    Ok(medians)
}

/// Runs both programs in turns and prints a verdict on each row. It gives the median times of
/// `program`, and the number of rows in which it is slower.
pub fn against(base: &Path, program: &Path, deadline: Instant) -> Result<(Times, usize), Error> {
    let folder = tempfile::tempdir()?;
    let mut workloads = Vec::new();
    for workload in Workload::short(folder.path())? {
        Usage::of(program, &workload, 1)?;
        if Usage::of(base, &workload, 1).is_ok() {
            workloads.push(workload);
        } else {
            println!("The base cannot run the workload {:?}, so it is left out.", workload.name);
        }
    }
    if workloads.is_empty() {
        return Err(format!("{} ran no workload", base.display()).into());
    }
    // Where a program's file lies in memory, and the length of its path, can bias every run of it.
    // A fresh copy under one name turns that bias into noise.
    let copy = folder.path().join("joinbench");
    let run = |workload: &Workload, build| {
        std::fs::copy(if build == Build::Base { base } else { program }, &copy)?;
        let usage = Usage::of(&copy, workload, 1)?;
        std::fs::remove_file(&copy)?;
        Ok::<_, Error>(usage.times(workload))
    };
    let rows = in_turns(&workloads, run, || Instant::now() >= deadline)?;
    print_table(["", "base", "now", "change", "pairs", "verdict"], rows.iter().map(row));
    let with = |change| rows.iter().filter(|(_, pairs)| pairs.change() == change).count();
    let [slower, faster, unclear] =
        [SpeedChange::Slower, SpeedChange::Faster, SpeedChange::Unclear].map(with);
    println!(
        "Of {} times, {slower} are slower, {faster} faster, and {unclear} too noisy to tell.",
        rows.len()
    );
    let medians = rows.iter().map(|(name, pairs)| (name.clone(), pairs.seconds(Build::Current)));
    Ok((medians.collect(), slower))
}

fn row((name, pairs): &(String, Pairs)) -> [String; 6] {
    let [base, now] = [Build::Base, Build::Current].map(|build| milliseconds(pairs.seconds(build)));
    let verdict = match pairs.change() {
        SpeedChange::Same => "",
        SpeedChange::Slower => "FAIL: slower",
        SpeedChange::Faster => "faster",
        SpeedChange::Unclear => "noisy",
    };
    let change = format!("{:+.1}%", 100.0 * (pairs.ratio() - 1.0));
    [name.clone(), base, now, change, pairs.count().to_string(), verdict.to_owned()]
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", 1e3 * seconds)
}
