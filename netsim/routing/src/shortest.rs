//! Breadth-first search.

use std::collections::VecDeque;

use joinbench_model::{Network, Node};

use crate::sums::Source;

/// The hop count of a node that no route reaches.
pub const UNREACHABLE: u32 = u32::MAX;

/// Each node's least number of hops to any of `origins`.
pub fn hop_distances(network: &Network, origins: &[Node]) -> Vec<u32> {
    let mut search = Wavefront::new(network, origins);
    while search.advance() {}
    search.depth
}

/// A breadth-first search that goes only as far as it is asked to.
pub(crate) struct Wavefront<'a> {
    network: &'a Network,
    depth: Vec<u32>,
    reached: Vec<u32>,
    expanded: usize,
}

impl<'a> Wavefront<'a> {
    pub(crate) fn new(network: &'a Network, origins: &[Node]) -> Self {
        let mut depth = vec![UNREACHABLE; network.node_count()];
        origins.iter().for_each(|&origin| depth[origin] = 0);
        let reached = origins.iter().map(|&origin| origin as u32).collect();
        Wavefront { network, depth, reached, expanded: 0 }
    }

    #[inline]
    fn advance(&mut self) -> bool {
        let Some(&node) = self.reached.get(self.expanded) else { return false };
        self.expanded += 1;
        let next_depth = self.depth[node as Node] + 1;
        for neighbour in self.network.neighbours(node as Node) {
            if self.depth[neighbour] == UNREACHABLE {
                self.depth[neighbour] = next_depth;
                self.reached.push(neighbour as u32);
            }
        }
        true
    }

    pub(crate) fn depth(&mut self, node: Node) -> u32 {
        while self.depth[node] == UNREACHABLE && self.advance() {}
        self.depth[node]
    }

    /// The earliest neighbour that is one hop nearer the origins.
    pub(crate) fn step_back(&mut self, node: Node) -> Option<Node> {
        let nearer = self.depth(node).checked_sub(1)?;
        self.network.neighbours(node).find(|&neighbour| self.depth[neighbour] == nearer)
    }
}

/// The cost of the route of fewest hops from `source` to every node.
///
/// Always taking the earliest neighbour that is one hop nearer gives the first such path in
/// dictionary order, and so does a breadth-first search that takes neighbours in ascending order.
pub(crate) fn fewest_hop_costs(network: &Network, source: Node) -> Vec<f64> {
    let mut costs = vec![f64::INFINITY; network.node_count()];
    costs[source] = 0.0;
    let mut queue = VecDeque::from([source]);
    while let Some(node) = queue.pop_front() {
        for (next, link) in network.links(node) {
            if costs[next].is_infinite() {
                costs[next] = costs[node] + link;
                queue.push_back(next);
            }
        }
    }
    costs
}

/// For each of `targets`, the weighted sum of its hop distances from 1 to 64 `sources`. It is
/// `None` if `goes_on`, which is asked at each depth, says to give up.
///
/// The searches share one pass, a bit each. Sources close together reach a node within a few
/// steps of each other, so the pass costs a few plain searches rather than 64.
pub(crate) fn distance_sums(
    network: &Network,
    sources: &[Source],
    targets: &[Node],
    mut goes_on: impl FnMut() -> bool,
) -> Option<Vec<f64>> {
    #[derive(Clone, Copy, Default)]
    struct Waves {
        seen: u64,
        arriving: u64,
    }
    let mut waves = vec![Waves::default(); network.node_count()];
    let mut front: Vec<(Node, u64)> =
        sources.iter().zip(0..64).map(|(&(node, _), bit)| (node, 1 << bit)).collect();
    // For each binary digit of the weights, the sources that have it. Equal sources need only one.
    let with_digit = |digit: u32| -> u64 {
        sources.iter().zip(0..64).map(|(&(_, weight), bit)| (weight >> digit & 1) << bit).sum()
    };
    let digits: Vec<(u32, u64)> =
        (0..64).map(|digit| (digit, with_digit(digit))).filter(|&(_, bits)| bits != 0).collect();
    front.iter().for_each(|&(node, bits)| waves[node].seen |= bits);
    let (mut touched, mut depth) = (Vec::new(), 0);
    let (mut sums, all) = (vec![0; network.node_count()], u64::MAX >> (64 - sources.len()));
    let mut unfinished = targets.iter().peekable();
    while !front.is_empty() && unfinished.peek().is_some() {
        goes_on().then_some(())?;
        depth += 1;
        for (node, bits) in front.drain(..) {
            for neighbour in network.neighbours(node) {
                let wave = &mut waves[neighbour];
                let new = bits & !wave.seen;
                if new != 0 && wave.arriving == 0 {
                    touched.push(neighbour);
                }
                wave.seen |= new;
                wave.arriving |= new;
            }
        }
        for node in touched.drain(..) {
            let bits = std::mem::take(&mut waves[node].arriving);
            for &(digit, sources) in &digits {
                sums[node] += (depth * u64::from((bits & sources).count_ones())) << digit;
            }
            front.push((node, bits));
        }
        while unfinished.next_if(|&&target| waves[target].seen == all).is_some() {}
    }
    Some(targets.iter().map(|&target| sums[target] as f64).collect())
}
