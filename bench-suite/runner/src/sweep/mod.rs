//! Experiments over many scenarios. `docs/experiments.md` describes the file and the folder.
//!
//! An [`Experiment`] names instances and planners. A [`Sweep`] runs those that its folder does not
//! hold yet, saving each as it ends, and then gathers them all as results.

mod base;
mod experiment;
mod file;
mod fingerprint;
mod planners;
mod results;
mod schedule;
mod slurm;
mod store;
mod values;

pub use experiment::{Experiment, MAX_RUNS};
pub use results::{holds_results, read_results, write_results};
pub use schedule::{Pending, Shard, Sweep};
pub use slurm::SlurmJob;
