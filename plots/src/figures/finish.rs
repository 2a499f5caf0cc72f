//! What every chart gets before it is drawn: its CSV, the order of its rows, and its reference lines.

use std::collections::HashMap;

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

/// Puts the rows of every panel in one order. Panels with axes of their own measure different things,
/// so the first one decides and the others only break its ties. Otherwise a row's ranks are added up,
/// and rows that lack a value somewhere come last.
fn sort_rows(chart: &mut RowChart, best: Best) {
    let value = |row: &Row| match best {
        Best::Least => row.value.summary(),
        Best::Most => row.value.summary().map(|value| -value),
    };
    let rank = |rows: &[Row], index: usize| match value(&rows[index]) {
        Some(own) => rows.iter().filter_map(value).filter(|&other| other < own).count(),
        None => rows.len(),
    };
    let place = |(index, row): (usize, &Row)| {
        let ranks = chart.panels.iter().map(|panel| rank(&panel.rows, index));
        let missing = chart.panels.iter().filter(|it| value(&it.rows[index]).is_none()).count();
        (
            row.name.clone(),
            if chart.separate { ranks.collect() } else { vec![missing, ranks.sum()] },
        )
    };
    let places: HashMap<String, Vec<usize>> =
        chart.panels[0].rows.iter().enumerate().map(place).collect();
    for panel in &mut chart.panels {
        panel.rows.sort_by_key(|row| places.get(&row.name));
    }
}
