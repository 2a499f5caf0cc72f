//! The paper's quartet search (§3.2.4): every node triple (Cr, Cs, Cq) and every region size.
//!
//! Both planners return the optimum of the geometric model, which is no optimum on the network.
//! With unequal memories the model starts from the fewest nodes that could have room, and the layout
//! grows the region until it has.

#![deny(missing_docs)]

mod brute_force;
mod cell;
mod junction;
mod min_plus;
mod pruned;
mod quartet;
mod relaxation;

pub use brute_force::BruteForce;
pub use pruned::Exhaustive;
