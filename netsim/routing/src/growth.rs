use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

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

/// Joins `terminals` into one region, each time by the fewest hops to one not yet joined.
/// `None` if there are none, or they are not all connected.
pub fn connect(network: &Network, terminals: &[Node]) -> Option<Region> {
    let (&first, rest) = terminals.split_first()?;
    let mut pending: HashSet<Node> = rest.iter().copied().collect();
    let mut region = Region::from_iter([first]);
    let mut absorbed = 0;
    loop {
        while let Some(&node) = region.nodes().get(absorbed) {
            region.extend(network.neighbours(node).filter(|other| pending.remove(other)));
            absorbed += 1;
        }
        if pending.is_empty() {
            return Some(region);
        }
        let bridge = bridge(network, &region, &pending)?;
        pending.remove(&bridge[0]);
        region.extend(bridge);
    }
}

/// A shortest path from the nearest of `goals` back to `region`.
fn bridge(network: &Network, region: &Region, goals: &HashSet<Node>) -> Option<Vec<Node>> {
    let mut came_from = HashMap::new();
    let (mut queue, mut expanded) = (region.nodes().to_vec(), 0);
    while let Some(&node) = queue.get(expanded) {
        if goals.contains(&node) {
            return Some(
                std::iter::successors(Some(node), |at| came_from.get(at).copied()).collect(),
            );
        }
        for next in network.neighbours(node).filter(|&next| !region.contains(next)) {
            came_from.entry(next).or_insert_with(|| {
                queue.push(next);
                node
            });
        }
        expanded += 1;
    }
    None
}
