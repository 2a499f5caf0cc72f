//! Digests of everything that a run's result depends on. A saved run is found by its digest alone,
//! so a change to any of these things cannot be answered with an old result.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use joinbench_formats::{FormatError, built_in_name};
use joinbench_model::Scenario;
use joinbench_records::Provenance;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Experiment;
use crate::{Inputs, Options, RunError};

/// The program that makes a sweep's runs. Those that another build saved are never reused.
#[derive(Clone, Debug)]
pub struct Build {
    pub(super) identity: String,
    pub(super) provenance: Provenance,
}

impl Build {
    /// `identity` must change whenever the program's code does, and `provenance` is recorded.
    pub fn new(identity: impl Into<String>, provenance: Provenance) -> Build {
        Build { identity: identity.into(), provenance }
    }

    /// A build that is known by the content of its executable or shared library. Unlike a version
    /// or a commit, that tells of an uncommitted change too.
    pub fn of_file(program: &Path, provenance: Provenance) -> Result<Build, FormatError> {
        Ok(Build::new(file_digest(program)?, provenance))
    }
}

/// The digests of the input files, as they were when the sweep began.
#[derive(Debug, Default)]
pub struct FileDigests {
    digests: HashMap<PathBuf, String>,
}

impl FileDigests {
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
    ) -> Result<Vec<String>, RunError> {
        let Experiment { options, lifetime, threads, registry, inputs, .. } = experiment;
        let Options { simulate, time_limit, work_limit, .. } = options;
        let conditions =
            json!([build, inputs.digest(), simulate, lifetime, time_limit, work_limit, threads]);
        let digest = |name: &String| {
            let planner = registry.get(name)?;
            let files = planner.input_files();
            let files =
                files.iter().map(|file| self.digest(file)).collect::<Result<Vec<_>, _>>()?;
            Ok(digest_of(json!([conditions, name, planner.identity(), files])))
        };
        experiment.outline.planners.iter().map(digest).collect()
    }

    /// Files count by name and content, so moving their folder changes nothing.
    pub fn scenario(&mut self, mut scenario: Scenario) -> Result<String, FormatError> {
        let mut contents = Vec::new();
        for path in scenario.files().filter(|path| is_on_disk(path)) {
            contents.push(self.digest(path)?);
            *path = path.file_name().unwrap_or_default().into();
        }
        // Debug prints every field, also one that the saved scenario leaves out.
        Ok(digest_of(json!([format!("{scenario:?}"), contents])))
    }
}

/// `variant` is the planner's name with the settings that it has at this point of the sweep.
pub fn of_run(scenario: &str, planner: &str, variant: &str) -> String {
    digest_of(json!([scenario, planner, variant]))
}

/// What is built in counts with the build, and what is in memory has a digest of its own.
fn is_on_disk(path: &Path) -> bool {
    built_in_name(path).is_none() && !Inputs::stands_for(path)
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
