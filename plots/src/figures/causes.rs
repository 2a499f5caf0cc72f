//! Why each region costs more than the best one.

use super::axes::{Quantity, Side};
use super::draft::Draft;
use super::finish::Best;
use super::panels::missing_row;
use crate::draw::{AxisSpec, Colour, Coverage, Entry, RowChart, RowValue, Swatch};
use crate::view::{Group, View};
use crate::{Scale, number};

/// Neighbours differ in lightness, so that the parts stay apart in greyscale.
const CAUSES: [(&str, Colour); 3] =
    [("detours", Colour(0x994455)), ("size", Colour(0xeecc66)), ("position", Colour(0x6699cc))];

pub fn figures(view: &View) -> Vec<Draft> {
    let mut panel = view.row_panel(&view.all(), row);
    // The other planners' plans are no regions.
    panel.rows.retain(|row| matches!(row.value, RowValue::Stack(_)));
    if panel.rows.iter().flat_map(|row| row.value.values()).all(|value| value == 0.0) {
        return Vec::new();
    }
    let quantity = Quantity::new("causes", "Cost above the best region (%)");
    let x = AxisSpec { scale: Scale::Linear, ..view.axis(Side::X, quantity, Scale::Linear) };
    let parts = CAUSES.map(|(label, colour)| Entry::new(label, Swatch::Block(colour))).to_vec();
    let caption = format!(
        "Why each region costs more than the best one: routes that take detours, the cost of \
         crossing it, and where it lies. A part left of zero is a saving. The parts add up to the \
         total, which is {}.",
        match view.all().instances().samples.len() {
            1 => "that of one instance".to_owned(),
            count => format!("a geometric mean over {count} instances"),
        }
    );
    let chart =
        RowChart { parts, notes_title: "Total", ..RowChart::new(x.with_zero(), vec![panel]) };
    view.row_chart("causes", caption, chart, Best::Least).into_iter().collect()
}

fn row(runs: &Group) -> (RowValue, String) {
    let Some(causes) = runs.causes() else { return missing_row(runs, "none") };
    let gap: f64 = causes.iter().map(|cause| cause.mean).sum();
    let parts = causes.iter().zip(CAUSES).map(|(cause, (_, colour))| (cause.mean, colour));
    let missing = runs.count(|sample| sample.cause_percents().is_none());
    let partial =
        Coverage { runs: runs.samples.len(), missing }.note().map(|it| format!(" ({it})"));
    // Parts that cancel leave only rounding.
    let note = number::short(if gap.abs() < 1e-7 { 0.0 } else { gap });
    (RowValue::Stack(parts.collect()), note + &partial.unwrap_or_default())
}
