//! One labelled row for each planner, along a horizontal axis, with its value printed beside it.

use joinbench_geometry::Point;
use plotters::prelude::{ErrorBar, Rectangle};

use super::axis::{Axis, AxisSpec, is_drawable};
use super::canvas::Canvas;
use super::grid::{Cell, Frames, Grid};
use super::legend::{Entry, Swatch, distinct};
use super::pen::{Colour, Pen, pixels};
use super::sheet::{Align, Drawn, Mesh, Plot, Sheet, edged_line, place};
use super::symbol::{Emphasis, Style};
use super::{spread, text};
use crate::statistics::{Estimate, quantile};

const BAND: Colour = Colour(0xfff3c4);

pub enum RowValue {
    Missing,
    Mean(Estimate),
    /// Parts laid end to end from zero, the negative ones to its left.
    Stack(Vec<(f64, Colour)>),
    /// Every value, from the least up, as a dot under a box plot.
    Spread(Vec<f64>),
}

impl RowValue {
    pub fn estimate(&self) -> Option<Estimate> {
        match self {
            RowValue::Mean(estimate) => Some(*estimate),
            RowValue::Missing | RowValue::Stack(_) | RowValue::Spread(_) => None,
        }
    }

    /// The one number that the row stands for: its mean, its total or its median.
    pub fn summary(&self) -> Option<f64> {
        match self {
            RowValue::Missing => None,
            RowValue::Mean(estimate) => Some(estimate.mean),
            RowValue::Stack(parts) => Some(parts.iter().map(|(part, _)| part).sum()),
            RowValue::Spread(values) => quantile(values, 0.5),
        }
    }

    /// The values that an axis must hold.
    pub fn values(&self) -> Vec<f64> {
        match self {
            RowValue::Missing => Vec::new(),
            RowValue::Mean(estimate) => vec![estimate.mean],
            RowValue::Stack(parts) => stacked(parts).map(|([_, end], _)| end).collect(),
            RowValue::Spread(values) => values.clone(),
        }
    }
}

pub struct Row {
    /// The planner's name, for the CSV.
    pub name: String,
    pub label: String,
    pub style: Style,
    pub value: RowValue,
    /// The text at the right of the row, which gives the value or says why there is none.
    pub note: String,
}

/// A value for reference, such as a bound.
pub struct Rule {
    pub label: String,
    pub pen: Pen,
    pub value: f64,
}

/// Every panel of a chart has the same planners in the same order.
pub struct RowPanel {
    pub title: String,
    pub rows: Vec<Row>,
    pub rules: Vec<Rule>,
}

pub struct RowChart {
    pub x: AxisSpec,
    pub panels: Vec<RowPanel>,
    /// What the parts of stacks are.
    pub parts: Vec<Entry>,
    /// Whether each panel has a range of its own, because they measure different things.
    pub separate: bool,
    /// The heading of the printed values, where they are not simply those of the marks.
    pub notes_title: &'static str,
    /// Whether the panels share one column of the page, unless the reader chose a width.
    pub is_compact: bool,
}

impl RowChart {
    pub fn new(x: AxisSpec, panels: Vec<RowPanel>) -> Self {
        RowChart {
            x,
            panels,
            parts: Vec::new(),
            separate: false,
            notes_title: "",
            is_compact: false,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.panels.iter().flat_map(|panel| &panel.rows)
    }

    pub fn draw(&self, canvas: &Canvas) -> Drawn<Vec<String>> {
        let &Canvas { font, width, .. } = canvas;
        let shared = self.axis(&self.panels);
        let first = self.panels.first().map_or(&[][..], |panel| &panel.rows);
        let labels: Vec<_> = first.iter().map(|row| font.wrap(&row.label, 0.34 * width)).collect();
        let pitch = labels.iter().map(|lines| text::height(lines)).fold(text::LINE, f64::max) + 2.0;
        // Row i lies at y = −i.
        let (count, border) = (labels.len() as f64, 0.5 + 2.0 / pitch);
        let y = Axis::bare(1.0 - count - border, border);

        let rules = self.panels.iter().flat_map(|panel| &panel.rules);
        let rules = rules.map(|rule| Entry::new(&rule.label, Swatch::Rule(rule.pen)));
        // A single mark needs less room than a box plot, so two such panels fit in a column.
        let has_spreads = self.rows().any(|row| matches!(row.value, RowValue::Spread(_)));
        let roomy = match (self.is_compact && !has_spreads, self.separate) {
            (true, _) => 48.0,
            (false, true) => 72.0,
            (false, false) => 90.0,
        };
        let heights = |_| [pitch * count + 4.0; 2];
        let grid = Grid {
            canvas,
            legend: &distinct(self.parts.iter().cloned().chain(rules)),
            titles: self.panels.iter().map(|panel| panel.title.as_str()).collect(),
            x_title: shared.title(&self.x),
            y_title: String::new(),
            labels: font.widest(labels.iter().flatten()),
            notes: font.widest(self.rows().map(|row| &row.note)).max(font.width(self.notes_title))
                + 4.0,
            notes_title: self.notes_title,
            footer: 0.0,
            frames: Frames {
                roomy,
                narrowest: roomy.min(60.0),
                widest: width,
                heights: &heights,
                keeps_shape: false,
            },
        };
        let panel = |sheet: &mut Sheet, Cell { index, frame, starts_row }: Cell| {
            let panel = &self.panels[index];
            let x =
                if self.separate { self.axis(&self.panels[index..=index]) } else { shared.clone() };
            let mut plot = sheet.plot(frame, x, y.clone(), Mesh { grid: true, y_labels: false })?;
            let rows = || panel.rows.iter().zip((0..).map(|row| -f64::from(row)));
            // The reader may have asked for a higher figure than the rows need.
            let pitch = frame.size().y / (count - 1.0 + 2.0 * border);
            let right = frame.max.x + grid.notes;
            for ((row, y), label) in rows().zip(&labels) {
                let middle = place(&plot, (0.0, y)).y;
                if row.style.emphasis == Emphasis::Strong {
                    let ends = [frame.min.x + 5.0, right - 5.0].map(|x| Point::new(x, middle));
                    sheet.underlay(&[ends], BAND, text::LINE + 1.0);
                }
                if starts_row {
                    sheet.text(label, Point::new(frame.min.x - 4.0, middle), Align::Right)?;
                }
                let note = std::slice::from_ref(&row.note);
                sheet.text(note, Point::new(right, middle), Align::Right)?;
                row.draw_bars(&mut plot, y, pitch)?;
            }
            for rule in panel.rules.iter().filter(|rule| is_drawable(rule.value)) {
                edged_line(&mut plot, vec![(rule.value, -count), (rule.value, 1.0)], rule.pen)?;
            }
            rows().try_for_each(|(row, y)| row.draw_marks(sheet, &mut plot, y, pitch))
        };
        grid.draw(panel, |_| Ok(()))
    }

    fn axis(&self, panels: &[RowPanel]) -> Axis {
        let values = || panels.iter().flat_map(|panel| &panel.rows).map(|row| &row.value);
        let rules = panels.iter().flat_map(|panel| &panel.rules).map(|rule| rule.value);
        let ends: Vec<f64> = values().filter_map(|v| v.estimate()?.interval()).flatten().collect();
        Axis::fit(
            &self.x,
            &values().flat_map(RowValue::values).chain(rules).collect::<Vec<_>>(),
            &ends,
        )
    }
}

impl Row {
    fn draw_bars(&self, plot: &mut Plot, y: f64, pitch: f64) -> Drawn {
        let (bars, height) = match (&self.value, self.value.estimate()) {
            (RowValue::Stack(parts), _) => (stacked(parts).collect(), 8.0),
            // On any other scale, the lengths of two bars would misstate their ratio.
            (_, Some(estimate)) if plot.as_coord_spec().x_spec().is_linear() => {
                (vec![([0.0, estimate.mean], self.style.colour.tint(0.25))], 4.5)
            }
            _ => (Vec::new(), 0.0),
        };
        let half = height / pitch / 2.0;
        let bars = bars.into_iter().filter(|([_, end], _)| is_drawable(*end));
        let bar = |([start, end], colour): ([f64; 2], Colour)| {
            Rectangle::new([(start, y + half), (end, y - half)], colour.filled())
        };
        plot.draw_series(bars.map(bar)).map(drop)
    }

    fn draw_marks(&self, sheet: &Sheet, plot: &mut Plot, y: f64, pitch: f64) -> Drawn {
        let colour = self.style.colour;
        if let RowValue::Spread(values) = &self.value {
            return spread::draw(plot, values, colour, y, pitch);
        }
        let Some(estimate) = self.value.estimate().filter(|it| is_drawable(it.mean)) else {
            return Ok(());
        };
        let (mean, cap) = (estimate.mean, pixels(3.0) as u32);
        let bar = |[low, high]: [f64; 2]| {
            ErrorBar::new_horizontal(y, low, mean, high, colour.stroke(0.5), cap)
        };
        plot.draw_series(estimate.interval().map(bar))?;
        if estimate.at_least {
            sheet.arrow(place(plot, (mean, y)), Point::new(1.0, 0.0), colour)?;
        }
        plot.draw_series([self.style.element((mean, y), 2.6)]).map(drop)
    }
}

/// Where each part starts and ends.
fn stacked(parts: &[(f64, Colour)]) -> impl Iterator<Item = ([f64; 2], Colour)> {
    parts.iter().scan([0.0; 2], |sides, &(part, colour)| {
        let side = &mut sides[usize::from(part > 0.0)];
        Some(([std::mem::replace(side, *side + part), *side], colour))
    })
}
