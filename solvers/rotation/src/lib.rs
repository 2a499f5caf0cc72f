//! Plans that put off a network's first death.
//!
//! A fixed plan wears out its own nodes. [`Rotation`] shares time among many open plans by a linear
//! program, whose prices for the nodes suggest new plans. [`Balanced`] spreads the wear of one.

#![deny(missing_docs)]

mod balanced;
mod draft;
mod load;
mod moves;
mod pricing;
mod rotating;
mod rotation;
mod routes;
mod start;
#[cfg(test)]
mod tests;
mod timetable;
mod zone;

pub use balanced::{Balanced, BalancedSettings};
pub use rotation::{Rotation, RotationSettings};

/// Lost tuples wear no node, so a search for long life would otherwise seek to lose them.
const MIN_YIELD: f64 = 0.9;
