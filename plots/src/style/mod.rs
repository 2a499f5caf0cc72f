//! How figures look: the built-in style of each planner, and what a reader's style file changes.

mod planners;
mod sheet;
mod values;

pub use planners::{family, styles};
pub use sheet::StyleSheet;
pub use values::ReferenceLine;
