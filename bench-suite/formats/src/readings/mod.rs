//! Real readings in, and joined rows out. `docs/readings.md` describes the files.

mod columns;
mod keys;
mod node_column;
mod nodes;
mod order;
mod recording;
mod rows;
mod time;
mod time_column;
mod values;

use joinbench_model::Instance;
use joinbench_model::scenario::ReadingsSpec;

#[allow(deprecated)]
pub use crate::deprecated::{Reading, ReadingsFile, joined_csv, read_readings};
pub use recording::Recording;
pub(crate) use recording::joined_rows;

use crate::FormatError;
use crate::text::read_data;

/// Reads the scenario's file, and keeps the readings of the instance's sources.
pub fn read_recording(spec: &ReadingsSpec, instance: &Instance) -> Result<Recording, FormatError> {
    rows::read(&read_data(&spec.file)?, spec, instance).map_err(|error| error.in_file(&spec.file))
}
