//! The evaluator: the one score of a plan, and the geometric model that the paper minimises.
//!
//! Scores and bounds here hold the terms that a plan can change. A semi-join adds the same [`fetch`]
//! to all of them.

#![deny(missing_docs)]

mod deprecated;
mod fetch;
mod floor;
mod geometric;
mod kept;
mod load;
mod measure;
mod one_part;
mod open;
mod score;
mod sources;

#[allow(deprecated)]
pub use deprecated::expected_traffic;
pub use fetch::{fetch, fetch_load};
pub use floor::{Floor, floor, floor_until};
pub use geometric::GeometricModel;
pub use kept::KeptRoutes;
pub use load::{Cargo, Traffic, expected_load, traffic};
pub use one_part::{
    CostTables, OnePartOptimum, OnePartSearch, one_part_bound, one_part_bound_until, relax_one_part,
};
pub use open::{nearest_on_tree, score_open, ways_home};
pub use score::{Score, score, score_with_tables};
