//! How tuples travel: GPSR, shortest paths, trajectories, hop tables, and the layout of a plan's
//! shape on real nodes.

mod faces;
mod gpsr;
mod growth;
mod layout;
mod router;
mod shortest;
mod tables;
mod trajectory;

pub use growth::{Region, connect, grow_compact};
pub use layout::lay_out;
pub use router::{Hop, HopMode, Router, Routes};
pub use shortest::{UNREACHABLE, hop_distances};
pub use tables::HopTables;
