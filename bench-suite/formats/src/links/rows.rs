//! Links from a table with a row for each direction.

use std::borrow::Cow;
use std::collections::HashSet;

use super::columns::{Columns, SETTING, names_ends};
use super::measurements::{Measurements, Quality};
use crate::error::quoted;
use crate::table::{Row, TextTable, is_missing, is_number};
use crate::tally::Tally;
use crate::{FormatError, LinkLayout};

const BY_POSITION: &str = "go by position, as in network.link_columns=\"src,dst,_,pdr\"";

pub(super) fn read(text: &str, setting: Option<&str>) -> Result<Measurements, FormatError> {
    let has_names = SETTING.header_test(setting)?;
    let table = TextTable::new(text, |row| names_ends(row) || has_names(row));
    let columns = choose_columns(&table, setting)?;
    let (mut links, mut unmeasured) = (Measurements::default(), Tally::default());
    // Ids such as 1.0, 1.1 and 1.2 are names, not whole numbers saved as floats.
    let is_whole = |cell: &str| !cell.contains(['.', ',']) || table.whole_id(cell).is_some();
    let are_whole = (table.rows().take(500).flatten())
        .all(|row| is_whole(row.cell(columns.src)) && is_whole(row.cell(columns.dst)));
    for row in table.rows() {
        let row = row?;
        let id = |column| {
            let cell = row.cell(column);
            table.whole_id(cell).filter(|_| are_whole).map_or(Cow::Borrowed(cell), Cow::Owned)
        };
        let mut add = || {
            let Some(quality) = quality_of(&table, &row, columns)? else {
                unmeasured.add_line(row.line);
                return Ok(());
            };
            let ends = links.ends(&id(columns.src), &id(columns.dst))?;
            links.push(ends, quality, row.line)
        };
        add().map_err(|why| FormatError::new(why).at_line(row.line))?;
    }
    links.notices.extend(table.titles().iter().map(|title| {
        format!("line {}, {}, was not read as a link", title.line, quoted(title.text.trim()))
    }));
    links.notices.extend(unmeasured.notice("links left out, for want of a delivery ratio"));
    links.layout = LinkLayout {
        kind: "table",
        description: table.describe(table.header().is_some()),
        columns: columns.describe(table.header()),
        ..LinkLayout::default()
    };
    Ok(links)
}

/// How far a table that does not say so looks like links.
pub(crate) enum Likeness {
    None,
    /// Its first two columns hold pairs that come both ways round. So do a lattice's.
    Pairs,
    /// It has no header, and the only other column holds ratios.
    Links,
}

pub(crate) fn likeness(text: &str) -> Likeness {
    let table = TextTable::new(text, |_| false);
    let rows: Vec<Row> = table.rows().take(10_000).flatten().collect();
    let pairs: HashSet<_> = rows.iter().map(|row| (row.cell(0), row.cell(1))).collect();
    if table.width() < 3 || !pairs.iter().any(|&(a, b)| a != b && pairs.contains(&(b, a))) {
        return Likeness::None;
    }
    let values: HashSet<&str> = rows.iter().map(|row| row.cell(2)).collect();
    let is_ratio = |cell: &&str| {
        table.small_number(cell).is_ok_and(|value| Quality::ratio(value.unwrap_or(0.0)).is_ok())
    };
    let is_bare = table.width() == 3 && table.header().is_none() && table.is_numeric(2);
    let has_ratios = !table.is_numeric(1) || (values.len() > 2 && values.iter().all(is_ratio));
    if is_bare && has_ratios { Likeness::Links } else { Likeness::Pairs }
}

fn choose_columns(table: &TextTable, setting: Option<&str>) -> Result<Columns, FormatError> {
    let first = table.rows().next().ok_or_else(|| FormatError::new("it has no links"))??;
    let width = table.width().max(table.header().map_or(0, Row::width));
    let ask = |why: String, line| {
        let advice = "Say which is which, as in network.link_columns=\"src,dst,pdr\"; \"_\" skips \
                      a column, and \"percent\" or \"etx\" may stand for \"pdr\"";
        FormatError::new(format!("{why}. {advice}")).at_line(line)
    };
    match (setting, table.header()) {
        (Some(setting), header) => match Columns::from_setting(setting, header)? {
            columns if setting.contains('=') => {
                let used = [columns.src, columns.dst, columns.value];
                table.check_header(Some(&used), BY_POSITION).map(|()| columns)
            }
            columns if columns.reach() <= width => Ok(columns),
            columns => Err(SETTING.refuse(format!(
                "it needs {} columns, but the rows have {width}",
                columns.reach()
            ))),
        },
        (None, Some(header)) => {
            let columns = Columns::from_header(header).map_err(|why| ask(why, header.line))?;
            table.check_header(Some(&[columns.src, columns.dst, columns.value]), BY_POSITION)?;
            match header.cell(columns.value) {
                name if name.contains('%') || name.to_lowercase().contains("percent") => {
                    let why = format!("{} holds percentages", quoted(name));
                    Err(FormatError::new(percent_advice(&why, columns)).at_line(header.line))
                }
                _ => Ok(columns),
            }
        }
        (None, None) if width == 3 => Ok(Columns::PLAIN),
        (None, None) => {
            let why = format!(
                "the columns are ambiguous: a link is a sender, a receiver and a delivery ratio, \
                 but {} has {} cells and no header names them",
                quoted(first.text.trim()),
                first.width()
            );
            Err(ask(why, first.line))
        }
    }
}

/// `None` if the row has no measurement.
pub(super) fn quality_of(
    table: &TextTable,
    row: &Row,
    columns: Columns,
) -> Result<Option<Quality>, String> {
    let cell = row.cell(columns.value);
    // A row of one cell was written with another separator, and may well hold a link.
    if is_missing(cell) && (2..=table.width().max(columns.reach())).contains(&row.cells.len()) {
        return Ok(None);
    }
    table.check_width(row, table.header(), columns.reach())?;
    if row.cells.len() < 2 {
        return Err(format!("{} is not a sender, a receiver and a ratio", quoted(row.text.trim())));
    }
    let percentage = cell.strip_suffix('%').map(str::trim).filter(|number| is_number(number));
    if percentage.is_some() && columns.measure != "percent" {
        return Err(percent_advice(&format!("{} is a percentage", quoted(cell)), columns));
    }
    let Some(value) = table.small_number(percentage.unwrap_or(cell))? else { return Ok(None) };
    let quality = match columns.measure {
        "etx" => Quality::etx(value),
        "percent" => Quality::ratio(value / 100.0)
            .map_err(|_| format!("the percentage {value:?} is outside 0 to 100")),
        _ if (0.0..=100.0).contains(&value) => {
            Quality::ratio(value).map_err(|why| percent_advice(&why, columns))
        }
        _ => Quality::ratio(value),
    };
    quality.map(Some)
}

fn percent_advice(why: &str, columns: Columns) -> String {
    let setting = Columns { measure: "percent", ..columns }.advice();
    format!("{why}; give ratios from 0 to 1, or for a table of percentages set {setting}")
}
