//! Panels of lines or points that share two axes and a legend.

use joinbench_geometry::Point;
use plotters::prelude::ErrorBar;

use super::axis::{Axis, AxisSpec, is_drawable};
use super::grid::{Cell, Frames, Grid};
use super::legend::{Entry, Swatch, distinct};
use super::pen::{Colour, Pen, pixels};
use super::rows::Rule;
use super::sheet::{Drawn, Mesh, Plot, Sheet, line, place};
use super::symbol::{Flag, Style};
use crate::statistics::Estimate;

const MARKER: f64 = 2.2;

/// How far the runs behind a mean back it.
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
    /// Such as "7/9", or nothing if every run gave a value.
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

    fn values(&self) -> (f64, f64) {
        (self.x.mean, self.y.mean)
    }

    fn flags(&self) -> impl Iterator<Item = Flag> + use<> {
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
    /// Across the whole frame, at a value of y.
    pub fn level(Rule { label, pen, value }: Rule) -> Guide {
        Guide { label, pen, values: vec![(f64::NEG_INFINITY, value), (f64::INFINITY, value)] }
    }

    /// Up the whole frame, at a value of x.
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

    pub fn draw(&self, width: f64) -> Drawn<Vec<String>> {
        let guides = || self.panels.iter().flat_map(|p| &p.guides).flat_map(|guide| &guide.values);
        let holes = self.series().flat_map(|series| series.holes.iter().copied());
        let x = self.axis(&self.x, |datum| datum.x, guides().map(|at| at.0).chain(holes));
        let y = self.axis(&self.y, |datum| datum.y, guides().map(|at| at.1));
        let heights = |width: f64| [66.0, (0.62 * (width + 50.0)).clamp(135.0, 190.0)];
        let grid = Grid {
            legend: &self.legend(),
            titles: self.panels.iter().map(|panel| panel.title.as_str()).collect(),
            x_title: x.title(&self.x),
            y_title: y.title(&self.y),
            labels: y.label_width(),
            notes: 0.0,
            footer: 0.0,
            frames: Frames { roomy: 120.0, narrowest: 80.0, widest: width, heights: &heights },
        };
        let panel = |sheet: &mut Sheet, cell: Cell| {
            let mesh = Mesh { grid: true, y_labels: cell.starts_row };
            let mut plot = sheet.plot(cell.frame, x.clone(), y.clone(), mesh)?;
            self.draw_panel(sheet, &mut plot, &self.panels[cell.index])
        };
        grid.draw(width, panel, |_| Ok(()))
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

    fn draw_panel(&self, sheet: &Sheet, plot: &mut Plot, panel: &Panel) -> Drawn {
        for Guide { pen, values, .. } in &panel.guides {
            let can_draw = |value: f64| is_drawable(value) || value.is_infinite();
            let values = values.iter().copied().filter(|&(x, y)| can_draw(x) && can_draw(y));
            line(plot, values.collect(), *pen)?;
        }
        let mut order: Vec<(usize, &Series)> = panel.series.iter().enumerate().collect();
        order.sort_by_key(|(_, series)| series.style.strong);
        let mut markers = Vec::new();
        for (index, series) in order {
            let data: Vec<Datum> = series.data.iter().copied().filter(Datum::is_drawable).collect();
            for datum in &data {
                error_bars(plot, datum, series.style.colour)?;
                let at = place(plot, datum.values());
                datum.flags().try_for_each(|flag| sheet.flag(flag, series.style.colour, at))?;
            }
            let mut marked: Vec<(f64, f64)> = data.iter().map(Datum::values).collect();
            match self.join {
                Join::Points => {}
                Join::Lines => {
                    let joined = |a: &(f64, f64), b: &(f64, f64)| {
                        !series.holes.iter().any(|hole| (a.0..b.0).contains(hole))
                    };
                    for stretch in marked.chunk_by(joined) {
                        line(plot, stretch.to_vec(), series.style.pen())?;
                    }
                }
                Join::Steps => {
                    line(plot, staircase(plot, &marked), series.style.pen())?;
                    let phase = (index as f64 + 0.5) / panel.series.len() as f64;
                    marked = spaced(plot, &marked, phase);
                }
            }
            markers.extend(marked.into_iter().map(|at| (series.style, at)));
        }
        // Hollow markers go underneath, so that equal values hide less of each other.
        markers.sort_by_key(|(style, _)| (style.strong, style.marker.filled));
        plot.draw_series(markers.into_iter().map(|(style, at)| style.element(at, MARKER)))?;
        draw_holes(sheet, plot, panel)
    }
}

fn error_bars(plot: &mut Plot, &Datum { x, y, .. }: &Datum, colour: Colour) -> Drawn {
    let (style, cap) = (colour.stroke(0.5), pixels(2.4) as u32);
    let across =
        |[low, high]: [f64; 2]| ErrorBar::new_horizontal(y.mean, low, x.mean, high, style, cap);
    let upright =
        |[low, high]: [f64; 2]| ErrorBar::new_vertical(x.mean, low, y.mean, high, style, cap);
    plot.draw_series(x.interval().map(across))?;
    plot.draw_series(y.interval().map(upright)).map(drop)
}

/// Crosses on the bottom edge, stacked where several series have a hole.
fn draw_holes(sheet: &Sheet, plot: &Plot, panel: &Panel) -> Drawn {
    for (index, series) in panel.series.iter().enumerate() {
        for hole in &series.holes {
            let below = panel.series[..index].iter().filter(|s| s.holes.contains(hole)).count();
            let at = place(plot, (*hole, f64::NEG_INFINITY)) - Point::new(0.0, 3.5 * below as f64);
            sheet.flag(Flag::Hole, series.style.colour, at)?;
        }
    }
    Ok(())
}

/// The corners of a step line, without the steps too small to see.
fn staircase(plot: &Plot, steps: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let later = steps.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
    let mut corners: Vec<_> = steps.first().copied().into_iter().chain(later).collect();
    corners.dedup_by(|a, b| place(plot, *a).distance(place(plot, *b)) <= 0.15);
    corners
}

/// Places for a step line's markers: its start, and then at intervals that begin at `phase`, so
/// that lines which coincide still show all their markers.
fn spaced(plot: &Plot, steps: &[(f64, f64)], phase: f64) -> Vec<(f64, f64)> {
    let (Some(&first), Some(last)) = (steps.first(), steps.last()) else { return Vec::new() };
    let count = (plot.plotting_area().dim_in_pixel().0 / pixels(60.0) as u32).max(1);
    let axis = plot.as_coord_spec().x_spec();
    let places = (0..count).map(|index| axis.at((f64::from(index) + phase) / f64::from(count)));
    let on_line = places
        .filter(|x| (first.0..=last.0).contains(x))
        .map(|x| (x, steps[steps.partition_point(|step| step.0 <= x).saturating_sub(1)].1));
    std::iter::once(first).chain(on_line).collect()
}
