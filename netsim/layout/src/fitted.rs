//! Legs fitted to the network, so that a region's cost says more of its planner than of the layout.

use std::collections::HashMap;

use joinbench_geometry::{Curve, Point, Segment};
use joinbench_model::{Instance, LeastCosts, Node};

/// What a step pays for each radius that its node lies from the curve, in transmissions. It is
/// enough to choose among paths of equal cost, and too little to buy many extra hops.
const DEVIATION_PRICE: f64 = 0.05;

/// The price of a step beside one curve.
pub(crate) struct Penalties {
    pub(crate) corners: Vec<Point>,
    /// The penalty of each node, which is NaN until it is asked for.
    known: Vec<f64>,
}

impl Penalties {
    pub(crate) fn new(instance: &Instance, corners: Vec<Point>) -> Penalties {
        Penalties { corners, known: vec![f64::NAN; instance.network.node_count()] }
    }

    /// What a step onto `node` pays beside its link.
    #[inline]
    pub(crate) fn at(&mut self, instance: &Instance, node: Node) -> f64 {
        if self.known[node].is_nan() {
            let deviation = distance(&self.corners, instance.offset(node));
            self.known[node] = DEVIATION_PRICE * deviation / instance.network.radius();
        }
        self.known[node]
    }

    /// The least-cost path among the usable nodes.
    pub(crate) fn path(
        &mut self,
        instance: &Instance,
        [from, to]: [Node; 2],
        is_usable: impl Fn(Node) -> bool,
    ) -> Option<Vec<Node>> {
        let step = |_, node, link: f64| match is_usable(node) {
            true => link + self.at(instance, node),
            false => f64::INFINITY,
        };
        LeastCosts::priced(&instance.network, [(from, 0.0)], step).path_to(to)
    }
}

/// The least-cost path between two nodes, where straying from `curve` costs a little.
pub(crate) fn path(instance: &Instance, curve: &Curve, ends: [Node; 2]) -> Option<Vec<Node>> {
    Penalties::new(instance, corners(instance, curve)).path(instance, ends, |_| true)
}

/// The curve as a polyline.
pub(crate) fn corners(instance: &Instance, curve: &Curve) -> Vec<Point> {
    match curve {
        Curve::Straight(line) => vec![line.start, line.end],
        _ => curve.sample(instance.network.radius()),
    }
}

fn distance(corners: &[Point], point: Point) -> f64 {
    let to_piece = |ends: &[Point]| {
        ends[0].lerp(ends[1], Segment::new(ends[0], ends[1]).nearest(point)).distance_squared(point)
    };
    corners.windows(2).map(to_piece).fold(corners[0].distance_squared(point), f64::min).sqrt()
}

/// Shortens both legs at their entry ends, each in proportion to its length, until they have at
/// most `size` nodes together. The junction, at which both end, always stays.
pub(crate) fn trim(legs: &mut [Vec<Node>; 2], size: usize) {
    let mut uses: HashMap<Node, u8> = HashMap::new();
    legs.iter().flatten().for_each(|&node| *uses.entry(node).or_default() += 1);
    let (hops, mut cut) = (legs.each_ref().map(|leg| leg.len() - 1), [0; 2]);
    while uses.len() > size.max(1) {
        // The next cut falls on the leg that it leaves with the larger share of its hops.
        let leg = usize::from((2 * cut[0] + 1) * hops[1] > (2 * cut[1] + 1) * hops[0]);
        let node = legs[leg][cut[leg]];
        cut[leg] += 1;
        if let Some(2) = uses.remove(&node) {
            uses.insert(node, 1);
        }
    }
    legs.iter_mut().zip(cut).for_each(|(leg, cut)| drop(leg.drain(..cut)));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trimmed(r: &[Node], s: &[Node], size: usize) -> [Vec<Node>; 2] {
        let mut legs = [r.to_vec(), s.to_vec()];
        trim(&mut legs, size);
        legs
    }

    #[test]
    fn legs_lose_their_entry_ends_in_proportion() {
        let (long, short) = ([1, 2, 3, 4, 5, 6, 0], [7, 8, 9, 0]);
        assert_eq!(trimmed(&long, &short, 7), [vec![3, 4, 5, 6, 0], vec![8, 9, 0]]);
        assert_eq!(trimmed(&long, &short, 10), [long.to_vec(), short.to_vec()]);
        assert_eq!(trimmed(&long, &[0], 1), [vec![0], vec![0]]);
    }

    #[test]
    fn a_node_on_both_legs_counts_once() {
        assert_eq!(trimmed(&[1, 2, 3, 0], &[4, 2, 3, 0], 2), [vec![3, 0], vec![3, 0]]);
    }
}
