//! The part `quality`.

use std::path::Path;

use joinbench::formats::read_record;
use joinbench_tracking::{
    Change, Error, Snapshot, Verdict, changes, measure_quality, tracked_instances,
};

use crate::print_table;

/// It is the same on every machine, so it is kept in git.
const BASELINE: &str = "bench-suite/benches/baseline.json";

/// Prints each planner's summary and every result that changed. It gives the number of regressions,
/// of which there are none once `save` has made this run the baseline.
pub fn against_baseline(save: bool) -> Result<(Snapshot, usize), Error> {
    let current =
        Snapshot::of_quality(measure_quality(&joinbench::registry(), &tracked_instances())?);
    let percent = |gap: f64| format!("{:.2}%", 100.0 * gap);
    let summaries = current.summaries().into_iter().map(|(name, all)| {
        [name, all.plans.to_string(), percent(all.gap), all.evaluations.to_string()]
    });
    print_table(["", "plans", "mean gap to the records", "evaluations"], summaries);

    let mut changes = changes(&read_record(Path::new(BASELINE))?, &current);
    let results = changes.len();
    changes.retain(|change| change.verdict != Verdict::Same);
    let rows = changes.iter().map(|Change { name, quality, verdict }| {
        [
            name.clone(),
            cell(quality.map(|quality| Some(format!("{:.1}", quality?.value)))),
            cell(quality.map(|quality| quality?.gap.map(percent))),
            cell(quality.map(|quality| Some(quality?.evaluations.to_string()))),
            verdict.label().to_owned(),
        ]
    });
    print_table(["", "cost or first death", "gap to the bound", "evaluations", "verdict"], rows);
    println!("{} of {results} results differ from the baseline.", changes.len());
    if save {
        current.write(Path::new(BASELINE))?;
        println!("This run is now the baseline.");
    }
    Ok((current, changes.iter().filter(|change| change.verdict.fails() && !save).count()))
}

/// The current value, after the baseline's if that reads differently.
fn cell(values: [Option<String>; 2]) -> String {
    match values {
        [Some(before), now] if Some(&before) != now.as_ref() => {
            format!("{before} -> {}", now.as_deref().unwrap_or("none"))
        }
        [_, now] => now.unwrap_or_default(),
    }
}
