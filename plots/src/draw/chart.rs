//! Panels of lines or points that share two axes and a legend.

use joinbench_geometry::{Point, Rect};

use super::axis::{Axis, AxisSpec, TICK_ROOM, label_room};
use super::legend::{Entry, Swatch};
use super::scene::{Align, Colour, Scene, rect};
use super::symbol::Style;
use super::{GUTTER, MARGIN, columns, text};
use crate::statistics::Estimate;

const MARKER: f64 = 2.2;
const STROKE: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub x: Estimate,
    pub y: Estimate,
}

impl Datum {
    pub fn exact(x: f64, y: f64) -> Self {
        Datum { x: Estimate::exact(x), y: Estimate::exact(y) }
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
}

pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

pub struct Chart {
    pub x: AxisSpec,
    pub y: AxisSpec,
    pub join: Join,
    pub panels: Vec<Panel>,
    /// A labelled grey line for reference, such as a bound, through these values.
    pub guide: Option<(String, Vec<Point>)>,
}

const GUIDE: Colour = Colour(0xb4b4b4);

impl Chart {
    pub fn new(x: AxisSpec, y: AxisSpec, join: Join, mut panels: Vec<Panel>) -> Self {
        panels.iter_mut().for_each(|panel| panel.series.retain(|series| !series.data.is_empty()));
        panels.retain(|panel| !panel.series.is_empty());
        Chart { x, y, join, panels, guide: None }
    }

    pub fn data(&self) -> impl Iterator<Item = &Datum> {
        self.panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.data)
    }

    pub fn draw(&self, width: f64) -> Scene {
        let x = self.axis(&self.x, |datum| datum.x, |point| point.x);
        let y = self.axis(&self.y, |datum| datum.y, |point| point.y);
        let mut scene = Scene::new(width);
        scene.append_legend(&self.legend());

        let columns = columns(self.panels.len(), width - 50.0, 120.0);
        let height = (0.62 * width / columns as f64).clamp(135.0, 190.0);
        let y_title = text::wrap(&y.title(&self.y), height);
        let y_ticks = y.vertical_ticks(height);
        let left = MARGIN + text::height(&y_title) + 3.0 + label_room(&y_ticks);
        let right = width - GUTTER / 2.0;
        let panel_width = (right - left + GUTTER) / columns as f64 - GUTTER;
        let x_ticks = x.horizontal_ticks(panel_width);

        for row in self.panels.chunks(columns) {
            let titles: Vec<_> = row.iter().map(|p| text::wrap(&p.title, panel_width)).collect();
            let top =
                scene.height + titles.iter().map(|t| text::height(t)).fold(2.0, f64::max) + 2.0;
            for (index, (panel, title)) in row.iter().zip(&titles).enumerate() {
                let frame =
                    rect(left + index as f64 * (panel_width + GUTTER), top, panel_width, height);
                let above = Point::new(frame.centre().x, top - 2.0 - text::height(title) / 2.0);
                scene.paragraph(title, above, Align::Centre);
                scene.bottom_ticks(frame, &x_ticks, true);
                scene.left_ticks(frame, &y_ticks, true, index == 0);
                scene.frame(frame);
                self.draw_panel(&mut scene, panel, Plane { frame, x, y });
            }
            let beside = Point::new(MARGIN + text::height(&y_title) / 2.0, top + height / 2.0);
            scene.paragraph(&y_title, beside, Align::Upward);
            scene.height = top + height + TICK_ROOM + 4.0;
        }
        scene.append_title(&x.title(&self.x), left, right);
        scene
    }

    fn axis(&self, spec: &AxisSpec, of: fn(&Datum) -> Estimate, guided: fn(&Point) -> f64) -> Axis {
        let guide = self.guide.iter().flat_map(|(_, points)| points).map(guided);
        let values: Vec<f64> = self.data().map(|datum| of(datum).mean).chain(guide).collect();
        let ends: Vec<f64> =
            self.data().filter_map(|datum| of(datum).interval()).flatten().collect();
        Axis::fit(spec, &values, &ends)
    }

    fn legend(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for Series { label, style, .. } in self.panels.iter().flat_map(|panel| &panel.series) {
            let entry = match self.join {
                Join::Points => Entry::new(label, Swatch::Marker(style.marker, style.colour)),
                _ => Entry::new(label, Swatch::Line(*style)),
            };
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        entries.extend(self.guide.iter().map(|(label, _)| Entry::new(label, Swatch::Rule(GUIDE))));
        entries
    }

    fn draw_panel(&self, scene: &mut Scene, panel: &Panel, plane: Plane) {
        if let Some((_, values)) = &self.guide {
            let points: Vec<Point> = values.iter().map(|at| plane.place(at.x, at.y)).collect();
            scene.line(points, GUIDE, 1.6);
        }
        let mut markers = Vec::new();
        for (index, Series { style, data, .. }) in panel.series.iter().enumerate() {
            data.iter().for_each(|datum| plane.whiskers(scene, datum, style.colour));
            let mut points: Vec<Point> =
                data.iter().map(|d| plane.place(d.x.mean, d.y.mean)).collect();
            match self.join {
                Join::Points => {}
                Join::Lines => scene.dashed(&points, style.colour, STROKE, style.dash),
                Join::Steps => {
                    scene.dashed(&staircase(&points), style.colour, STROKE, style.dash);
                    points = spaced(&points, (index as f64 + 0.5) / panel.series.len() as f64);
                }
            }
            markers.extend(points.into_iter().map(|at| (style, at)));
        }
        // Hollow markers go underneath and larger, so that equal values hide less of each other.
        markers.sort_by_key(|(style, _)| style.marker.filled);
        for (style, at) in markers {
            let size = if style.marker.filled { MARKER } else { MARKER * 1.1 };
            scene.marker(style.marker, style.colour, at, size);
        }
    }
}

#[derive(Clone, Copy)]
struct Plane {
    frame: Rect,
    x: Axis,
    y: Axis,
}

impl Plane {
    fn place(&self, x: f64, y: f64) -> Point {
        let (Rect { min, max }, size) = (self.frame, self.frame.size());
        Point::new(min.x + self.x.share(x) * size.x, max.y - self.y.share(y) * size.y)
    }

    fn whiskers(&self, scene: &mut Scene, Datum { x, y }: &Datum, colour: Colour) {
        let across = x.interval().map(|ends| ends.map(|end| self.place(end, y.mean)));
        let upright = y.interval().map(|ends| ends.map(|end| self.place(x.mean, end)));
        for (ends, cap) in [(across, Point::new(0.0, 1.3)), (upright, Point::new(1.3, 0.0))] {
            if let Some(ends) = ends {
                scene.whisker(ends, self.frame, cap, colour);
            }
        }
    }
}

/// The corners of a step line, without the steps too small to see.
fn staircase(points: &[Point]) -> Vec<Point> {
    let mut corners: Vec<Point> = points.first().copied().into_iter().collect();
    for pair in points.windows(2) {
        for corner in [Point::new(pair[1].x, pair[0].y), pair[1]] {
            if corners.last().is_some_and(|last| last.distance(corner) > 0.15) {
                corners.push(corner);
            }
        }
    }
    corners
}

/// Places for a step line's markers: its start, and then at intervals that begin at `phase`, so
/// that lines which coincide still show all their markers.
fn spaced(points: &[Point], phase: f64) -> Vec<Point> {
    const INTERVAL: f64 = 60.0;
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return Vec::new() };
    let places = (0..).map(|count| first.x + (f64::from(count) + phase) * INTERVAL);
    let on_line = places.take_while(|&x| x <= last.x).map(|x| {
        let step = points.partition_point(|point| point.x <= x).saturating_sub(1);
        Point::new(x, points[step].y)
    });
    std::iter::once(*first).chain(on_line).collect()
}
