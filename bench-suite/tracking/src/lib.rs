//! What `make bench` records, and how it is judged against a baseline.

#![deny(missing_docs)]

mod history;
mod quality;
mod snapshot;
mod timings;
mod verdict;
mod workload;

pub use history::chart_history;
pub use quality::{fixed_instances, measure_quality, paper_field};
pub use snapshot::{Quality, Snapshot, Timing};
pub use timings::read_timings;
pub use verdict::{Change, Verdict, changes};
pub use workload::Workload;

/// Any failure of tracking, which is only ever printed.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
