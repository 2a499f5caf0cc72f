//! The evaluator: the one score of a placement, and the geometric model that the paper minimises.

mod geometric;
mod load;
mod measure;
mod score;

pub use geometric::GeometricModel;
pub use load::{Traffic, expected_traffic};
pub use score::{Score, score, score_with_tables};
