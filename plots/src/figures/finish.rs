//! What every chart gets before it is drawn: its CSV, the order of its rows, and its reference lines.

use super::data;
use super::draft::Draft;
use crate::draw::{Chart, Row, RowChart, is_drawable};
use crate::view::View;

const TOO_LARGE: &str = " Values too large for an axis are in the CSV only.";

/// Which end of an axis is the good one. Rows are sorted from it.
#[derive(Clone, Copy)]
pub enum Best {
    Least,
    Most,
}

impl View<'_> {
    pub(super) fn chart(&self, name: &str, mut caption: String, mut chart: Chart) -> Option<Draft> {
        chart.data().next()?;
        let is_drawn = |name: &str| chart.series().any(|series| series.name == name);
        let absent = self.planners.iter().filter(|it| !it.is_skipped && !is_drawn(&it.name));
        let absent: Vec<&str> = absent.map(|shown| shown.label.as_str()).collect();
        if !absent.is_empty() {
            caption += &format!(" There is no value for {}.", absent.join(", "));
        }
        if !chart.data().all(|datum| datum.is_drawable()) {
            caption += TOO_LARGE;
        }
        let marked = self.planners.iter().any(|it| it.unlimited_memory && is_drawn(&it.name));
        let (data, canvas) =
            (data::of_chart(&chart), self.canvas(name, chart.panels.len(), marked));
        self.finish_guides(&mut chart.panels);
        Some(self.draft(name, caption, data, || chart.draw(&canvas)))
    }

    pub(super) fn row_chart(
        &self,
        name: &str,
        mut caption: String,
        mut chart: RowChart,
        best: Best,
    ) -> Option<Draft> {
        let data = data::of_rows(&chart);
        let shown = |row: &Row| self.planners.iter().find(|shown| shown.name == row.name);
        for panel in &mut chart.panels {
            panel.rows.retain(|row| shown(row).is_none_or(|shown| !shown.is_skipped));
        }
        chart.rows().next()?;
        if self.options.planners.is_empty() {
            sort_rows(&mut chart, best);
        }
        if !chart.rows().flat_map(|row| row.value.values()).all(is_drawable) {
            caption += TOO_LARGE;
        }
        let marked = chart.rows().filter_map(shown).any(|shown| shown.unlimited_memory);
        let canvas =
            self.canvas(name, if chart.is_compact { 1 } else { chart.panels.len() }, marked);
        self.finish_rules(&mut chart.panels);
        Some(self.draft(name, caption, data, || chart.draw(&canvas)))
    }
}

/// Puts the rows of every panel in one order: by how many of the panels give them a value, and then
/// by the sum of their ranks. Panels that measure different things go by the first panel alone.
fn sort_rows(chart: &mut RowChart, best: Best) {
    let sign = match best {
        Best::Least => 1.0,
        Best::Most => -1.0,
    };
    let deciding = &chart.panels[..if chart.separate { 1 } else { chart.panels.len() }];
    let place = |row: usize| {
        let values = deciding.iter().map(|panel| {
            let value = |row: &Row| Some(sign * row.value.summary()?);
            let own = value(&panel.rows[row])?;
            Some(panel.rows.iter().filter_map(value).filter(|&other| other < own).count())
        });
        let ranks: Vec<usize> = values.flatten().collect();
        (deciding.len() - ranks.len(), ranks.iter().sum::<usize>())
    };
    let rows = deciding[0].rows.iter().enumerate();
    let places: Vec<_> = rows.map(|(index, row)| (row.name.clone(), place(index))).collect();
    for panel in &mut chart.panels {
        panel.rows.sort_by_key(|row| places.iter().find(|it| it.0 == row.name).map(|it| it.1));
    }
}
