use crate::{Measure, Point, integrate};

/// The paper's leg (§3.2.2): the curve of least moment between two points.
///
/// The map w = z²/2 turns moment into plain length. So ends less than 90° apart, as seen from the
/// origin, are joined by a rectangular hyperbola. From 90° up the leg runs through the origin.
///
/// ```
/// use joinbench_geometry::{Geodesic, Point};
///
/// let leg = Geodesic::new(Point::new(1.0, 0.0), Point::new(0.0, 1.0)).measure();
/// assert_eq!((leg.length, leg.moment), (2.0, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geodesic {
    /// Its first point.
    pub start: Point,
    /// Its last point.
    pub end: Point,
}

impl Geodesic {
    /// The geodesic between two points.
    #[inline]
    pub fn new(start: Point, end: Point) -> Self {
        Geodesic { start, end }
    }

    /// Whether it is the two straight lines through the origin, as from 90° apart.
    #[inline]
    pub fn passes_origin(self) -> bool {
        self.start.dot(self.end) <= 0.0
    }

    /// F = |a² − b²|/2 on a hyperbola, and (|a|² + |b|²)/2 through the origin.
    #[inline]
    pub fn moment(self) -> f64 {
        let (a, b) = (self.start, self.end);
        if self.passes_origin() {
            (a.norm_squared() + b.norm_squared()) / 2.0
        } else {
            ((a - b).norm_squared() * (a + b).norm_squared()).sqrt() / 2.0
        }
    }

    /// Accurate to about 1e-12 of the ends' distance from the origin, and never below the chord.
    pub fn length(self) -> f64 {
        let (a, b) = (self.start, self.end);
        if self.passes_origin() {
            return a.norm() + b.norm();
        }
        let Some(along) = (b - a).times(b + a).direction() else { return 0.0 };
        let (from, to) = (a.times(a), b.times(b));
        let offset = from.cross(along).abs();
        let arc = |w: Point| arc_from_vertex(w.dot(along), offset);
        (arc(to) - arc(from)).max(a.distance(b))
    }

    /// Its length and moment.
    pub fn measure(self) -> Measure {
        Measure { length: self.length(), moment: self.moment() }
    }

    /// z(t) = a·√(1 − t + t·(b/a)²) for t in [0, 1]: equal steps of t add equal moment.
    pub fn at(self, t: f64) -> Point {
        let (a, b) = (self.start, self.end);
        if self.passes_origin() {
            let signed = (a.norm_squared() + b.norm_squared()) * t - a.norm_squared();
            let side = if signed < 0.0 { a } else { b };
            return side.direction().unwrap_or_default() * signed.abs().sqrt();
        }
        let ratio = Point::new(a.dot(b), a.cross(b)) / a.norm_squared();
        a.times(Point::new(1.0, 0.0).lerp(ratio.times(ratio), t).sqrt())
    }
}

/// The signed arc of the hyperbola 2XY = `offset` from its vertex to where X² − Y² = `along`.
///
/// For X ≥ Y the arc length has the antiderivative X·φ((Y/X)²), where
/// φ(q) = 1 − ∫₀¹ q·t²/(1 + √(1 + q·t⁴)) dt is smooth enough for one quadrature panel.
fn arc_from_vertex(along: f64, offset: f64) -> f64 {
    /// φ(1) = Γ(3/4)²/√π.
    const AT_VERTEX: f64 = 0.847_213_084_793_979;
    let twice_x_squared = (along * along + offset * offset).sqrt() + along.abs();
    if twice_x_squared == 0.0 {
        return 0.0;
    }
    let q = (offset / twice_x_squared).powi(2);
    let shortfall = integrate(|t| q * t * t / (1.0 + (1.0 + q * t.powi(4)).sqrt()), 0.0, 1.0, 1);
    let arc =
        (twice_x_squared / 2.0).sqrt() * (1.0 - shortfall) - (offset / 2.0).sqrt() * AT_VERTEX;
    arc.copysign(along)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Segment;

    #[test]
    fn matches_tabulated_hyperbolas() {
        for (a, b, length, moment, middle) in [
            ([3.0, 0.0], [3.0, 4.0], 4.16657060, 14.42220510, [2.55358518, 2.34963769]),
            ([1.0, 1.0], [3.0, 3.0], 2.82842712, 8.0, [2.23606798, 2.23606798]),
            ([5.0, 0.0], [0.01, 4.0], 8.73537815, 20.49998902, [2.12135308, 0.00942794]),
            ([2.0, 1.0], [2.0, 1.0], 0.0, 0.0, [2.0, 1.0]),
        ] {
            let leg = Geodesic::new(a.into(), b.into());
            assert!((leg.length() - length).abs() < 1e-7, "{leg:?}: {}", leg.length());
            assert!((leg.moment() - moment).abs() < 1e-7);
            assert!(leg.at(0.5).distance(middle.into()) < 1e-7);
        }
    }

    #[test]
    fn closed_forms_match_a_fine_polyline_and_beat_the_chord() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let mut point = || Point::new(rng.random_range(-5.0..5.0), rng.random_range(-5.0..5.0));
        for _ in 0..100 {
            let leg = Geodesic::new(point(), point());
            let at = |step: u32| leg.at(f64::from(step) / 20_000.0);
            let traced: Measure =
                (0..20_000).map(|i| Segment::new(at(i), at(i + 1)).measure()).sum();
            assert!((traced.moment - leg.moment()).abs() < 1e-3);
            let tolerance = if leg.passes_origin() { 5e-2 } else { 1e-4 };
            assert!((traced.length - leg.length()).abs() < tolerance, "{leg:?}");
            assert!(leg.moment() <= Segment::new(leg.start, leg.end).measure().moment + 1e-12);
        }
    }
}
