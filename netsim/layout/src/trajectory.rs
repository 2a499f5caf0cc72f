//! Trajectory-based forwarding (Niculescu and Nath, 2003).

use joinbench_geometry::{Point, Segment};
use joinbench_model::{Network, Node, RouteFinder};

/// Samples of a curve for each radio radius of its length.
pub(crate) const SAMPLES_PER_RADIUS: usize = 8;
/// A hop moves at most one radius, but can cut a corner of the curve.
const LOOK_AHEAD: usize = 6 * SAMPLES_PER_RADIUS;

/// A walk from `start` to `end` that keeps close to `course`.
///
/// Each hop goes to the neighbour that deviates least among those strictly further along. At a
/// void the packet is routed to the node nearest a later point of the course.
pub(crate) fn follow(
    network: &Network,
    routes: &dyn RouteFinder,
    course: &[Point],
    start: Node,
    end: Node,
) -> Option<Vec<Node>> {
    let finish = (course.len() - 1) as f64;
    let (mut walk, mut node, mut progress) = (vec![start], start, 0.0);
    while node != end && !network.are_linked(node, end) && progress < finish {
        let candidates = network
            .neighbours(node)
            .map(|next| (next, project(course, progress, network.position(next))));
        let advancing = candidates.filter(|(_, foot)| foot.progress > progress);
        if let Some((next, foot)) = advancing.min_by(|a, b| a.1.deviation.total_cmp(&b.1.deviation))
        {
            (node, progress) = (next, foot.progress);
            walk.push(next);
        } else {
            progress = (progress.floor() + 2.0 * SAMPLES_PER_RADIUS as f64).min(finish);
            let beyond = network.nearest(course[progress as usize]);
            walk.extend(&routes.path(node, beyond)?[1..]);
            node = beyond;
        }
    }
    walk.extend(&routes.path(node, end)?[1..]);
    Some(walk)
}

/// Where a point meets the course. `progress` counts samples from its start.
struct Foot {
    progress: f64,
    deviation: f64,
}

/// Looks only just ahead of `progress`, so that a course which doubles back is followed in order.
fn project(course: &[Point], progress: f64, point: Point) -> Foot {
    let first = progress as usize;
    let feet = course[first..].windows(2).take(LOOK_AHEAD).enumerate().map(|(step, ends)| {
        let share = Segment::new(ends[0], ends[1]).nearest(point);
        let deviation = ends[0].lerp(ends[1], share).distance_squared(point);
        Foot { progress: (first + step) as f64 + share, deviation }
    });
    feet.min_by(|a, b| a.deviation.total_cmp(&b.deviation)).expect("the course is not yet finished")
}
