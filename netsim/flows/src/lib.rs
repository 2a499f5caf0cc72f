//! A plan written out as the routes and trees that its items take, with their rates and sizes.
//!
//! That is all that another simulator needs to replay the plan. It also gives two measures that a
//! cost does not show: the hops that a result takes, and the airtime of the busiest neighbourhood.

#![deny(missing_docs)]

mod airtime;
mod latency;
mod stage;
mod tracer;

pub use airtime::{Airtime, busiest_neighbourhood};
pub use latency::{Latency, latency};
pub use stage::{Flow, Stage, StageKind, Way};
pub use tracer::{TraceError, trace};
