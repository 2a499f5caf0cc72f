//! RPL's storing mode (RFC 6550): every route follows the sink's least-cost tree.

use joinbench_model::{LeastCosts, Network, Node};

use crate::sums::Source;
use crate::{Hop, HopMode};

/// The tree, which RPL calls a DODAG. A parent is the earliest of the best neighbours.
#[derive(Debug)]
pub(crate) struct Dodag {
    parents: Vec<Option<Node>>,
    /// The cost of each node's way to the root: infinite if it has none.
    ranks: Vec<f64>,
    /// The nodes of the tree, each after its parent.
    order: Vec<Node>,
}

impl Dodag {
    pub(crate) fn new(network: &Network, root: Node) -> Dodag {
        let mut search = LeastCosts::new(network, &[root]);
        let order = search.by_ref().collect();
        let parents = network.nodes().map(|node| search.step_back(node)).collect();
        Dodag { parents, ranks: search.into_costs(), order }
    }

    /// The next node on the way from `from` to `to`, if `to` is the root.
    pub(crate) fn parent_toward(&self, from: Node, to: Node) -> Option<Node> {
        self.parents[from].filter(|_| self.ranks[to] == 0.0)
    }

    /// Up to the first common ancestor, then down.
    pub(crate) fn route(&self, mut from: Node, mut to: Node) -> Option<Vec<Hop>> {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        while from != to {
            if self.ranks[from] >= self.ranks[to] {
                from = self.parents[from]?;
                up.push(Hop { to: from, mode: HopMode::Up });
            } else {
                down.push(Hop { to, mode: HopMode::Down });
                to = self.parents[to]?;
            }
        }
        up.extend(down.into_iter().rev());
        Some(up)
    }

    /// For every node, the weighted sum of the costs of its routes from `sources`, in O(n).
    ///
    /// A step down a link leads away from every source but those below it.
    pub(crate) fn sums(&self, sources: &[Source]) -> Vec<f64> {
        let mut below = vec![0.0; self.ranks.len()];
        sources.iter().for_each(|&(source, weight)| below[source] += weight as f64);
        let all: f64 = below.iter().sum();
        let links = self.order.iter().filter_map(|&node| Some((self.parents[node]?, node)));
        links.clone().rev().for_each(|(parent, node)| below[parent] += below[node]);
        let at_root =
            sources.iter().map(|&(source, weight)| weight as f64 * self.ranks[source]).sum();
        let mut sums = vec![at_root; self.ranks.len()];
        for (parent, node) in links {
            let link = self.ranks[node] - self.ranks[parent];
            sums[node] = sums[parent] + link * (all - 2.0 * below[node]);
        }
        sums
    }
}
