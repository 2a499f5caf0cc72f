//! The repair of stores that pool their memory.

use std::collections::BinaryHeap;

use joinbench_layout::{Region, connect_among};
use joinbench_model::{Dataflow, Node, Placement, Stored, Subgraph, Table};
use ordered_float::OrderedFloat;

use crate::topology::Topology;

/// Rebuilds `current`, which began as `planned`, on the topology's nodes.
///
/// A lost entry passes to the node nearest the planned one. The pieces are joined by the fewest
/// hops. The region then grows, or sheds leaves, to the planned size, keeping close to the sink.
pub(super) fn regrow(
    topology: &Topology<'_>,
    planned: &Dataflow,
    current: &Dataflow,
) -> Option<Placement> {
    let (instance, network) = (topology.intact, &topology.intact.network);
    let (stored, planned, current) = (current.stored, &planned.parts[0], &current.parts[0]);
    let is_live = |node: &Node| topology.has(*node);
    let entries = [0, 1].map(|table| {
        let (planned, current) = planned.flows[table].entry().zip(current.flows[table].entry())?;
        Some(current).filter(is_live).or_else(|| topology.nearest(planned))
    });
    let in_place =
        Table::BOTH.into_iter().find(|table| current.flows[table.index()].entry().is_none());
    let mut anchors: Vec<Node> = entries.into_iter().flatten().collect();
    anchors.extend(
        in_place.iter().flat_map(|&table| instance.sources(table)).copied().filter(is_live),
    );
    let mut terminals = anchors.clone();
    terminals.extend(current.stores.iter().map(|store| store.node).filter(is_live));
    terminals.sort_unstable();
    terminals.dedup();

    // Growth takes a lost node only when no other is left, and it is then dropped again.
    let live_part = |region: Region| region.into_nodes().into_iter().take_while(is_live);
    let size = planned.stores.len();
    let mut region = connect_among(network, &terminals, |node| topology.has(node))?;
    region.grow(network, size, |node| topology.hops_to_sink(node));
    let mut region: Region = live_part(region).collect();
    region.make_room(instance, stored, |node| topology.hops_to_sink(node));
    let region = prune(topology, stored, live_part(region).collect(), &anchors, size)?;
    match (in_place, entries) {
        (Some(table), _) => Some(Placement::in_place(region, table, anchors[0], stored)),
        (None, [r, s]) => Some(Placement::new(region, [r?, s?], stored)),
    }
}

/// Drops leaves of a spanning tree, the farthest from the sink first, while over `size` are left
/// and the rest have room. `None` if even the whole region has none.
fn prune(
    topology: &Topology<'_>,
    stored: Stored,
    mut region: Vec<Node>,
    anchors: &[Node],
    size: usize,
) -> Option<Vec<Node>> {
    let instance = topology.intact;
    region.sort_unstable();
    let place = |node: &Node| region.partition_point(|other| other < node);
    // What keeps each member in the region: its children, and being an anchor.
    let (mut holds, mut parents) = (vec![0; region.len()], vec![0; region.len()]);
    for [parent, child] in Subgraph::induced(&instance.network, &region).tree_from(anchors[0]) {
        parents[place(&child)] = place(&parent);
        holds[place(&parent)] += 1;
    }
    anchors.iter().for_each(|anchor| holds[place(anchor)] += 1);
    let ranked = |member: usize| (OrderedFloat(topology.hops_to_sink(region[member])), member);
    let mut leaves: BinaryHeap<_> =
        (0..region.len()).filter(|&member| holds[member] == 0).map(ranked).collect();
    let held = instance.query.workload(stored).held;
    let mut spare = instance.room(region.iter().copied()).checked_sub(held)?;
    let (mut is_kept, mut kept) = (vec![true; region.len()], region.len());
    while let Some((_, leaf)) = leaves.pop().filter(|_| kept > size) {
        let Some(left) = spare.checked_sub(instance.memory(region[leaf])) else { continue };
        (is_kept[leaf], kept, spare) = (false, kept - 1, left);
        let parent = parents[leaf];
        holds[parent] -= 1;
        leaves.extend((holds[parent] == 0).then(|| ranked(parent)));
    }
    Some(
        region.iter().zip(is_kept).filter_map(|(&node, is_kept)| is_kept.then_some(node)).collect(),
    )
}
