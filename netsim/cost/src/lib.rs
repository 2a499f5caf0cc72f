//! The evaluator: the one score of a plan, and the geometric model that the paper minimises.

#![deny(missing_docs)]

mod deprecated;
mod floor;
mod geometric;
mod load;
mod measure;
mod one_part;
mod open;
mod score;
mod sources;

#[allow(deprecated)]
pub use deprecated::expected_traffic;
pub use floor::{Floor, floor};
pub use geometric::GeometricModel;
pub use load::{Cargo, Traffic, expected_load, traffic};
pub use one_part::one_part_bound;
pub use open::{nearest_on_tree, score_open, ways_home};
pub use score::{Score, score, score_with_tables};
