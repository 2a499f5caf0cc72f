use joinbench_geometry::Point;

use super::scene::{Align, Colour, Scene, rect};
use super::symbol::{Marker, Style};
use super::{MARGIN, text};

const SPACING: f64 = 6.0;
const PADDING: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    Line(Style),
    Marker(Marker, Colour),
    Block(Colour),
    Dot(Colour),
    Rule(Colour),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub label: String,
    pub swatch: Swatch,
}

impl Entry {
    pub fn new(label: impl Into<String>, swatch: Swatch) -> Self {
        Entry { label: label.into(), swatch }
    }
}

impl Scene {
    /// Adds a legend at the bottom, in as many columns as fit.
    pub(super) fn append_legend(&mut self, entries: &[Entry]) {
        if entries.is_empty() {
            return;
        }
        let has_lines = entries.iter().any(|entry| matches!(entry.swatch, Swatch::Line(_)));
        let swatch = if has_lines { 20.0 } else { 7.0 };
        let room = self.width - 2.0 * MARGIN;
        let wrap = |entry: &Entry| text::wrap(&entry.label, room - swatch - PADDING);
        let labels: Vec<Vec<String>> = entries.iter().map(wrap).collect();
        let column_width =
            |labels: &[Vec<String>]| swatch + PADDING + text::widest(labels.iter().flatten());
        let total = |rows: usize| {
            labels.chunks(rows).map(|column| column_width(column) + SPACING).sum::<f64>() - SPACING
        };
        let rows = (1..labels.len()).find(|&rows| total(rows) <= room).unwrap_or(labels.len());

        let (mut left, top) = ((self.width - total(rows)) / 2.0, self.height);
        for (entries, labels) in entries.chunks(rows).zip(labels.chunks(rows)) {
            let mut y = top;
            for (entry, lines) in entries.iter().zip(labels) {
                let height = text::height(lines).max(text::LINE);
                let middle = Point::new(left + swatch / 2.0, y + height / 2.0);
                self.swatch(entry.swatch, middle, swatch);
                self.paragraph(lines, Point::new(left + swatch + PADDING, middle.y), Align::Left);
                y += height;
            }
            self.height = self.height.max(y);
            left += column_width(labels) + SPACING;
        }
        self.height += 5.0;
    }

    fn swatch(&mut self, swatch: Swatch, at: Point, width: f64) {
        match swatch {
            Swatch::Line(style) => {
                let half = Point::new(width / 2.0, 0.0);
                // Outward from the marker, so that both sides show the start of the pattern.
                self.dashed(&[at, at - half], style.colour, 0.9, style.dash);
                self.dashed(&[at, at + half], style.colour, 0.9, style.dash);
                self.marker(style.marker, style.colour, at, 2.2);
            }
            Swatch::Marker(marker, colour) => self.marker(marker, colour, at, 2.4),
            Swatch::Block(colour) => self.block(rect(at.x - 3.5, at.y - 3.5, 7.0, 7.0), colour),
            Swatch::Rule(colour) => {
                self.block(rect(at.x - width / 2.0, at.y - 0.8, width, 1.6), colour);
            }
            Swatch::Dot(colour) => self.marker(Marker::DOT, colour, at, 1.5),
        }
    }
}
