//! Panels of lines or points that share two axes and a legend.

use super::axis::{Axis, AxisSpec, is_drawable};
use super::canvas::Canvas;
use super::grid::{Cell, Frames, Grid};
use super::legend::{Entry, Swatch, distinct};
use super::pen::Pen;
use super::rows::Rule;
use super::sheet::{Drawn, Mesh, Sheet};
use super::symbol::{Flag, Style};
use crate::statistics::Estimate;

/// How many of the runs behind a mean gave a value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coverage {
    pub runs: usize,
    /// The runs that gave no value.
    pub missing: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub x: Estimate,
    pub y: Estimate,
    pub coverage: Coverage,
}

impl Coverage {
    /// A note such as "7/9", or nothing if every run gave a value.
    pub fn note(self) -> Option<String> {
        (self.missing > 0).then(|| format!("{}/{}", self.runs - self.missing, self.runs))
    }
}

impl Datum {
    pub fn exact(x: f64, y: f64) -> Self {
        Datum { x: Estimate::exact(x), y: Estimate::exact(y), coverage: Coverage::default() }
    }

    pub fn is_drawable(&self) -> bool {
        is_drawable(self.x.mean) && is_drawable(self.y.mean)
    }

    pub(super) fn values(&self) -> (f64, f64) {
        (self.x.mean, self.y.mean)
    }

    pub(super) fn flags(&self) -> impl Iterator<Item = Flag> + use<> {
        let (missing, at_least) = (self.coverage.missing, self.y.at_least);
        [(missing > 0).then_some(Flag::Partial), at_least.then_some(Flag::AtLeast)]
            .into_iter()
            .flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Join {
    Points,
    Lines,
    /// Each value holds until the next.
    Steps,
}

pub struct Series {
    /// The planner's name, for the CSV.
    pub name: String,
    pub label: String,
    pub style: Style,
    pub data: Vec<Datum>,
    /// The values of x at which no run gave a value. The line breaks there.
    pub holes: Vec<f64>,
}

/// A line for reference, such as a bound. It lies beneath the series.
pub struct Guide {
    pub label: String,
    pub pen: Pen,
    /// An infinite value stands for that edge of the frame.
    pub values: Vec<(f64, f64)>,
}

impl Guide {
    /// A line across the whole frame, at a value of y.
    pub fn level(Rule { label, pen, value }: Rule) -> Guide {
        Guide { label, pen, values: vec![(f64::NEG_INFINITY, value), (f64::INFINITY, value)] }
    }

    /// A line up the whole frame, at a value of x.
    pub fn upright(Rule { label, pen, value }: Rule) -> Guide {
        Guide { label, pen, values: vec![(value, f64::NEG_INFINITY), (value, f64::INFINITY)] }
    }
}

pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
    pub guides: Vec<Guide>,
}

pub struct Chart {
    pub x: AxisSpec,
    pub y: AxisSpec,
    pub join: Join,
    pub panels: Vec<Panel>,
}

impl Chart {
    /// Leaves out the planners that have no value in any panel.
    pub fn new(x: AxisSpec, y: AxisSpec, join: Join, mut panels: Vec<Panel>) -> Self {
        let all = panels.iter().flat_map(|panel| &panel.series);
        let shown: Vec<String> =
            all.filter(|series| !series.data.is_empty()).map(|s| s.name.clone()).collect();
        for panel in &mut panels {
            panel.series.retain(|s| shown.contains(&s.name) && s.data.len() + s.holes.len() > 0);
        }
        panels.retain(|panel| !panel.series.is_empty());
        Chart { x, y, join, panels }
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    pub fn data(&self) -> impl Iterator<Item = &Datum> {
        self.series().flat_map(|series| &series.data)
    }

    pub fn draw(&self, canvas: &Canvas) -> Drawn<Vec<String>> {
        let &Canvas { font, width, .. } = canvas;
        let guides = || self.panels.iter().flat_map(|p| &p.guides).flat_map(|guide| &guide.values);
        let holes = self.series().flat_map(|series| series.holes.iter().copied());
        let x = self.axis(&self.x, |datum| datum.x, guides().map(|at| at.0).chain(holes));
        let y = self.axis(&self.y, |datum| datum.y, guides().map(|at| at.1));
        let heights = |width: f64| [66.0, (0.62 * (width + 50.0)).clamp(135.0, 190.0)];
        let grid = Grid {
            canvas,
            legend: &self.legend(),
            titles: self.panels.iter().map(|panel| panel.title.as_str()).collect(),
            x_title: x.title(&self.x),
            y_title: y.title(&self.y),
            labels: y.label_width(font),
            notes: 0.0,
            notes_title: "",
            footer: 0.0,
            frames: Frames {
                roomy: 120.0,
                narrowest: 80.0,
                widest: width,
                heights: &heights,
                keeps_shape: false,
            },
        };
        let panel = |sheet: &mut Sheet, cell: Cell| {
            let mesh = Mesh { grid: true, y_labels: cell.starts_row };
            let mut plot = sheet.plot(cell.frame, x.clone(), y.clone(), mesh)?;
            self.draw_panel(sheet, &mut plot, &self.panels[cell.index])
        };
        grid.draw(panel, |_| Ok(()))
    }

    fn axis(
        &self,
        spec: &AxisSpec,
        of: fn(&Datum) -> Estimate,
        others: impl Iterator<Item = f64>,
    ) -> Axis {
        let estimates = || self.data().filter(|datum| datum.is_drawable()).map(of);
        let values: Vec<f64> = estimates().map(|estimate| estimate.mean).chain(others).collect();
        let ends: Vec<f64> = estimates().filter_map(|it| it.interval()).flatten().collect();
        Axis::fit(spec, &values, &ends)
    }

    fn legend(&self) -> Vec<Entry> {
        let series = self.series().map(|Series { label, style, .. }| match self.join {
            Join::Points => Entry::new(label, Swatch::Marker(style.marker, style.colour)),
            Join::Lines | Join::Steps => Entry::new(label, Swatch::Line(*style)),
        });
        let guides = self.panels.iter().flat_map(|panel| &panel.guides);
        let guides = guides.map(|guide| Entry::new(&guide.label, Swatch::Rule(guide.pen)));
        let holes = self.series().filter(|s| !s.holes.is_empty()).map(|_| Flag::Hole);
        let flags = self.data().flat_map(Datum::flags).chain(holes);
        distinct(series.chain(guides).chain(flags.map(Entry::of_flag)))
    }
}
