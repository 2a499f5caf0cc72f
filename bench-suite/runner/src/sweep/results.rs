//! The gathered results of a sweep, on disk.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use joinbench_formats::{FormatError, parse_record, read_record, write_together};
use joinbench_records::BestKnown;
use joinbench_records::experiment::{Record, Results};
use serde_json::Value;

const OUTLINE: &str = "outline.json";
const RECORDS: &str = "results.jsonl";
const MAP: &str = "example-network.json";

/// Whether a sweep's results were gathered here.
pub fn holds_results(folder: &Path) -> bool {
    folder.join(OUTLINE).exists()
}

/// The lines of `results.jsonl`: each record, with its swept values and gaps as plain columns.
/// Readers derive those afresh.
pub fn result_lines(records: &[Record]) -> impl Iterator<Item = Value> {
    records.chunk_by(|a, b| (a.seed, &a.point) == (b.seed, &b.point)).flat_map(|instance| {
        let best_known = BestKnown::of_records(instance);
        instance.iter().map(move |record| {
            let mut line = serde_json::json!(record);
            record.point.iter().for_each(|(key, value)| line[key] = value.clone());
            best_known.annotate(&record.run, &mut line);
            best_known.annotate_instance(&mut line);
            line
        })
    })
}

/// Saves the outline, the [lines](result_lines) of the runs, and the example's map.
pub fn write_results(folder: &Path, results: &Results) -> Result<(), FormatError> {
    let mut lines = Vec::new();
    for line in result_lines(&results.records) {
        serde_json::to_writer(&mut lines, &line).map_err(FormatError::new)?;
        lines.push(b'\n');
    }
    let map = results.map.as_ref().map(serde_json::to_vec).transpose().map_err(FormatError::new)?;
    let outline = format!("{:#}\n", serde_json::json!(results.outline));
    let paths = [RECORDS, OUTLINE, MAP].map(|name| folder.join(name));
    let contents = [&lines[..], outline.as_bytes()].into_iter().chain(map.as_deref());
    write_together(&paths.iter().map(|path| &**path).zip(contents).collect::<Vec<_>>())?;
    if map.is_none() { remove(&folder.join(MAP)) } else { Ok(()) }
}

fn remove(path: &Path) -> Result<(), FormatError> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(FormatError::new(format!("cannot be replaced: {error}")).in_file(path))
        }
        _ => Ok(()),
    }
}

/// Reads what [`write_results`] wrote.
pub fn read_results(folder: &Path) -> Result<Results, FormatError> {
    let outline = read_record(&folder.join(OUTLINE))?;
    let path = folder.join(RECORDS);
    let records = read_lines(&path).map_err(|error| error.in_file(&path))?;
    let map = folder.join(MAP);
    Ok(Results::new(outline, records, map.exists().then(|| read_record(&map)).transpose()?))
}

fn read_lines(path: &Path) -> Result<Vec<Record>, FormatError> {
    let unreadable = |error| FormatError::new(format!("cannot be read: {error}"));
    let mut records = Vec::new();
    for (index, line) in BufReader::new(File::open(path).map_err(unreadable)?).lines().enumerate() {
        let line = line.map_err(unreadable)?;
        if !line.trim().is_empty() {
            records.push(parse_record(&line).map_err(|error| error.at_line(index + 1))?);
        }
    }
    Ok(records)
}
