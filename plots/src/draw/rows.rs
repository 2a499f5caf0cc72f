//! One labelled row for each planner, along a horizontal axis, with its value printed beside it.

use joinbench_geometry::{Point, Rect};

use super::axis::{Axis, AxisSpec, TICK_ROOM};
use super::legend::Entry;
use super::scene::{Align, Colour, Scene, rect};
use super::symbol::Style;
use super::{GUTTER, MARGIN, columns, text};
use crate::statistics::Estimate;

pub enum RowValue {
    Missing,
    Mean(Estimate),
    /// Parts laid end to end from zero.
    Stack(Vec<(f64, Colour)>),
}

pub struct Row {
    pub label: String,
    pub style: Style,
    pub value: RowValue,
    /// Printed at the right: the value, or why there is none.
    pub note: String,
}

/// Every panel of a chart has the same planners in the same order.
pub struct RowPanel {
    pub title: String,
    pub rows: Vec<Row>,
}

pub struct RowChart {
    pub x: AxisSpec,
    pub panels: Vec<RowPanel>,
    pub legend: Vec<Entry>,
    /// Whether each panel has a range of its own, because they measure different things.
    pub separate: bool,
}

impl RowChart {
    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.panels.iter().flat_map(|panel| &panel.rows)
    }

    pub fn draw(&self, width: f64) -> Scene {
        let shared = self.axis(self.rows());
        let mut scene = Scene::new(width);
        scene.append_legend(&self.legend);

        let first = self.panels.first().map_or(&[][..], |panel| &panel.rows);
        let labels: Vec<_> = first.iter().map(|row| text::wrap(&row.label, 0.3 * width)).collect();
        let pitch = labels.iter().map(|lines| text::height(lines)).fold(text::LINE, f64::max) + 2.0;
        let left = MARGIN + text::widest(labels.iter().flatten()) + 4.0;
        let notes = text::widest(self.rows().map(|row| &row.note)) + 4.0;
        let room = width - MARGIN - left;
        let columns = columns(self.panels.len(), room, 75.0 + notes);
        let panel_width = (room + GUTTER) / columns as f64 - GUTTER;

        let height = pitch * labels.len() as f64 + 4.0;
        let middle = |top: f64, index: usize| top + 2.0 + (index as f64 + 0.5) * pitch;

        for band in self.panels.chunks(columns) {
            let titles: Vec<_> = band.iter().map(|p| text::wrap(&p.title, panel_width)).collect();
            let top =
                scene.height + titles.iter().map(|t| text::height(t)).fold(0.0, f64::max) + 1.0;
            for (index, lines) in labels.iter().enumerate() {
                scene.paragraph(lines, Point::new(left - 4.0, middle(top, index)), Align::Right);
            }
            for (column, (panel, title)) in band.iter().zip(&titles).enumerate() {
                let start = left + column as f64 * (panel_width + GUTTER);
                let frame = rect(start, top, panel_width - notes, height);
                let above = Point::new(start, top - 1.0 - text::height(title) / 2.0);
                scene.paragraph(title, above, Align::Left);
                let axis = if self.separate { self.axis(panel.rows.iter()) } else { shared };
                scene.bottom_ticks(frame, &axis.horizontal_ticks(frame.size().x), true);
                scene.frame(frame);
                for (index, row) in panel.rows.iter().enumerate() {
                    let y = middle(top, index);
                    row.draw(&mut scene, frame, &axis, y);
                    scene.text(&row.note, Point::new(start + panel_width, y), Align::Right);
                }
            }
            scene.height = top + height + TICK_ROOM + 4.0;
        }
        let title = shared.title(&self.x);
        let under_frames = text::width(&title) <= room - notes;
        let (start, end) =
            if under_frames { (left, left + room - notes) } else { (MARGIN, left + room) };
        scene.append_title(&title, start, end);
        scene
    }

    fn axis<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Axis {
        let (mut values, mut ends) = (Vec::new(), Vec::new());
        for row in rows {
            match &row.value {
                RowValue::Missing => {}
                RowValue::Mean(estimate) => {
                    values.push(estimate.mean);
                    ends.extend(estimate.interval().into_iter().flatten());
                }
                RowValue::Stack(parts) => values.push(parts.iter().map(|(part, _)| part).sum()),
            }
        }
        Axis::fit(&self.x, &values, &ends)
    }
}

impl Row {
    fn draw(&self, scene: &mut Scene, frame: Rect, axis: &Axis, y: f64) {
        let place = |value: f64| Point::new(frame.min.x + axis.share(value) * frame.size().x, y);
        match &self.value {
            RowValue::Missing => {}
            RowValue::Mean(estimate) => {
                let Style { colour, marker, .. } = self.style;
                // A bar that does not start at zero would misstate ratios.
                if axis.shows_zero() {
                    scene.line([place(0.0), place(estimate.mean)], colour.lightened(), 4.5);
                }
                if let Some(ends) = estimate.interval() {
                    scene.whisker(ends.map(place), frame, Point::new(0.0, 2.25), colour);
                }
                scene.marker(marker, colour, place(estimate.mean), 2.6);
            }
            RowValue::Stack(parts) => {
                let mut total = 0.0;
                for &(part, colour) in parts {
                    let (start, end) = (place(total).x, place(total + part).x);
                    scene.block(rect(start, y - 4.0, end - start, 8.0), colour);
                    total += part;
                }
            }
        }
    }
}
