use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_geometry::Point;
use joinbench_model::{Instance, LeastCosts, Network, Node, Stored};
use ordered_float::OrderedFloat;
use rustc_hash::{FxHashMap, FxHashSet};

/// A set of nodes under construction, in the order that they were added.
#[derive(Clone, Debug, Default)]
pub struct Region {
    nodes: Vec<Node>,
    members: FxHashSet<Node>,
}

impl Region {
    /// The region's nodes, in the order that they were added.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Gives up the region for its nodes, in the order that they were added.
    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    /// Whether the node has been added.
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
    /// the region has `size` nodes or no neighbour is left.
    pub fn grow(&mut self, network: &Network, size: usize, rank: impl FnMut(Node) -> f64) {
        self.grow_until(network, rank, |nodes| nodes.len() >= size);
    }

    /// Grows by the neighbour nearest to `centre`.
    pub fn grow_around(&mut self, network: &Network, size: usize, centre: Point) {
        self.grow(network, size, |node| network.position(node).distance_squared(centre));
    }

    /// As [`grow`](Self::grow), until the nodes' memories hold what is `stored`.
    pub fn make_room(
        &mut self,
        instance: &Instance,
        stored: Stored,
        rank: impl FnMut(Node) -> f64,
    ) {
        let (mut lacking, mut counted) = (instance.query.workload(stored).held, 0);
        self.grow_until(&instance.network, rank, |nodes| {
            lacking = lacking.saturating_sub(instance.room(nodes[counted..].iter().copied()));
            counted = nodes.len();
            lacking == 0
        });
    }

    /// As [`make_room`](Self::make_room), keeping close to the nodes that it has: by distance from
    /// `centre` on a unit disk, and by the cost of links elsewhere.
    pub fn make_room_nearby(&mut self, instance: &Instance, stored: Stored, centre: Point) {
        let network = &*instance.network;
        if network.is_unit_disk() {
            self.make_room(instance, stored, |node| {
                network.position(node).distance_squared(centre)
            });
        } else {
            let mut costs = LeastCosts::new(network, &self.nodes);
            self.make_room(instance, stored, |node| costs.cost(node));
        }
    }

    /// A compact region round `host`, with room for what is `stored`.
    pub fn around(instance: &Instance, stored: Stored, host: Node) -> Region {
        let mut region = Region::from_iter([host]);
        region.make_room_nearby(instance, stored, instance.network.position(host));
        region
    }

    fn grow_until(
        &mut self,
        network: &Network,
        mut rank: impl FnMut(Node) -> f64,
        mut is_enough: impl FnMut(&[Node]) -> bool,
    ) {
        let mut frontier = BinaryHeap::new();
        let mut queued = self.members.clone();
        let mut expanded = 0;
        while !is_enough(&self.nodes) {
            for &node in &self.nodes[expanded..] {
                let fresh = network.neighbours(node).filter(|&other| queued.insert(other));
                frontier.extend(fresh.map(|other| Reverse((OrderedFloat(rank(other)), other))));
            }
            expanded = self.nodes.len();
            let Some(Reverse((_, next))) = frontier.pop() else { break };
            self.extend([next]);
        }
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

/// Joins `terminals` into one region, each time by the fewest hops to one not yet joined.
/// `None` if there are none, or they are not all connected.
pub fn connect(network: &Network, terminals: &[Node]) -> Option<Region> {
    connect_among(network, terminals, |_| true)
}

/// As [`connect`], passing only through nodes that are usable.
pub fn connect_among(
    network: &Network,
    terminals: &[Node],
    is_usable: impl Fn(Node) -> bool,
) -> Option<Region> {
    let (&first, rest) = terminals.split_first()?;
    let mut pending: FxHashSet<Node> = rest.iter().copied().collect();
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
        let bridge = bridge(network, &region, &pending, &is_usable)?;
        pending.remove(&bridge[0]);
        region.extend(bridge);
    }
}

/// A shortest path from the nearest of `goals` back to `region`.
fn bridge(
    network: &Network,
    region: &Region,
    goals: &FxHashSet<Node>,
    is_usable: impl Fn(Node) -> bool,
) -> Option<Vec<Node>> {
    let mut came_from = FxHashMap::default();
    let (mut queue, mut expanded) = (region.nodes().to_vec(), 0);
    while let Some(&node) = queue.get(expanded) {
        if goals.contains(&node) {
            return Some(
                std::iter::successors(Some(node), |at| came_from.get(at).copied()).collect(),
            );
        }
        for next in
            network.neighbours(node).filter(|&next| is_usable(next) && !region.contains(next))
        {
            came_from.entry(next).or_insert_with(|| {
                queue.push(next);
                node
            });
        }
        expanded += 1;
    }
    None
}
