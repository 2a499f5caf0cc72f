//! The largest simulations accepted. Past these, work is refused before it starts.

use joinbench_model::Query;

use crate::SimError;

/// The tuples of both tables, windows included. They take about 40 bytes each.
pub const MAX_TUPLES: u64 = 25_000_000;
/// The results of one round.
pub const MAX_RESULTS: u64 = 2_000_000_000;
/// The hops of one round.
pub const MAX_HOPS: u64 = 100_000_000_000;
/// The hops of a lifetime that is stepped tuple by tuple, each with its energy.
pub const MAX_STEPPED_HOPS: u64 = 2_000_000_000;
/// The arrivals of such a lifetime.
pub const MAX_ARRIVALS: u64 = 200_000_000;
/// The hops of all the distinct routes of one plan. They take 4 bytes each, or 8 with costs.
pub const MAX_ROUTE_HOPS: u64 = 250_000_000;

/// Refuses a query with too many results to move one by one, before any tuple is made.
pub fn require_playable(query: &Query) -> Result<(), SimError> {
    require_within(query.results(), MAX_RESULTS, "results")
}

pub(crate) fn require_within(amount: f64, limit: u64, unit: &'static str) -> Result<(), SimError> {
    if amount <= limit as f64 { Ok(()) } else { Err(SimError::TooLarge { amount, limit, unit }) }
}
