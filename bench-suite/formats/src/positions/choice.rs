//! Choosing a table's header and columns, or saying why the user must.

use std::borrow::Cow;
use std::collections::HashSet;

use super::columns::{Columns, SETTING, bad_setting};
use super::names::{coordinate_role, id_columns};
use super::{bare, wkt};
use crate::table::{Row, Separator, TextTable, simplified};
use crate::{ColumnUse, FormatError};

const BY_POSITION: &str = "go by position, as in network.columns=\"id,x,y\", where \"_\" skips a \
                           column and degrees are \"lat\" and \"lon\"";

pub(super) fn table<'a>(
    text: &'a str,
    setting: Option<&str>,
) -> Result<TextTable<'a>, FormatError> {
    let has_names = SETTING.header_test(setting)?;
    let mut table = TextTable::new(text, |row| names_coordinates(row) || has_names(row));
    let names_points = |row: &Row| {
        row.cells.iter().any(|name| wkt::is_usual_name(name) && wkt::point(name).is_none())
    };
    if text.trim_end().lines().next_back().is_some_and(wkt::is_alone) {
        table = TextTable::separated_by(Separator::Char('\t'), text, names_points);
    } else if table.header().is_none() && !wkt::columns(&table).is_empty() {
        table = TextTable::new(text, names_points);
    }
    if has_row_names(&table) {
        table.allow_row_names();
    }
    Ok(table)
}

/// Whether the first cell of each row, if the header has no name for it, is the row's own name.
fn has_row_names(table: &TextTable) -> bool {
    let is_axis = |name: &Cow<str>| coordinate_role(name).is_some();
    let axis = table.header().and_then(|header| header.cells.iter().position(is_axis));
    let Some(axis) = axis else { return false };
    // Between commas, the extra cell may come from a decimal comma.
    let has_points = || table.rows().take(100).flatten().any(|row| row.text.contains('.'));
    let is_whole = table.separator() != Separator::Char(',') || has_points();
    match (axis, table.is_numeric(axis)) {
        (0, false) => true,
        (0, true) => is_whole && table.counts_rows(),
        (_, is_numeric) => !is_numeric && table.counts_rows(),
    }
}

/// The columns, and the header unless it is only a title.
pub(super) fn columns<'a>(
    table: &'a TextTable,
    setting: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<(Columns, Option<&'a Row<'a>>), FormatError> {
    if let Some(setting) = setting {
        return Ok((from_setting(table, setting)?, table.header()));
    }
    let header = table.header().filter(|header| !is_prose(header));
    let id = header.and_then(|header| id_column(table, header, notices));
    if let Some(header) = header {
        let refuse = |message| FormatError::new(message).at_line(header.line);
        if let Some(columns) = Columns::from_header(header, id, notices).map_err(refuse)? {
            table.check_header(Some(&columns.used()), BY_POSITION)?;
            refuse_shifted(table, columns).map_err(refuse)?;
            return Ok((columns, Some(header)));
        }
    }
    if let [column] = wkt::columns(table)[..] {
        return Ok((of_points(table, id, column, notices), header));
    }
    refuse_transposed(table)?;
    let is_title = |row: &&Row| {
        let is_name = |cell: &str| coordinate_role(cell).is_some() || simplified(cell) == "id";
        let may_be_title = !table.separator().keeps_empty_cells() || row.text.contains(", ");
        may_be_title && !row.cells.iter().any(|cell| is_name(cell))
    };
    match header.filter(|header| !is_title(header)) {
        None => Ok((bare::guess(table, notices)?, None)),
        Some(header) => Err(FormatError::new(
            "the header does not name both x and y, or both latitude and longitude. If two columns \
             are coordinates, set network.columns=\"x=NAME,y=NAME\" or \"lat=NAME,lon=NAME\", to \
             which \"id=NAME\" may be added",
        )
        .at_line(header.line)),
    }
}

/// Chooses the column of the ids. Names take the place of a row index if each node has its own.
fn id_column(table: &TextTable, header: &Row, notices: &mut Vec<String>) -> Option<usize> {
    let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
    let (Some(likelier), Some(other)) = id_columns(&names) else { return id_columns(&names).0 };
    let mut seen = HashSet::from([String::new()]);
    if !table.rows().flatten().all(|row| seen.insert(row.cell(likelier.max(other)).to_owned())) {
        return Some(0);
    }
    let [used, other] =
        [likelier, other].map(|at| ColumnUse::of_table("id", at, Some(header)).source);
    notices.push(format!("the ids were taken from {used}; for {other}, set network.columns"));
    Some(likelier)
}

/// A name of two words and a remark of two leave the header as wide as the rows.
fn refuse_shifted(table: &TextTable, columns: Columns) -> Result<(), String> {
    let first = columns.x.min(columns.y);
    let could_shift = first > 1 && table.is_numeric(first - 1);
    match columns.z.filter(|&z| z < table.width() && !table.is_numeric(z)) {
        Some(z) if could_shift && !table.separator().keeps_empty_cells() => Err(format!(
            "the columns are ambiguous: the header puts z over the text in column {}; {BY_POSITION}",
            z + 1
        )),
        _ => Ok(()),
    }
}

fn from_setting(table: &TextTable, setting: &str) -> Result<Columns, FormatError> {
    let columns = Columns::from_setting(setting, table.header())?;
    if setting.contains('=') {
        table.check_header(Some(&columns.used()), BY_POSITION)?;
    }
    let (reach, width) = (columns.reach(), table.width().max(table.header().map_or(0, Row::width)));
    if reach > width && width > 0 {
        return Err(bad_setting(format!("it needs {reach} columns, but the rows have {width}")));
    }
    Ok(columns)
}

fn of_points(
    table: &TextTable,
    id: Option<usize>,
    column: usize,
    notices: &mut Vec<String>,
) -> Columns {
    let is_geographic = wkt::is_in_degrees(table, column);
    let columns = Columns { id, x: column, y: column, z: None, is_geographic };
    let [[x, y], other] =
        [columns.roles(), Columns { is_geographic: !is_geographic, ..columns }.roles()];
    notices.push(format!(
        "the points were read as {x} and {y}; for {} and {}, set {}",
        other[0],
        other[1],
        columns.advice_as(other, 0)
    ));
    columns
}

/// Rows called x and y would otherwise pass for two nodes of those names.
fn refuse_transposed(table: &TextTable) -> Result<(), FormatError> {
    let rows: Vec<Row> = table.rows().take(5).flatten().collect();
    let labels: Vec<&str> = rows.iter().filter_map(|row| coordinate_role(row.cell(0))).collect();
    match rows.len() < 5 && has_pair(&labels) {
        true => Err(FormatError::new("its rows are named after coordinates, not after nodes")),
        false => Ok(()),
    }
}

/// A line such as "x y coordinates" describes the file, and not the order of its columns.
fn is_prose(row: &Row) -> bool {
    const WORDS: [&str; 8] =
        ["and", "are", "in", "of", "the", "coordinates", "locations", "positions"];
    let follows_word = |cell: &str| {
        let before = row.text.rsplit_once(cell).map_or("", |(before, _)| before);
        before.ends_with(' ') && !before.trim_end().ends_with([',', ';', '|'])
    };
    let is_word = |cell: &&Cow<str>| WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell));
    row.cells.iter().find(is_word).is_some_and(|cell| follows_word(cell))
}

pub(crate) fn names_coordinates(row: &Row) -> bool {
    let roles: Vec<&str> = row.cells.iter().filter_map(|name| coordinate_role(name)).collect();
    has_pair(&roles) && !is_prose(row)
}

fn has_pair(roles: &[&str]) -> bool {
    [["x", "y"], ["lat", "lon"]].iter().any(|pair| pair.iter().all(|role| roles.contains(role)))
}
