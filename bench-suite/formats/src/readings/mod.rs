//! Real readings in, and joined rows out.

mod columns;
mod joined;
mod keys;
mod rows;
mod time;

use joinbench_model::limits::MAX_FILE_BYTES;
use joinbench_model::scenario::ReadingsSpec;
use joinbench_model::{Instance, Node};

pub use self::joined::joined_csv;
use crate::{FormatError, read_text};

/// The readings of a query's sources, in order of time and then of the file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadingsFile {
    /// What each reading's `cells` are: its time, its node and its values.
    pub columns: Vec<String>,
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

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    pub node: Node,
    /// What it is joined on as a tuple of R and as one of S: whole numbers that compare exactly as
    /// the file's decimals or texts do. `None` if the value is missing.
    pub keys: [Option<i64>; 2],
    pub cells: Vec<Box<str>>,
}

/// Reads the scenario's file, and keeps the readings of the instance's sources.
pub fn read_readings(
    spec: &ReadingsSpec,
    instance: &Instance,
) -> Result<ReadingsFile, FormatError> {
    let text = read_text(&spec.file, MAX_FILE_BYTES)?;
    rows::read(&text, spec, instance).map_err(|error| error.in_file(&spec.file))
}
