//! One instance's line in the records.

use joinbench_records::Provenance;
use joinbench_runner::{Loaded, RunError};
use serde::{Deserialize, Serialize};

use crate::{Track, instance};

/// An instance of the suite, with the value of its best known plan and its best bound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The instance's name. `suite:NAME` stands for its scenario.
    pub name: String,
    /// The track that it belongs to.
    pub track: Track,
    /// How many nodes take part.
    pub nodes: usize,
    /// The cost of the best known plan, or in the track `lifetime` its first death.
    pub best: f64,
    /// No plan of the track costs less than this, or has its first death later.
    pub bound: f64,
    /// Who found the plan.
    pub found_by: Origin,
    /// Who proved the bound.
    pub proved_by: Origin,
    /// The pinned digest of its nodes, links, places and sizes.
    pub digest: String,
}

/// The planner and the build that a plan or a bound came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The planner's name with its settings. A bound that needs no planner has none.
    pub planner: Option<String>,
    /// The version of joinbench.
    pub version: String,
    /// The commit that it was built from, if that was known.
    pub commit: Option<String>,
}

impl Origin {
    pub(crate) fn new(planner: Option<&str>, provenance: &Provenance) -> Origin {
        let (version, commit) = (provenance.version.clone(), provenance.commit.clone());
        Origin { planner: planner.map(str::to_owned), version, commit }
    }
}

impl Entry {
    /// How far the best known plan may be from the optimum. It is 0 once the plan is proven optimal.
    pub fn gap(&self) -> f64 {
        self.track.gap(self.best, self.bound)
    }

    /// Builds the instance, and refuses it if it is not the one that the records were made on.
    pub fn load(&self) -> Result<Loaded, RunError> {
        let loaded = instance::load(&self.name)?;
        match instance::digest(&loaded) {
            digest if digest == self.digest => Ok(loaded),
            digest => Err(RunError::Refused(format!(
                "{} has the digest {digest} here, and not the pinned {}; this build or platform \
                 generates another instance, so its results cannot be compared with the records",
                self.name, self.digest
            ))),
        }
    }
}
