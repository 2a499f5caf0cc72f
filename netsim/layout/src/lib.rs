//! From a plan's shape to real nodes (§4.2.1), the growth of regions, and places to draw nodes at.

#![deny(missing_docs)]

mod deprecated;
mod drawing;
mod fitted;
mod growth;
mod literal;
mod refit;
mod shapes;
mod trajectory;

#[allow(deprecated)]
pub use deprecated::lay_out_turns;
pub use drawing::graph_layout;
pub use growth::{Region, connect, connect_among};
pub use refit::{LayoutCache, LiveNodes};
pub use shapes::{lay_out, lay_out_again, lay_out_shifts};
