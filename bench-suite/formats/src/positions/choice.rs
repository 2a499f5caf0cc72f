//! Choosing a table's header and columns, or saying why the user must.

use std::borrow::Cow;

use super::columns::{Columns, SETTING, bad_setting};
use super::names::{coordinate_role, id_column};
use super::{bare, wkt};
use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, Separator, TextTable, simplified};

const BY_POSITION: &str = "go by position, as in network.columns=\"id,x,y\", where \"_\" skips a \
                           column and degrees are \"lat\" and \"lon\"";

pub(super) fn table<'a>(
    text: &'a str,
    setting: Option<&str>,
) -> Result<TextTable<'a>, FormatError> {
    let has_names = SETTING.header_test(setting)?;
    let mut table = TextTable::new(text, |row| names_coordinates(row) || has_names(row));
    if table.header().is_none() && !wkt::columns(&table).is_empty() {
        table = TextTable::new(text, |row| {
            row.cells.iter().any(|name| wkt::is_usual_name(name) && wkt::point(name).is_none())
        });
    }
    // Between commas, the extra cell may come from a decimal comma.
    let starts_with_axis =
        table.header().and_then(|header| coordinate_role(header.cell(0))).is_some();
    if starts_with_axis && table.separator() != Separator::Char(',') && table.counts_rows() {
        table.allow_row_names();
    }
    Ok(table)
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
    if let Some(header) = header {
        let refuse = |message| FormatError::new(message).at_line(header.line);
        if let Some(columns) = Columns::from_header(header, notices).map_err(refuse)? {
            table.check_header(Some(&columns.used()), BY_POSITION)?;
            return Ok((columns, Some(header)));
        }
    }
    if let [column] = wkt::columns(table)[..] {
        return Ok((of_points(table, header, column, notices), header));
    }
    refuse_transposed(table)?;
    let is_title = |row: &&Row| {
        let is_name = |cell: &str| coordinate_role(cell).is_some() || simplified(cell) == "id";
        let may_be_title = !table.separator().keeps_empty_cells() || row.text.contains(", ");
        may_be_title && !row.cells.iter().any(|cell| is_name(cell))
    };
    match header.filter(|header| !is_title(header)) {
        None => Ok((bare::guess(table, notices)?, None)),
        Some(header) => Err(no_coordinates(table, header)),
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
    header: Option<&Row>,
    column: usize,
    notices: &mut Vec<String>,
) -> Columns {
    let names: Vec<&str> = header.iter().flat_map(|row| &row.cells).map(|name| &**name).collect();
    let is_geographic = wkt::is_in_degrees(table, column);
    let columns = Columns { id: id_column(&names), x: column, y: column, z: None, is_geographic };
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

/// A row for each coordinate, and a column for each node.
fn refuse_transposed(table: &TextTable) -> Result<(), FormatError> {
    let rows: Vec<Row> = table.rows().take(5).flatten().collect();
    let labels: Vec<&str> = rows.iter().filter_map(|row| coordinate_role(row.cell(0))).collect();
    let numbers = (0..table.width()).filter(|&column| table.is_numeric(column)).count();
    let is_flat = (2..=3).contains(&rows.len()) && numbers > 4;
    if rows.len() < 5 && (has_pair(&labels) || is_flat) {
        let message = format!(
            "the table looks transposed, with a column for each node; save it with a row for each. \
             If the rows are the nodes, {BY_POSITION}"
        );
        return Err(FormatError::new(message).at_line(rows[0].line));
    }
    Ok(())
}

/// Names that are not those of coordinates are no ground for suggesting any.
fn no_coordinates(table: &TextTable, header: &Row) -> FormatError {
    let first = table.rows().flatten().next();
    let numeric = (0..table.width()).filter(|&column| table.is_numeric(column)).take(12);
    let cell = |column| {
        Some(format!("{} = {}", quoted(header.cell(column)), first.as_ref()?.cell(column)))
    };
    let numbers: Vec<String> = numeric.filter_map(cell).collect();
    let advice = match numbers.len() {
        0 | 1 => "nor do two columns hold numbers".to_owned(),
        _ => format!(
            "the first row has {}. If two of these are coordinates, set \
             network.columns=\"x=NAME,y=NAME\" or \"lat=NAME,lon=NAME\"; \"id=NAME\" may be added",
            numbers.join(", ")
        ),
    };
    FormatError::new(format!(
        "the header {} does not name both x and y, or both latitude and longitude; {advice}",
        quoted(header.text.trim())
    ))
    .at_line(header.line)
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
