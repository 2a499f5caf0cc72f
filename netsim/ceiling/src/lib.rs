//! A proven ceiling on the time to a network's first death.
//!
//! Put a price on each node's battery. Any lower bound on the price of a round then limits how many
//! rounds the batteries can pay for. [`Ceiling::find`] searches for the prices that give the lowest
//! limit, with several such bounds, and [`Upgrade`] finds the batteries that would raise it.
//!
//! The prices come from column generation. A planner can use the same [`Generator`] with real plans
//! for columns, and on a small network [`RouteTable`] gives it the cheapest plan at any prices.

#![deny(missing_docs)]

mod bound;
mod ceiling;
mod deprecated;
mod flows;
mod generation;
mod master;
mod prepared;
mod regions;
mod relaxation;
mod route_table;
mod routed;
mod routes;
mod store_prices;
#[cfg(test)]
mod tests;
mod tree;
mod upgrade;
mod wear;

pub use ceiling::{Ceiling, NoCeiling};
#[allow(deprecated)]
pub use deprecated::ceiling;
pub use generation::Generator;
pub use master::{Column, Mix};
pub use route_table::RouteTable;
pub use routes::SinkRoutes;
pub use upgrade::Upgrade;
pub use wear::{HopPrices, WearModel};
