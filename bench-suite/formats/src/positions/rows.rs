//! Positions from a table.

use joinbench_geometry::Point;
use joinbench_model::limits::MAX_NODES;

use super::columns::Columns;
use super::nodes::Nodes;
use super::{choice, degrees, wkt};
use crate::error::quoted;
use crate::refusal::Expected;
use crate::table::{Row, TextTable, simplified};
use crate::{FormatError, LoadedDeployment, PositionLayout};

const TOTALS: [&str; 6] = ["total", "totals", "grandtotal", "sum", "mean", "average"];

pub(super) fn read(text: &str, setting: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let mut notices = Vec::new();
    let table = choice::table(without_later_sections(text, &mut notices), setting)?;
    // A last row of totals is no node.
    table.check_length(MAX_NODES + 1)?;
    let refuse = |cause: FormatError| match cause.key {
        Some(_) => cause,
        None => Expected::Positions.refuse_table(&table, cause),
    };
    let (columns, header) = choice::columns(&table, setting, &mut notices).map_err(refuse)?;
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
        let node = reader.node(&row).map_err(|why| FormatError::new(why).at_line(row.line));
        // A fault in the very first row is more likely one of form than a slip.
        let (id, at) = if previous.is_none() { node.map_err(refuse)? } else { node? };
        nodes.push(id, at, row.line)?;
        previous = Some(row);
    }
    let titles = table.titles().iter().chain(table.header().filter(|_| header.is_none()));
    nodes.notices = account_for_titles(titles, nodes.coordinates().len())?;
    nodes.notices.extend(notices);
    if columns.z.is_some() {
        nodes.note_dropped_z();
    }
    if setting.is_none() && !columns.is_geographic && columns.x != columns.y {
        nodes.notices.extend(degrees_warning(nodes.coordinates(), columns, header.is_some()));
    }
    let unnamed = Columns { id: None, ..columns }.advice();
    let mut remedy = "give each node one row, with an id of its own".to_owned();
    // Without a header, nothing says that the numbers are coordinates at all.
    if header.is_some() || setting.is_some() {
        remedy += &format!(". If no two rows are of the same node, number them with {unnamed}");
    }
    let is_repeat = |error: &FormatError| error.message.ends_with(&remedy);
    let finished = nodes.finish(reader.layout(), &remedy);
    finished.map_err(|error| if is_repeat(&error) { refuse(error) } else { error })
}

/// In TSPLIB and CVRPLIB files, sections of demands or edges may follow the coordinates.
fn without_later_sections<'a>(text: &'a str, notices: &mut Vec<String>) -> &'a str {
    let Some((_, rest)) = text.split_once("NODE_COORD_SECTION") else { return text };
    if text.lines().any(|line| line.starts_with("EDGE_WEIGHT_TYPE") && line.contains("GEO")) {
        let notice = "GEO coordinates are degrees and minutes, but were read as plain x and y; for \
                      metres, write them as decimal degrees under the header id,lat,lon";
        notices.push(notice.to_owned());
    }
    let Some(found) = rest.find("_SECTION") else { return text };
    let end = text.len() - rest.len() + rest[..found].rfind('\n').unwrap_or(0);
    notices.push(format!("the sections after line {} were not read", text[..end].lines().count()));
    &text[..end]
}

struct RowReader<'a> {
    table: &'a TextTable<'a>,
    columns: Columns,
    header: Option<&'a Row<'a>>,
}

impl RowReader<'_> {
    fn node<'r>(&self, row: &'r Row) -> Result<(Option<&'r str>, Point), String> {
        let at = self.position(row)?;
        self.table.check_width(row, self.header, self.columns.reach())?;
        match self.columns.id.map(|column| row.cell(column)) {
            Some("") => Err("the id is missing".to_owned()),
            id => Ok((id, at)),
        }
    }

    fn position(&self, row: &Row) -> Result<Point, String> {
        let (Columns { x, y, .. }, [x_role, y_role]) = (self.columns, self.columns.roles());
        if x == y {
            let fault = || format!("{} is not a point such as POINT (1 2)", quoted(row.cell(x)));
            return wkt::point(row.cell(x)).ok_or_else(fault);
        }
        Ok(Point::new(self.coordinate(row, x, x_role)?, self.coordinate(row, y, y_role)?))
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
            Err(_) if degrees::has_minutes(cell) => Err(format!(
                "{}: {} has degrees and minutes; write decimal degrees, as degrees + minutes/60 + \
                 seconds/3600",
                subject(),
                quoted(cell)
            )),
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
