//! The largest simulations accepted. Past these, work is refused before it starts.

use crate::SimError;

/// The tuples of both tables, windows included. They take about 40 bytes each.
pub const MAX_TUPLES: u64 = 25_000_000;
/// The results of one round.
pub const MAX_RESULTS: u64 = 2_000_000_000;
/// The hops of one tuple-by-tuple run.
pub const MAX_HOPS: u64 = 100_000_000_000;
/// The arrivals of one tuple-by-tuple run, which are numbered in 32 bits.
pub const MAX_ARRIVALS: u64 = 4_000_000_000;
/// The hops of all the distinct routes of one placement. They take 4 bytes each.
pub const MAX_ROUTE_HOPS: u64 = 250_000_000;

pub(crate) fn require_within(amount: f64, limit: u64, unit: &'static str) -> Result<(), SimError> {
    if amount <= limit as f64 { Ok(()) } else { Err(SimError::TooLarge { amount, limit, unit }) }
}
