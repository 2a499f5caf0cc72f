//! The cells that hold a reading's values.

use std::borrow::Cow;

use joinbench_model::scenario::{Comparator, ReadingsSpec};

use crate::error::quoted;
use crate::table::{Row, TextTable, is_missing};
use crate::text::decoded;

pub(super) struct Values<'a> {
    pub table: &'a TextTable<'a>,
    pub spec: &'a ReadingsSpec,
}

impl Values<'_> {
    pub fn is_missing(&self, cell: &str) -> bool {
        let is_spelling = |word: &String| {
            let same_number = |number| self.table.number(cell) == Ok(Some(number));
            word.eq_ignore_ascii_case(cell) || word.parse().is_ok_and(same_number)
        };
        is_missing(cell) || self.spec.missing.iter().flatten().any(is_spelling)
    }

    /// Refuses a cell that cannot be joined on. Only equality can be asked of texts.
    pub fn check(&self, row: &Row, column: usize, name: &str) -> Result<(), String> {
        let cell = row.cell(column);
        let may_be_text = matches!(self.spec.predicate, Comparator::Equal | Comparator::NotEqual);
        match self.table.number(cell) {
            Ok(_) => Ok(()),
            Err(_) if self.is_missing(cell) => Ok(()),
            Err(_) if may_be_text && !self.table.is_numeric(column) => decoded(cell).map(drop),
            Err(cause) => Err(format!(
                "column {}: {cause}; if it stands for no value, add it to readings.missing",
                quoted(name)
            )),
        }
    }

    /// A cell as the joined rows show it: empty if missing, and a number with a decimal point.
    pub fn tidy<'c>(&self, cell: &'c str) -> Cow<'c, str> {
        match self.table.number(cell) {
            _ if self.is_missing(cell) => "".into(),
            Ok(Some(number)) if cell.parse() != Ok(number) => number.to_string().into(),
            _ => cell.into(),
        }
    }
}
