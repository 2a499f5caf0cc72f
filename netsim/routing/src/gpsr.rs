//! Greedy perimeter stateless routing (Karp and Kung, 2000).
//!
//! A route is a chain of *strides*: one greedy hop, or one whole detour round a face. A packet
//! holds no state between strides, so all routes to a destination merge where they meet.

use joinbench_model::{Network, Node};

use crate::faces::{Dart, Faces};
use crate::{Hop, HopMode, UNREACHABLE};

#[derive(Clone, Copy)]
pub(crate) struct Gpsr<'a> {
    pub(crate) network: &'a Network,
    pub(crate) faces: &'a Faces,
}

struct Stride {
    end: Node,
    hops: u32,
    /// The first dart of a detour, or `None` for a greedy hop.
    detour: Option<Dart>,
}

impl Gpsr<'_> {
    /// The result is `None` if a full tour of the face comes no closer, as the destination is then
    /// unreachable.
    #[inline]
    fn stride(self, from: Node, destination: Node) -> Option<Stride> {
        let network = self.network;
        if let Some(end) = greedy_hop(network, from, network.neighbours(from), destination) {
            return Some(Stride { end, hops: 1, detour: None });
        }
        let goal = network.position(destination);
        let own = network.position(from).distance_squared(goal);
        let dart = self.faces.first_dart(self.network, from, goal)?;
        let (end, hops) = self.faces.exit(dart, goal, own)?;
        Some(Stride { end, hops, detour: Some(dart) })
    }

    pub(crate) fn route(self, mut from: Node, destination: Node) -> Option<Vec<Hop>> {
        let mut hops = Vec::new();
        while from != destination {
            let stride = self.stride(from, destination)?;
            match stride.detour {
                None => hops.push(Hop { to: stride.end, mode: HopMode::Greedy }),
                Some(dart) => {
                    let nodes = self.faces.tour(dart).take(stride.hops as usize);
                    hops.extend(nodes.map(|to| Hop { to, mode: HopMode::Perimeter }));
                }
            }
            from = stride.end;
        }
        Some(hops)
    }
}

/// The neighbour closest to the destination, unless none is closer than `from`.
#[inline]
pub(crate) fn greedy_hop(
    network: &Network,
    from: Node,
    neighbours: impl Iterator<Item = Node>,
    destination: Node,
) -> Option<Node> {
    let goal = network.position(destination);
    let (mut closest, mut least) = (from, network.position(from).distance_squared(goal));
    for neighbour in neighbours {
        if neighbour == destination {
            return Some(destination);
        }
        let distance = network.position(neighbour).distance_squared(goal);
        if distance < least {
            (closest, least) = (neighbour, distance);
        }
    }
    (closest != from).then_some(closest)
}

/// Counts hops, reusing each node's count for as long as the destination stays the same.
pub(crate) struct HopCounter<'a> {
    gpsr: Gpsr<'a>,
    /// For each node, the last destination counted from it and the count.
    known: Vec<(u32, u32)>,
    /// The nodes of the route being counted, with the hops taken to reach each.
    trail: Vec<(Node, u32)>,
}

impl<'a> HopCounter<'a> {
    pub(crate) fn new(gpsr: Gpsr<'a>) -> Self {
        let known = gpsr.network.nodes().map(|node| (node as u32, 0)).collect();
        HopCounter { gpsr, known, trail: Vec::new() }
    }

    pub(crate) fn hops(&mut self, from: Node, destination: Node) -> u32 {
        self.hops_skipping(from, destination, |node| (node, 0))
    }

    /// After each stride, `skip` may give a node further along the route, and the hops to it.
    #[inline]
    pub(crate) fn hops_skipping(
        &mut self,
        mut from: Node,
        destination: Node,
        mut skip: impl FnMut(Node) -> (Node, u32),
    ) -> u32 {
        self.known[destination] = (destination as u32, 0);
        self.trail.clear();
        let mut walked = 0u32;
        let total = loop {
            let (counted_to, remaining) = self.known[from];
            if counted_to as Node == destination {
                break walked.saturating_add(remaining);
            }
            self.trail.push((from, walked));
            let Some(stride) = self.gpsr.stride(from, destination) else { break UNREACHABLE };
            let (end, skipped) = skip(stride.end);
            (from, walked) = (end, walked + stride.hops + skipped);
        };
        for &(node, before) in &self.trail {
            let remaining = if total == UNREACHABLE { total } else { total - before };
            self.known[node] = (destination as u32, remaining);
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::Point;
    use joinbench_model::Deployment;

    use super::*;

    #[test]
    fn a_square_keeps_its_sides_and_drops_both_diagonals() {
        let corners = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]].map(Point::from);
        let network = Network::new(Deployment::numbered(corners.to_vec()), 3.0).unwrap();
        assert_eq!((network.link_count(), Faces::new(&network).link_count()), (6, 4));
    }
}
