//! The problem and its answers as plain types.
//!
//! A [`Scenario`] and a [`Deployment`] make an [`Instance`]. A planner answers it with a [`Plan`],
//! which becomes an [`Arrangement`] on real nodes, and is lowered to a [`Dataflow`].

#![deny(missing_docs)]

mod bound;
pub mod dataflow;
mod deployment;
mod deprecated;
mod error;
mod field;
mod instance;
mod least_costs;
mod link;
mod measurements;
mod network;
mod open;
mod placement;
mod plan;
mod routes;
pub mod scenario;
pub mod schedule;
mod site;
mod sizes;
mod stop;
mod subgraph;
mod workload;

pub mod limits;

pub use bound::{LowerBound, PlanClass};
pub use dataflow::Dataflow;
pub use deployment::{Deployment, Resources};
#[allow(deprecated)]
pub use deprecated::{Flow, Part, Shift, Turn};
pub use error::InputError;
pub use field::generate;
pub use instance::Instance;
pub use least_costs::LeastCosts;
pub use link::{Link, Node};
pub use measurements::Measurements;
pub use network::Network;
pub use open::{KeyHash, OpenFlow, OpenPart, OpenPlan, OpenPlanError, RecordedKeys};
pub use placement::{Class, Placement, PlacementError};
pub use plan::{Arrangement, Plan, Shape};
pub use routes::RouteFinder;
pub use scenario::{Mode, Routing, Scenario};
pub use site::Site;
pub use sizes::{Message, Size, Sizes};
pub use stop::Stop;
pub use subgraph::Subgraph;
pub use workload::{Query, Stored, Table, Workload};
