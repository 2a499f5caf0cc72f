//! What stands above a table's data: titles, a header and a row of units.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::number::{is_infinite, is_missing, is_number};
use super::separator::is_unsplit;
use super::split::{Row, Separator, Splitter, comment};

/// What most rows of a table look like.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    /// For each column, whether it holds numbers.
    pub numeric: Vec<bool>,
}

impl Shape {
    pub fn of(sample: &[Row]) -> Shape {
        let numbers = |row: &Row| row.cells.iter().filter(|cell| is_number(cell)).take(2).count();
        let most = sample.iter().map(numbers).max().unwrap_or(0);
        let data: Vec<&Row> = sample.iter().filter(|row| numbers(row) == most).collect();
        let mut tally = BTreeMap::new();
        for row in &data {
            *tally.entry(row.width()).or_insert(0) += 1;
        }
        let width = tally.into_iter().max_by_key(|&(_, rows)| rows).map_or(0, |(width, _)| width);
        let is_numeric = |column| {
            let values = data.iter().map(|row| row.cell(column)).filter(|cell| !is_missing(cell));
            let (all, numbers) = (values.clone().count(), values.filter(|c| is_number(c)).count());
            numbers > 0 && 2 * numbers >= all
        };
        Shape { numeric: (0..width).map(is_numeric).collect() }
    }

    fn width(&self) -> usize {
        self.numeric.len()
    }

    fn numeric_cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        (0..self.width()).filter(|&column| self.numeric[column]).map(|column| row.cell(column))
    }

    fn fits(&self, row: &Row) -> bool {
        let has_numbers = self.numeric.contains(&true);
        has_numbers && row.width() == self.width() && self.numeric_cells(row).all(is_number)
    }

    /// A damaged row of data is no title: it must be refused, not skipped.
    fn is_title(&self, row: &Row) -> bool {
        let is_word = |cell: &&str| {
            cell.starts_with(char::is_alphabetic) && !is_missing(cell) && !is_infinite(cell)
        };
        let words = self.numeric_cells(row).filter(is_word).count();
        let numbers = self.numeric_cells(row).filter(|cell| is_number(cell)).count();
        let first = row.cell(0);
        let is_count = first.parse::<u64>().is_ok();
        let may_be_name =
            self.numeric.first() == Some(&false) && row.cells.len() > 1 && !first.contains(' ');
        match row.width() {
            _ if self.fits(row) => false,
            1 => is_count || !(is_number(first) || is_unsplit(first) || may_be_name),
            _ if first.ends_with([':', '=']) || [":", "="].contains(&row.cell(1)) => true,
            width if width == self.width() => words > numbers,
            _ => words >= numbers.max(1),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Head<'a> {
    pub header: Option<Row<'a>>,
    /// The row of units below the header.
    pub units: Option<Row<'a>>,
    pub titles: Vec<Row<'a>>,
    /// Data start below this line.
    pub last_line: usize,
}

impl<'a> Head<'a> {
    pub fn find(
        text: &'a str,
        sample: &[Row<'a>],
        shape: &Shape,
        separator: Separator,
        is_header: &dyn Fn(&Row) -> bool,
    ) -> Head<'a> {
        let first_fit = sample.iter().position(|row| shape.fits(row)).unwrap_or(sample.len());
        // The first row that fits may itself be a header, of numbered columns.
        let candidates = sample.iter().take(first_fit + 1).enumerate();
        let named = candidates
            .map(|(index, row)| (index, as_header(row, shape.width(), separator)))
            .filter(|(_, row)| is_header(row))
            .min_by_key(|(index, row)| (row.width().abs_diff(shape.width()), usize::MAX - index));
        if let Some((index, header)) = named {
            let units =
                sample.get(index + 1).filter(|row| shape.numeric.contains(&true) && is_units(row));
            let last_line = units.unwrap_or(&header).line;
            let (units, titles) = (units.cloned(), sample[..index].to_vec());
            return Head { header: Some(header), units, titles, last_line };
        }
        let mut titles: Vec<Row> =
            sample.iter().take_while(|row| shape.is_title(row)).cloned().collect();
        let last_line = titles.last().map_or(0, |row| row.line);
        let first_data = sample.get(titles.len()).map_or(0, |row| row.line);
        let header = commented_header(text, first_data, shape.width(), separator, is_header);
        let header = header.or_else(|| {
            let row = as_header(titles.last()?, shape.width(), separator);
            let is_names = row.width() >= shape.width().max(2)
                && (separator.keeps_empty_cells() || row.width() == shape.width())
                && !row.cells.iter().any(|cell| is_number(cell));
            is_names.then(|| titles.pop().and(Some(row)))?
        });
        Head { header, units: None, titles, last_line }
    }
}

/// A header in a comment above the data, such as `# id x y` or `#,x,y`.
fn commented_header<'a>(
    text: &'a str,
    first_data: usize,
    width: usize,
    separator: Separator,
    is_header: &dyn Fn(&Row) -> bool,
) -> Option<Row<'a>> {
    let above = (1..first_data).zip(text.lines());
    let comments = above.filter_map(|(line, text)| Some((line, comment(text)?)));
    let read = |(line, text): (usize, &'a str)| {
        // As in `# columns: id x y`.
        let names = text.split_once(": ").map_or(text, |(_, names)| names);
        [separator, Separator::Mixed].into_iter().find_map(|separator| {
            let row = Splitter::new(names, line, separator).next()?.ok()?;
            let row = as_header(&row, width, separator);
            (row.width() == width && is_header(&row)).then_some(row)
        })
    };
    comments.filter_map(read).last()
}

/// Where spaces separate cells, a name such as `Node ID` or `x (m)` is still one cell.
fn as_header<'a>(row: &Row<'a>, width: usize, separator: Separator) -> Row<'a> {
    if separator.keeps_empty_cells() {
        return row.clone();
    }
    let mut cells: Vec<Cow<str>> = Vec::new();
    for cell in &row.cells {
        let is_unit = ["(m)", "[m]", "(deg)", "[deg]", "(°)", "[°]"].contains(&&**cell);
        let may_join = row.width() > width
            && (cell.starts_with(['(', '[']) || cell.eq_ignore_ascii_case("id"));
        match cells.last_mut() {
            Some(name) if is_unit || may_join => *name = Cow::Owned(format!("{name} {cell}")),
            _ => cells.push(cell.clone()),
        }
    }
    let resplit = |separator| Splitter::new(row.text, row.line, separator).next()?.ok();
    let mut others = [Separator::Gaps, Separator::Spaces].into_iter().filter_map(resplit);
    let other = others.find(|other| cells.len() != width && other.width() == width);
    other.filter(|other| other.width() != row.width()).unwrap_or(Row { cells, ..row.clone() })
}

fn is_units(row: &Row) -> bool {
    const UNITS: [&str; 11] =
        ["", "-", "m", "km", "ft", "s", "°", "deg", "degrees", "metres", "meters"];
    let first = row.cell(0).to_lowercase();
    let starts_as_units = UNITS.contains(&first.as_str())
        || first.starts_with(['(', '['])
        || first.starts_with("unit");
    starts_as_units
        && !row.text.contains(|next: char| next.is_ascii_digit())
        && !row.cells.iter().any(|cell| is_infinite(cell))
}
