//! Tables of statistics, and their forms as text.

mod formats;
pub(crate) mod growth;
mod runs;
mod summary;

pub(crate) use formats::escape_html;
pub use runs::runs_csv;
pub use summary::summary;
pub(crate) use summary::{all, keyed};

use crate::statistics::Estimate;
use crate::{File, PlotError, number};

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Text(String),
    Count(Option<u64>),
    Number(Option<f64>),
    /// In CSV, four columns: the mean, the ends of its interval, and the number of seeds.
    Mean(Option<Estimate>),
    /// The value of a swept key.
    Setting(serde_json::Value),
}

impl Cell {
    pub fn text(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    pub fn count(count: usize) -> Cell {
        Cell::Count(Some(count as u64))
    }

    /// Rounded for reading.
    fn shown(&self) -> String {
        match self {
            Cell::Text(text) => text.clone(),
            Cell::Setting(value) => number::setting(value),
            Cell::Count(Some(count)) => count.to_string(),
            Cell::Number(Some(value)) => number::rounded(*value),
            Cell::Mean(Some(estimate)) => number::with_margin(*estimate),
            Cell::Count(None) | Cell::Number(None) | Cell::Mean(None) => "–".to_owned(),
        }
    }
}

/// Rows under named columns.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(crate) name: String,
    pub(crate) caption: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(crate) fn new(name: &str, caption: impl Into<String>) -> Table {
        Table { name: name.to_owned(), caption: caption.into(), ..Table::default() }
    }

    /// Every row must name the same columns.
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

    pub fn headings(&self) -> Vec<&str> {
        self.columns.iter().map(|column| heading(column)).collect()
    }

    /// The cells as text, rounded for reading.
    pub fn shown_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().map(|row| row.iter().map(Cell::shown).collect())
    }

    pub(crate) fn files(&self) -> Result<[File; 3], PlotError> {
        let file = |extension, bytes| File::new(format!("tables/{}.{extension}", self.name), bytes);
        Ok([
            file("csv", self.csv()?),
            file("md", self.markdown().into()),
            file("tex", self.latex().into()),
        ])
    }
}

/// A column's name for a reader. CSV keeps the name itself.
fn heading(column: &str) -> &str {
    match column {
        "planner" => "Planner",
        "rival" => "Against",
        "runs" => "Runs",
        "failed" => "Failed",
        "timed_out" => "Timed out",
        "declined" => "Declined",
        "cost" => "Cost (tuple-hops)",
        "gap_percent" => "Gap (%)",
        "gap_against" => "Gap against",
        "seconds" => "Runtime (s)",
        "first_death" => "First death (rounds)",
        "low_yield" => "Low yield (rounds)",
        "cut_off" => "Cut off (rounds)",
        "not_reached" => "Not reached",
        "pairs" => "Pairs",
        "cost_difference" => "Difference (tuple-hops)",
        "cost_difference_percent" => "Difference (%)",
        "first_death_difference" => "First death, difference (rounds)",
        "cheaper" => "Cheaper",
        "dearer" => "Dearer",
        "exponent" => "Exponent",
        "smallest" => "From (nodes)",
        "largest" => "To (nodes)",
        "status" => "Status",
        "reason" => "Reason",
        other => other,
    }
}
