//! Markers. plotters has three, and every planner needs its own.

use std::f64::consts::TAU;

use joinbench_geometry::Point;
use plotters::element::ComposedElement;
use plotters::prelude::*;

use super::pen::{Colour, Dash, Pen, pixel, pixels};
use super::sheet::{Drawn, Sheet};

type Pixel = (i32, i32);
type Element<'a, At> = ComposedElement<At, SVGBackend<'a>, Polygon<Pixel>, PathElement<Pixel>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outline {
    Circle,
    Square,
    Diamond,
    #[serde(alias = "triangle")]
    Up,
    Down,
    Left,
    Right,
    Plus,
    Cross,
    Star,
    Pentagon,
    Bowtie,
    Hourglass,
    Spark,
    Tall,
    Wide,
    Dome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marker {
    pub outline: Outline,
    pub filled: bool,
}

impl Marker {
    pub const DOT: Marker = Marker::filled(Outline::Circle);

    pub const fn filled(outline: Outline) -> Self {
        Marker { outline, filled: true }
    }

    pub const fn hollow(outline: Outline) -> Self {
        Marker { outline, filled: false }
    }

    fn element<'a, At>(self, colour: Colour, at: At, size: f64) -> Element<'a, At> {
        let (fill, edge) = match self.filled {
            true => (colour, TRANSPARENT.into()),
            false => (Colour::PAPER, colour.stroke(0.7)),
        };
        let corners = self.outline.closed(Point::new(0.0, 0.0), size);
        EmptyElement::at(at)
            + Polygon::new(&corners[2..], fill.filled())
            + PathElement::new(corners, edge)
    }
}

/// How one series looks in every figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub colour: Colour,
    pub dash: Dash,
    pub marker: Marker,
    pub emphasis: Emphasis,
}

/// A highlighted series is strong, and the others are then weak. All keep their colours, since a
/// faded black would look like a grey reference line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Emphasis {
    Weak,
    Normal,
    Strong,
}

impl Style {
    pub(super) fn pen(self) -> Pen {
        Pen {
            colour: self.colour,
            width: [0.55, 0.9, 2.0][self.emphasis as usize],
            dash: self.dash,
        }
    }

    /// The marker, for a plotters series. A hollow one is larger, so as to show round a filled one.
    pub(super) fn element<'a, At>(self, at: At, size: f64) -> Element<'a, At> {
        let size = size * if self.marker.filled { 1.0 } else { 1.1 };
        self.marker.element(self.colour, at, size * [0.8, 1.0, 1.3][self.emphasis as usize])
    }
}

/// A caveat on a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    /// A ring: some runs gave no value.
    Partial,
    /// An arrow: the value is a lower limit.
    AtLeast,
    /// A cross: there is nothing here.
    Hole,
}

impl Outline {
    /// The corners round the origin, for a size of 1. Areas are about equal.
    fn corners(self) -> Vec<Point> {
        // Corners evenly spaced in angle from `turn`, taking `radii` in rotation.
        let ring = |count: usize, turn: f64, radii: &[f64]| -> Vec<Point> {
            let angle = |index: usize| TAU * (turn + index as f64 / count as f64);
            (0..count).map(|i| Point::from_angle(angle(i)) * radii[i % radii.len()]).collect()
        };
        let plus = |turn: f64| -> Vec<Point> {
            let arm = [Point::new(1.25, -0.35), Point::new(1.25, 0.35), Point::new(0.35, 0.35)];
            ring(4, turn, &[1.0]).into_iter().flat_map(|side| arm.map(|p| p.times(side))).collect()
        };
        let crossed = |order: [usize; 4]| order.map(|i| ring(4, 0.125, &[1.4])[i]).to_vec();
        let stretched = |x: f64, y: f64| {
            [(x, y), (-x, y), (-x, -y), (x, -y)].map(|(x, y)| Point::new(x, y)).to_vec()
        };
        match self {
            Outline::Circle => ring(16, 0.0, &[1.0]),
            Outline::Square => ring(4, 0.125, &[1.25]),
            Outline::Diamond => ring(4, 0.0, &[1.3]),
            Outline::Up => ring(3, 0.75, &[1.35]),
            Outline::Down => ring(3, 0.25, &[1.35]),
            Outline::Left => ring(3, 0.5, &[1.35]),
            Outline::Right => ring(3, 0.0, &[1.35]),
            Outline::Plus => plus(0.0),
            Outline::Cross => plus(0.125),
            Outline::Star => ring(10, 0.75, &[1.5, 0.62]),
            Outline::Pentagon => ring(5, 0.75, &[1.15]),
            Outline::Bowtie => crossed([0, 2, 1, 3]),
            Outline::Hourglass => crossed([0, 1, 3, 2]),
            Outline::Spark => ring(8, 0.0, &[1.6, 0.55]),
            Outline::Tall => stretched(0.55, 1.35),
            Outline::Wide => stretched(1.35, 0.55),
            Outline::Dome => {
                let arc = ring(16, 0.5, &[1.35]).into_iter().take(9);
                arc.map(|corner| corner + Point::new(0.0, 0.6)).collect()
            }
        }
    }

    /// The corners, and the first two again, so that a stroke has no loose ends.
    fn closed(self, at: Point, size: f64) -> Vec<Pixel> {
        let mut corners: Vec<_> =
            self.corners().into_iter().map(|c| pixel(at + c * size)).collect();
        corners.extend_from_within(..2);
        corners
    }
}

impl Sheet<'_> {
    pub fn marker(&self, marker: Marker, colour: Colour, at: Point, size: f64) -> Drawn {
        self.area.draw(&marker.element(colour, pixel(at), size))
    }

    /// An outline with a white halo, through which what it marks still shows.
    pub fn landmark(&self, marker: Marker, colour: Colour, at: Point, size: f64) -> Drawn {
        let corners = marker.outline.closed(at, size);
        self.area.draw(&PathElement::new(corners.clone(), Colour::PAPER.stroke(1.7)))?;
        self.area.draw(&PathElement::new(corners, colour.stroke(0.7)))
    }

    pub fn flag(&self, flag: Flag, colour: Colour, at: Point) -> Drawn {
        match flag {
            Flag::Partial => {
                self.area.draw(&Circle::new(pixel(at), pixels(4.2), colour.stroke(0.5)))
            }
            Flag::AtLeast => self.arrow(at, Point::new(0.0, -1.0), colour),
            Flag::Hole => self.area.draw(&Cross::new(pixel(at), pixels(1.8), colour.stroke(0.7))),
        }
    }

    /// A short arrow from `at`, along a unit vector.
    pub fn arrow(&self, at: Point, along: Point, colour: Colour) -> Drawn {
        let shape = [(0.0, 0.0), (7.0, 0.0), (5.0, 1.6), (7.0, 0.0), (5.0, -1.6)];
        let path = shape.map(|(x, y)| pixel(at + Point::new(x, y).times(along)));
        self.area.draw(&PathElement::new(path, colour.stroke(0.7)))
    }
}
