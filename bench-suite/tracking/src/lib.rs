//! What `make bench` measures, and how it judges the measurements.
//!
//! Plan quality and work are the same on every machine, so they are compared with a saved baseline.
//! Times are not, so they are compared only with another build that runs in turns with this one.

#![deny(missing_docs)]

mod cliff;
mod history;
mod quality;
mod snapshot;
mod turns;
mod usage;
mod verdict;
mod workload;

pub use cliff::Cliff;
pub use history::chart_history;
pub use quality::{measure_quality, tracked_instances};
pub use snapshot::{Quality, Snapshot, Summary};
pub use turns::{Build, Pairs, SpeedChange, Times, in_turns, median};
pub use usage::Usage;
pub use verdict::{Change, Verdict, changes};
pub use workload::{Workload, paper_field};

/// Any failure of tracking, which is only ever printed.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
