use joinbench_model::{Network, Node};
use rayon::prelude::*;

/// Nodes for each thread to take at a time when a layer of a table is filled.
pub(crate) const CHUNK: usize = 1024;

const OUTSIDE: u32 = u32::MAX;

/// The part of the network that a table covers. Its nodes have *slots*, numbered so that
/// neighbours are close in memory.
pub(crate) struct Zone {
    nodes: Vec<Node>,
    slots: Vec<u32>,
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

impl Zone {
    pub(crate) fn new(network: &Network, nodes: impl IntoIterator<Item = Node>) -> Zone {
        let strip =
            |node: Node| (network.position(node).y / (8.0 * network.radius())).floor() as i64;
        let mut keyed: Vec<_> =
            nodes.into_iter().map(|node| (strip(node), network.position(node).x, node)).collect();
        keyed.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2))
        });
        let nodes: Vec<Node> = keyed.into_iter().map(|(.., node)| node).collect();
        let mut slots = vec![OUTSIDE; network.node_count()];
        nodes.iter().zip(0..).for_each(|(&node, slot)| slots[node] = slot);

        let link_chunk = |chunk: &[Node]| {
            let (mut ends, mut targets) = (Vec::with_capacity(chunk.len()), Vec::new());
            for &node in chunk {
                targets.extend(
                    network
                        .neighbours(node)
                        .map(|other| slots[other])
                        .filter(|&slot| slot != OUTSIDE),
                );
                ends.push(targets.len() as u32);
            }
            (ends, targets)
        };
        let (mut offsets, mut targets) = (vec![0], Vec::new());
        for (ends, part) in nodes.par_chunks(CHUNK).map(link_chunk).collect::<Vec<_>>() {
            offsets.extend(ends.iter().map(|end| end + targets.len() as u32));
            targets.extend(part);
        }
        Zone { nodes, slots, offsets, targets }
    }

    /// The node in each slot.
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn slot(&self, node: Node) -> Option<usize> {
        (self.slots[node] != OUTSIDE).then_some(self.slots[node] as usize)
    }

    #[inline]
    pub(crate) fn neighbours(&self, slot: usize) -> impl Iterator<Item = usize> + '_ {
        self.targets[self.offsets[slot] as usize..self.offsets[slot + 1] as usize]
            .iter()
            .map(|&other| other as usize)
    }

    /// The least of `values` over a slot's neighbours.
    #[inline]
    pub(crate) fn least_around(&self, slot: usize, values: &[f64]) -> f64 {
        self.neighbours(slot).map(|other| values[other]).fold(f64::INFINITY, lesser)
    }
}

/// Unlike `f64::min`, which must handle NaN, this is one instruction.
#[inline]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
