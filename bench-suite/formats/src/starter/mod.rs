//! First scenarios: the paper's query, scaled to a user's own network.

mod disk;
mod links;
mod template;

pub use disk::starter_scenario;
pub use links::starter_for_links;
