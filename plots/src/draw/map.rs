//! Panels of nodes in the plane, to one scale in both directions.

use std::collections::HashSet;

use joinbench_geometry::{Point, Rect};

use super::axis::{Axis, AxisSpec, TICK_ROOM, label_room};
use super::legend::Entry;
use super::scene::{Align, Colour, Dots, Scene, rect};
use super::symbol::Marker;
use super::{GUTTER, MARGIN, columns, text};

/// Layers are drawn in order, but markers always lie above dots.
pub enum Layer<'a> {
    /// `weight` scales the size that suits the network's density.
    Dots {
        nodes: &'a [Point],
        colour: Colour,
        weight: f64,
    },
    /// The nodes of a region: never so small that they vanish in a dense network.
    Region {
        nodes: &'a [Point],
        colour: Colour,
    },
    Landmark {
        at: Point,
        marker: Marker,
        size: f64,
    },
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

pub struct Atlas<'a> {
    /// What the maps must hold.
    pub extent: Rect,
    /// The number of nodes, which sets the size of dots.
    pub nodes: usize,
    pub unit: &'a str,
    pub panels: Vec<MapPanel<'a>>,
    pub legend: Vec<Entry>,
    pub colour_bar: Option<ColourBar>,
}

impl Atlas<'_> {
    pub fn draw(&self, width: f64) -> Scene {
        let view = self.view();
        let (x, y) = (Axis::linear(view.min.x, view.max.x), Axis::linear(view.min.y, view.max.y));
        let aspect = view.size().y / view.size().x;
        let mut scene = Scene::new(width);
        scene.append_legend(&self.legend);

        let columns = columns(self.panels.len(), width - 40.0, 100.0);
        let right = width - GUTTER / 2.0;
        let across = |left: f64| ((right - left + GUTTER) / columns as f64 - GUTTER).min(330.0);
        // The labels' width and the panels' size depend on each other; a first guess settles it.
        let y_ticks = y.vertical_ticks(across(70.0) * aspect);
        let least_left = MARGIN + text::LINE + 3.0 + label_room(&y_ticks);
        let (panel_width, height) = (across(least_left), across(least_left) * aspect);
        let spare = right - least_left + GUTTER - columns as f64 * (panel_width + GUTTER);
        let left = least_left + spare / 2.0;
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
                scene.bottom_ticks(frame, &x_ticks, false);
                scene.left_ticks(frame, &y_ticks, false, index == 0);
                scene.frame(frame);
                panel
                    .layers
                    .iter()
                    .for_each(|layer| self.draw_layer(&mut scene, layer, frame, view));
            }
            let beside = Point::new(spare / 2.0 + MARGIN + text::LINE / 2.0, top + height / 2.0);
            scene.text(&format!("y ({})", self.unit), beside, Align::Upward);
            scene.height = top + height + TICK_ROOM + 4.0;
        }
        scene.append_title(&format!("x ({})", self.unit), left, right - spare / 2.0);
        if let Some(bar) = &self.colour_bar {
            bar.append_to(&mut scene);
        }
        scene
    }

    /// The extent with a border, widened so that a line of nodes still gives a usable panel.
    fn view(&self) -> Rect {
        let size = self.extent.size();
        let size = if size.x.max(size.y) > 0.0 { size } else { Point::new(1.0, 1.0) };
        let border = 0.05 * size.x.max(size.y);
        let half = Point::new(size.x.max(0.8 * size.y), size.y.max(0.35 * size.x)) * 0.5
            + Point::new(border, border);
        Rect { min: self.extent.centre() - half, max: self.extent.centre() + half }
    }

    fn draw_layer(&self, scene: &mut Scene, layer: &Layer, frame: Rect, view: Rect) {
        let zoom = frame.size().x / view.size().x;
        let place = |at: Point| frame.min + Point::new(at.x - view.min.x, view.max.y - at.y) * zoom;
        let spacing = (frame.size().x * frame.size().y / self.nodes.max(1) as f64).sqrt();
        let dot = (0.45 * spacing).clamp(0.7, 3.2);
        match *layer {
            Layer::Dots { nodes, colour, weight } => {
                let centres = thinned(nodes.iter().copied().map(place), 1.0);
                // Where thinning removed most nodes, the rest must cover for them.
                let crowded = nodes.len() > 2 * centres.len() && spacing < 1.0;
                let diameter = (dot * weight).min(5.0).max(if crowded { 1.7 } else { 0.0 });
                if !centres.is_empty() {
                    scene.dots.push(Dots { centres, colour, diameter });
                }
            }
            Layer::Region { nodes, colour } => {
                let size = (0.8 * dot).clamp(1.1, 2.2);
                for at in thinned(nodes.iter().copied().map(place), 0.7 * size) {
                    scene.marker(Marker::DOT, colour, at, size);
                }
            }
            Layer::Landmark { at, marker, size } => scene.landmark(marker, place(at), size),
        }
    }
}

/// The first point in each square cell. This bounds a map's size, however many nodes it has.
fn thinned(points: impl Iterator<Item = Point>, cell: f64) -> Vec<Point> {
    let mut taken = HashSet::new();
    points.filter(|at| taken.insert(((at.x / cell) as i32, (at.y / cell) as i32))).collect()
}

impl ColourBar {
    /// The index of the colour for a value. Those under the range take the first.
    pub fn step(&self, value: f64) -> usize {
        let [low, high] = self.range;
        let share = (value / low).ln() / (high / low).ln();
        ((share * self.colours.len() as f64) as usize).min(self.colours.len() - 1)
    }

    fn append_to(&self, scene: &mut Scene) {
        let width = 180.0;
        let frame = rect((scene.width - width) / 2.0, scene.height + 3.0, width, 6.0);
        let step = width / self.colours.len() as f64;
        for (index, &colour) in self.colours.iter().enumerate() {
            scene.block(rect(frame.min.x + index as f64 * step, frame.min.y, step, 6.0), colour);
        }
        let ticks = Axis::log(self.range[0], self.range[1]).horizontal_ticks(width);
        scene.bottom_ticks(frame, &ticks, false);
        scene.frame(frame);
        scene.height = frame.max.y + TICK_ROOM + 1.0;
        scene.append_title(&self.axis.title, MARGIN, scene.width - MARGIN);
    }
}
