//! Numbers as people and spreadsheets write them.

use super::split::{Row, Separator};
use crate::error::quoted;

const MISSING: [&str; 10] = ["", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
const GROUPING_ONLY: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2009}', '\''];

/// Whether a cell is empty, or says that it has no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell is a finite number under either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    with_mark(cell, '.').or_else(|| with_mark(cell, ',')).is_some()
}

/// Which marks are decimal in a table, where a number such as `1,250` does not say.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    point: bool,
    pub comma: bool,
}

impl Marks {
    pub fn of(rows: &[Row], separator: Separator) -> Self {
        let cells = || rows.iter().flat_map(|row| &row.cells);
        let only = |mark, other| {
            cells().any(|cell| with_mark(cell, mark).is_some() && with_mark(cell, other).is_none())
        };
        let (point, comma) = (only('.', ','), only(',', '.'));
        let has_commas = || cells().any(|cell| cell.contains(',') && is_number(cell));
        Marks {
            point: point || !(comma || (separator != Separator::Char(',') && points_group(rows))),
            comma: comma || (!point && separator == Separator::Char(';') && has_commas()),
        }
    }

    pub fn read(self, cell: &str) -> Result<Option<f64>, String> {
        let by_point = with_mark(cell, '.');
        if by_point.is_some() && self.point && !cell.contains(',') {
            return Ok(by_point);
        }
        match (by_point, with_mark(cell, ',')) {
            (Some(_), Some(value)) if self.comma && cell.contains(',') => Ok(Some(value)),
            (Some(one), Some(other)) if one != other => Err(format!(
                "{} could be {one} or {other}; write every number with the same decimal mark \
                 and no thousands separator",
                quoted(cell)
            )),
            (None, None) if is_missing(cell) => Ok(None),
            (None, None) => Err(format!("{} is not a finite number", quoted(cell))),
            (one, other) => Ok(one.or(other)),
        }
    }
}

/// Whether a column has both `984` and `1.037`, as whole numbers with their thousands marked do.
fn points_group(rows: &[Row]) -> bool {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    (0..width).any(|column| {
        let cells = || rows.iter().map(|row| row.cell(column).trim_start_matches('-'));
        cells().any(|cell| cell.len() == 3 && cell.parse::<u16>().is_ok())
            && cells().any(|cell| cell.contains('.') && is_number(cell))
    })
}

/// The cell's value if `mark` is the decimal mark, and the other may separate thousands.
fn with_mark(cell: &str, mark: char) -> Option<f64> {
    let finite = |text: &str| text.parse::<f64>().ok().filter(|value| value.is_finite());
    if let (Some(value), '.') = (finite(cell), mark) {
        return Some(value);
    }
    let unsigned = cell.strip_prefix(['-', '\u{2212}']);
    let digits = unsigned.or(cell.strip_prefix('+')).unwrap_or(cell);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
        return None;
    }
    let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(a, b)| (a, Some(b)));
    let whole = ungrouped(whole, if mark == '.' { ',' } else { '.' })?;
    let value = match fraction {
        None => finite(&whole)?,
        // In "1, 2" the comma ends a cell.
        Some("") if mark == ',' => return None,
        Some(fraction) => finite(&format!("{whole}.{fraction}"))?,
    };
    Some(if unsigned.is_some() { -value } else { value })
}

/// Joins digits grouped in threes.
fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let mut groups = whole.split(|next| next == separator || GROUPING_ONLY.contains(&next));
    let mut joined = groups.next()?.to_owned();
    let may_lead = (1..=3).contains(&joined.len()) && !joined.starts_with('0');
    for group in groups {
        if !(may_lead && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        joined += group;
    }
    Some(joined)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::TextTable;

    #[test]
    fn a_number_with_one_reading_needs_no_context() {
        for (cell, value) in [
            ("12,5", 12.5),
            ("0,125", 0.125),
            ("\u{2212}3.5", -3.5),
            ("+1,5e3", 1500.0),
            ("1,200.25", 1200.25),
            ("1.200,25", 1200.25),
            ("1\u{a0}200,25", 1200.25),
            ("1,234,567", 1_234_567.0),
        ] {
            assert_eq!(Marks::default().read(cell), Ok(Some(value)), "{cell}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_settled_by_the_table_or_refused() {
        let read = |table: &str, cell| TextTable::new(table, |_| false).number(cell);
        assert_eq!(read("0.5;1.250", "1.250"), Ok(Some(1.25)));
        assert_eq!(read("2.500;1.250;a, b", "1.250"), Ok(Some(1.25)));
        assert_eq!(read("0,5 1,250", "1,250"), Ok(Some(1.25)));
        assert_eq!(read("2,500;1,250", "1,250"), Ok(Some(1.25)));
        assert!(read("0.5;1,250", "1,250").is_err());
        assert!(read("0,5;1.250", "1.250").is_err());
        assert!(read("1;984\n2;1.250", "1.250").is_err());
    }

    #[test]
    fn missing_is_not_malformed() {
        assert_eq!(Marks::default().read("NaN"), Ok(None));
        for cell in ["inf", "1e999", "(3.5)", "3.5-", "--3", "1,2,3", "1,", "3 m", "#DIV/0!"] {
            assert!(Marks::default().read(cell).is_err(), "{cell}");
        }
    }
}
