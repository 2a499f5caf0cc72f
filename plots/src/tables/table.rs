//! Rows of typed cells.

use std::collections::{HashMap, VecDeque};

use super::columns;
use crate::draw::{self, Ruled};
use crate::statistics::Estimate;
use crate::view::{Reference, Shown};
use crate::{Options, PlotError, number};

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Text(String),
    /// A released value of a CSV column, and the clearer words that a reader is shown for it.
    Term {
        saved: String,
        shown: String,
    },
    Planner(Shown),
    Count(Option<u64>),
    Number(Option<f64>),
    /// An average. In CSV it takes four columns: the mean, the interval's ends and the seeds.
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
        Cell::Planner(shown.clone())
    }

    pub fn reference(reference: Option<Reference>) -> Cell {
        let [saved, shown] = reference.map_or([""; 2], |it| [it.name(), it.noun()]);
        Cell::Term { saved: saved.to_owned(), shown: shown.to_owned() }
    }

    /// The number in the cell, without its interval.
    pub fn value(&self) -> Option<f64> {
        match self {
            Cell::Number(value) => *value,
            Cell::Mean(mean) => mean.map(|mean| mean.mean),
            _ => None,
        }
    }

    pub fn count(count: usize) -> Cell {
        Cell::Count(Some(count as u64))
    }

    /// A cell that has this value, and takes as many CSV fields as this one.
    fn holding(&self, value: Option<f64>) -> Cell {
        match self {
            Cell::Mean(_) => Cell::Mean(value.map(Estimate::exact)),
            _ => Cell::Number(value),
        }
    }

    /// The cell as text, rounded for reading.
    pub fn shown(&self) -> String {
        match self {
            Cell::Text(text) | Cell::Term { shown: text, .. } => text.clone(),
            Cell::Planner(planner) => planner.marked_label(),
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
    /// The widths of the lines that LaTeX may set it in, in points, from the narrowest.
    pub(super) line_widths: Vec<f64>,
}

impl Table {
    pub(crate) fn new(name: &str, caption: impl Into<String>) -> Table {
        Table { name: name.to_owned(), caption: caption.into(), ..Table::default() }
    }

    /// A table of the caller's own texts and numbers. Each row has a value for each of the columns.
    pub fn of_values<const COLUMNS: usize>(
        name: &str,
        caption: &str,
        columns: [&str; COLUMNS],
        rows: impl IntoIterator<Item = [serde_json::Value; COLUMNS]>,
    ) -> Table {
        let cell = |value: serde_json::Value| match value {
            serde_json::Value::String(text) => Cell::Text(text),
            count if count.is_u64() => Cell::Count(count.as_u64()),
            number => Cell::Number(number.as_f64()),
        };
        let mut table = Table::new(name, caption);
        rows.into_iter().for_each(|row| table.push(columns.into_iter().zip(row.map(cell))));
        table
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

    /// Adds the other table's `column` under the name `name`. Rows are matched by the cells before
    /// that column, in order where several match. A row that only one table has is kept.
    pub(crate) fn joined(mut self, mut other: Table, column: &str, name: &str) -> Table {
        let Some(place) = other.columns.iter().position(|it| it == column) else { return self };
        if self.rows.is_empty() {
            other.columns[place] = name.to_owned();
            return other;
        }
        let key = |row: &[Cell]| -> Vec<_> {
            row[..place].iter().map(|it| it.value().map_or(it.shown(), |v| v.to_string())).collect()
        };
        let (first, absent) = (self.rows[0].clone(), other.rows[0][place].holding(None));
        let mut unmatched: HashMap<Vec<String>, VecDeque<usize>> = HashMap::new();
        for (index, row) in self.rows.iter_mut().enumerate() {
            unmatched.entry(key(row)).or_default().push_back(index);
            row.push(absent.clone());
        }
        for row in other.rows {
            if let Some(index) = unmatched.get_mut(&key(&row)).and_then(VecDeque::pop_front) {
                self.rows[index][first.len()] = row[place].clone();
                continue;
            }
            let cells =
                first.iter().enumerate().map(|(index, like)| match row[..place].get(index) {
                    Some(text @ Cell::Text(_)) => text.clone(),
                    cell => like.holding(cell.and_then(Cell::value)),
                });
            self.rows.push(cells.chain([row[place].clone()]).collect());
        }
        self.columns.push(name.to_owned());
        self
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

    /// The rows and the notes as a PDF of one page, which is as large as they need.
    pub fn pdf(&self, options: &Options) -> Result<Vec<u8>, PlotError> {
        let (headings, rows) = (self.headings(), self.shown_rows().collect());
        let text = Ruled { headings, rows, is_text: self.text_columns(), notes: &self.notes };
        let font = &options.style.font;
        draw::pdf(&text.svg(font).map_err(PlotError::new)?, font)
    }

    /// Whether each column holds words, which align left.
    pub(crate) fn text_columns(&self) -> Vec<bool> {
        let is_text =
            |cell: &Cell| !matches!(cell, Cell::Count(_) | Cell::Number(_) | Cell::Mean(_));
        self.rows.first().into_iter().flatten().map(is_text).collect()
    }

    /// The shown rows, each with whether it is the highlighted planner's.
    pub(crate) fn marked_rows(&self) -> impl Iterator<Item = (bool, Vec<String>)> {
        let column = self.columns.iter().position(|column| column == "planner");
        let is_bold = move |row: &Vec<Cell>| match (column.map(|c| &row[c]), &self.highlight) {
            (Some(Cell::Planner(shown)), Some(chosen)) => shown.name.eq_ignore_ascii_case(chosen),
            _ => false,
        };
        self.rows.iter().map(is_bold).zip(self.shown_rows())
    }
}
