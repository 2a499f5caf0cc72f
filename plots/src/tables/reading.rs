//! From every column, as CSV has them, to those that are worth a reader's time.

use super::{Cell, Table, columns};
use crate::Options;

impl Table {
    /// The table as Markdown, LaTeX and the report show it. It has the columns that `options`
    /// chooses, or if it has none of those, the ones that vary; its notes give the constant ones.
    #[must_use]
    pub fn for_reading(&self, options: &Options) -> Table {
        let mut all: Vec<usize> = (0..self.columns.len()).collect();
        all.sort_by_key(|&column| columns::place(&self.columns[column]));
        let mut chosen: Vec<usize> = Vec::new();
        for name in &options.columns {
            let found = self.columns.iter().position(|column| column == name);
            chosen.extend(found.filter(|c| !self.names_rows(*c) && !chosen.contains(c)));
        }
        let mut table = Table::new(&self.name, &self.caption);
        let kept: Vec<usize> = if chosen.is_empty() {
            all.retain(|&c| self.constant(c).is_none_or(|c| !["", Cell::ABSENT].contains(&&*c)));
            let (kept, constant): (Vec<_>, Vec<_>) = all.iter().partition(|&&column| {
                self.len() == 1 || self.names_rows(column) || self.constant(column).is_none()
            });
            table.notes.extend(self.describe_constants(&constant));
            kept
        } else {
            all.into_iter().filter(|&column| self.names_rows(column)).chain(chosen).collect()
        };
        let name = |&column: &usize| match self.rows[0][column] {
            Cell::Setting(_) => options.label(&self.columns[column], &self.columns[column]),
            _ => self.columns[column].clone(),
        };
        table.columns = kept.iter().map(name).collect();
        table.rows =
            self.rows.iter().map(|row| kept.iter().map(|&c| row[c].clone()).collect()).collect();
        table.highlight = options.highlight.as_ref().map(|name| name.trim().to_owned());
        table.mark_unlimited_memory();
        table
    }

    /// Whether the column says what each row is about.
    fn names_rows(&self, column: usize) -> bool {
        matches!(self.rows[0][column], Cell::Setting(_))
            || ["planner", "rival", "status", "reason"].contains(&self.columns[column].as_str())
    }

    /// What the column shows, if that is the same in every row.
    fn constant(&self, column: usize) -> Option<String> {
        let first = self.rows[0][column].shown();
        self.rows.iter().all(|row| row[column].shown() == first).then_some(first)
    }

    fn describe_constants(&self, constant: &[usize]) -> Option<String> {
        let phrase = |&column: &usize| {
            format!("{}: {}", columns::heading(&self.columns[column]), self.rows[0][column].shown())
        };
        let phrases: Vec<String> = constant.iter().map(phrase).collect();
        phrases.first().map(|_| format!("The same in every row. {}.", phrases.join(". ")))
    }

    fn mark_unlimited_memory(&mut self) {
        let mut is_marked = false;
        for cell in self.rows.iter_mut().flatten() {
            if let Cell::Planner { label, unlimited_memory: true, .. } = cell {
                label.push('†');
                is_marked = true;
            }
        }
        self.notes.extend(is_marked.then(|| "† Needs a sink with unlimited memory.".to_owned()));
    }
}
