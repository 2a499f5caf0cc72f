//! Newton's method on the action of a polyline.
//!
//! Each inner point moves only along its normal, which removes the freedom to slide along the
//! curve. The first variation is then a vector, and the second a tridiagonal matrix.

use joinbench_geometry::Point;
use ndarray::Array1;

use crate::Weight;

/// The two-point Gauss rule on [0, 1].
const GAUSS: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];
const MAX_STEPS: usize = 60;
/// The method has converged once no point moves by this share of the path's length.
const LEAST_MOVE: f64 = 1e-10;
/// A step may raise the action by this share, which is the noise of summing it.
const ROUNDING: f64 = 1e-13;

/// ∫ w ds along the polyline.
pub fn action(weight: &impl Weight, points: &[Point]) -> f64 {
    let piece = |ends: &[Point]| {
        let mean: f64 = GAUSS.iter().map(|&t| weight.value(ends[0].lerp(ends[1], t)) / 2.0).sum();
        mean * ends[0].distance(ends[1])
    };
    points.windows(2).map(piece).sum()
}

/// Moves the inner points until the action is least.
pub(crate) fn relax(weight: &impl Weight, points: &mut Vec<Point>) {
    let length: f64 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let (normals, mut current, mut damping) = (normals(points), action(weight, points), 0.0);
    if current == 0.0 {
        return;
    }
    let mut variations = Variations::of(weight, points, &normals);
    for _ in 0..MAX_STEPS {
        // Damping shortens a step that fails, and makes a matrix that is not definite so.
        let stiffness = damping * current / (length * length * points.len() as f64);
        if let Some(moves) = variations.solve(stiffness) {
            if moves.iter().all(|distance| distance.abs() <= LEAST_MOVE * length) {
                return;
            }
            let shifts = normals.iter().zip(&moves).map(|(&normal, &distance)| normal * distance);
            let moved: Vec<Point> = points.iter().zip(shifts).map(|(&at, by)| at + by).collect();
            let reached = action(weight, &moved);
            if reached <= current * (1.0 + ROUNDING) {
                (*points, current, damping) = (moved, reached, damping / 8.0);
                variations = Variations::of(weight, points, &normals);
                continue;
            }
        }
        damping = (8.0 * damping).max(1.0);
    }
}

/// The ends have none, so they stay.
fn normals(points: &[Point]) -> Vec<Point> {
    let inner = points.windows(3).map(|near| (near[2] - near[0]).direction().unwrap_or_default());
    let turned = inner.map(|along| Point::new(-along.y, along.x));
    [Point::ORIGIN].into_iter().chain(turned).chain([Point::ORIGIN]).collect()
}

/// The action's derivatives by each point's move. `beside[i]` couples points i and i + 1.
struct Variations {
    first: Array1<f64>,
    diagonal: Array1<f64>,
    beside: Array1<f64>,
}

impl Variations {
    fn of(weight: &impl Weight, points: &[Point], normals: &[Point]) -> Variations {
        let zeros = || Array1::zeros(points.len());
        let mut all = Variations { first: zeros(), diagonal: zeros(), beside: zeros() };
        for (index, (ends, normals)) in points.windows(2).zip(normals.windows(2)).enumerate() {
            all.add_piece(weight, index, [ends[0], ends[1]], [normals[0], normals[1]]);
        }
        all
    }

    /// A piece's action is w·L at each Gauss point, so its derivatives follow the product rule.
    fn add_piece(
        &mut self,
        weight: &impl Weight,
        at: usize,
        ends: [Point; 2],
        normals: [Point; 2],
    ) {
        let Some(along) = (ends[1] - ends[0]).direction() else { return };
        let length = ends[0].distance(ends[1]);
        let stretch = [-along.dot(normals[0]), along.dot(normals[1])];
        let turn = [-along.cross(normals[0]), along.cross(normals[1])];
        for t in GAUSS {
            let point = ends[0].lerp(ends[1], t);
            let (value, gradient) = (weight.value(point), weight.gradient(point));
            let shift = [normals[0] * (1.0 - t), normals[1] * t];
            let rise = shift.map(|shift| gradient.dot(shift));
            let step = 1e-3 * length;
            let bend = shift.map(|shift| (weight.gradient(point + shift * step) - gradient) / step);
            let second = |i: usize, j: usize| {
                let mixed = rise[i] * stretch[j] + rise[j] * stretch[i];
                bend[i].dot(shift[j]) * length + mixed + value * turn[i] * turn[j] / length
            };
            for end in 0..2 {
                self.first[at + end] += (rise[end] * length + value * stretch[end]) / 2.0;
                self.diagonal[at + end] += second(end, end) / 2.0;
            }
            self.beside[at] += second(0, 1) / 2.0;
        }
    }

    /// The Newton step by the Thomas algorithm, or `None` if the damped matrix is not definite.
    fn solve(&self, stiffness: f64) -> Option<Array1<f64>> {
        let last = self.first.len() - 1;
        let (mut pivots, mut moves) = (&self.diagonal + stiffness, -&self.first);
        for i in 2..last {
            let factor = self.beside[i - 1] / pivots[i - 1];
            pivots[i] -= factor * self.beside[i - 1];
            moves[i] -= factor * moves[i - 1];
        }
        for i in (1..last).rev() {
            moves[i] = (moves[i] - self.beside[i] * moves[i + 1]) / pivots[i];
        }
        (1..last).all(|i| pivots[i] > 0.0).then_some(moves)
    }
}
