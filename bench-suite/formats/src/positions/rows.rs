//! Positions from a table.

use std::borrow::Cow;

use joinbench_geometry::Point;

use super::columns::{Columns, SETTING, bad_setting};
use super::names::coordinate_role;
use super::nodes::Nodes;
use super::{bare, degrees};
use crate::error::quoted;
use crate::table::{Row, TextTable, simplified};
use crate::{FormatError, LoadedDeployment, PositionLayout};

const TOTALS: [&str; 6] = ["total", "totals", "grandtotal", "sum", "mean", "average"];

pub(super) fn read(text: &str, setting: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let has_names = SETTING.header_test(setting)?;
    let table = TextTable::new(text, |row| names_coordinates(row) || has_names(row));
    let mut notices = Vec::new();
    let (columns, header) = choose_columns(&table, setting, &mut notices)?;
    let mut nodes = Nodes::new(columns.is_geographic);
    let reader = RowReader { table: &table, columns, header };
    let mut rows = table.rows().peekable();
    let mut previous: Option<Row> = None;
    while let Some(row) = rows.next().transpose()? {
        let ends = |row: &Row| is_footer(row, columns);
        if rows.peek().is_none() && ends(&row) && previous.as_ref().is_some_and(|row| !ends(row)) {
            notices.push(skipped(&row));
            break;
        }
        let (id, at) = reader.node(&row).map_err(|why| FormatError::new(why).at_line(row.line))?;
        nodes.push(id, at, row.line)?;
        previous = Some(row);
    }
    let titles = table.titles().iter().chain(table.header().filter(|_| header.is_none()));
    nodes.notices = account_for_titles(titles, nodes.coordinates().len())?;
    nodes.notices.extend(notices);
    if columns.z.is_some() {
        nodes.note_dropped_z();
    }
    if setting.is_none() && !columns.is_geographic {
        nodes.notices.extend(degrees_warning(nodes.coordinates(), columns, header.is_some()));
    }
    let unnamed = Columns { id: None, ..columns }.advice();
    let remedy = format!("give each node its own id, or number the rows with {unnamed}");
    nodes.finish(reader.layout(), &remedy)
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

fn names_coordinates(row: &Row) -> bool {
    let roles: Vec<&str> = row.cells.iter().filter_map(|name| coordinate_role(name)).collect();
    let has_both = |pair: [&str; 2]| pair.iter().all(|role| roles.contains(role));
    (has_both(["x", "y"]) || has_both(["lat", "lon"])) && !is_prose(row)
}

/// The columns, and the header unless it is only a title.
fn choose_columns<'a>(
    table: &'a TextTable,
    setting: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<(Columns, Option<&'a Row<'a>>), FormatError> {
    let header = table.header();
    if let Some(setting) = setting {
        let columns = Columns::from_setting(setting, header)?;
        let width = table.width().max(header.map_or(0, Row::width));
        if columns.reach() > width && width > 0 {
            let reach = columns.reach();
            return Err(bad_setting(format!(
                "it needs {reach} columns, but the rows have {width}"
            )));
        }
        return Ok((columns, header));
    }
    let header = header.filter(|header| !is_prose(header));
    let Some(header) = header else { return Ok((bare::guess(table, notices)?, None)) };
    let refuse = |message| FormatError::new(message).at_line(header.line);
    if let Some(columns) = Columns::from_header(header, notices).map_err(refuse)? {
        return Ok((columns, Some(header)));
    }
    let may_be_title = !table.separator().keeps_empty_cells() || header.text.contains(", ");
    let is_name = |cell: &str| coordinate_role(cell).is_some() || simplified(cell) == "id";
    if may_be_title && !header.cells.iter().any(|cell| is_name(cell)) {
        return Ok((bare::guess(table, notices)?, None));
    }
    let example = bare::guess(table, notices).unwrap_or(Columns::pair(Some(0), 1)).advice();
    Err(refuse(format!(
        "the header {} does not name both x and y, or both latitude and longitude. Say which \
         column is which with --set {example}, for example; \"_\" skips a column",
        quoted(header.text.trim())
    )))
}

struct RowReader<'a> {
    table: &'a TextTable<'a>,
    columns: Columns,
    header: Option<&'a Row<'a>>,
}

impl RowReader<'_> {
    fn node<'r>(&self, row: &'r Row) -> Result<(Option<&'r str>, Point), String> {
        let [x_role, y_role] = self.columns.roles();
        let x = self.coordinate(row, self.columns.x, x_role)?;
        let y = self.coordinate(row, self.columns.y, y_role)?;
        self.table.check_width(row, self.header, self.columns.reach())?;
        match self.columns.id.map(|column| row.cell(column)) {
            Some("") => Err("the id is missing".to_owned()),
            id => Ok((id, Point::new(x, y))),
        }
    }

    fn coordinate(&self, row: &Row, column: usize, role: &str) -> Result<f64, String> {
        let cell = row.cell(column);
        let (number, sign) = match self.columns.is_geographic {
            true => degrees::without_bearing(cell, role),
            false => (cell, 1.0),
        };
        let subject = || format!("{role} (column {})", column + 1);
        let read =
            if self.columns.is_geographic { TextTable::small_number } else { TextTable::number };
        match read(self.table, number) {
            Ok(Some(value)) => Ok(sign * value),
            Ok(None) => Err(format!("{} is missing in {}", subject(), quoted(row.text.trim()))),
            Err(cause) => Err(format!("{}: {cause}", subject())),
        }
    }

    fn layout(&self) -> PositionLayout {
        let description = self.table.describe(self.header.is_some());
        let columns = self.columns.describe(self.header);
        PositionLayout { kind: "table", description, columns, radio_range: None }
    }
}

fn is_footer(row: &Row, columns: Columns) -> bool {
    let says = |column, words: &[&str]| words.contains(&simplified(row.cell(column)).as_str());
    let is_total = says(0, &TOTALS) || columns.id.is_some_and(|id| says(id, &TOTALS));
    is_total || (row.width() == 1 && says(0, &["eof", "end"]))
}

fn skipped(row: &Row) -> String {
    format!("line {}, {}, was not read as a node", row.line, quoted(row.text.trim()))
}

/// Nothing above the data is passed over in silence, except a count that is right.
fn account_for_titles<'a>(
    titles: impl Iterator<Item = &'a Row<'a>>,
    nodes: usize,
) -> Result<Vec<String>, FormatError> {
    let mut notices = Vec::new();
    for row in titles {
        let Some(count) = row.cell(0).parse::<usize>().ok().filter(|_| row.width() == 1) else {
            notices.push(skipped(row));
            continue;
        };
        // A count often leaves out the base station.
        if row.cells.len() > 1 && count != nodes && count != nodes.saturating_sub(1) {
            let message = format!("the coordinates are missing in {}", quoted(row.text.trim()));
            return Err(FormatError::new(message).at_line(row.line));
        }
        if count != nodes {
            let line = row.line;
            notices.push(format!(
                "line {line} counts {count} nodes, but {nodes} follow and were read"
            ));
        }
    }
    Ok(notices)
}

fn degrees_warning(points: &[Point], columns: Columns, is_named: bool) -> Option<String> {
    let mut orders = degrees::likely_orders(points);
    // A column named x is the longitude, where a bare pair more often starts with the latitude.
    if is_named {
        orders.reverse();
    }
    let settings: Vec<String> = orders.iter().map(|&roles| columns.advice_as(roles, 0)).collect();
    (!settings.is_empty()).then(|| {
        format!(
            "the coordinates look like degrees of latitude and longitude, but were read as plain \
             x and y; to project them to metres, set {}",
            settings.join(" or ")
        )
    })
}
