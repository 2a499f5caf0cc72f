//! The geometric model with its three points free to lie anywhere in the plane.
//!
//! This is the method code that the `gradient` and `variational` planners share: the cost with its
//! gradient, L-BFGS on it, and the choice of starts and sizes.

#![deny(missing_docs)]

mod bend;
mod breadth;
mod candidate;
mod descent;
mod explorer;
mod objective;
mod starts;

pub use bend::Bend;
pub use breadth::Breadth;
pub use candidate::Candidate;
pub use explorer::Explorer;
