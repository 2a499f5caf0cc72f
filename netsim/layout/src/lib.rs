//! From a plan's shape to real nodes (§4.2.1), and the growth of regions.

#![deny(missing_docs)]

mod fitted;
mod growth;
mod literal;
mod shapes;
mod trajectory;

pub use growth::{Region, connect};
pub use shapes::{lay_out, lay_out_turns};
