//! The simulator: real tuples, moved hop by hop through nodes with real memory limits.
//!
//! It shares no code with the evaluator, so their agreement is a real test.
//! `docs/simulation.md` states every rule.

mod catalogue;
mod central;
mod courses;
mod error;
mod join;
mod life;
mod medium;
mod predicate;
mod repair;
mod round;
mod sieve;
mod storage;
mod store;
mod synthetic;
mod topology;
mod tuples;

pub mod limits;

pub use catalogue::Estimates;
pub use error::SimError;
pub use life::{Ending, Life, State, check_failures};
pub use medium::Frames;
pub use predicate::{MISSING, Predicate, Value};
pub use round::{Round, Simulator};
pub use tuples::{Pair, Reading, Tuples};
