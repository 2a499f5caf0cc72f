//! Digests of everything that a run's result depends on. A saved run is found by its digest alone,
//! so a change to any of these things cannot be answered with an old result.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use joinbench_formats::FormatError;
use joinbench_model::Scenario;
use joinbench_planner::Planner;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Experiment;
use crate::Options;
use crate::external::ExternalPlanner;

/// The digests of the input files, as they were when the sweep began.
#[derive(Debug, Default)]
pub struct Inputs {
    digests: HashMap<PathBuf, String>,
}

impl Inputs {
    fn digest(&mut self, path: &Path) -> Result<String, FormatError> {
        if !self.digests.contains_key(path) {
            self.digests.insert(path.to_owned(), file_digest(path)?);
        }
        Ok(self.digests[path].clone())
    }

    /// Fails if one of these files has changed, as its runs would be saved under the old digest.
    pub fn check_unchanged(&self, paths: &[PathBuf]) -> Result<(), FormatError> {
        for path in paths {
            if self.digests.get(path).is_some_and(|old| file_digest(path).as_ref() != Ok(old)) {
                return Err(FormatError::new("it changed during the sweep; run the sweep again, and if a planner's command writes \
                     this file, name it inside a script instead")
                    .in_file(path));
            }
        }
        Ok(())
    }

    /// For each planner, what sets its runs apart from those of another planner or build.
    pub fn planners(
        &mut self,
        experiment: &Experiment,
        build: &str,
    ) -> Result<Vec<String>, FormatError> {
        let Experiment { options, lifetime, threads, .. } = experiment;
        let Options { simulate, time_limit, work_limit, .. } = options;
        let mut digest = |name: &String| {
            let files = command_files(experiment, name);
            let files =
                files.iter().map(|file| self.digest(file)).collect::<Result<Vec<_>, _>>()?;
            let command = command_of(experiment, name).map(|(_, command)| command);
            Ok(digest_of(json!([
                build, name, command, files, simulate, lifetime, time_limit, work_limit, threads
            ])))
        };
        experiment.outline.planners.iter().map(&mut digest).collect()
    }

    /// Files count by name and content, so moving their folder changes nothing.
    pub fn scenario(&mut self, mut scenario: Scenario) -> Result<String, FormatError> {
        let mut contents = Vec::new();
        for path in scenario.files() {
            contents.push(self.digest(path)?);
            *path = path.file_name().unwrap_or_default().into();
        }
        // Debug prints every field, also one that the saved scenario leaves out.
        Ok(digest_of(json!([format!("{scenario:?}"), contents])))
    }
}

fn command_of<'a>(experiment: &'a Experiment, name: &str) -> Option<&'a (ExternalPlanner, String)> {
    experiment.commands.iter().find(|(planner, _)| planner.name() == name)
}

/// The files that an outside planner's command names, but for those it redirects output to.
pub fn command_files(experiment: &Experiment, name: &str) -> Vec<PathBuf> {
    let Some((planner, command)) = command_of(experiment, name) else { return Vec::new() };
    let is_break = |next: char| next.is_whitespace() || "'\";&|()".contains(next);
    let targets = command
        .split('>')
        .skip(1)
        .filter_map(|rest| rest.split(is_break).find(|word| !word.is_empty()));
    let outputs: Vec<&str> = targets.map(|target| target.trim_start_matches("./")).collect();
    let mut files = planner.files();
    files.retain(|file| !outputs.iter().any(|output| file.ends_with(output)));
    files
}

/// `variant` is the planner's name with the settings that it has at this point of the sweep.
pub fn of_run(scenario: &str, planner: &str, variant: &str) -> String {
    digest_of(json!([scenario, planner, variant]))
}

/// The digest of the running program. A version or a commit would miss an uncommitted change.
pub fn of_build() -> Result<String, FormatError> {
    let program = std::env::current_exe();
    file_digest(
        &program.map_err(|error| {
            FormatError::new(format!("cannot find this program's file: {error}"))
        })?,
    )
}

fn digest_of(parts: serde_json::Value) -> String {
    format!("{:.32x}", Sha256::digest(parts.to_string()))
}

fn file_digest(path: &Path) -> Result<String, FormatError> {
    let read = || {
        // A pipe or a device could not be read again for each instance, and might never end.
        if !path.metadata()?.is_file() {
            return Err(std::io::Error::other("it is not a regular file"));
        }
        let mut hasher = Sha256::new();
        std::io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(format!("{:x}", hasher.finalize()))
    };
    read().map_err(|error| FormatError::new(format!("cannot be read: {error}")).in_file(path))
}
