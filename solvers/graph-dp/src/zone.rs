use joinbench_model::{Network, Node};
use joinbench_planner::lesser;
use rayon::prelude::*;

/// Nodes for each thread to take at a time when a layer of a table is filled.
pub(crate) const CHUNK: usize = 1024;

const OUTSIDE: u32 = u32::MAX;

/// The part of the network that a table covers. Its nodes are numbered by *slots*.
pub(crate) struct Zone {
    nodes: Vec<Node>,
    slots: Vec<u32>,
    offsets: Vec<u32>,
    targets: Vec<u32>,
    /// What the link to each target costs beyond 1. Empty if every link costs 1.
    surcharges: Vec<f32>,
}

impl Zone {
    /// Numbers the nodes so that neighbours are close in memory.
    pub(crate) fn new(network: &Network, nodes: impl IntoIterator<Item = Node>) -> Zone {
        let strip =
            |node: Node| (network.position(node).y / (8.0 * network.radius())).floor() as i64;
        let mut keyed: Vec<_> =
            nodes.into_iter().map(|node| (strip(node), network.position(node).x, node)).collect();
        keyed.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2))
        });
        let mut nodes: Vec<Node> = keyed.into_iter().map(|(.., node)| node).collect();
        // Runs of equal degree let the processor predict where each loop over neighbours ends.
        let by_degree =
            |chunk: &mut [Node]| chunk.sort_by_key(|&node| network.neighbours(node).len());
        nodes.par_chunks_mut(CHUNK).for_each(by_degree);
        Zone::in_order(network, nodes)
    }

    pub(crate) fn in_order(network: &Network, nodes: Vec<Node>) -> Zone {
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
        let mut surcharges = Vec::new();
        if !network.has_unit_costs() {
            let links = nodes.iter().flat_map(|&node| network.links(node));
            let inside = links.filter(|&(other, _)| slots[other] != OUTSIDE);
            surcharges.extend(inside.map(|(_, cost)| (cost - 1.0) as f32));
        }
        Zone { nodes, slots, offsets, targets, surcharges }
    }

    /// The node in each slot.
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn slot(&self, node: Node) -> Option<usize> {
        (self.slots[node] != OUTSIDE).then_some(self.slots[node] as usize)
    }

    /// The neighbours, each with what its link costs beyond 1.
    #[inline]
    pub(crate) fn links(&self, slot: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let surcharge = |link: usize| self.surcharges.get(link).copied().map_or(0.0, f64::from);
        self.row(slot).map(move |link| (self.targets[link] as usize, surcharge(link)))
    }

    /// The least, over a slot's neighbours, of the value plus `link_price` times the surcharge.
    #[inline]
    pub(crate) fn least_around(&self, slot: usize, values: &[f64], link_price: f64) -> f64 {
        if !self.surcharges.is_empty() {
            return self.least_over_links(slot, values, link_price);
        }
        let around = self.targets[self.row(slot)].iter().map(|&other| values[other as usize]);
        around.fold(f64::INFINITY, lesser)
    }

    /// Kept apart, so that the loops of unit disks stay small.
    #[inline(never)]
    fn least_over_links(&self, slot: usize, values: &[f64], link_price: f64) -> f64 {
        let around = self.targets[self.row(slot)].iter().map(|&other| values[other as usize]);
        let links = around.zip(&self.surcharges[self.row(slot)]);
        let costs = links.map(|(value, &surcharge)| value + link_price * f64::from(surcharge));
        costs.fold(f64::INFINITY, lesser)
    }

    #[inline]
    fn row(&self, slot: usize) -> std::ops::Range<usize> {
        self.offsets[slot] as usize..self.offsets[slot + 1] as usize
    }
}
