//! Least costs to one node, kept true while other nodes die.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::{LeastCosts, Network, Node};
use ordered_float::OrderedFloat;

const UNKNOWN: u32 = u32::MAX;

/// What a link counts for.
#[derive(Clone, Copy)]
pub(super) enum Metric {
    Hops,
    Cost,
}

impl Metric {
    #[inline]
    fn of(self, link: f64) -> f64 {
        match self {
            Metric::Hops => 1.0,
            Metric::Cost => link,
        }
    }
}

/// Sums of link costs are exact, so they are compared for equality.
pub(super) struct Distances<'a> {
    network: &'a Network,
    metric: Metric,
    /// The cost of each node, which is infinite for one that is dead or cut off.
    costs: Vec<f64>,
    /// The last answer of `next_hop` for each node.
    next: Vec<Cell<u32>>,
}

impl<'a> Distances<'a> {
    pub(super) fn new(
        network: &'a Network,
        metric: Metric,
        end: Node,
        is_usable: impl Fn(Node) -> bool,
    ) -> Self {
        let step = |_, to, link| if is_usable(to) { metric.of(link) } else { f64::INFINITY };
        let costs = LeastCosts::priced(network, [(end, 0.0)], step).into_costs();
        Distances { network, metric, costs, next: vec![Cell::new(UNKNOWN); network.node_count()] }
    }

    #[inline]
    pub(super) fn cost(&self, node: Node) -> f64 {
        self.costs[node]
    }

    /// The earliest neighbour on a cheapest route to the end, which is the router's choice too.
    ///
    /// Costs only rise. So while a node keeps its cost, no earlier neighbour can become as good.
    #[inline]
    pub(super) fn next_hop(&self, node: Node) -> Option<Node> {
        if self.next[node].get() == UNKNOWN {
            self.next[node].set(self.search_next_hop(node)? as u32);
        }
        Some(self.next[node].get() as Node)
    }

    fn search_next_hop(&self, node: Node) -> Option<Node> {
        let cost = Some(self.costs[node]).filter(|cost| cost.is_finite())?;
        let mut links = self.network.links(node);
        links.find(|&(next, link)| self.costs[next] + self.metric.of(link) == cost).map(|hop| hop.0)
    }

    /// Takes nodes out, in time proportional to the links near those whose cost changes. This is
    /// Ramalingam and Reps's method.
    pub(super) fn remove(&mut self, dead: &[Node]) {
        // Cheapest first, so that a node is judged after all of those that it could lean on.
        let (mut pending, mut orphans) = (BinaryHeap::new(), Vec::new());
        dead.iter().for_each(|&node| self.forget(node, &mut pending));
        while let Some(Reverse((OrderedFloat(cost), node))) = pending.pop() {
            if self.costs[node] == cost && self.next_hop(node).is_none() {
                self.forget(node, &mut pending);
                orphans.push(node);
            }
        }
        // Dijkstra's algorithm among the orphans. No other node's cost can fall.
        let mut is_orphan = vec![false; self.costs.len()];
        for &node in &orphans {
            is_orphan[node] = true;
            let offers =
                self.network.links(node).map(|(to, link)| self.costs[to] + self.metric.of(link));
            self.costs[node] = offers.fold(f64::INFINITY, f64::min);
            pending.push(Reverse((OrderedFloat(self.costs[node]), node)));
        }
        while let Some(Reverse((OrderedFloat(cost), node))) = pending.pop() {
            for (other, link) in self.network.links(node) {
                let offer = cost + self.metric.of(link);
                if offer < self.costs[other] && is_orphan[other] {
                    self.costs[other] = offer;
                    pending.push(Reverse((OrderedFloat(offer), other)));
                }
            }
        }
    }

    /// Makes a node's cost infinite, and queues the neighbours that may have leaned on it.
    fn forget(&mut self, node: Node, pending: &mut BinaryHeap<Reverse<(OrderedFloat<f64>, Node)>>) {
        let cost = std::mem::replace(&mut self.costs[node], f64::INFINITY);
        self.next[node].set(UNKNOWN);
        for (other, link) in self.network.links(node).filter(|_| cost.is_finite()) {
            let may_lean = [UNKNOWN, node as u32].contains(&self.next[other].get());
            if may_lean && self.costs[other] == cost + self.metric.of(link) {
                self.next[other].set(UNKNOWN);
                pending.push(Reverse((OrderedFloat(self.costs[other]), other)));
            }
        }
    }
}
