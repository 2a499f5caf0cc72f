//! How far a table's tree advances towards the other table, and the ways home that this leaves.

use std::cell::OnceCell;

use joinbench_model::{LeastCosts, Network, Node, Routing};
use joinbench_routing::Router;

use super::Terms;

/// The steps of the advance are this wide, in units of link cost, unless that makes too many.
const STEP: f64 = 0.25;
const MAX_STEPS: f64 = 1000.0;
/// The most that a table's own reach counts in its advance.
const MAX_TILT: f64 = 0.5;

/// One table's advance, and what follows from it for the table's own homes.
pub(super) struct Advance<'a> {
    network: &'a Network,
    /// The step of each node.
    pub steps: Vec<usize>,
    /// The width of a step.
    pub width: f64,
    /// The cost of each node's cheapest link.
    nearest: &'a [f64],
    /// Each node's next hop towards the sink, if routes keep to those links.
    parents: Option<&'a [Node]>,
    /// The ways home, by the greatest step that the tree reaches.
    ways: Vec<OnceCell<Vec<f32>>>,
}

impl<'a> Advance<'a> {
    /// The advance of a node is α·g_T(v) − g_T′(v). Any function would give a valid bound. Here α is
    /// the cosine of the angle at which the tables meet when each node has room for the whole join.
    /// The lines of equal advance then run along this table's way, across from the other's.
    pub fn new(
        terms: &Terms<'a>,
        table: usize,
        nearest: &'a [f64],
        parents: Option<&'a [Node]>,
    ) -> Self {
        let ([r, s], results) = (terms.sent, terms.found[0] + terms.found[1]);
        let tilt = ((results * results - r * r - s * s) / (2.0 * r * s)).clamp(0.0, MAX_TILT);
        let reaches = terms.reach[table].iter().zip(&terms.reach[1 - table]);
        let advances: Vec<f64> = reaches.map(|(own, other)| tilt * own - other).collect();
        let least = advances.iter().copied().fold(f64::INFINITY, f64::min);
        let range = advances.iter().map(|advance| advance - least).fold(0.0, f64::max);
        let width = STEP.max(range / MAX_STEPS);
        // The ways home do not depend on the advance unless both tables are stored.
        let step =
            |advance: f64| if terms.held.contains(&0) { 0.0 } else { (advance - least) / width };
        let steps: Vec<usize> =
            advances.into_iter().map(|advance| step(advance) as usize).collect();
        let ways = vec![OnceCell::new(); steps.iter().max().map_or(0, |last| last + 1)];
        Advance { network: &terms.instance.network, steps, width, nearest, parents, ways }
    }

    pub fn last_step(&self) -> usize {
        self.ways.len() - 1
    }

    /// Whether [`ways_home`](Self::ways_home) would need no search.
    pub fn is_known(&self, step: usize) -> bool {
        self.ways[step].get().is_some()
    }

    /// The least cost of a route to each node from another, if that other is at most at `step`.
    pub fn ways_home(&self, step: usize) -> &[f32] {
        self.ways[step].get_or_init(|| {
            let behind = self.network.nodes().filter(|&node| self.steps[node] <= step);
            let hop = |from: Node, to: Node, link: f64| match self.parents {
                Some(parents) if parents[from] != to && parents[to] != from => f64::INFINITY,
                _ => link,
            };
            let ways = LeastCosts::priced(self.network, behind.map(|node| (node, 0.0)), hop);
            let rounded_down = |cost: f64| match cost as f32 {
                near if f64::from(near) <= cost => near,
                near => near.next_down(),
            };
            let ways = ways.into_costs().into_iter().zip(self.nearest);
            ways.map(|(way, &nearest)| rounded_down(way.max(nearest))).collect()
        })
    }
}

/// Each node's parent in RPL's tree, where the sink is its own, or `None` under any other routing.
pub(super) fn parents(terms: &Terms, router: &Router) -> Option<Vec<Node>> {
    let instance = Some(terms.instance).filter(|instance| instance.routing == Routing::Rpl)?;
    let mut routes = router.to(instance.sink);
    let parent = |node| Some(routes.route(node)?.first().map_or(node, |hop| hop.to));
    instance.network.nodes().map(parent).collect()
}
