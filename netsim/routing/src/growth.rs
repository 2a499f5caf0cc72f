use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use joinbench_geometry::Point;
use joinbench_model::{Network, Node};

/// A set of nodes under construction, in the order that they were added.
#[derive(Clone, Debug, Default)]
pub struct Region {
    nodes: Vec<Node>,
    members: HashSet<Node>,
}

impl Region {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    pub fn contains(&self, node: Node) -> bool {
        self.members.contains(&node)
    }

    /// Adds nodes from `candidates`, in order, while the region has fewer than `size`.
    pub fn fill_from(&mut self, candidates: impl IntoIterator<Item = Node>, size: usize) {
        for node in candidates {
            if self.nodes.len() >= size {
                break;
            }
            self.extend([node]);
        }
    }

    /// Adds the neighbour of the region with the least `rank`, the earliest among equals, until
    /// the region has `size` nodes or no neighbour is left. Ranks must not be negative.
    pub fn grow(&mut self, network: &Network, size: usize, rank: impl Fn(Node) -> f64) {
        let mut frontier = BinaryHeap::new();
        let mut queued = self.members.clone();
        let mut expanded = 0;
        while self.nodes.len() < size {
            for &node in &self.nodes[expanded..] {
                let fresh = network.neighbours(node).filter(|&other| queued.insert(other));
                // Non-negative floats sort as their bits do.
                frontier.extend(fresh.map(|other| Reverse((rank(other).to_bits(), other))));
            }
            expanded = self.nodes.len();
            let Some(Reverse((_, next))) = frontier.pop() else { break };
            self.extend([next]);
        }
    }

    /// Grows by the neighbour nearest to `centre`.
    pub fn grow_round(&mut self, network: &Network, size: usize, centre: Point) {
        self.grow(network, size, |node| network.position(node).distance_squared(centre));
    }
}

impl Extend<Node> for Region {
    fn extend<I: IntoIterator<Item = Node>>(&mut self, nodes: I) {
        self.nodes.extend(nodes.into_iter().filter(|&node| self.members.insert(node)));
    }
}

impl FromIterator<Node> for Region {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        let mut region = Region::default();
        region.extend(nodes);
        region
    }
}

/// A compact region of `size` nodes round `start`.
pub fn grow_compact(network: &Network, start: Node, size: usize) -> Vec<Node> {
    let mut region = Region::from_iter([start]);
    region.grow_round(network, size, network.position(start));
    region.into_nodes()
}
