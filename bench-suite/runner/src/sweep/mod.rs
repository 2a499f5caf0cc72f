//! Experiments over many scenarios. `docs/experiments.md` describes the file and the folder.
//!
//! An [`Experiment`] names instances and planners. A [`Sweep`] runs those that it does not hold
//! yet, keeps each as it ends, in memory or in a folder, and then gathers them all as results.

mod base;
mod experiment;
mod file;
mod fingerprint;
mod planners;
mod results;
mod schedule;
mod shard;
mod slurm;
mod store;
mod values;
mod workers;

pub use experiment::{Experiment, MAX_RUNS};
pub use fingerprint::Build;
pub use results::{holds_results, read_results, result_lines, write_results};
pub use schedule::Sweep;
pub use shard::{Pending, Shard};
pub use slurm::SlurmJob;
