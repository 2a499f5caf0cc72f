//! Versioned results as plain data. Tables and figures are made from these and nothing else.
//!
//! Gaps are not stored: [`Comparison::standing`] derives them, so a run added later leaves none stale.

#![deny(missing_docs)]

mod bounds;
mod cell;
mod comparison;
pub mod experiment;
mod lifetime;
mod map;
mod plan;
mod run;
mod setting;
mod simulation;
mod standing;

pub use bounds::Bounds;
pub use cell::csv_cell;
pub use comparison::Comparison;
pub use lifetime::*;
pub use map::NetworkMap;
pub use plan::{Flow, Part, Quotas, Shift};
pub use run::{CostTerms, Improvement, LinkLoad, Run, Status};
pub use setting::{NetworkSummary, PlaceSummary, Places, Provenance, Setting};
pub use simulation::*;
pub use standing::{Causes, Standing};

/// The version of every file that joinbench writes.
pub const FORMAT: u32 = 1;
