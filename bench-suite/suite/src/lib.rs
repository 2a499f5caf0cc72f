//! The standard suite, which scores any planner against the best known plans.
//!
//! Each instance is a built-in scenario in one [`Track`]. [`Records`] holds an [`Entry`] for it, with
//! its best known plan and bound. A [`Contest`] turns a track into an experiment for a sweep, and the
//! sweep's results into a [`Scoreboard`]. `docs/suite.md` defines every measure.

#![deny(missing_docs)]

mod adoption;
mod contest;
mod entry;
mod instance;
mod records;
mod scoreboard;
mod track;

pub use adoption::NewRecord;
pub use contest::Contest;
pub use entry::{Entry, Origin};
pub use records::Records;
pub use scoreboard::{Score, Scoreboard};
pub use track::Track;
