//! The repair of a region.

use std::collections::BinaryHeap;

use joinbench_layout::connect;
use joinbench_model::{Class, Instance, Node, Placement, Stored, Subgraph, Table};
use joinbench_routing::hop_distances;

use crate::topology::Topology;

/// Rebuilds `current`, which began as `planned`, on the topology's nodes.
///
/// A lost entry passes to the node nearest the planned one. The pieces are joined by the fewest
/// hops. The region then grows, or sheds leaves, to the planned size, keeping close to the sink.
pub(crate) fn mend(
    topology: Topology<'_>,
    planned: &Placement,
    current: &Placement,
) -> Option<Placement> {
    let (instance, network) = (topology.instance, &topology.instance.network);
    let survivors: Vec<Node> =
        current.region().iter().filter_map(|&node| topology.local(node)).collect();
    if topology.kept.is_some() && survivors.len() == current.region().len() {
        return Some(current.clone());
    }
    let entries = Table::BOTH.map(|table| {
        let (planned, current) = planned.entry(table).zip(current.entry(table))?;
        topology.local(current).or_else(|| topology.local(topology.nearest(planned)?))
    });
    let mut anchors: Vec<Node> = entries.into_iter().flatten().collect();
    if let Class::InPlace(table) = current.class() {
        anchors.extend(instance.sources(table));
    }
    let mut terminals = [anchors.clone(), survivors].concat();
    terminals.sort_unstable();
    terminals.dedup();

    let (size, stored) = (planned.region().len(), current.stored());
    let to_sink = hop_distances(network, &[instance.sink]);
    let mut region = connect(network, &terminals)?;
    region.grow(network, size, |node| f64::from(to_sink[node]));
    region.make_room(instance, stored, |node| f64::from(to_sink[node]));
    let region = prune(instance, stored, region.into_nodes(), &anchors, size, &to_sink);
    let mended = match (current.class(), entries) {
        (Class::InPlace(table), _) => Placement::in_place(region, table, anchors[0], stored),
        (_, [r, s]) => Placement::new(region, [r?, s?], stored),
    };
    mended.validate(instance).ok()?;
    Some(mended.renumbered(|node| topology.original(node)))
}

/// Drops leaves of a spanning tree, the farthest from the sink first, while over `size` are left
/// and the rest have room.
fn prune(
    instance: &Instance,
    stored: Stored,
    mut region: Vec<Node>,
    anchors: &[Node],
    size: usize,
    to_sink: &[u32],
) -> Vec<Node> {
    region.sort_unstable();
    let place = |node: &Node| region.partition_point(|other| other < node);
    // What keeps each member in the region: its children, and being an anchor.
    let (mut holds, mut parents) = (vec![0; region.len()], vec![0; region.len()]);
    for [parent, child] in Subgraph::induced(&instance.network, &region).tree_from(anchors[0]) {
        parents[place(&child)] = place(&parent);
        holds[place(&parent)] += 1;
    }
    anchors.iter().for_each(|anchor| holds[place(anchor)] += 1);
    let ranked = |member: usize| (to_sink[region[member]], member);
    let mut leaves: BinaryHeap<_> =
        (0..region.len()).filter(|&member| holds[member] == 0).map(ranked).collect();
    let held = instance.query.workload(stored).held;
    let mut spare = instance.room(region.iter().copied()).saturating_sub(held);
    let (mut is_kept, mut kept) = (vec![true; region.len()], region.len());
    while let Some((_, leaf)) = leaves.pop().filter(|_| kept > size) {
        let Some(left) = spare.checked_sub(instance.memory(region[leaf])) else { continue };
        (is_kept[leaf], kept, spare) = (false, kept - 1, left);
        let parent = parents[leaf];
        holds[parent] -= 1;
        leaves.extend((holds[parent] == 0).then(|| ranked(parent)));
    }
    region.iter().zip(is_kept).filter_map(|(&node, is_kept)| is_kept.then_some(node)).collect()
}
