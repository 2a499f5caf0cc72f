//! How tuples travel: GPSR, shortest paths, ETX and RPL, and the tables of what routes cost.

#![deny(missing_docs)]

mod deprecated;
mod faces;
mod gpsr;
mod hop;
mod live;
mod router;
mod rpl;
mod shortcuts;
mod shortest;
mod sums;
mod tables;

#[allow(deprecated)]
pub use deprecated::{Region, connect, grow_compact, lay_out};
pub use hop::{Hop, HopMode};
pub use live::LiveGpsr;
pub use router::{Router, Routes};
pub use shortest::{UNREACHABLE, hop_distances};
pub use tables::HopTables;
