//! Tables of text as people save them: any usual separator and decimal mark, with comments,
//! titles, empty rows and perhaps a header.

mod checks;
mod head;
mod marks;
mod number;
mod separator;
mod setting;
mod split;

pub(crate) use number::{is_infinite, is_missing, is_number};
pub(crate) use setting::{ColumnSetting, simplified};
pub(crate) use split::{Row, Separator};

use crate::FormatError;
use head::{Head, Shape};
use marks::Marks;
use split::Splitter;

/// A table whose layout is known from its first rows. The rest are split as they are asked for.
#[derive(Clone, Debug)]
pub(crate) struct TextTable<'a> {
    text: &'a str,
    /// How many lines of the file stand above the text.
    lines_above: usize,
    separator: Separator,
    marks: Marks,
    shape: Shape,
    head: Head<'a>,
}

impl<'a> TextTable<'a> {
    /// Takes text from [`read_text`](crate::read_text).
    ///
    /// `is_header` says whether a row names the columns that the caller needs. If none does, the
    /// header is the row just above the data, provided that it has a word for each column.
    pub fn new(text: &'a str, is_header: impl Fn(&Row) -> bool) -> Self {
        let text = without_separator_line(text);
        Self::separated_by(separator::detect(text), text, is_header)
    }

    /// Does what [`Self::new`] does, where the separator is known.
    pub fn separated_by(
        separator: Separator,
        text: &'a str,
        is_header: impl Fn(&Row) -> bool,
    ) -> Self {
        let sample = separator::sample(text, separator);
        let shape = Shape::of(&sample);
        let head = Head::find(text, &sample, &shape, separator, &is_header);
        let data = &sample[sample.partition_point(|row| row.line <= head.last_line)..];
        let marks = Marks::of(data, separator);
        let mut table = TextTable { text, lines_above: 0, separator, marks, shape, head };
        // R quotes the names of its rows but not its numbers, and pandas indents the header.
        let is_marked = |header: &Row, first: &Row| {
            let is_r = header.text.starts_with('"') && first.text.starts_with('"');
            is_r && first.text.matches('"').count() < 2 * first.cells.len()
                || header.text.starts_with(' ')
                    && !first.text.starts_with(' ')
                    && table.counts_rows()
        };
        if table.header().zip(data.first()).is_some_and(|(header, first)| is_marked(header, first))
        {
            table.allow_row_names();
        }
        table
    }

    /// Returns a table with no rows, to read the numbers of a format that has only decimal points.
    pub fn with_decimal_points() -> Self {
        TextTable::new("", |_| false)
    }

    /// Numbers the rows as in a file in which the table's text starts on this line.
    pub fn starting_at(mut self, line: usize) -> Self {
        self.lines_above = line - 1;
        self.head.last_line += self.lines_above;
        self
    }

    /// Adds each unit in the row below the header to its column's name, as in `battery (mAh)`.
    pub fn join_units_to_names(&mut self) {
        let (Some(header), Some(units)) = (&mut self.head.header, self.head.units.take()) else {
            return;
        };
        // Between spaces, the first columns may have no unit at all.
        let blank = match self.separator.keeps_empty_cells() {
            true => 0,
            false => header.cells.len().saturating_sub(units.cells.len()),
        };
        for (name, unit) in header.cells[blank..].iter_mut().zip(&units.cells) {
            if !is_missing(unit) && !name.is_empty() {
                *name = format!("{name} ({unit})").into();
            }
        }
    }

    /// R and pandas give no name to the column of row names, so their header is one cell short.
    pub fn allow_row_names(&mut self) {
        let width = self.width();
        if let Some(header) = self.head.header.as_mut().filter(|row| row.cells.len() + 1 == width) {
            header.cells.insert(0, "".into());
        }
    }

    /// Whether the first column starts by counting the rows, from 0 or 1.
    pub fn counts_rows(&self) -> bool {
        let counts = |from: usize| {
            self.rows()
                .take(100)
                .flatten()
                .zip(from..)
                .all(|(row, at)| row.cell(0) == at.to_string())
        };
        counts(0) || counts(1)
    }

    pub fn separator(&self) -> Separator {
        self.separator
    }

    pub fn header(&self) -> Option<&Row<'a>> {
        self.head.header.as_ref()
    }

    /// The rows above the header or the data, such as a title or a count. Tell the user of them.
    pub fn titles(&self) -> &[Row<'a>] {
        &self.head.titles
    }

    /// The number of cells in most rows of data.
    pub fn width(&self) -> usize {
        self.shape.numeric.len()
    }

    /// Whether most of a column's first values are numbers.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.shape.numeric.get(column) == Some(&true)
    }

    /// Lists every row, with the titles and the header.
    pub fn rows_from_top(&self) -> Splitter<'a> {
        Splitter::new(self.text, self.lines_above + 1, self.separator)
    }

    /// The rows of data, of whatever width they have. A repeat of the header is passed over.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'a>, FormatError>> + '_ {
        let is_data = |row: &Row| {
            row.line > self.head.last_line && self.header().is_none_or(|top| top.text != row.text)
        };
        self.rows_from_top()
            .filter(move |row| match row {
                Ok(row) => is_data(row),
                Err(error) => error.line > Some(self.head.last_line),
            })
            .map(|row| row.map(|row| self.with_empty_cells(row)))
    }

    /// A cell's value: `None` if it is empty or says `NaN`, `n/a` or the like, and an error that
    /// quotes the cell if it is anything else but a finite number.
    pub fn number(&self, cell: &str) -> Result<Option<f64>, String> {
        self.marks.read(cell)
    }

    /// The id that a whole number written as a float stands for. A numeric column with gaps is
    /// often saved as floats, which turns node 7 into "7.0" or "7E+00".
    pub fn whole_id(&self, cell: &str) -> Option<String> {
        let is_float = cell.contains(['.', ',']) || cell.rfind('+') > Some(0);
        let number = self.number(is_float.then_some(cell)?).ok()??;
        (number.fract() == 0.0).then(|| number.to_string())
    }

    /// The value of an angle or a ratio. Neither has thousands, so in `48,137` the mark is decimal.
    pub fn small_number(&self, cell: &str) -> Result<Option<f64>, String> {
        let decimal =
            || cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite());
        self.number(cell).or_else(|cause| decimal().map(Some).ok_or(cause))
    }

    /// Describes the table, as in "a table separated by commas, with a header".
    pub fn describe(&self, has_header: bool) -> String {
        format!(
            "a table separated by {}, with {}{} header",
            self.separator.name(),
            if self.marks.comma { "decimal commas and " } else { "" },
            if has_header { "a" } else { "no" }
        )
    }

    /// Where single spaces separate cells, two in a short row enclose an empty one.
    fn with_empty_cells(&self, row: Row<'a>) -> Row<'a> {
        if self.separator != Separator::Spaces || row.cells.len() >= self.width() {
            return row;
        }
        let exact = Splitter::new(row.text, row.line, Separator::Char(' ')).flatten().next();
        // With a space at each end, either cell could be the absent one.
        let is_padded = row.text.starts_with(' ') && row.text.ends_with(' ');
        exact.filter(|exact| exact.width() == self.width() && !is_padded).unwrap_or(row)
    }
}

/// Drops Excel's `sep=;`, keeping its line end so that the others keep their numbers.
fn without_separator_line(text: &str) -> &str {
    let end = text.find('\n').unwrap_or(0);
    let first = text[..end].trim_start_matches('"');
    let is_hint = first.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="));
    if is_hint { &text[end..] } else { text }
}
