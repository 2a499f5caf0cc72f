use std::iter::Sum;
use std::ops::Add;

use crate::Point;

/// A curve's length and its moment F = ∫|z| ds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure {
    /// ∫ ds.
    pub length: f64,
    /// ∫ |z| ds.
    pub moment: f64,
}

impl Add for Measure {
    type Output = Measure;
    #[inline]
    fn add(self, other: Measure) -> Measure {
        Measure { length: self.length + other.length, moment: self.moment + other.moment }
    }
}

impl Sum for Measure {
    fn sum<I: Iterator<Item = Measure>>(parts: I) -> Measure {
        parts.fold(Measure::default(), Add::add)
    }
}

/// The straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Its first point.
    pub start: Point,
    /// Its last point.
    pub end: Point,
}

impl Segment {
    /// The segment between two points.
    #[inline]
    pub fn new(start: Point, end: Point) -> Self {
        Segment { start, end }
    }

    /// With p the line's distance from the origin and s measured from its foot,
    /// F = [s·|z| + p²·ln(s + |z|)] / 2 between the ends.
    #[inline]
    pub fn measure(self) -> Measure {
        let length = self.start.distance(self.end);
        if length == 0.0 {
            return Measure::default();
        }
        let along = (self.end - self.start) / length;
        let offset_squared = self.start.cross(along).powi(2);
        let (mut near, mut far) = (self.start.norm(), self.end.norm());
        let (mut from, mut to) = (self.start.dot(along), self.end.dot(along));
        if from + to < 0.0 {
            (near, far, from, to) = (far, near, -to, -from);
        }
        // Before the foot s + |z| cancels, so use its equal p²/(|z| − s).
        let base = if from >= 0.0 { from + near } else { offset_squared / (near - from) };
        let ratio = (to + far) / base;
        let bend = if ratio.is_finite() { offset_squared * ratio.ln() } else { 0.0 };
        Measure { length, moment: (to * far - from * near + bend) / 2.0 }
    }

    /// The share of the way along the segment at which it is nearest to `point`.
    #[inline]
    pub fn nearest(self, point: Point) -> f64 {
        let step = self.end - self.start;
        let length_squared = step.norm_squared();
        if length_squared == 0.0 {
            return 0.0;
        }
        ((point - self.start).dot(step) / length_squared).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::integrate;

    #[test]
    fn moment_matches_quadrature() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut point = || Point::new(rng.random_range(-5.0..5.0), rng.random_range(-5.0..5.0));
        for _ in 0..200 {
            let (a, b) = (point(), point());
            let expected = a.distance(b) * integrate(|t| a.lerp(b, t).norm(), 0.0, 1.0, 400);
            assert!((Segment::new(a, b).measure().moment - expected).abs() < 1e-6);
        }
    }

    #[test]
    fn lines_through_the_origin_have_triangular_moments() {
        let moment = |a, b| Segment::new(Point::new(a, 0.0), Point::new(b, 0.0)).measure().moment;
        assert_eq!(moment(-2.0, 4.0), 10.0);
        assert_eq!(moment(3.0, 0.0), 4.5);
        assert_eq!(moment(1.0, 3.0), 4.0);
        assert_eq!(moment(1.0, 1.0), 0.0);
    }
}
