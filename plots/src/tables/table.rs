//! Rows of typed cells.

use super::columns;
use crate::number;
use crate::statistics::Estimate;
use crate::view::Shown;

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Text(String),
    Planner {
        name: String,
        label: String,
        unlimited_memory: bool,
    },
    Count(Option<u64>),
    Number(Option<f64>),
    /// In CSV, four columns: the mean, the ends of its interval, and the number of seeds.
    Mean(Option<Estimate>),
    /// The value of a swept key.
    Setting(serde_json::Value),
}

impl Cell {
    /// What a reader sees where there is no value.
    pub const ABSENT: &str = "–";

    pub fn text(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    pub fn planner(shown: &Shown) -> Cell {
        let (name, label) = (shown.name.clone(), shown.label.clone());
        Cell::Planner { name, label, unlimited_memory: shown.unlimited_memory }
    }

    pub fn count(count: usize) -> Cell {
        Cell::Count(Some(count as u64))
    }

    /// Rounded for reading.
    pub fn shown(&self) -> String {
        match self {
            Cell::Text(text) | Cell::Planner { label: text, .. } => text.clone(),
            Cell::Setting(value) => number::setting(value),
            Cell::Count(Some(count)) => count.to_string(),
            Cell::Number(Some(value)) => number::rounded(*value),
            Cell::Mean(Some(estimate)) => number::with_interval(*estimate),
            Cell::Count(None) | Cell::Number(None) | Cell::Mean(None) => Cell::ABSENT.to_owned(),
        }
    }
}

/// Rows under named columns.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(crate) name: String,
    pub(crate) caption: String,
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Vec<Cell>>,
    /// What belongs under the rows, wherever they are shown.
    pub(super) notes: Vec<String>,
    /// The name of the planner whose rows are bold.
    pub(super) highlight: Option<String>,
}

impl Table {
    pub(crate) fn new(name: &str, caption: impl Into<String>) -> Table {
        Table { name: name.to_owned(), caption: caption.into(), ..Table::default() }
    }

    /// Every row must name the same columns. CSV keeps their order, so new ones go last.
    pub(crate) fn push<'a>(&mut self, row: impl IntoIterator<Item = (&'a str, Cell)>) {
        let (columns, cells): (Vec<&str>, Vec<Cell>) = row.into_iter().unzip();
        if self.rows.is_empty() {
            self.columns = columns.iter().map(|&column| column.to_owned()).collect();
        }
        debug_assert_eq!(self.columns, columns);
        self.rows.push(cells);
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|name| name == column)
    }

    /// The name of the table's files, such as `summary`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each column's name for a reader.
    pub fn headings(&self) -> Vec<&str> {
        self.columns.iter().map(|column| columns::heading(column)).collect()
    }

    /// The cells as text, rounded for reading.
    pub fn shown_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().map(|row| row.iter().map(Cell::shown).collect())
    }

    /// What the numbers are, and how they were averaged.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// The sentences to show under the rows of a table [`for_reading`](Self::for_reading).
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether each column holds words, which align left.
    pub(crate) fn text_columns(&self) -> Vec<bool> {
        let is_text =
            |cell: &Cell| matches!(cell, Cell::Text(_) | Cell::Planner { .. } | Cell::Setting(_));
        self.rows.first().into_iter().flatten().map(is_text).collect()
    }

    /// The shown rows, each with whether it is the highlighted planner's.
    pub(crate) fn marked_rows(&self) -> impl Iterator<Item = (bool, Vec<String>)> {
        let column = self.columns.iter().position(|column| column == "planner");
        let is_bold = move |row: &Vec<Cell>| match (column.map(|c| &row[c]), &self.highlight) {
            (Some(Cell::Planner { name, .. }), Some(chosen)) => name.eq_ignore_ascii_case(chosen),
            _ => false,
        };
        self.rows.iter().map(is_bold).zip(self.shown_rows())
    }
}
