//! Panels of nodes in the plane, to one scale in both directions.

use std::collections::HashSet;

use joinbench_geometry::{Point, Rect};
use plotters::prelude::Rectangle;

use super::axis::{Axis, AxisSpec};
use super::canvas::Canvas;
use super::grid::{Cell, Frames, Grid};
use super::legend::Entry;
use super::pen::Colour;
use super::sheet::{Align, Drawn, Mesh, Plot, Sheet, TICK_ROOM, place, rect};
use super::symbol::Marker;
use super::text;
use crate::Scale;

/// Ids are printed where nodes are about this far apart, or more.
const ROOM_FOR_IDS: f64 = 21.0;
/// A frame has this many cells, and shows one dot of a kind in each. Cells and dots both scale with
/// the frame, so a network looks the same in a panel of any size.
const CELLS: f64 = 8000.0;

/// Layers are drawn in order, but marks and ids always lie above dots and links.
pub enum Layer<'a> {
    /// A dot on each node. `weight` scales the size that suits the network's density.
    Dots {
        nodes: &'a [Point],
        colour: Colour,
        weight: f64,
    },
    /// The nodes of a plan: never so small that they vanish in a dense network.
    Region {
        nodes: Vec<Point>,
        colour: Colour,
    },
    Links {
        ends: Vec<[Point; 2]>,
        colour: Colour,
        width: f64,
    },
    Landmarks {
        nodes: Vec<Point>,
        marker: Marker,
        colour: Colour,
    },
    /// Discs that show as rings once dots of this weight are drawn on the same nodes.
    Rings {
        nodes: Vec<Point>,
        colour: Colour,
        weight: f64,
    },
    /// The earlier ones win where they would touch.
    Ids(Vec<(Point, &'a str)>),
}

pub struct MapPanel<'a> {
    pub title: String,
    pub layers: Vec<Layer<'a>>,
}

/// Equal steps of colour over a log scale.
pub struct ColourBar {
    pub axis: AxisSpec,
    pub range: [f64; 2],
    pub colours: &'static [Colour],
}

pub struct MapChart<'a> {
    /// What the maps must hold.
    pub extent: Rect,
    /// The number of nodes, which sets the size of dots.
    pub nodes: usize,
    /// The unit of length. A graph layout has none, since its coordinates mean nothing.
    pub unit: Option<&'a str>,
    pub panels: Vec<MapPanel<'a>>,
    pub legend: Vec<Entry>,
    pub colour_bar: Option<ColourBar>,
}

impl MapChart<'_> {
    pub fn draw(&self, canvas: &Canvas) -> Drawn<Vec<String>> {
        let font = canvas.font;
        let view = self.view();
        let axis = |low, high| match self.unit {
            Some(_) => Axis::between(low, high, Scale::Linear),
            None => Axis::bare(low, high),
        };
        let (x, y) = (axis(view.min.x, view.max.x), axis(view.min.y, view.max.y));
        let title = |side: &str| self.unit.map(|unit| format!("{side} ({unit})"));
        let heights = |width: f64| [width * view.size().y / view.size().x; 2];
        let grid = Grid {
            canvas,
            legend: &self.legend,
            titles: self.panels.iter().map(|panel| panel.title.as_str()).collect(),
            x_title: title("x").unwrap_or("Graph layout: the nodes have no positions".to_owned()),
            y_title: title("y").unwrap_or_default(),
            labels: y.label_width(font),
            notes: 0.0,
            notes_title: "",
            footer: if self.colour_bar.is_some() { 46.0 } else { 0.0 },
            frames: Frames {
                roomy: 100.0,
                narrowest: 66.0,
                widest: 330.0,
                heights: &heights,
                keeps_shape: true,
            },
        };
        let panel = |sheet: &mut Sheet, Cell { index, frame, starts_row }: Cell| {
            let mesh = Mesh { grid: false, y_labels: starts_row };
            let plot = sheet.plot(frame, x.clone(), y.clone(), mesh)?;
            let mut layers = self.panels[index].layers.iter();
            layers.try_for_each(|layer| self.draw_layer(sheet, &plot, layer, frame))
        };
        grid.draw(panel, |sheet| self.colour_bar.iter().try_for_each(|bar| bar.append_to(sheet)))
    }

    /// The extent with a border, widened so that a line of nodes still gives a usable panel.
    fn view(&self) -> Rect {
        let (size, centre) = (self.extent.size(), self.extent.centre());
        let least = 1e-9 * centre.x.abs().max(centre.y.abs()).max(1e-50);
        let size =
            if size.x.max(size.y) > least { size } else { Point::new(1.0, 1.0) * least.max(1.0) };
        let border = 0.05 * size.x.max(size.y);
        let half = Point::new(size.x.max(0.8 * size.y), size.y.max(0.35 * size.x)) * 0.5
            + Point::new(border, border);
        Rect { min: centre - half, max: centre + half }
    }

    fn draw_layer(&self, sheet: &mut Sheet, plot: &Plot, layer: &Layer, frame: Rect) -> Drawn {
        let place = |at: Point| place(plot, (at.x, at.y));
        let thinned = |segments: Vec<[Point; 2]>, cell| thinned(segments, frame.min, cell);
        let dots =
            |nodes: &[Point], cell| thinned(nodes.iter().map(|&at| [place(at); 2]).collect(), cell);
        let area = frame.size().x * frame.size().y;
        let (spacing, cell) = ((area / self.nodes.max(1) as f64).sqrt(), (area / CELLS).sqrt());
        let dot = (0.45 * spacing).max(0.65 * cell).min(3.2);
        let diameter = |weight: f64| (dot * weight).min(5.0);
        match layer {
            Layer::Dots { nodes, colour, weight } => {
                sheet.underlay(&dots(nodes, cell), *colour, diameter(*weight));
            }
            Layer::Rings { nodes, colour, weight } => {
                let ring = (0.3 * dot).max(0.45);
                sheet.underlay(&dots(nodes, cell), *colour, diameter(*weight) + 2.0 * ring);
            }
            Layer::Region { nodes, colour } => {
                let diameter = (1.6 * dot).clamp(2.0, 4.4);
                sheet.underlay(&dots(nodes, 0.35 * diameter), *colour, diameter);
            }
            Layer::Links { ends, colour, width } => {
                let ends = thinned(ends.iter().map(|ends| ends.map(place)).collect(), 1.0);
                sheet.underlay(&ends, *colour, *width);
            }
            Layer::Landmarks { nodes, marker, colour } => {
                for [at, _] in dots(nodes, 2.0) {
                    sheet.landmark(*marker, *colour, at, (dot + 1.0).max(3.2))?;
                }
            }
            Layer::Ids(ids) if spacing >= ROOM_FOR_IDS => {
                let ids: Vec<_> = ids.iter().map(|&(at, id)| (place(at), id)).collect();
                draw_ids(sheet, &ids, frame)?;
            }
            Layer::Ids(_) => {}
        }
        Ok(())
    }
}

/// The first segment between each two square cells. This bounds a map's size, however many nodes
/// it has.
fn thinned(mut segments: Vec<[Point; 2]>, corner: Point, cell: f64) -> Vec<[Point; 2]> {
    let mut taken = HashSet::new();
    let cell_of =
        |at: Point| (((at.x - corner.x) / cell) as i16, ((at.y - corner.y) / cell) as i16);
    segments.retain(|ends| taken.insert(ends.map(cell_of)));
    segments
}

/// Each id goes on the first side of its node where it is in the frame, and on no node or other id.
fn draw_ids(sheet: &Sheet, ids: &[(Point, &str)], frame: Rect) -> Drawn {
    let around = |at: Point, half: Point| Rect { min: at - half, max: at + half };
    let mut taken: Vec<Rect> = ids.iter().map(|id| around(id.0, Point::new(2.0, 2.0))).collect();
    for &(node, id) in ids {
        let lines = sheet.font.wrap(id, frame.size().x);
        let half = Point::new(sheet.font.widest(&lines), text::height(&lines)) * 0.5;
        let sides = [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)];
        let places = sides.map(|(x, y)| node + Point::new(x * (half.x + 5.0), y * (half.y + 3.0)));
        let is_free = |room: &Rect| {
            let apart = |other: &Rect| {
                let (gap, both) = (room.centre() - other.centre(), room.size() + other.size());
                2.0 * gap.x.abs() > both.x + 1.0 || 2.0 * gap.y.abs() > both.y
            };
            frame.union(*room) == frame && taken.iter().all(apart)
        };
        if let Some(room) = places.map(|at| around(at, half)).into_iter().find(is_free) {
            sheet.text(&lines, room.centre(), Align::Centre)?;
            taken.push(room);
        }
    }
    Ok(())
}

impl ColourBar {
    /// The index of the colour for a value. Those under the range take the first.
    pub fn step(&self, value: f64) -> usize {
        let [low, high] = self.range;
        let share = (value / low).ln() / (high / low).ln();
        ((share * self.colours.len() as f64) as usize).min(self.colours.len() - 1)
    }

    fn append_to(&self, sheet: &mut Sheet) -> Drawn {
        let frame = rect((sheet.width - 180.0) / 2.0, sheet.height + 3.0, 180.0, 6.0);
        let x = Axis::between(self.range[0], self.range[1], Scale::Log);
        let mesh = Mesh { grid: false, y_labels: false };
        let mut plot = sheet.plot(frame, x.clone(), Axis::bare(0.0, 1.0), mesh)?;
        let edge = |step: usize| x.at(step as f64 / self.colours.len() as f64);
        plot.draw_series(self.colours.iter().enumerate().map(|(step, colour)| {
            Rectangle::new([(edge(step), 1.0), (edge(step + 1), 0.0)], colour.filled())
        }))?;
        sheet.frame(frame)?;
        sheet.height = frame.max.y + TICK_ROOM + 1.0;
        sheet.append_title(&self.axis.title, sheet.width / 2.0)
    }
}
