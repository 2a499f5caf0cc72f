//! A part of the network, numbered from zero.

use std::collections::HashMap;

use joinbench_model::{Network, Node};

/// Some nodes and the links among them. A node's *slot* is its place in `nodes`.
pub(crate) struct Patch {
    pub(crate) nodes: Vec<Node>,
    /// The slots next to each slot, each with what its link costs beyond 1.
    pub(crate) links: Vec<Vec<(usize, f64)>>,
    /// Hops from slot 0 inside the patch.
    pub(crate) depths: Vec<usize>,
}

impl Patch {
    /// What `root` reaches in at most `hops` hops over `allowed` nodes, breadth first.
    pub(crate) fn around(
        network: &Network,
        root: Node,
        hops: usize,
        allowed: impl Fn(Node) -> bool,
    ) -> Patch {
        let mut patch = Patch { nodes: vec![root], links: Vec::new(), depths: vec![0] };
        let mut slots = HashMap::from([(root, 0)]);
        while let Some(&node) = patch.nodes.get(patch.links.len()) {
            let depth = patch.depths[patch.links.len()];
            let mut links = Vec::new();
            for (next, cost) in network.links(node) {
                if let Some(&slot) = slots.get(&next) {
                    links.push((slot, cost - 1.0));
                } else if depth < hops && allowed(next) {
                    slots.insert(next, patch.nodes.len());
                    links.push((patch.nodes.len(), cost - 1.0));
                    patch.nodes.push(next);
                    patch.depths.push(depth + 1);
                }
            }
            patch.links.push(links);
        }
        patch
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn link_ends(&self) -> usize {
        self.links.iter().map(Vec::len).sum()
    }

    pub(crate) fn map(&self, value: impl Fn(Node) -> f64) -> Vec<f64> {
        self.nodes.iter().map(|&node| value(node)).collect()
    }
}
