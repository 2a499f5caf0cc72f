//! The scenario that an experiment starts from, and changes to it.

use std::path::{Path, PathBuf};

use joinbench_formats::{
    FormatError, locate_key, names_a_file, path_from, scenario_from_table, scenario_table,
    set_scenario_key,
};
use joinbench_model::Scenario;
use toml::{Table, Value};

use super::file::{ExperimentFile, fault};
use super::values::{Settings, flatten, within};
use crate::Inputs;

/// Keys under this one set a planner and not the scenario, as `planners.gradient.starts` does.
pub const PLANNERS: &str = "planners";

/// Some settings, and the section of the experiment file that gives them.
pub struct Change {
    pub section: String,
    pub settings: Settings,
    /// A case may start from a scenario of its own, in place of the experiment's.
    pub start: Option<Start>,
}

/// A scenario before any key is set, and the file that it came from.
pub struct Start {
    table: Table,
    file: Option<PathBuf>,
}

impl Start {
    /// `given` is the value of `key`: a file's name, a table of keys, or none for the paper's scenario.
    pub fn new(
        given: Option<&Value>,
        key: &str,
        folder: &Path,
        inputs: &Inputs,
    ) -> Result<Start, FormatError> {
        let file = given.and_then(Value::as_str).map(|name| path_from(folder, name));
        let mut table = match given {
            Some(Value::Table(keys)) => keys.clone(),
            None | Some(Value::String(_)) => scenario_table(file.as_deref())?,
            Some(_) => return Err(fault(key, "give a file's name, or a table of its keys")),
        };
        inputs.name_in_table(&mut table)?;
        Ok(Start { table, file })
    }
}

/// The scenario before any key is swept.
pub struct Base {
    start: Start,
    pub set: Change,
    /// The experiment file's folder, where its own paths start.
    pub folder: PathBuf,
}

impl Base {
    pub fn new(file: &ExperimentFile, folder: &Path, inputs: &Inputs) -> Result<Base, FormatError> {
        let start = Start::new(file.scenario.as_ref(), "scenario", folder, inputs)?;
        let settings = flatten(file.set.clone(), "set")?;
        let set = Change { section: "set".to_owned(), settings, start: None };
        Ok(Base { start, set, folder: folder.to_owned() })
    }

    /// An error names the place that gave the faulty key.
    pub fn with(&self, changes: &[&Change]) -> Result<Scenario, FormatError> {
        let start = changes.iter().find_map(|change| change.start.as_ref()).unwrap_or(&self.start);
        let changes = || [&self.set].into_iter().chain(changes.iter().copied());
        let mut table = start.table.clone();
        for change in changes() {
            for (key, value) in change.settings.iter().filter(|(key, _)| !within(key, PLANNERS)) {
                let value = match value.as_str().filter(|_| names_a_file(key)) {
                    Some(file) => {
                        path_from(&self.folder, file).to_string_lossy().into_owned().into()
                    }
                    None => value.clone(),
                };
                set_scenario_key(&mut table, key, value)
                    .map_err(|error| error.at_key(&change.section))?;
            }
        }
        let folder = start.file.as_deref().and_then(Path::parent).unwrap_or(&self.folder);
        scenario_from_table(table, folder).map_err(|error| {
            let faulty = error.key.clone().unwrap_or_default();
            let gives = |change: &&Change| {
                change.settings.iter().any(|(key, _)| within(key, &faulty) || within(&faulty, key))
            };
            match (changes().rfind(gives), &start.file) {
                (Some(change), _) => {
                    with_section(error).at_key(format!("{}.{faulty}", change.section))
                }
                (None, Some(file)) => locate_key(error, file),
                (None, None) => error,
            }
        })
    }
}

/// For a key such as `radius`, the likely fault is that its section is missing.
fn with_section(error: FormatError) -> FormatError {
    let (usual, key) =
        (serde_json::json!(Scenario::default()), error.key.as_deref().unwrap_or_default());
    match usual.as_object().into_iter().flatten().find(|(_, keys)| keys.get(key).is_some()) {
        Some((section, _)) => {
            FormatError::new(format!("write this key with its section, as {section}.{key}"))
        }
        None => error,
    }
}
