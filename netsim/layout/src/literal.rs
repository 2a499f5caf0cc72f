//! Legs as the paper lays them: by the scenario's routing, or by trajectory-based forwarding.

use std::collections::HashMap;

use joinbench_geometry::Curve;
use joinbench_model::{Instance, Node, RouteFinder};

use crate::trajectory::{self, SAMPLES_PER_RADIUS};

/// A path without loops from `from` to `to`, along `curve`.
pub(crate) fn path(
    instance: &Instance,
    routes: &dyn RouteFinder,
    curve: &Curve,
    [from, to]: [Node; 2],
) -> Option<Vec<Node>> {
    let (network, sink) = (&*instance.network, instance.sink);
    let straight = |from, to| routes.path(from, to).map(erase_loops);
    match curve {
        Curve::Straight(_) => straight(from, to),
        Curve::Geodesic(geodesic) if geodesic.passes_origin() => {
            Some(erase_loops([straight(from, sink)?, straight(sink, to)?].concat()))
        }
        _ => {
            let samples = curve.sample(network.radius() / SAMPLES_PER_RADIUS as f64);
            let course: Vec<_> =
                samples.into_iter().map(|at| network.position(sink) + at).collect();
            trajectory::follow(network, routes, &course, from, to).map(erase_loops)
        }
    }
}

fn erase_loops(walk: Vec<Node>) -> Vec<Node> {
    let last_visit: HashMap<Node, usize> =
        walk.iter().zip(0..).map(|(&node, step)| (node, step)).collect();
    std::iter::successors(walk.first(), |node| walk.get(last_visit[node] + 1)).copied().collect()
}
