//! A quantity of each run, and how a figure averages it.

use super::axes::{Quantity, Side};
use super::data;
use super::draft::Draft;
use super::finish::Best;
use super::panels::missing_row;
use crate::draw::{Coverage, Datum, Guide, Panel, RowChart, RowPanel, RowValue, Rule};
use crate::number;
use crate::statistics::Estimate;
use crate::tables::{Cell, Table};
use crate::view::{Group, Milestone, Sample, View};

#[derive(Clone, Copy)]
pub enum Average {
    Arithmetic,
    /// The geometric mean of the ratios that percentages stand for.
    Gaps,
    /// The arithmetic mean, which is a lower limit if a run was stopped before the milestone.
    Lifetime(Milestone),
}

pub struct Subject<'a> {
    pub quantity: Quantity,
    /// The start of a caption, such as "Cost".
    pub noun: &'a str,
    pub value: &'a dyn Fn(&Sample) -> Option<f64>,
    pub average: Average,
    /// What to draw beside the runs of a group, such as bounds.
    pub references: fn(&Group) -> Vec<Rule>,
    /// What the released CSV of these figures holds under the quantity's name, if it is something
    /// else. This subject then gets a column beside it.
    pub released: Option<&'a Subject<'a>>,
}

/// The CSV column of the gap to the bound. The released column `gap` is that to the best region.
pub const GAP_COLUMN: &str = "optimality_gap";

impl<'a> Subject<'a> {
    /// A subject without reference lines.
    pub fn new(
        quantity: Quantity,
        noun: &'a str,
        value: &'a dyn Fn(&Sample) -> Option<f64>,
        average: Average,
    ) -> Self {
        Subject { quantity, noun, value, average, references: |_| Vec::new(), released: None }
    }

    /// Puts the released column back into a figure's CSV. `data` makes that CSV for any subject.
    pub fn with_released(&self, mut draft: Draft, data: impl Fn(&Subject) -> Table) -> Draft {
        if let Some(released) = self.released {
            draft.data = data(released).joined(draft.data, &self.quantity.name, GAP_COLUMN);
        }
        draft
    }

    pub fn best(&self) -> Best {
        if matches!(self.average, Average::Lifetime(_)) { Best::Most } else { Best::Least }
    }

    fn estimate(&self, runs: &Group) -> Option<Estimate> {
        match self.average {
            Average::Arithmetic => runs.mean(self.value),
            Average::Gaps => runs.mean_gap(self.value),
            Average::Lifetime(milestone) => runs.lifetime(milestone),
        }
    }

    pub fn method(&self, view: &View, pooled: bool) -> String {
        match self.average {
            Average::Gaps => view.gap_method(pooled),
            Average::Arithmetic | Average::Lifetime(_) => view.method(pooled),
        }
    }

    pub fn coverage(&self, runs: &Group) -> Coverage {
        let missing = runs.count(|sample| (self.value)(sample).is_none());
        Coverage { runs: runs.samples.len(), missing }
    }

    /// The runs' average, as a point above `x`.
    pub fn datum(&self, x: Estimate, runs: &Group) -> Option<Datum> {
        Some(Datum { x, y: self.estimate(runs)?, coverage: self.coverage(runs) })
    }

    /// A line for each planner and each reference, over the runs' values of `x`.
    pub fn line_panel(&self, view: &View, group: &Group, x: impl Fn(&Sample) -> f64) -> Panel {
        let mut samples = group.samples.clone();
        samples.sort_by(|a, b| x(a).total_cmp(&x(b)));
        let stops = samples.chunk_by(|a, b| x(a) == x(b));
        let mut panel = view.panel(group, |_| Vec::new());
        for samples in stops {
            let (at, runs) =
                (x(samples[0]), Group { title: String::new(), samples: samples.to_vec() });
            for (planner, series) in panel.series.iter_mut().enumerate() {
                match self.datum(Estimate::exact(at), &runs.of(planner)) {
                    Some(datum) => series.data.push(datum),
                    None => series.holes.push(at),
                }
            }
            for Rule { label, pen, value } in (self.references)(&runs) {
                match panel.guides.iter_mut().find(|guide| guide.label == label) {
                    Some(guide) => guide.values.push((at, value)),
                    None => panel.guides.push(Guide { label, pen, values: vec![(at, value)] }),
                }
            }
        }
        panel.guides.retain(|guide| guide.values.len() > 1);
        panel
    }

    /// A row for each planner. Its note says if some runs gave no value, or `absent` if none did.
    pub fn row_panel(&self, view: &View, group: &Group, absent: &str) -> RowPanel {
        let row = |runs: &Group| {
            let Some(estimate) = self.estimate(runs) else { return missing_row(runs, absent) };
            let limit = if estimate.at_least { "≥ " } else { "" };
            let value = number::short(estimate.mean * self.quantity.factor);
            let partial = self.coverage(runs).note().map(|note| format!(" ({note})"));
            (RowValue::Mean(estimate), format!("{limit}{value}{}", partial.unwrap_or_default()))
        };
        RowPanel { rules: (self.references)(group), ..view.row_panel(group, row) }
    }

    /// A figure with a panel of rows for each group.
    pub fn rows(
        &self,
        view: &View,
        name: &str,
        caption: String,
        groups: &[Group],
    ) -> Option<Draft> {
        let chart = |subject: &Subject| {
            let panels = groups.iter().map(|group| subject.row_panel(view, group, Cell::ABSENT));
            view.amount_rows(subject.quantity.clone(), panels.collect())
        };
        let own = chart(self);
        own.rows().find_map(|row| row.value.summary())?;
        let draft = view.row_chart(name, caption, own, self.best())?;
        Some(self.with_released(draft, |released| data::of_rows(&chart(released))))
    }
}

impl View<'_> {
    /// A chart of these panels, on one axis that suits their values.
    pub(super) fn amount_rows(&self, quantity: Quantity, panels: Vec<RowPanel>) -> RowChart {
        let rows = panels.iter().flat_map(|panel| &panel.rows);
        let values: Vec<f64> = rows.flat_map(|row| row.value.values()).collect();
        RowChart::new(self.amount_axis(Side::X, quantity, &values), panels)
    }
}
