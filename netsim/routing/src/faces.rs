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
        let leader_of = |node| leader_among(network, node, network.neighbours(node)) as u32;
        let leader: Vec<u32> = network.nodes().map(leader_of).collect();
        let (fan_start, ends) = gabriel_links(network, &leader);
        let links = |node: Node| &ends[fan_start[node] as usize..fan_start[node + 1] as usize];
        let dart_count = ends.len();

        let mut fans = vec![u32::MAX; dart_count];
        let (mut heads, mut tours) =
            (Vec::with_capacity(dart_count), Vec::with_capacity(dart_count));
        for origin in network.nodes() {
            for first_turn in 0..links(origin).len() {
                let (mut node, mut turn, tour_start) = (origin, first_turn, heads.len() as u32);
                while let slot @ &mut u32::MAX = &mut fans[fan_start[node] as usize + turn] {
                    let next = links(node)[turn];
                    *slot = heads.len() as u32;
                    heads.push(next as u32);
                    let back = links(next).iter().position(|&other| other == node);
                    turn = (back.expect("planar links are mutual") + 1) % links(next).len();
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

/// The earliest node at `node`'s position. `neighbours` ascend.
pub(crate) fn leader_among(
    network: &Network,
    node: Node,
    neighbours: impl Iterator<Item = Node>,
) -> Node {
    let mut earlier = neighbours.take_while(|&other| other < node);
    earlier.find(|&other| network.position(other) == network.position(node)).unwrap_or(node)
}

/// Each node's Gabriel links, counterclockwise, as offsets into one list of their far ends.
fn gabriel_links(network: &Network, leader: &[u32]) -> (Vec<u32>, Vec<Node>) {
    let link_batch = |batch: Vec<Node>| {
        let (mut degrees, mut ends, mut around) = (Vec::new(), Vec::new(), Vec::new());
        for node in batch {
            // A position shared by several nodes counts once.
            let leads =
                |&other: &Node| leader[other] as Node == other && leader[node] as Node == node;
            around.clear();
            around.extend(
                network
                    .neighbours(node)
                    .filter(leads)
                    .map(|other| (other, network.position(other))),
            );
            let before = ends.len();
            push_planar(network, network.position(node), &mut around, &mut ends);
            degrees.push((ends.len() - before) as u32);
        }
        (degrees, ends)
    };
    let (mut offsets, mut ends) = (vec![0], Vec::new());
    for (degrees, batch) in
        network.nodes().into_par_iter().chunks(512).map(link_batch).collect::<Vec<_>>()
    {
        degrees.into_iter().for_each(|degree| offsets.push(offsets[offsets.len() - 1] + degree));
        ends.extend(batch);
    }
    (offsets, ends)
}

/// Adds the Gabriel links from `centre` to the nodes `around` it, counterclockwise.
pub(crate) fn push_planar(
    network: &Network,
    centre: Point,
    around: &mut [(Node, Point)],
    ends: &mut Vec<Node>,
) {
    /// From this degree it pays to try near nodes first, as they witness against most links.
    const DENSE: usize = 24;
    if around.len() >= DENSE {
        around
            .sort_by(|a, b| a.1.distance_squared(centre).total_cmp(&b.1.distance_squared(centre)));
    }
    // Both ends must see a witness, or rounding at the radio's range could drop a link one way only.
    let is_planar = |&&(end, far): &&(Node, Point)| {
        !around.iter().any(|&(witness, at)| {
            witness != end
                && within_diameter_circle(centre, far, at)
                && (far.distance_squared(at) < network.radius().powi(2)
                    || network.are_linked(end, witness))
        })
    };
    let first = ends.len();
    ends.extend(around.iter().filter(is_planar).map(|&(end, _)| end));
    ends[first..].sort_unstable_by(|&a, &b| {
        compare_bearings(centre, network.position(a), network.position(b))
    });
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
