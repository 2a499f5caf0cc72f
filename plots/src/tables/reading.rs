//! From every row and column, as CSV has them, to those that are worth a reader's time.

use super::{Cell, Table, columns};
use crate::view::UNLIMITED_MEMORY;
use crate::{Options, Width};

/// The columns that move to a note if they are the same in every row. A result, such as a p-value,
/// always keeps its column.
const INCIDENTAL: [&str; 11] = [
    "gap_against",
    "bound",
    "ceiling",
    "ceiling_within_memory",
    "not_reached",
    "instances",
    "pairs",
    "runs",
    "failed",
    "timed_out",
    "declined",
];

/// The first column of each pair says little once the table has the second.
const SUPERSEDED: [(&str, &str); 2] = [
    ("gap_to_floor_percent", "optimality_gap_percent"),
    ("gap_median_percent", "optimality_gap_percent"),
];

/// The first column of each pair is left out if it only repeats the second.
const REPEATS: [(&str, &str); 3] = [
    ("ceiling_within_memory", "ceiling"),
    ("optimality_gap_median_percent", "optimality_gap_percent"),
    ("gap_median_percent", "gap_percent"),
];

/// Rows are ranked by the first of these columns that has values. The sign puts the best first.
const RANKINGS: [(&str, f64); 3] = [("first_death", -1.0), ("gap_percent", 1.0), ("cost", 1.0)];

impl Table {
    /// The table as Markdown, LaTeX and the report show it. The best planner comes first, unless
    /// `options` gives an order, and skipped planners are only named in a note. It has the columns
    /// that `options` chooses, or the usual ones if it has none of those.
    #[must_use]
    pub fn for_reading(&self, options: &Options) -> Table {
        let mut table = self.clone();
        let skipped = table.remove_skipped();
        if options.planners.is_empty() {
            table.rank();
        }
        table.keep_columns(options);
        table.label_settings(options);
        let is_unlimited = |cell: &Cell| matches!(cell, Cell::Planner(it) if it.unlimited_memory);
        let has_unlimited = table.rows.iter().flatten().any(is_unlimited);
        table.notes.extend(has_unlimited.then(|| UNLIMITED_MEMORY.to_owned()));
        table.notes.extend(skipped.first().map(|_| format!("Skipped: {}.", skipped.join(", "))));
        table.highlight = options.highlight.as_ref().map(|name| name.trim().to_owned());
        let widths = options.width.map_or(vec![Width::Column, Width::Full], |width| vec![width]);
        table.line_widths = widths.into_iter().map(|width| options.points_of(width)).collect();
        table
    }

    fn find(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|name| name == column)
    }

    /// Gives the labels of the planners that it removed. A table of reasons keeps them.
    fn remove_skipped(&mut self) -> Vec<String> {
        let skipped = |row: &[Cell]| match row.get(self.find("planner")?)? {
            Cell::Planner(shown) if shown.is_skipped => Some(shown.label.clone()),
            _ => None,
        };
        let mut labels: Vec<String> = self.rows.iter().filter_map(|row| skipped(row)).collect();
        if self.has("reason") || labels.len() == self.len() {
            return Vec::new();
        }
        self.rows = self.rows.iter().filter(|row| skipped(row).is_none()).cloned().collect();
        labels.sort();
        labels.dedup();
        labels
    }

    /// Sorts the rows of each setting among themselves.
    fn rank(&mut self) {
        let mut rankings = RANKINGS.iter().filter_map(|&(name, by)| Some((self.find(name)?, by)));
        let Some((column, sign)) = rankings.find(|&(column, _)| !self.is_empty(column)) else {
            return;
        };
        let setting = |row: &[Cell]| -> Vec<String> {
            row.iter().filter(|cell| matches!(cell, Cell::Setting(_))).map(Cell::shown).collect()
        };
        let rank = |row: &[Cell]| row[column].value().map_or(f64::INFINITY, |value| sign * value);
        for rows in self.rows.chunk_by_mut(|a, b| setting(a) == setting(b)) {
            rows.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        }
    }

    fn keep_columns(&mut self, options: &Options) {
        let mut kept: Vec<usize> = (0..self.columns.len()).collect();
        kept.sort_by_key(|&column| columns::place(&self.columns[column]));
        let mut chosen: Vec<usize> = Vec::new();
        for name in &options.columns {
            chosen.extend(self.find(name).filter(|c| !self.names_rows(*c) && !chosen.contains(c)));
        }
        if chosen.is_empty() {
            kept.retain(|&column| !self.is_empty(column) && !self.is_redundant(column));
            let constant: Vec<usize> =
                kept.extract_if(.., |&mut column| self.is_incidental(column)).collect();
            self.notes.extend(self.describe_constants(&constant));
            // The table of references gives each setting's bound once, and not for every planner.
            kept.retain(|&column| !(self.columns[column] == "bound" && self.has("planner")));
        } else {
            kept.retain(|&column| self.names_rows(column));
            kept.extend(chosen);
        }
        self.columns = kept.iter().map(|&column| self.columns[column].clone()).collect();
        for row in &mut self.rows {
            *row = kept.iter().map(|&column| row[column].clone()).collect();
        }
    }

    fn label_settings(&mut self, options: &Options) {
        for (index, name) in self.columns.iter_mut().enumerate() {
            if matches!(self.rows[0][index], Cell::Setting(_)) {
                *name = options.key_heading(name);
            }
        }
        for cell in self.rows.iter_mut().flatten() {
            if let Cell::Setting(value) = cell {
                *value = options.value_label(value).into();
            }
        }
    }

    /// Whether the column says what each row is about.
    pub(super) fn names_rows(&self, column: usize) -> bool {
        matches!(self.rows[0][column], Cell::Setting(_))
            || ["planner", "rival", "status", "reason"].contains(&self.columns[column].as_str())
    }

    fn is_empty(&self, column: usize) -> bool {
        self.rows.iter().all(|row| ["", Cell::ABSENT].contains(&&*row[column].shown()))
    }

    fn is_redundant(&self, column: usize) -> bool {
        let partner = |pairs: &[(&str, &str)]| {
            self.find(pairs.iter().find(|(name, _)| *name == self.columns[column])?.1)
        };
        let repeats =
            |other: usize| self.rows.iter().all(|it| it[other].shown() == it[column].shown());
        partner(&SUPERSEDED).is_some_and(|better| !self.is_empty(better))
            || partner(&REPEATS).is_some_and(repeats)
    }

    /// The texts in a column, without those of the rows that have nothing to say in it.
    fn texts(&self, column: usize) -> impl Iterator<Item = String> {
        self.rows.iter().map(move |row| row[column].shown()).filter(|text| !text.is_empty())
    }

    fn is_incidental(&self, column: usize) -> bool {
        let first = self.texts(column).next();
        self.len() > 1
            && INCIDENTAL.contains(&self.columns[column].as_str())
            && self.texts(column).all(|text| Some(text) == first)
    }

    /// A count of zero, and the usual reference, are not worth a note.
    fn describe_constants(&self, constant: &[usize]) -> Option<String> {
        let phrase = |&column: &usize| {
            let text = self.texts(column).next()?;
            let is_news = !["0", "0, 0, 0", "best region"].contains(&text.as_str());
            is_news.then(|| format!("{}: {text}", columns::heading(&self.columns[column])))
        };
        let phrases: Vec<String> = constant.iter().filter_map(phrase).collect();
        phrases
            .first()
            .map(|_| format!("These values are the same in every row. {}.", phrases.join(". ")))
    }
}
