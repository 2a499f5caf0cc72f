//! The baseline for the hop tables: GPSR one hop at a time, as a packet would run it.

use joinbench::geometry::{compare_bearings, within_diameter_circle};
use joinbench::model::{Network, Node};

/// It gets the Gabriel subgraph ready-made and sorted. No two nodes may share a position.
pub struct Walker<'a> {
    network: &'a Network,
    planar: Vec<Vec<Node>>,
}

impl<'a> Walker<'a> {
    pub fn new(network: &'a Network) -> Self {
        let at = |node| network.position(node);
        let links = |node: Node| {
            let blocks = |end: Node, other: Node| {
                other != end && within_diameter_circle(at(node), at(end), at(other))
            };
            let around = network.neighbours(node);
            let mut links: Vec<Node> = around
                .clone()
                .filter(|&end| !around.clone().any(|other| blocks(end, other)))
                .collect();
            links.sort_by(|&a, &b| compare_bearings(at(node), at(a), at(b)));
            links
        };
        Walker { network, planar: network.nodes().map(links).collect() }
    }

    pub fn hops(&self, mut node: Node, destination: Node) -> u64 {
        let at = |node| self.network.position(node);
        let far = |node| at(node).distance_squared(at(destination));
        let mut hops = 0;
        while node != destination {
            let stuck = far(node);
            let onward = self.network.neighbours(node).map(|next| (far(next), next));
            let (least, closest) =
                onward.fold((stuck, node), |best, next| if next.0 < best.0 { next } else { best });
            if least < stuck {
                (node, hops) = (closest, hops + 1);
                continue;
            }
            let past_ray =
                |&next: &Node| compare_bearings(at(node), at(next), at(destination)).is_gt();
            let mut turn = self.planar[node].iter().position(past_ray).unwrap_or(0);
            while far(node) >= stuck {
                let next = *self.planar[node].get(turn).unwrap_or(&self.planar[node][0]);
                turn = self.planar[next]
                    .iter()
                    .position(|&back| back == node)
                    .map_or(0, |back| back + 1);
                (node, hops) = (next, hops + 1);
            }
        }
        hops
    }
}
