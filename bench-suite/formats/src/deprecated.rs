//! Released names that better ones have replaced.
#![allow(deprecated)]

use std::borrow::Cow;

use joinbench_model::scenario::ReadingsSpec;
use joinbench_model::{Instance, Node, Table};

use crate::FormatError;
use crate::readings::{joined_rows, read_recording};

/// A user's text as a CSV cell that no spreadsheet runs as a formula.
#[deprecated(note = "use `joinbench_records::csv_cell`")]
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    joinbench_records::csv_cell(text)
}

/// The readings of a query's sources, in order of time and then of the file.
#[deprecated(note = "use `Recording`, which takes a quarter of the memory")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadingsFile {
    /// What each reading's `cells` are: its time, its node and its values.
    pub columns: Vec<String>,
    /// In order of time.
    pub readings: Vec<Reading>,
    /// The width of a band, in the unit of the keys.
    pub band: u64,
    /// The rows that were left out for want of a time, a node or enough cells.
    pub rows_left_out: usize,
    /// The rows that were read although a value is missing.
    pub rows_with_gaps: usize,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
}

/// One reading of a [`ReadingsFile`].
#[deprecated(note = "use `Recording`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// Its source.
    pub node: Node,
    /// What it is joined on as a tuple of R and as one of S. `None` if the value is missing.
    pub keys: [Option<i64>; 2],
    /// Its time, its node and its values.
    pub cells: Vec<Box<str>>,
}

/// Reads the scenario's file, and keeps the readings of the instance's sources.
#[deprecated(note = "use `read_recording`")]
pub fn read_readings(
    spec: &ReadingsSpec,
    instance: &Instance,
) -> Result<ReadingsFile, FormatError> {
    let recording = read_recording(spec, instance)?;
    let reading = |place| Reading {
        node: recording.node(place),
        keys: Table::BOTH.map(|table| recording.key(place, table)),
        cells: recording.cells(place).map(Box::from).collect(),
    };
    Ok(ReadingsFile {
        readings: (0..recording.len()).map(reading).collect(),
        columns: recording.columns,
        band: recording.band,
        rows_left_out: recording.rows_left_out,
        rows_with_gaps: recording.rows_with_gaps,
        notices: recording.notices,
    })
}

/// A row for each pair: the columns of R's reading, and then those of S's.
#[deprecated(note = "use `Recording::joined_csv`")]
pub fn joined_csv<'a>(
    file: &ReadingsFile,
    pairs: impl IntoIterator<Item = [&'a Reading; 2]>,
) -> Result<Vec<u8>, FormatError> {
    let rows = pairs.into_iter().map(|[r, s]| r.cells.iter().chain(&s.cells).map(|cell| &**cell));
    joined_rows(&file.columns, rows)
}

/// The former name of [`name_shift`](crate::name_shift).
#[deprecated(note = "use name_shift")]
pub fn name_turn(
    network: &joinbench_model::Network,
    turn: &joinbench_model::schedule::Shift,
) -> joinbench_records::Shift {
    crate::name_shift(network, turn)
}
