//! Making a set of nodes a valid placement again, with as little change as possible.

use std::collections::BinaryHeap;

use joinbench_layout::connect;
use joinbench_model::{Class, Instance, Node, Placement, Table};
use joinbench_routing::hop_distances;

use crate::Simulator;
use crate::courses::Trees;
use crate::topology::Topology;

impl Simulator<'_> {
    /// The placement itself if it is valid, or else one connected and grown from it.
    /// `None` if the network has no room for what it stores.
    pub fn repair(&self, placement: &Placement) -> Option<Placement> {
        if placement.validate(self.instance).is_ok() {
            return Some(placement.clone());
        }
        let nodes = self.instance.network.node_count();
        let entries = Table::BOTH.into_iter().filter_map(|table| placement.entry(table));
        let is_known = entries.chain(placement.region().iter().copied()).all(|node| node < nodes);
        is_known.then(|| mend(self.instance, self.intact(), placement, placement))?
    }
}

/// Rebuilds `current`, which began as `planned`, on the topology's nodes.
///
/// A lost entry passes to the node nearest the planned one. The pieces are joined by the fewest
/// hops. The region then grows, or sheds leaves, to the planned size, keeping close to the sink.
pub(crate) fn mend(
    intact: &Instance,
    topology: Topology<'_>,
    planned: &Placement,
    current: &Placement,
) -> Option<Placement> {
    let (instance, network) = (topology.instance, &topology.instance.network);
    let survivors: Vec<Node> =
        current.region().iter().filter_map(|&node| topology.local(node)).collect();
    let least_size = instance.query.workload(current.stored()).least_size;
    let has_room = survivors.len() >= least_size;
    if topology.kept.is_some() && has_room && survivors.len() == current.region().len() {
        return Some(current.clone());
    }
    let entries = Table::BOTH.map(|table| {
        let (planned, current) = planned.entry(table).zip(current.entry(table))?;
        let stand_in = || network.nearest(intact.network.position(planned));
        Some(topology.local(current).unwrap_or_else(stand_in))
    });
    let mut anchors: Vec<Node> = entries.into_iter().flatten().collect();
    if let Class::InPlace(table) = current.class() {
        anchors.extend(instance.sources(table));
    }
    let mut terminals = [anchors.clone(), survivors].concat();
    terminals.sort_unstable();
    terminals.dedup();

    let size = planned.region().len().max(least_size);
    let to_sink = hop_distances(network, &[instance.sink]);
    let mut region = connect(network, &terminals)?;
    region.grow(network, size, |node| f64::from(to_sink[node]));
    let region = prune(instance, region.into_nodes(), &anchors, size, &to_sink);
    let mended = match (current.class(), entries) {
        (Class::InPlace(table), _) => {
            Placement::in_place(region, table, anchors[0], current.stored())
        }
        (_, [r, s]) => Placement::new(region, [r?, s?], current.stored()),
    };
    mended.validate(instance).ok()?;
    Some(mended.renumbered(|node| topology.original(node)))
}

/// Drops leaves of a spanning tree, the farthest from the sink first, while over `size` are left.
fn prune(
    instance: &Instance,
    mut region: Vec<Node>,
    anchors: &[Node],
    size: usize,
    to_sink: &[u32],
) -> Vec<Node> {
    region.sort_unstable();
    let members: Vec<usize> =
        anchors.iter().filter_map(|anchor| region.binary_search(anchor).ok()).collect();
    let mut trees = Trees::new(&instance.network, &region);
    let tree = trees.rooted_at(members[0] as u32);
    // What keeps each member in the region: its children, and being an anchor.
    let mut holds = vec![0; region.len()];
    let parents = tree.branches.iter().map(|&[parent, _]| parent as usize);
    parents.chain(members).for_each(|member| holds[member] += 1);
    let ranked = |member: usize| (to_sink[region[member]], member);
    let mut leaves: BinaryHeap<_> =
        (0..region.len()).filter(|&member| holds[member] == 0).map(ranked).collect();
    let mut is_kept = vec![true; region.len()];
    for _ in size..region.len() {
        let Some((_, leaf)) = leaves.pop() else { break };
        is_kept[leaf] = false;
        let parent = tree.parents[leaf] as usize;
        holds[parent] -= 1;
        leaves.extend((holds[parent] == 0).then(|| ranked(parent)));
    }
    region.iter().zip(is_kept).filter_map(|(&node, is_kept)| is_kept.then_some(node)).collect()
}
