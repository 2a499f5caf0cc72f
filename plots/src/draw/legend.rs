//! A legend in columns above the panels. plotters' own is one column, on top of the data.

use joinbench_geometry::Point;

use super::pen::{Colour, Pen};
use super::sheet::{Align, Drawn, Sheet};
use super::symbol::{Flag, Marker, Style};
use super::{MARGIN, text};

const SPACING: f64 = 6.0;
const PADDING: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    Line(Style),
    Marker(Marker, Colour),
    Block(Colour),
    Dot(Colour),
    Rule(Pen),
    Flag(Flag, Colour),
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

    pub(super) fn of_flag(flag: Flag) -> Self {
        let label = match flag {
            Flag::Partial => "some runs missing",
            Flag::AtLeast => "lower limit",
            Flag::Hole => "all runs missing",
        };
        Entry::new(label, Swatch::Flag(flag, Colour::FRAME))
    }
}

/// Keeps the first of several equal entries.
pub fn distinct(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut kept = Vec::new();
    for entry in entries {
        if !kept.contains(&entry) {
            kept.push(entry);
        }
    }
    kept
}

impl Sheet<'_> {
    /// Adds a legend at the bottom, in as many columns as fit.
    pub fn append_legend(&mut self, entries: &[Entry]) -> Drawn {
        if entries.is_empty() {
            return Ok(());
        }
        let swatch = entries.iter().map(|entry| entry.swatch.width()).fold(0.0, f64::max);
        let (font, room) = (self.font.clone(), self.width - 2.0 * MARGIN);
        let wrap = |entry: &Entry| font.wrap(&entry.label, room - swatch - PADDING);
        let labels: Vec<Vec<String>> = entries.iter().map(wrap).collect();
        let column_width =
            |labels: &[Vec<String>]| swatch + PADDING + font.widest(labels.iter().flatten());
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
                self.swatch(entry.swatch, middle, swatch)?;
                self.text(lines, Point::new(left + swatch + PADDING, middle.y), Align::Left)?;
                y += height;
            }
            self.height = self.height.max(y);
            left += column_width(labels) + SPACING;
        }
        self.height += 5.0;
        Ok(())
    }

    fn swatch(&self, swatch: Swatch, at: Point, width: f64) -> Drawn {
        let half = |width: f64| Point::new(width / 2.0, 0.0);
        match swatch {
            Swatch::Line(style) => {
                // Outward from the marker, so that both sides show the start of the pattern.
                self.line([at, at - half(width)], style.pen())?;
                self.line([at, at + half(width)], style.pen())?;
                self.marker(style.marker, style.colour, at, 2.2)
            }
            Swatch::Marker(marker, colour) => self.marker(marker, colour, at, 2.4),
            Swatch::Block(colour) => {
                self.line([at - half(7.0), at + half(7.0)], Pen::solid(colour, 7.0))
            }
            Swatch::Dot(colour) => self.marker(Marker::DOT, colour, at, 1.5),
            Swatch::Rule(pen) => self.line([at - half(width), at + half(width)], pen),
            Swatch::Flag(Flag::AtLeast, colour) => {
                self.flag(Flag::AtLeast, colour, at + Point::new(0.0, 3.5))
            }
            Swatch::Flag(flag, colour) => self.flag(flag, colour, at),
        }
    }
}

impl Swatch {
    fn width(self) -> f64 {
        match self {
            Swatch::Line(_) => 20.0,
            Swatch::Rule(Pen { dash: Some(_), .. }) => 12.0,
            _ => 8.0,
        }
    }
}
