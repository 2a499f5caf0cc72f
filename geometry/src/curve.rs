use crate::{Geodesic, Measure, Point, Segment};

/// The course of one leg of a join region.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Curve {
    /// The shortest way.
    Straight(Segment),
    /// The way of least moment.
    Geodesic(Geodesic),
    /// Straight pieces through these points, ends included.
    Polyline(Vec<Point>),
}

impl Curve {
    /// Its first point.
    pub fn start(&self) -> Point {
        match self {
            Curve::Straight(segment) => segment.start,
            Curve::Geodesic(geodesic) => geodesic.start,
            Curve::Polyline(points) => points.first().copied().unwrap_or_default(),
        }
    }

    /// Its last point.
    pub fn end(&self) -> Point {
        match self {
            Curve::Straight(segment) => segment.end,
            Curve::Geodesic(geodesic) => geodesic.end,
            Curve::Polyline(points) => points.last().copied().unwrap_or_default(),
        }
    }

    /// Its length and moment.
    pub fn measure(&self) -> Measure {
        match self {
            Curve::Straight(segment) => segment.measure(),
            Curve::Geodesic(geodesic) => geodesic.measure(),
            Curve::Polyline(points) => {
                points.windows(2).map(|ends| Segment::new(ends[0], ends[1]).measure()).sum()
            }
        }
    }

    /// Points on the curve from start to end, no two in a row further apart than `spacing`.
    pub fn sample(&self, spacing: f64) -> Vec<Point> {
        let mut points = vec![self.start()];
        let mut trace = |at: &dyn Fn(f64) -> Point| bisect(at, 0.0, 1.0, spacing, &mut points);
        match self {
            Curve::Straight(Segment { start, end }) => trace(&|t| start.lerp(*end, t)),
            Curve::Geodesic(geodesic) if geodesic.passes_origin() => {
                trace(&|t| geodesic.start * (1.0 - t));
                trace(&|t| geodesic.end * t);
            }
            Curve::Geodesic(geodesic) => trace(&|t| geodesic.at(t)),
            Curve::Polyline(corners) => {
                corners.windows(2).for_each(|ends| trace(&|t| ends[0].lerp(ends[1], t)));
            }
        }
        points
    }
}

fn bisect(at: &dyn Fn(f64) -> Point, from: f64, to: f64, spacing: f64, points: &mut Vec<Point>) {
    const FINEST_STEP: f64 = 1e-6;
    if at(from).distance(at(to)) > spacing && to - from > FINEST_STEP {
        bisect(at, from, (from + to) / 2.0, spacing, points);
        bisect(at, (from + to) / 2.0, to, spacing, points);
    } else {
        points.push(at(to));
    }
}
