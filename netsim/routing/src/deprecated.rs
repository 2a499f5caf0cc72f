//! Released names that have moved to `joinbench_layout`.

#![allow(deprecated)]

use joinbench_geometry::Point;
use joinbench_layout as layout;
use joinbench_model::{Instance, Network, Node, Placement, Plan};

use crate::Router;

/// A set of nodes under construction.
#[deprecated(note = "use joinbench_layout::Region")]
#[derive(Clone, Debug, Default)]
pub struct Region(layout::Region);

impl Region {
    /// See [`layout::Region::nodes`].
    pub fn nodes(&self) -> &[Node] {
        self.0.nodes()
    }

    /// See [`layout::Region::into_nodes`].
    pub fn into_nodes(self) -> Vec<Node> {
        self.0.into_nodes()
    }

    /// See [`layout::Region::contains`].
    pub fn contains(&self, node: Node) -> bool {
        self.0.contains(node)
    }

    /// See [`layout::Region::fill_from`].
    pub fn fill_from(&mut self, candidates: impl IntoIterator<Item = Node>, size: usize) {
        self.0.fill_from(candidates, size);
    }

    /// See [`layout::Region::grow`].
    pub fn grow(&mut self, network: &Network, size: usize, rank: impl Fn(Node) -> f64) {
        self.0.grow(network, size, rank);
    }

    /// See [`layout::Region::grow_around`].
    pub fn grow_round(&mut self, network: &Network, size: usize, centre: Point) {
        self.0.grow_around(network, size, centre);
    }
}

impl Extend<Node> for Region {
    fn extend<I: IntoIterator<Item = Node>>(&mut self, nodes: I) {
        self.0.extend(nodes);
    }
}

impl FromIterator<Node> for Region {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        Region(nodes.into_iter().collect())
    }
}

/// A compact region of `size` nodes round `start`.
#[deprecated(note = "use joinbench_layout::Region::around")]
pub fn grow_compact(network: &Network, start: Node, size: usize) -> Vec<Node> {
    let mut region = Region::from_iter([start]);
    region.grow_round(network, size, network.position(start));
    region.into_nodes()
}

/// Joins `terminals` into one region.
#[deprecated(note = "use joinbench_layout::connect")]
pub fn connect(network: &Network, terminals: &[Node]) -> Option<Region> {
    layout::connect(network, terminals).map(Region)
}

/// The placement that a plan stands for; for a schedule, its first.
#[deprecated(note = "use joinbench_layout::lay_out")]
pub fn lay_out(instance: &Instance, router: &Router, plan: &Plan) -> Option<Placement> {
    layout::lay_out(instance, router, plan)
}
