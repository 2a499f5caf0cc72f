//! Versioned results as plain data. Tables and figures are made from these and nothing else.
//!
//! Gaps are not stored: [`Comparison::best_known`] derives them, so a run added later leaves none stale.

#![deny(missing_docs)]

mod best_known;
mod bounds;
mod cell;
mod class;
mod comparison;
mod deprecated;
pub mod experiment;
mod instance;
mod lifetime;
mod map;
mod plan;
mod radio;
mod run;
mod simulation;
mod sizes;

pub use best_known::{BestKnown, Causes};
pub use bounds::{Bounds, Upgrade};
pub use cell::csv_cell;
pub use comparison::Comparison;
#[allow(deprecated)]
pub use deprecated::{Setting, Standing};
pub use instance::{InstanceRecord, NetworkSummary, PlaceSummary, Places, Provenance};
pub use joinbench_model::{LowerBound, PlanClass};
pub use lifetime::*;
pub use map::NetworkMap;
pub use plan::{Flow, Part, Quotas, Shift};
pub use radio::RadioMeasures;
pub use run::{CostTerms, Improvement, LinkLoad, Run, Status};
pub use simulation::*;
pub use sizes::{OtherShipping, SizeSummary};

/// The version of every file that joinbench writes.
pub const FORMAT: u32 = 1;
