//! Refusing a table that is too long, or whose cells may be under the wrong names.

use super::number::{is_infinite, is_missing, is_number};
use super::{Row, TextTable, split};
use crate::FormatError;
use crate::error::quoted;

impl TextTable<'_> {
    /// Refuses a table of more than `limit` rows, before any memory is spent on them.
    pub fn check_length(&self, limit: usize) -> Result<(), FormatError> {
        // Each row takes at least two bytes.
        if self.text.len() < 2 * limit {
            return Ok(());
        }
        let lines = (self.lines_above + 1..).zip(self.text.lines());
        let is_data = |&(line, text): &(usize, &str)| {
            line > self.head.last_line && !text.is_empty() && split::comment(text).is_none()
        };
        lines.filter(is_data).nth(limit).map_or(Ok(()), |(line, _)| {
            Err(FormatError::new(format!("it passes the limit of {limit} rows here")).at_line(line))
        })
    }

    /// Refuses a header with more names than the rows have cells: a name of two words would put
    /// those after it over the wrong columns. If only some columns matter, they are `used`.
    pub fn check_header(&self, used: Option<&[usize]>, remedy: &str) -> Result<(), FormatError> {
        self.check_timestamps(used)?;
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

    /// Refuses rows in which a date and a time of day share one name, and so shift a `used` column.
    fn check_timestamps(&self, used: Option<&[usize]>) -> Result<(), FormatError> {
        let is_short = self.header().is_some_and(|header| header.width() < self.width());
        let Some(Ok(first)) = self.rows().next().filter(|_| is_short) else { return Ok(()) };
        let has =
            |cell: &str, marks: &[char]| cell.starts_with(char::is_numeric) && cell.contains(marks);
        let is_cut = |column: usize| {
            let (date, clock) = (first.cell(column - 1), first.cell(column));
            has(date, &['-', '/', '.']) && !is_number(date) && has(clock, &[':'])
        };
        let last = used.and_then(|used| used.iter().copied().max()).unwrap_or(0);
        if self.separator.keeps_empty_cells() || !(1..=last).any(is_cut) {
            return Ok(());
        }
        let cause = "the columns are ambiguous: the space in a timestamp makes two cells of it";
        Err(FormatError::new(cause).at_line(first.line))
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
        let is_text = |cell: &str| !is_number(cell) && !is_missing(cell) && !is_infinite(cell);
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_of_data_count_toward_the_limit() {
        let table = TextTable::new("x,y\n1,2\n\n# c\n3,4\n", |_| false);
        assert!(table.check_length(2).is_ok());
        assert_eq!(table.check_length(1).unwrap_err().line, Some(5));
    }
}
