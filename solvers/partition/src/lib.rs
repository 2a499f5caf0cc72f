//! Open plans for an equality. Tuples of different keys need never meet, so each part joins its own
//! keys, most often on a single node.
//!
//! `keys` says how much room some keys need at their fullest, `packing` fills nodes with them in a
//! given order, and `part` wires each part up. [`Partition`] and [`Ght`] choose the order.

#![deny(missing_docs)]

mod ght;
mod keys;
mod packing;
mod part;
mod partition;
#[cfg(test)]
mod tests;

pub use ght::{Ght, GhtSettings};
pub use partition::{Partition, PartitionSettings};
