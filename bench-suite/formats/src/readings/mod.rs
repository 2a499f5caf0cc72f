//! Real readings in, and joined rows out. `docs/readings.md` describes the files.

mod columns;
mod keys;
mod node_column;
mod nodes;
mod order;
mod recording;
mod rows;
mod strptime;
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

/// The most readings that the sources may have.
const MAX_READINGS: usize = 10_000_000;

/// Reads the scenario's file, and keeps the readings of the instance's sources.
pub fn read_recording(spec: &ReadingsSpec, instance: &Instance) -> Result<Recording, FormatError> {
    parse_recording(&read_data(&spec.file)?, spec, instance)
}

/// As [`read_recording`], from the text of the file.
pub fn parse_recording(
    text: &str,
    spec: &ReadingsSpec,
    instance: &Instance,
) -> Result<Recording, FormatError> {
    if text.contains('\0') {
        return Err(FormatError::new("this is not text").in_file(&spec.file));
    }
    rows::read(text, spec, instance, MAX_READINGS).map_err(|error| error.in_file(&spec.file))
}

#[cfg(test)]
mod tests {
    use joinbench_model::scenario::{Comparator, Place};
    use joinbench_model::{Deployment, Scenario};

    use super::*;

    #[test]
    fn too_many_readings_are_refused_before_any_is_stored() {
        let mut scenario = Scenario::default();
        (scenario.network.radius, scenario.network.memory) = (1.0, 16_000);
        scenario.query.s.center = Place::Point([2.0, 0.0].into());
        let line = Deployment::numbered([0.0, 1.0, 2.0].map(|x| [x, 0.0].into()).to_vec());
        let instance = Instance::new(&scenario, line).unwrap();
        let mut spec = ReadingsSpec::default();
        spec.predicate = Comparator::Less;
        // Storing the first reading meets its value. Node 1 is no source, and does not count.
        let text = "time,node,v\n1,0,warm\n2,1,5\n3,2,5\n4,2,5\n";
        let line_of_fault = |limit| rows::read(text, &spec, &instance, limit).unwrap_err().line;
        assert_eq!([2, 3].map(line_of_fault), [Some(5), Some(2)]);
    }
}
