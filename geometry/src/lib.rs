//! Points, curves and spatial search in the plane.
//!
//! A curve's *moment* is F = ∫|z| ds, taken about the origin. Callers put the sink there.

#![deny(missing_docs)]

mod curve;
mod disk;
mod fermat;
mod geodesic;
mod index;
mod point;
mod predicates;
mod quadrature;
mod rect;
mod segment;

pub use curve::Curve;
pub use disk::mean_distance_to_disk;
pub use fermat::{fermat_weber, weighted_mean};
pub use geodesic::Geodesic;
pub use index::SpatialIndex;
pub use point::Point;
pub use predicates::{compare_bearings, within_diameter_circle};
pub use quadrature::integrate;
pub use rect::Rect;
pub use segment::{Measure, Segment};
