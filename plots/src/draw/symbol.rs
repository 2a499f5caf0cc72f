use std::f64::consts::TAU;

use joinbench_geometry::Point;

use super::scene::{Colour, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outline {
    Circle,
    Square,
    Diamond,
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
}

/// How one series looks in every figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub colour: Colour,
    pub dash: &'static [f64],
    pub marker: Marker,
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
        }
    }
}

impl Scene {
    pub(super) fn marker(&mut self, marker: Marker, colour: Colour, at: Point, size: f64) {
        let mut corners: Vec<Point> =
            marker.outline.corners().into_iter().map(|corner| at + corner * size).collect();
        if marker.filled {
            return self.fill(corners, colour);
        }
        self.fill(corners.clone(), Colour::PAPER);
        corners.extend_from_within(..2);
        self.line(corners, colour, 0.7);
    }

    /// A black outline with a white halo, through which what it marks still shows.
    pub(super) fn landmark(&mut self, marker: Marker, at: Point, size: f64) {
        let corners = marker.outline.corners().into_iter().map(|corner| at + corner * size);
        let mut corners: Vec<Point> = corners.collect();
        corners.extend_from_within(..2);
        self.line(corners.clone(), Colour::PAPER, 1.7);
        self.line(corners, Colour::INK, 0.7);
    }
}
