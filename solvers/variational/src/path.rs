//! The path of least action between two points.

use std::f64::consts::PI;

use joinbench_geometry::Point;

use crate::Weight;
use crate::newton::{action, relax};

/// The first mesh is coarse enough to move far, and fine enough to feel the weight.
const FIRST_PIECES: usize = 8;
/// Actions closer than this share count as equal.
const TIE: f64 = 1e-9;

/// The polyline from `start` to `end` that makes ∫ w ds least, with `pieces` pieces between corners.
///
/// The chord is relaxed on ever finer meshes, and so is the course through the weight's
/// [`corners`](Weight::corners), which wins a tie. The error falls as 1/`pieces`², and the work
/// grows as `pieces`. For a weight with several valleys the result is only locally best.
///
/// ```
/// use joinbench_geometry::Point;
/// use joinbench_variational::{Radial, action, least_action_path};
///
/// let weight = Radial { floor: 0.0 };
/// let path = least_action_path(&weight, Point::new(3.0, 0.0), Point::new(3.0, 4.0), 1024);
/// assert!((action(&weight, &path) - 208f64.sqrt()).abs() < 1e-6);
/// ```
pub fn least_action_path(
    weight: &impl Weight,
    start: Point,
    end: Point,
    pieces: usize,
) -> Vec<Point> {
    let direct = smooth_path(weight, start, end, pieces);
    let mut stops = weight.corners(start, end);
    if stops.is_empty() {
        return direct;
    }
    stops.push(end);
    let mut cornered = vec![start];
    for stop in stops {
        let from = cornered.pop().unwrap_or(start);
        cornered.extend(smooth_path(weight, from, stop, pieces));
    }
    // Where w vanishes nothing holds a relaxed path taut, so it is no rival there.
    let is_slack = direct.iter().any(|&point| weight.value(point) == 0.0);
    let is_cheaper = action(weight, &direct) < action(weight, &cornered) * (1.0 - TIE);
    if is_cheaper && !is_slack { direct } else { cornered }
}

fn smooth_path(weight: &impl Weight, start: Point, end: Point, pieces: usize) -> Vec<Point> {
    let (mut points, mut mesh) = (vec![start, end], FIRST_PIECES);
    if start == end {
        return points;
    }
    loop {
        points = remesh(&points, mesh.min(pieces).max(1));
        relax(weight, &mut points);
        if mesh >= pieces {
            return points;
        }
        mesh *= 2;
    }
}

/// The same course as `pieces` pieces, which are shorter where it turns faster.
fn remesh(points: &[Point], pieces: usize) -> Vec<Point> {
    let steps: Vec<Point> = points.windows(2).map(|ends| ends[1] - ends[0]).collect();
    let length: f64 = steps.iter().map(|step| step.norm()).sum();
    let turns: Vec<f64> = steps.windows(2).map(|pair| pair[0].angle_to(pair[1]).abs()).collect();
    let share = |index: usize| {
        let near = &turns[index.saturating_sub(1)..(index + 1).min(turns.len())];
        let turn = near.iter().sum::<f64>() / near.len().max(1) as f64;
        steps[index].norm() / length + turn / PI
    };
    let shares: Vec<f64> = (0..steps.len()).map(share).collect();
    let spacing = shares.iter().sum::<f64>() / pieces as f64;
    let (mut spaced, mut passed) = (vec![points[0]], 0.0);
    for (ends, share) in points.windows(2).zip(shares) {
        while spaced.len() < pieces && spaced.len() as f64 * spacing < passed + share {
            spaced.push(ends[0].lerp(ends[1], (spaced.len() as f64 * spacing - passed) / share));
        }
        passed += share;
    }
    spaced.extend(points.last());
    spaced
}
