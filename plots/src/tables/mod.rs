//! Tables of statistics, and their forms as text.

mod build;
mod columns;
mod formats;
pub(crate) mod growth;
mod latex;
mod lifetime;
mod paired;
mod reading;
mod runs;
mod summary;
mod table;

pub(crate) use build::{keyed, planner_rows};
pub use columns::column_names;
pub use runs::runs_csv;
pub use summary::summary;
pub(crate) use table::Cell;
pub use table::Table;

use crate::view::View;

/// Every table that has rows. The summary comes first.
pub(crate) fn all(view: &View) -> Vec<Table> {
    let varied = view.varied();
    let mut tables = vec![
        summary::by_planner(view, &[]),
        lifetime::table(view, &varied),
        summary::references(view, &varied),
        summary::causes(view),
        paired::table(view, &[]),
    ];
    if !varied.is_empty() {
        tables.extend([summary::by_planner(view, &varied), paired::table(view, &varied)]);
    }
    tables.extend([growth::table(view), summary::remarks(view)]);
    tables.retain(|table| table.len() > 0);
    tables
}
