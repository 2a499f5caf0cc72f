//! Tables of text as people save them: any usual separator and decimal mark, with comments,
//! titles, empty rows and perhaps a header.

mod head;
mod marks;
mod number;
mod separator;
mod setting;
mod split;

pub(crate) use number::{is_missing, is_number};
pub(crate) use setting::{ColumnSetting, simplified};
pub(crate) use split::{Row, Separator};

use crate::FormatError;
use crate::error::quoted;
use head::{Head, Shape};
use marks::Marks;
use split::Splitter;

/// A table whose layout is known from its first rows. The rest are split as they are asked for.
#[derive(Clone, Debug)]
pub(crate) struct TextTable<'a> {
    text: &'a str,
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

    /// The same where the separator is known.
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
        let mut table = TextTable { text, separator, marks, shape, head };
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

    /// The rows of data, of whatever width they have. A repeat of the header is passed over.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'a>, FormatError>> + '_ {
        let is_data = |row: &Row| {
            row.line > self.head.last_line && self.header().is_none_or(|top| top.text != row.text)
        };
        Splitter::new(self.text, 1, self.separator)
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

    /// The id that a whole number with a decimal mark stands for. A numeric column with gaps is
    /// often saved as floats, which turns node 7 into "7.0".
    pub fn whole_id(&self, cell: &str) -> Option<String> {
        let number = self.number(Some(cell).filter(|cell| cell.contains(['.', ',']))?).ok()??;
        (number.fract() == 0.0).then(|| number.to_string())
    }

    /// The value of an angle or a ratio. Neither has thousands, so in `48,137` the mark is decimal.
    pub fn small_number(&self, cell: &str) -> Result<Option<f64>, String> {
        let decimal =
            || cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite());
        self.number(cell).or_else(|cause| decimal().map(Some).ok_or(cause))
    }

    /// Refuses a header with more names than the rows have cells: a name of two words would put
    /// those after it over the wrong columns. If only some columns matter, they are `used`.
    pub fn check_header(&self, used: Option<&[usize]>, remedy: &str) -> Result<(), FormatError> {
        let Some(header) = self.header().filter(|header| header.width() > self.width()) else {
            return Ok(());
        };
        let (names, sample) = (header.width(), self.rows().take(500).flatten());
        let full: Vec<Row> = sample.filter(|row| row.cells.len() >= names).collect();
        let is_sound = if used.is_some_and(|used| self.cannot_shift(used, names - self.width())) {
            true
        } else if self.separator.keeps_empty_cells() {
            // Rows may stop early.
            !full.is_empty() || used.is_none()
        } else {
            let ends_in_remark = |row: &Row| !is_number(row.cell(names - 1));
            used.is_none() && 10 * full.len() > self.rows().take(500).count()
                || !full.is_empty() && full.iter().all(ends_in_remark)
        };
        let Some(Ok(first)) = self.rows().next().filter(|_| !is_sound) else { return Ok(()) };
        Err(FormatError::new(format!(
            "the columns are ambiguous: the header has {names} names, but rows such as {} have {} \
             cells. Put a name of several words in quotes, or {remedy}",
            quoted(first.text.trim()),
            self.width()
        ))
        .at_line(header.line))
    }

    /// Whether these columns of numbers are side by side, with no others up to `by` places to their
    /// left that their names could belong to.
    fn cannot_shift(&self, used: &[usize], by: usize) -> bool {
        let (Some(&first), Some(&last)) = (used.iter().min(), used.iter().max()) else {
            return true;
        };
        let starts_with_ids = self.separator.keeps_empty_cells() || self.counts_rows();
        let could_be_meant = |column| self.is_numeric(column) && !(column == 0 && starts_with_ids);
        last - first < used.len() && !(first.saturating_sub(by)..first).any(could_be_meant)
    }

    /// With a cell too many or too few, a row's numbers may be in the wrong columns. The
    /// caller reads the first `reach` of them.
    pub fn check_width(&self, row: &Row, header: Option<&Row>, reach: usize) -> Result<(), String> {
        let keeps_empty = self.separator.keeps_empty_cells();
        // The header's last columns count without names only if most rows fill them.
        let named = |header: &Row| self.width().clamp(header.width(), header.cells.len());
        let width = header.map_or(self.width(), named);
        let is_text = |cell: &str| !is_number(cell) && !is_missing(cell);
        let is_sound = if row.width() > width {
            // A remark may follow the columns, or run on from the last of them.
            let last = width.saturating_sub(1);
            let runs_on = is_text(row.cell(last)) && last >= reach;
            runs_on || (is_text(row.cell(width)) && (header.is_none() || !keeps_empty))
        } else {
            let lacks_number = (row.cells.len()..width).any(|column| self.is_numeric(column));
            !lacks_number || (keeps_empty && header.is_some())
        };
        if is_sound {
            return Ok(());
        }
        Err(format!(
            "{} has {} cells where {} {width}, so its columns are ambiguous; look for a missing \
             value, a stray separator or an unquoted decimal comma",
            quoted(row.text.trim()),
            row.width(),
            if header.is_some() { "the header has" } else { "the other rows have" }
        ))
    }

    /// Such as "a table separated by commas, with a header".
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
