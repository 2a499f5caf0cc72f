//! The scoreboard that a run of the suite leaves beside its sweep.

use std::path::{Path, PathBuf};

use joinbench_formats::{FormatError, read_plan, read_record, write_record};
use joinbench_plots::Table;
use joinbench_records::FORMAT;
use joinbench_records::experiment::Results;
use joinbench_suite::{Contest, Records};
use serde_json::{Value, json};

const FILE: &str = "scoreboard.json";
const NEW_RECORDS: &str = "new-records";

/// The contest's scoreboard as JSON, with the whole plan of each new record.
pub(crate) fn scoreboard_of(contest: &Contest, results: &Results) -> Value {
    let (records, mut document) = (Records::built_in(), json!(contest.scoreboard(results)));
    let beaten = records.beaten_by(results).into_iter().map(|record| {
        let mut announced = json!(record);
        announced["plan"] = json!(record.plan);
        announced
    });
    document["format"] = FORMAT.into();
    document["records_version"] = records.version.into();
    document["new_records"] = beaten.collect();
    document
}

/// Saves the scoreboard, and each new record's plan in a file of its own. It returns what was
/// saved, where the path of each plan has taken its place.
pub(crate) fn save_scoreboard(folder: &Path, scoreboard: &Value) -> Result<Value, FormatError> {
    let mut document = scoreboard.clone();
    for record in new_records(&mut document) {
        let path = plan_path(folder, record);
        write_record(&path, &record["plan"])?;
        record["plan"] = path.to_string_lossy().into();
    }
    write_record(&folder.join(FILE), &document)?;
    Ok(document)
}

/// Reads what [`save_scoreboard`] saved, if the folder has it.
pub(super) fn read_scoreboard(folder: &Path) -> Result<Option<Value>, FormatError> {
    let path = folder.join(FILE);
    let mut document = path.exists().then(|| read_record::<Value>(&path)).transpose()?;
    for record in document.iter_mut().flat_map(new_records) {
        record["plan"] = json!(read_plan(&plan_path(folder, record))?);
    }
    Ok(document)
}

fn new_records(document: &mut Value) -> impl Iterator<Item = &mut Value> {
    let records = document.get_mut("new_records").and_then(Value::as_array_mut);
    records.into_iter().flatten().filter(|record| record.is_object())
}

/// With the value in its name, a plan never replaces a better one from an earlier run.
fn plan_path(folder: &Path, record: &Value) -> PathBuf {
    let instance = record["instance"].as_str().unwrap_or_default().replace(['/', '\\'], "_");
    let value = record["value"].as_f64().unwrap_or_default();
    folder.join(NEW_RECORDS).join(format!("{instance}-{value:.2}.json"))
}

/// The scoreboard with a row for each planner.
pub(super) fn table(scoreboard: &Value) -> Table {
    let columns = [
        "Planner",
        "Solved",
        "Best",
        "Proven",
        "Mean to record (%)",
        "Worst to record (%)",
        "Primal integral",
        "Time (s)",
    ];
    let row = |score: &Value| {
        let keys = [
            "planner",
            "solved",
            "best",
            "proven",
            "mean_gap",
            "worst_gap",
            "primal_integral",
            "seconds",
        ];
        keys.map(|key| match key.ends_with("_gap") {
            true => json!(score[key].as_f64().map(|gap| 100.0 * gap)),
            false => score[key].clone(),
        })
    };
    let caption = format!(
        "The track {}. Instances: {}, with {} s for each. Gaps are to the records of version {}.",
        scoreboard["track"].as_str().unwrap_or_default(),
        scoreboard["instances"],
        scoreboard["time_limit"],
        scoreboard["records_version"],
    );
    let scores = scoreboard["planners"].as_array().into_iter().flatten();
    Table::of_values("scoreboard", &caption, columns, scores.map(row))
}
