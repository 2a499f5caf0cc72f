//! The simulator: real tuples, moved hop by hop through nodes with real memory limits.
//!
//! It reads a plan only as a [`Dataflow`](joinbench_model::Dataflow). It shares the router with the
//! evaluator, but none of its sums, so their agreement tests the cost and not the routes.
//! `docs/simulation.md` states every rule.

#![deny(missing_docs)]

mod catalogue;
mod central;
mod dataflow_routes;
mod deprecated;
mod error;
mod fetch;
mod join;
mod life;
mod medium;
mod partition;
mod predicate;
mod random;
mod recorded;
mod repair;
mod round;
mod route;
mod sieve;
mod simulator;
mod slots;
mod storage;
mod store;
mod synthetic;
mod topology;
mod tuples;
mod values;

pub mod limits;

pub use catalogue::Estimates;
pub use error::SimError;
pub use life::{Ending, Life, State, check_failures};
pub use medium::Frames;
pub use predicate::{MISSING, Predicate, Value};
pub use recorded::Reading;
pub use simulator::{Round, Simulator};
pub use tuples::{Pair, Tuples};
