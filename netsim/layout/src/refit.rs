//! The fitted layout of one shape, again and again while nodes die.

use std::collections::HashSet;

use joinbench_geometry::{Curve, Point};
use joinbench_model::{Instance, LeastCosts, Node, Table};

use crate::fitted::{self, Penalties};

/// Paths this close in cost may be a tie, apart from rounding.
const ROUNDING: f64 = 1e-6;

/// What is left of a network. Nodes keep their numbers, and none comes back.
pub trait LiveNodes {
    /// Whether a node is alive and can reach the sink.
    fn has(&self, node: Node) -> bool;

    /// The node of `region` that a table's live sources reach most cheaply, and the earliest
    /// among equals.
    fn cheapest_entry(&self, table: Table, region: &[Node]) -> Option<Node>;
}

/// What [`lay_out_again`](crate::lay_out_again) keeps from one call to the next.
#[derive(Default)]
pub struct LayoutCache {
    /// Points, each with the live node that was last nearest.
    anchors: Vec<(Point, Node)>,
    legs: Vec<Leg>,
}

impl LayoutCache {
    pub(crate) fn nearest(
        &mut self,
        instance: &Instance,
        live: &dyn LiveNodes,
        point: Point,
    ) -> Node {
        self.anchors.retain(|&(_, node)| live.has(node));
        if let Some(&(_, node)) = self.anchors.iter().find(|anchor| anchor.0 == point) {
            return node;
        }
        let squared = |&node: &Node| instance.network.position(node).distance_squared(point);
        let nodes = instance.network.nodes().filter(|&node| live.has(node));
        let node = nodes.min_by(|a, b| squared(a).total_cmp(&squared(b))).unwrap_or(instance.sink);
        self.anchors.push((point, node));
        node
    }

    /// As [`fitted::path`] on the live nodes.
    pub(crate) fn path(
        &mut self,
        instance: &Instance,
        live: &dyn LiveNodes,
        curve: &Curve,
        ends: [Node; 2],
    ) -> Option<Vec<Node>> {
        let corners = fitted::corners(instance, curve);
        let place = self.legs.iter().position(|leg| leg.penalties.corners == corners);
        let place = place.unwrap_or_else(|| {
            let penalties = Penalties::new(instance, corners);
            self.legs.push(Leg { penalties, path: Vec::new(), potentials: Vec::new(), credit: 0 });
            self.legs.len() - 1
        });
        let leg = &mut self.legs[place];
        // Costs only rise, so a path that has lost no node is still the cheapest.
        let has_ends = [leg.path.first(), leg.path.last()] == ends.each_ref().map(Some);
        if !has_ends || !leg.path.iter().all(|&node| live.has(node)) {
            let corridor = leg.corridor(instance, live, ends);
            leg.path = leg.penalties.path(instance, ends, |node| corridor.contains(&node))?;
        }
        Some(leg.path.clone())
    }
}

struct Leg {
    penalties: Penalties,
    path: Vec<Node>,
    /// Each node's cost to the leg's end before some of the deaths, capped at that of the start.
    potentials: Vec<f64>,
    /// How many more nodes may be searched before fresh potentials would have been cheaper.
    credit: usize,
}

impl Leg {
    /// A few nodes that include those of every cheapest path, by A*. A plain search among them then
    /// breaks ties just as it would on the whole network.
    fn corridor(
        &mut self,
        instance: &Instance,
        live: &dyn LiveNodes,
        [from, to]: [Node; 2],
    ) -> HashSet<Node> {
        if self.credit == 0 {
            self.renew_potentials(instance, live, [from, to]);
        }
        let Leg { penalties, potentials, .. } = self;
        let reduced = |a: Node, b: Node, link: f64| match live.has(b) {
            true => (link + penalties.at(instance, b) + potentials[b] - potentials[a]).max(0.0),
            false => f64::INFINITY,
        };
        let mut search = LeastCosts::priced(&instance.network, [(from, 0.0)], reduced);
        let (mut corridor, mut most) = (HashSet::new(), f64::INFINITY);
        while let Some(node) = search.next()
            && search.cost(node) <= most
        {
            corridor.insert(node);
            if node == to {
                most = search.cost(to) + ROUNDING;
            }
        }
        self.credit = self.credit.saturating_sub(corridor.len());
        corridor
    }

    fn renew_potentials(
        &mut self,
        instance: &Instance,
        live: &dyn LiveNodes,
        [from, to]: [Node; 2],
    ) {
        let backward = |b: Node, a: Node, link: f64| match live.has(a) {
            true => link + self.penalties.at(instance, b),
            false => f64::INFINITY,
        };
        let mut search = LeastCosts::priced(&instance.network, [(to, 0.0)], backward);
        let nearer: Vec<Node> = search.by_ref().take_while(|&node| node != from).collect();
        self.potentials = vec![search.cost(from); instance.network.node_count()];
        nearer.iter().for_each(|&node| self.potentials[node] = search.cost(node));
        self.credit = nearer.len();
    }
}
