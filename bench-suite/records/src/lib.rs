//! Versioned results as plain data. Tables and figures are made from these and nothing else.
//!
//! Gaps are not stored: [`Comparison::standing`] derives them, so a run added later leaves none stale.

mod comparison;
pub mod experiment;
mod lifetime;
mod map;
mod run;
mod setting;
mod simulation;

pub use comparison::{Comparison, Standing};
pub use lifetime::*;
pub use map::NetworkMap;
pub use run::{CostTerms, Improvement, Run, Status};
pub use setting::{NetworkSummary, PlaceSummary, Places, Provenance, Setting};
pub use simulation::*;

/// The version of every file that joinbench writes.
pub const FORMAT: u32 = 1;
