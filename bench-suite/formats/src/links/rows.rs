//! Links from a table with a row for each direction, or for each pair of nodes.

use std::borrow::Cow;

use super::cells::RowReader;
use super::columns::{Columns, SETTING};
use super::measurements::{MAX_MEASUREMENTS, Measurements};
use super::{matrix, names};
use crate::error::quoted;
use crate::refusal::Expected;
use crate::table::{Row, TextTable, is_missing};
use crate::tally::Tally;
use crate::{FormatError, LinkLayout};

const BY_POSITION: &str = "list each column's role in network.link_columns, where \"_\" skips one";

/// Returns the rows that the choice of columns rests on.
pub(super) fn sample<'a>(table: &TextTable<'a>) -> Vec<Row<'a>> {
    let mut cells = 0;
    let has_room = |row: &Row| {
        cells += row.cells.len();
        cells <= 100_000
    };
    table.rows().take(5000).flatten().take_while(has_room).collect()
}

pub(super) fn read(text: &str, setting: Option<&str>) -> Result<Measurements, FormatError> {
    let has_names = SETTING.header_test(setting)?;
    let mut table = TextTable::new(text, |row| names::is_header(row) || has_names(row));
    if let Some(links) = matrix::read(&table, setting)? {
        return Ok(links);
    }
    table.check_length(MAX_MEASUREMENTS)?;
    table.join_units_to_names();
    let (table, sample) = (&table, sample(&table));
    let refuse = |cause: FormatError| match cause.key {
        Some(_) => cause,
        None => Expected::Links.refuse_table(table, cause),
    };
    let first =
        table.rows().next().ok_or_else(|| refuse(FormatError::new("it has no links")))??;
    let columns = choose_columns(table, setting, &sample).map_err(refuse)?;
    let at_line = |line| move |why| FormatError::new(why).at_line(line);
    check_row(table, &first, columns).map_err(at_line(first.line)).map_err(refuse)?;
    let mut reader = RowReader::new(table, columns);
    reader.check_unit(table.header(), &sample).map_err(refuse)?;
    // Ids such as 1.0, 1.1 and 1.2 are names, not whole numbers saved as floats.
    let is_whole = |cell: &str| !cell.contains(['.', ',']) || table.whole_id(cell).is_some();
    let are_whole = sample.iter().all(|row| columns.ends.iter().all(|&at| is_whole(row.cell(at))));
    if !are_whole && columns.measure.is_none() && table.is_numeric(0) {
        return Err(refuse(FormatError::new("a link needs two ids and a measurement")));
    }
    let mut odd_ids = Tally::default();
    for row in table.rows() {
        let row = row?;
        for column in columns.ends.into_iter().filter(|&column| table.is_numeric(column)) {
            if !row.cell(column).starts_with(|first: char| first.is_ascii_digit()) {
                odd_ids.add(|| format!("{} on line {}", quoted(row.cell(column)), row.line));
            }
        }
        let [from, to] = columns.ends.map(|column| {
            let cell = row.cell(column);
            table.whole_id(cell).filter(|_| are_whole).map_or(Cow::Borrowed(cell), Cow::Owned)
        });
        let added = check_row(table, &row, columns).and_then(|()| reader.add(&row, [&from, &to]));
        let added = added.map_err(at_line(row.line));
        if row.line == first.line { added.map_err(refuse)? } else { added? }
    }
    let mut links = reader.finish();
    links.notices.extend(odd_ids.notice("ids read as nodes, though most others are numbers"));
    links.notices.extend(table.titles().iter().map(|title| skipped(title.line, title.text)));
    links.layout = LinkLayout {
        kind: "table",
        description: table.describe(table.header().is_some()),
        columns: columns.describe(table.header()),
        ..LinkLayout::default()
    };
    Ok(links)
}

/// Returns the notice for a line above the links, such as a title.
pub(super) fn skipped(line: usize, text: &str) -> String {
    format!("line {line}, {}, was not read as a link", quoted(text.trim()))
}

fn choose_columns(
    table: &TextTable,
    setting: Option<&str>,
    sample: &[Row],
) -> Result<Columns, FormatError> {
    let width = table.width().max(table.header().map_or(0, Row::width));
    let columns = match (setting, table.header()) {
        (Some(setting), header) => Columns::from_setting(setting, header, sample)?,
        (None, Some(header)) => Columns::from_header(header, sample)
            .map_err(|why| FormatError::new(why).at_line(header.line))?,
        (None, None) if width == 3 => Columns::plain(Some(("pdr", 2))),
        (None, None) if sample.iter().all(|row| row.width() == 2) => Columns::plain(None),
        (None, None) => {
            return Err(FormatError::new("the columns are ambiguous, as no header names them"));
        }
    };
    if setting.is_none_or(|setting| setting.contains('=')) {
        let used: Vec<usize> = columns.roles().map(|(_, column)| column).collect();
        table.check_header(Some(&used), BY_POSITION)?;
    } else if columns.reach() > width {
        let reach = columns.reach();
        return Err(SETTING.refuse(format!("it needs {reach} columns, but the rows have {width}")));
    }
    Ok(columns)
}

/// Refuses a row whose cells may have shifted. A row that only lacks its measurement passes.
pub(super) fn check_row(table: &TextTable, row: &Row, columns: Columns) -> Result<(), String> {
    // A row of one cell was written with another separator, and may well hold a link.
    if row.cells.len() < 2 {
        return Err(format!("{} is not a sender, a receiver and a ratio", quoted(row.text.trim())));
    }
    match columns.measure {
        Some((_, column))
            if is_missing(row.cell(column))
                && row.cells.len() <= table.width().max(columns.reach()) =>
        {
            Ok(())
        }
        None if row.width() > 2 => {
            Err(format!("{} has more than the two ids of the other rows", quoted(row.text.trim())))
        }
        _ => table.check_width(row, table.header(), columns.reach()),
    }
}
