//! Open plans for an equality. Tuples of different keys need never meet, so each part joins its own
//! keys, most often on one node or two.
//!
//! `keys` says how much room some keys need at their fullest, `packing` puts keys on given nodes,
//! and `wiring` leads the tables there. [`Ght`] picks the nodes at random. [`Partition`] follows the
//! linear program over pairs of stores, and `greedy` places the keys that its rounding leaves over.

#![deny(missing_docs)]

mod ght;
mod greedy;
mod keys;
mod numbering;
mod packing;
mod partition;
#[cfg(test)]
mod tests;
mod wiring;

pub use ght::{Ght, GhtSettings};
pub use partition::{Partition, PartitionSettings, plan_at};
