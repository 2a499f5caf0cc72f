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

type Maker = fn(&View, &[usize]) -> Table;

/// Each table's name, and how it is made from a view and the swept keys that vary.
const TABLES: [(&str, Maker); 10] = [
    ("summary", |view, _| summary::by_planner(view, &[])),
    ("lifetime", lifetime::table),
    ("references", summary::references),
    ("causes", |view, _| summary::causes(view)),
    ("paired", |view, _| paired::table(view, &[])),
    ("summary-by-setting", summary::by_planner),
    ("paired-by-setting", paired::table),
    ("radio", summary::radio),
    ("exponents", |view, _| growth::table(view)),
    ("remarks", |view, _| summary::remarks(view)),
];

/// Every table that has rows and a wanted name. The summary comes first.
pub(crate) fn all(view: &View, is_wanted: impl Fn(&str) -> bool) -> Vec<Table> {
    let varied = view.varied();
    let applies = |name: &str| !(varied.is_empty() && name.ends_with("-by-setting"));
    let makers = TABLES.iter().filter(|(name, _)| is_wanted(name) && applies(name));
    makers.map(|(_, make)| make(view, &varied)).filter(|table| table.len() > 0).collect()
}
