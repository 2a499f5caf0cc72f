//! Telling a decimal mark from a thousands separator.

use super::number::{is_missing, is_number, with_mark};
use super::split::{Row, Separator};
use crate::error::quoted;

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::separator::{detect, sample};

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
        let read = |table, cell| Marks::of(&sample(table, detect(table)), detect(table)).read(cell);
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
