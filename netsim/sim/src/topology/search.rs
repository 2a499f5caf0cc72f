//! Least-cost routes among the live nodes, in time that does not grow with the network.

use std::cell::RefCell;

use joinbench_model::{Network, Node};

const UNKNOWN: u32 = u32::MAX;
const UNREACHED: Label = Label { cost: f64::INFINITY, next: UNKNOWN };

#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    next: u32,
}

/// Clean labels for every node, which one search leaves to the next.
#[derive(Default)]
pub(super) struct Labels(RefCell<Vec<Vec<Label>>>);

/// A* from the ends of routes back to their starts, as far as it is asked to go.
///
/// The queue has a bucket for each whole cost. It empties whole buckets, so it finds every cheapest
/// route, and can choose among them as the router does.
pub(super) struct Search<'a, Estimate> {
    network: &'a Network,
    /// Whether each node is alive. The list is empty if all are.
    alive: &'a [bool],
    /// No more than a node's cost from any start that will be asked for.
    estimate: Estimate,
    pool: &'a Labels,
    labels: Vec<Label>,
    reached: Vec<u32>,
    buckets: Vec<Vec<(u32, f64)>>,
    /// The buckets before this one are done with.
    level: usize,
}

impl<'a, Estimate: Fn(Node) -> f64> Search<'a, Estimate> {
    pub(super) fn new(
        network: &'a Network,
        alive: &'a [bool],
        pool: &'a Labels,
        ends: impl IntoIterator<Item = Node>,
        estimate: Estimate,
    ) -> Self {
        let labels = pool.0.borrow_mut().pop();
        let labels = labels.unwrap_or_else(|| vec![UNREACHED; network.node_count()]);
        let (reached, buckets) = Default::default();
        let mut search =
            Search { network, alive, estimate, pool, labels, reached, buckets, level: 0 };
        ends.into_iter().for_each(|end| search.label(end, 0.0));
        search
    }

    #[inline]
    fn label(&mut self, node: Node, cost: f64) {
        if std::mem::replace(&mut self.labels[node].cost, cost).is_infinite() {
            self.reached.push(node as u32);
        }
        let bucket = ((cost + (self.estimate)(node)) as usize).max(self.level);
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.buckets[bucket].push((node as u32, cost));
    }

    /// Empties the next bucket, if there is one.
    fn advance(&mut self) -> bool {
        let mut place = 0;
        while let Some(&(node, cost)) = self.buckets.get(self.level).and_then(|at| at.get(place)) {
            place += 1;
            if self.labels[node as Node].cost < cost {
                continue;
            }
            for (other, link) in self.network.links(node as Node) {
                if cost + link < self.labels[other].cost && self.alive.get(other) != Some(&false) {
                    self.label(other, cost + link);
                }
            }
        }
        self.level += 1;
        self.level <= self.buckets.len()
    }

    /// The least cost from a start, which is infinite if it has no route.
    pub(super) fn cost(&mut self, start: Node) -> f64 {
        while self.labels[start].cost >= self.level as f64 && self.advance() {}
        self.labels[start].cost
    }

    /// No more than a node's cost, without searching further. It needs an estimate of zero.
    #[inline]
    pub(super) fn least_cost(&self, node: Node) -> f64 {
        self.labels[node].cost.min(self.level as f64)
    }

    /// The start with the least cost, and the first among equals.
    pub(super) fn cheapest(&mut self, starts: &[Node]) -> Option<Node> {
        loop {
            let cost = |&node: &Node| self.labels[node].cost;
            let best = starts.iter().copied().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
            if cost(&best) < self.level as f64 || !self.advance() {
                return self.labels[best].cost.is_finite().then_some(best);
            }
        }
    }

    /// Each step goes to the earliest neighbour on a cheapest route.
    pub(super) fn path(&mut self, start: Node) -> Option<Vec<Node>> {
        self.cost(start)
            .is_finite()
            .then(|| std::iter::successors(Some(start), |&node| self.next_hop(node)).collect())
    }

    #[inline]
    fn next_hop(&mut self, node: Node) -> Option<Node> {
        let Label { cost, next } = self.labels[node];
        if next == UNKNOWN {
            let mut links = self.network.links(node);
            let (next, _) = links.find(|&(next, link)| self.labels[next].cost + link == cost)?;
            self.labels[node].next = next as u32;
        }
        Some(self.labels[node].next as Node)
    }
}

impl<Estimate> Drop for Search<'_, Estimate> {
    fn drop(&mut self) {
        self.reached.iter().for_each(|&node| self.labels[node as Node] = UNREACHED);
        self.pool.0.borrow_mut().push(std::mem::take(&mut self.labels));
    }
}
