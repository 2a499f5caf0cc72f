//! How a leg's length and moment change as its ends move.

use joinbench_geometry::{Curve, Geodesic, Point, Segment};

/// Below this share of its distance from the sink, a hyperbola's slopes are those of its chord.
const NEARLY_STRAIGHT: f64 = 1e-4;

/// The rule that gives a leg's course from its two ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bend {
    /// The paper's leg, of least moment.
    Geodesic,
    /// A polyline from 0 to 1 in the complex plane, turned and scaled to fit the ends.
    Similar(Vec<Point>),
}

/// A quantity and its gradients by the start and by the end of a curve.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sloped {
    pub(crate) value: f64,
    pub(crate) by_ends: [Point; 2],
}

impl Bend {
    /// No bend at all.
    pub fn straight() -> Bend {
        Bend::Similar(vec![Point::ORIGIN, Point::new(1.0, 0.0)])
    }

    /// The bend of the polyline through `points`. It is straight if its ends coincide.
    pub fn through(points: &[Point]) -> Bend {
        let (Some(&start), Some(&end)) = (points.first(), points.last()) else {
            return Bend::straight();
        };
        let Some(along) = (end - start).direction() else { return Bend::straight() };
        let undo = conjugate(along) / start.distance(end);
        Bend::Similar(points.iter().map(|&point| (point - start).times(undo)).collect())
    }

    /// The leg of this form between two points.
    pub fn curve(&self, start: Point, end: Point) -> Curve {
        match self {
            Bend::Geodesic => Curve::Geodesic(Geodesic::new(start, end)),
            Bend::Similar(pattern) => {
                let inner = pattern.iter().take(pattern.len().saturating_sub(1));
                // The last point is copied, so that both legs end at exactly one junction.
                let points = inner.map(|&share| start + (end - start).times(share));
                Curve::Polyline(points.chain([end]).collect())
            }
        }
    }

    /// The leg's length and its moment.
    pub(crate) fn measure(&self, start: Point, end: Point) -> [Sloped; 2] {
        match self {
            Bend::Geodesic => geodesic(start, end),
            Bend::Similar(pattern) => similar(pattern, start, end),
        }
    }
}

fn similar(pattern: &[Point], start: Point, end: Point) -> [Sloped; 2] {
    let mut totals = [Sloped::default(); 2];
    let at = |share: Point| start + (end - start).times(share);
    for shares in pattern.windows(2) {
        for (total, piece) in totals.iter_mut().zip(straight(at(shares[0]), at(shares[1]))) {
            total.value += piece.value;
            for (&share, slope) in shares.iter().zip(piece.by_ends) {
                let by_end = slope.times(conjugate(share));
                total.by_ends = [total.by_ends[0] + slope - by_end, total.by_ends[1] + by_end];
            }
        }
    }
    totals
}

fn straight(start: Point, end: Point) -> [Sloped; 2] {
    let Some(line) = Line::new(start, end) else { return Default::default() };
    let measure = Segment::new(start, end).measure();
    // ∂/∂q ∫|z| ds = q·∫ds/|z|, which vanishes with q.
    let [from, to] = line.positions.map(|position| (position / line.offset.abs()).asinh());
    let sideways = Some(line.offset * (to - from)).filter(|pull| pull.is_finite()).unwrap_or(0.0);
    let by_ends = line.slopes([start.norm(), end.norm()], sideways);
    [
        Sloped { value: measure.length, by_ends: [-line.along, line.along] },
        Sloped { value: measure.moment, by_ends },
    ]
}

/// In the plane of w = z² the hyperbola is a line, with F = |Δw|/2 and ℓ = ∫ |dw| / (2√|w|).
fn geodesic(start: Point, end: Point) -> [Sloped; 2] {
    let (leg, ends) = (Geodesic::new(start, end), [start, end]);
    let (length, moment) = (leg.length(), leg.moment());
    let sloped = |by_length, by_moment| {
        [Sloped { value: length, by_ends: by_length }, Sloped { value: moment, by_ends: by_moment }]
    };
    if leg.passes_origin() {
        let outward = ends.map(|point| point.direction().unwrap_or_default());
        return sloped(outward, ends);
    }
    let is_short = start.distance(end) < NEARLY_STRAIGHT * start.norm();
    let Some(line) = Line::new(start.times(start), end.times(end)).filter(|_| !is_short) else {
        let [by_length, by_moment] = straight(start, end).map(|chord| chord.by_ends);
        return sloped(by_length, by_moment);
    };
    let density = ends.map(|point| 0.5 / point.norm());
    // ℓ is homogeneous of degree ½ in w, so Euler's identity gives ∂ℓ/∂q from the ends alone.
    let lengthwise = line.positions[1] * density[1] - line.positions[0] * density[0];
    let is_radial = start.cross(end).abs() < 1e-7 * start.dot(end);
    let sideways = if is_radial { 0.0 } else { (length / 2.0 - lengthwise) / line.offset };
    let pull_back = |slopes: [Point; 2]| [0, 1].map(|i| slopes[i].times(conjugate(ends[i])) * 2.0);
    let by_moment = [-line.along / 2.0, line.along / 2.0];
    sloped(pull_back(line.slopes(density, sideways)), pull_back(by_moment))
}

/// A segment in its own frame: `offset` q from the origin, and `positions` s from the foot.
struct Line {
    along: Point,
    length: f64,
    offset: f64,
    positions: [f64; 2],
}

impl Line {
    fn new(start: Point, end: Point) -> Option<Line> {
        let along = (end - start).direction()?;
        let positions = [start.dot(along), end.dot(along)];
        Some(Line { along, length: start.distance(end), offset: along.cross(start), positions })
    }

    /// The gradients of ∫ g(|z|) ds, from g at the `ends` and the integral's derivative by q.
    fn slopes(&self, ends: [f64; 2], sideways: f64) -> [Point; 2] {
        let normal = Point::new(-self.along.y, self.along.x);
        // For radial g, ∫ s·∂g/∂q ds = q·[g].
        let lever = self.offset * (ends[1] - ends[0]) - self.positions[0] * sideways;
        let at_end = if self.length > 1e-6 * self.offset.abs().max(self.positions[0].abs()) {
            lever / self.length
        } else {
            sideways / 2.0
        };
        [
            normal * (sideways - at_end) - self.along * ends[0],
            normal * at_end + self.along * ends[1],
        ]
    }
}

fn conjugate(point: Point) -> Point {
    Point::new(point.x, -point.y)
}
