//! Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ordered_float::OrderedFloat;

use crate::{Network, Node};

/// A least-cost search that goes only as far as it is asked to.
///
/// As an iterator it gives the nodes, cheapest first and earliest among equals.
pub struct LeastCosts<'a, Step = fn(Node, Node, f64) -> f64> {
    network: &'a Network,
    step: Step,
    costs: Vec<f64>,
    /// An origin is its own.
    previous: Vec<u32>,
    frontier: BinaryHeap<Reverse<(OrderedFloat<f64>, u32)>>,
}

impl<'a> LeastCosts<'a> {
    /// Searches by the links' own costs, from the nearest of `origins`.
    pub fn new(network: &'a Network, origins: &[Node]) -> Self {
        LeastCosts::priced(network, origins.iter().map(|&origin| (origin, 0.0)), |_, _, link| link)
    }
}

impl<'a, Step: FnMut(Node, Node, f64) -> f64> LeastCosts<'a, Step> {
    /// Each origin starts at its own cost. `step(from, to, link cost)` prices a hop: never below
    /// zero, and infinite to forbid it.
    pub fn priced(
        network: &'a Network,
        origins: impl IntoIterator<Item = (Node, f64)>,
        step: Step,
    ) -> Self {
        let nodes = network.node_count();
        let (costs, previous) = (vec![f64::INFINITY; nodes], vec![0; nodes]);
        let mut search = LeastCosts { network, step, costs, previous, frontier: BinaryHeap::new() };
        origins.into_iter().for_each(|(origin, cost)| search.offer(origin, origin, cost));
        search
    }

    #[inline]
    fn offer(&mut self, from: Node, to: Node, cost: f64) {
        if cost < self.costs[to] {
            (self.costs[to], self.previous[to]) = (cost, from as u32);
            self.frontier.push(Reverse((OrderedFloat(cost), to as u32)));
        }
    }

    /// The least cost of reaching `node`, which is infinite if nothing does.
    pub fn cost(&mut self, node: Node) -> f64 {
        while self.frontier.peek().is_some_and(|Reverse((next, _))| next.0 < self.costs[node]) {
            self.expand();
        }
        self.costs[node]
    }

    /// A cheapest path from an origin to `node`, both included.
    pub fn path_to(&mut self, node: Node) -> Option<Vec<Node>> {
        self.cost(node).is_finite().then(|| {
            let back = |&at: &Node| Some(self.previous[at] as Node).filter(|&before| before != at);
            let mut path: Vec<Node> = std::iter::successors(Some(node), back).collect();
            path.reverse();
            path
        })
    }

    /// The earliest neighbour on a cheapest way back from `node` to an origin.
    pub fn step_back(&mut self, node: Node) -> Option<Node> {
        let cost = Some(self.cost(node)).filter(|cost| cost.is_finite())?;
        let mut links = self.network.links(node);
        let found =
            links.find(|&(from, link)| self.costs[from] + (self.step)(from, node, link) == cost);
        found.map(|(from, _)| from)
    }

    /// Every node's least cost.
    pub fn into_costs(mut self) -> Vec<f64> {
        self.by_ref().for_each(drop);
        self.costs
    }

    /// Takes one entry off the frontier, and gives its node unless a cheaper one came before it.
    #[inline]
    fn expand(&mut self) -> Option<Node> {
        let Reverse((OrderedFloat(cost), node)) = self.frontier.pop()?;
        let node = Some(node as Node).filter(|&node| self.costs[node] == cost)?;
        for (next, link) in self.network.links(node) {
            if cost < self.costs[next] {
                let onward = cost + (self.step)(node, next, link);
                self.offer(node, next, onward);
            }
        }
        Some(node)
    }
}

impl<Step: FnMut(Node, Node, f64) -> f64> Iterator for LeastCosts<'_, Step> {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        while !self.frontier.is_empty() {
            if let Some(node) = self.expand() {
                return Some(node);
            }
        }
        None
    }
}
