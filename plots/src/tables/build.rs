//! What the tables of a view share: a row for each setting and planner.

use super::{Cell, Table};
use crate::view::{Group, View};

/// Each cell with its column's name.
pub type Row<'a> = Vec<(&'a str, Cell)>;

/// The rows of each combination of these swept keys, each led by the keys' values.
pub fn keyed<'v>(
    view: &'v View,
    keys: &[usize],
    mut table: Table,
    rows: impl Fn(&Group<'v>) -> Vec<Row<'v>>,
) -> Table {
    for group in view.split(&view.all(), keys) {
        let setting = keys.iter().map(|&key| {
            (
                view.swept()[key].key.as_str(),
                Cell::Setting(view.value(key, group.samples[0]).clone()),
            )
        });
        rows(&group).into_iter().for_each(|row| table.push(setting.clone().chain(row)));
    }
    table
}

/// A row for each planner, led by its label. `cells` gets its runs, and gives none to leave it out.
pub fn planner_rows<'v>(
    view: &View,
    group: &Group<'v>,
    cells: impl Fn(&Group<'v>) -> Row<'v>,
) -> Vec<Row<'v>> {
    let rows = view.planners.iter().enumerate().map(|(planner, shown)| {
        [vec![("planner", Cell::planner(shown))], cells(&group.of(planner))].concat()
    });
    rows.filter(|row| row.len() > 1).collect()
}

/// The name of a table that is either pooled or split by these keys.
pub fn named(name: &str, keys: &[usize]) -> String {
    if keys.is_empty() { name.to_owned() } else { format!("{name}-by-setting") }
}
