//! The harness: it times planners, scores their plans, and gathers the results as records.

mod catalogue;
mod compare;
mod error;
pub mod external;
pub mod lifetime;
mod load;
pub mod paper;
mod registry;
mod scoring;
mod setting;
pub mod simulation;
pub mod sweep;
mod trial;

pub use compare::{Compared, Options, compare};
pub use error::RunError;
pub use load::{Loaded, load};
pub use registry::{Registry, Selected};
pub use scoring::{Trial, score_plan};
pub use setting::provenance;
pub use trial::Trials;
