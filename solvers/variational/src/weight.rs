//! The cost of a unit of path at each place.

use joinbench_geometry::Point;

/// A weight w ≥ 0 over the plane. A path's *action* is ∫ w ds.
pub trait Weight {
    /// The weight at a point.
    fn value(&self, point: Point) -> f64;

    /// Its first derivatives.
    fn gradient(&self, point: Point) -> Point;

    /// The corners of the best course from `start` to `end` by way of where w vanishes.
    ///
    /// A best path is smooth wherever w is smooth and positive, and the solver finds it from the
    /// chord. Where w vanishes it can have corners, which the solver must be told.
    fn corners(&self, _start: Point, _end: Point) -> Vec<Point> {
        Vec::new()
    }
}

/// w = max(|z| − `floor`, 0). With a floor of zero the action is the paper's moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radial {
    /// λ: within this distance of the origin the weight is zero.
    pub floor: f64,
}

impl Weight for Radial {
    #[inline]
    fn value(&self, point: Point) -> f64 {
        (point.norm() - self.floor).max(0.0)
    }

    #[inline]
    fn gradient(&self, point: Point) -> Point {
        point.direction().filter(|_| point.norm() > self.floor).unwrap_or_default()
    }

    /// Straight down to the free disk and across it by the chord, which is the shortest of all
    /// the paths that cost nothing there.
    fn corners(&self, start: Point, end: Point) -> Vec<Point> {
        let outside = [start, end].into_iter().filter(|point| point.norm() > self.floor);
        let rim = outside.filter_map(|point| Some(point.direction()? * self.floor));
        let mut corners: Vec<Point> = rim.filter(|_| self.floor >= 0.0).collect();
        corners.dedup();
        corners
    }
}
