//! The problem and its answers as plain types.
//!
//! A [`Scenario`] and a [`Deployment`] make an [`Instance`]. A planner answers it with a [`Plan`],
//! which becomes a [`Placement`] on real nodes.

mod deployment;
mod error;
mod field;
mod instance;
mod network;
mod placement;
mod plan;
pub mod scenario;
mod workload;

pub mod limits;

pub use deployment::Deployment;
pub use error::InputError;
pub use field::generate;
pub use instance::{Instance, Site};
pub use network::{Network, Node};
pub use placement::{Class, Placement, PlacementError};
pub use plan::{Plan, Shape, Shift};
pub use scenario::{Mode, Routing, Scenario};
pub use workload::{Query, Stored, Table, Workload};
