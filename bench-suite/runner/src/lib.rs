//! The harness: it times planners, scores their plans, and gathers the results as records.

#![deny(missing_docs)]

mod attempt;
mod batch;
mod bounds;
mod catalogue;
mod ceiling;
mod compare;
mod deprecated;
mod error;
mod evaluator;
pub mod external;
mod flows;
mod inputs;
mod life;
pub mod lifetime;
mod load;
mod map;
mod options;
pub mod paper;
mod pipeline;
mod radio;
mod registry;
mod scoring;
mod setting;
pub mod simulation;
mod sizes;
mod snapshot;
pub mod sweep;
mod trial;
mod variant;
mod warnings;

pub use batch::{GivenPlan, score};
pub use compare::{Compared, compare, compare_with};
pub use error::RunError;
pub use evaluator::Evaluator;
pub use flows::FlowsFile;
pub use inputs::Inputs;
pub use load::{Loaded, load};
pub use options::Options;
pub use registry::{Registry, Selected, Settings, with_outside};
pub use scoring::{Trial, score_plan};
pub use setting::provenance;
pub use snapshot::Snapshot;
pub use trial::Trials;
pub use variant::PlannerSetting;
