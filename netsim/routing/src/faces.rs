//! The Gabriel subgraph, stored as the tours of its faces.
//!
//! A packet in perimeter mode follows one face, and a face's tour is the same for every packet.
//! So each tour is a contiguous run of *darts* (directed links), and a tree of bounding boxes over
//! the darts finds where a packet leaves the face without walking there.

use std::ops::Range;

use joinbench_geometry::{Point, Rect, compare_bearings, within_diameter_circle};
use joinbench_model::{Network, Node};
use rayon::prelude::*;

/// Darts to a box, and boxes to a larger box.
const FAN_OUT: usize = 8;

/// A dart's index in tour order.
pub(crate) type Dart = usize;

#[derive(Debug)]
pub(crate) struct Faces {
    /// The earliest node at each node's position. Only these have darts.
    leader: Vec<u32>,
    /// The darts leaving node v, counterclockwise, are `fans[fan_start[v]..fan_start[v + 1]]`.
    fan_start: Vec<u32>,
    fans: Vec<u32>,
    /// The node that each dart arrives at, and its position.
    heads: Vec<u32>,
    head_positions: Vec<Point>,
    tours: Vec<Range<u32>>,
    /// `boxes[level][i]` bounds the heads of the i-th run of `FAN_OUT^(level + 1)` darts.
    boxes: Vec<Vec<Rect>>,
}

impl Faces {
    pub(crate) fn new(network: &Network) -> Faces {
        let leader: Vec<u32> =
            network.nodes().map(|node| leader_of(network, node) as u32).collect();
        let links: Vec<Vec<Node>> = network
            .nodes()
            .into_par_iter()
            .map(|node| planar_links(network, &leader, node))
            .collect();
        let mut fan_start = vec![0u32];
        links
            .iter()
            .for_each(|fan| fan_start.push(fan_start[fan_start.len() - 1] + fan.len() as u32));
        let dart_count = fan_start[links.len()] as usize;

        let mut fans = vec![u32::MAX; dart_count];
        let (mut heads, mut tours) =
            (Vec::with_capacity(dart_count), Vec::with_capacity(dart_count));
        for origin in network.nodes() {
            for first_turn in 0..links[origin].len() {
                let (mut node, mut turn, tour_start) = (origin, first_turn, heads.len() as u32);
                while let slot @ &mut u32::MAX = &mut fans[fan_start[node] as usize + turn] {
                    let next = links[node][turn];
                    *slot = heads.len() as u32;
                    heads.push(next as u32);
                    let back = links[next].iter().position(|&other| other == node);
                    turn = (back.expect("planar links are mutual") + 1) % links[next].len();
                    node = next;
                }
                tours.resize(heads.len(), tour_start..heads.len() as u32);
            }
        }
        let head_positions: Vec<Point> =
            heads.iter().map(|&head| network.position(head as Node)).collect();
        let boxes = box_tree(&head_positions);
        Faces { leader, fan_start, fans, heads, head_positions, tours, boxes }
    }

    /// The first dart out of `node` counterclockwise from the ray toward `goal`.
    pub(crate) fn first_dart(&self, network: &Network, node: Node, goal: Point) -> Option<Dart> {
        let leader = self.leader[node] as usize;
        let fan = &self.fans[self.fan_start[leader] as usize..self.fan_start[leader + 1] as usize];
        let centre = network.position(node);
        let past_ray = |&&dart: &&u32| {
            compare_bearings(centre, self.head_positions[dart as Dart], goal).is_gt()
        };
        fan.iter().find(past_ray).or(fan.first()).map(|&dart| dart as Dart)
    }

    pub(crate) fn head(&self, dart: Dart) -> Node {
        self.heads[dart] as Node
    }

    /// The nodes that a packet arrives at in one full tour of the face, starting with `first`.
    pub(crate) fn tour(&self, first: Dart) -> impl Iterator<Item = Node> + '_ {
        let [onward, wrapped] = self.tour_from(first);
        onward.chain(wrapped).map(|dart| self.head(dart))
    }

    /// The first node of the tour whose squared distance to `goal` is below `limit`, with the
    /// hops that it takes to get there.
    pub(crate) fn exit(&self, first: Dart, goal: Point, limit: f64) -> Option<(Node, u32)> {
        let mut walked = 0;
        for darts in self.tour_from(first) {
            if let Some(dart) = self.first_closer(darts.clone(), goal, limit) {
                return Some((self.head(dart), (walked + dart - darts.start + 1) as u32));
            }
            walked += darts.len();
        }
        None
    }

    fn tour_from(&self, first: Dart) -> [Range<Dart>; 2] {
        let Range { start, end } = self.tours[first];
        [first..end as Dart, start as Dart..first]
    }

    fn first_closer(&self, darts: Range<Dart>, goal: Point, limit: f64) -> Option<Dart> {
        let mut dart = darts.start;
        while dart < darts.end {
            if self.head_positions[dart].distance_squared(goal) < limit {
                return Some(dart);
            }
            // Skip the largest box that starts here and lies wholly too far away.
            let (mut skipped, mut index) = (1, dart);
            for level in &self.boxes {
                if index % FAN_OUT != 0 || level[index / FAN_OUT].distance_squared(goal) < limit {
                    break;
                }
                (skipped, index) = (skipped * FAN_OUT, index / FAN_OUT);
            }
            dart += skipped;
        }
        None
    }

    #[cfg(test)]
    pub(crate) fn link_count(&self) -> usize {
        self.heads.len() / 2
    }
}

fn leader_of(network: &Network, node: Node) -> Node {
    let mut earlier = network.neighbours(node).take_while(|&other| other < node);
    earlier.find(|&other| network.position(other) == network.position(node)).unwrap_or(node)
}

/// The Gabriel links of `node`, counterclockwise. A position shared by several nodes counts once.
fn planar_links(network: &Network, leader: &[u32], node: Node) -> Vec<Node> {
    if leader[node] as Node != node {
        return Vec::new();
    }
    let centre = network.position(node);
    let mut around: Vec<Node> =
        network.neighbours(node).filter(|&other| leader[other] as Node == other).collect();
    // Near nodes witness against most links, so trying them first keeps dense networks fast.
    let distance = |other: Node| network.position(other).distance_squared(centre);
    around.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let is_planar = |&end: &Node| {
        !around.iter().any(|&witness| {
            witness != end
                && within_diameter_circle(centre, network.position(end), network.position(witness))
                && network.are_linked(end, witness)
        })
    };
    let mut links: Vec<Node> = around.iter().copied().filter(is_planar).collect();
    links.sort_by(|&a, &b| compare_bearings(centre, network.position(a), network.position(b)));
    links
}

fn box_tree(points: &[Point]) -> Vec<Vec<Rect>> {
    let leaves = points.chunks(FAN_OUT).filter_map(|run| Rect::around(run.iter().copied()));
    let parents = |level: &Vec<Rect>| {
        let unions =
            level.chunks(FAN_OUT).filter_map(|run| run.iter().copied().reduce(Rect::union));
        (level.len() > 1).then(|| unions.collect())
    };
    std::iter::successors(Some(leaves.collect()), parents).collect()
}
