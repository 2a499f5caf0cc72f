//! One figure or one table, made without the others.

use joinbench_records::experiment::Results;

use crate::view::View;
use crate::{Figure, Options, PlotError, Table, figures, tables};

/// Draws the figure of this name, such as `gap-by-planner`, and no other. If its panels take
/// several pages, the later ones are `NAME-2`, `NAME-3` and so on.
///
/// # Errors
/// Fails if the results hold no data for the figure, and then lists those that they can give.
pub fn figure(results: &Results, options: &Options, name: &str) -> Result<Figure, PlotError> {
    let drafts = drafts(results, options, name)?;
    let names: Vec<String> = drafts.iter().map(|draft| draft.name.clone()).collect();
    let found = figures::render(drafts)?.into_iter().find(|figure| figure.name == name);
    found.ok_or_else(|| PlotError::absent("figure", name, &names))
}

/// The names of the figures that these results can give. It draws none of them.
pub fn figure_names(results: &Results, options: &Options) -> Result<Vec<String>, PlotError> {
    Ok(drafts(results, options, "")?.into_iter().map(|draft| draft.name).collect())
}

fn drafts(
    results: &Results,
    options: &Options,
    wanted: &str,
) -> Result<Vec<figures::Draft>, PlotError> {
    figures::check(results)?;
    let options = Options { figures: vec![wanted.to_owned()], ..options.clone() };
    Ok(figures::all(&View::new(results, &options)?))
}

/// Makes the table of this name, such as `paired`, and no other. It has every column, and
/// [`Table::for_reading`] keeps those that are worth showing.
///
/// # Errors
/// Fails if the results hold no data for the table, and then lists those that they can give.
pub fn table(results: &Results, options: &Options, name: &str) -> Result<Table, PlotError> {
    match tables::all(&View::new(results, options)?, |table| table == name).pop() {
        Some(table) => Ok(table),
        None => Err(PlotError::absent("table", name, &table_names(results, options)?)),
    }
}

/// The names of the tables that these results can give.
pub fn table_names(results: &Results, options: &Options) -> Result<Vec<String>, PlotError> {
    let tables = tables::all(&View::new(results, options)?, |_| true);
    Ok(tables.into_iter().map(|table| table.name).collect())
}
