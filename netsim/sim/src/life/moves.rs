//! Which stored tuples change nodes when the arrangement changes.

use joinbench_model::{Dataflow, Node};

use crate::route::Route;
use crate::slots::Member;
use crate::topology::Topology;

/// The tuples of one table that lie on one node, and belong to one part of the new arrangement.
pub(super) struct Holding {
    pub(super) part: usize,
    pub(super) node: Node,
    pub(super) tuples: u64,
}

/// Tuples that pass from a holding to a member of their part.
pub(super) struct Transfer {
    /// The holding's place in its list.
    pub(super) giver: usize,
    pub(super) taker: Member,
    pub(super) tuples: u64,
    /// One node if the tuples stay where they are, and none if either end is dead or cut off.
    pub(super) route: Route,
}

/// Finds slots for the `holdings`, which ascend by part and then by node, as far as there is `room`
/// by part and member. A node keeps as many as it may. The nodes with a surplus then give to those
/// with room, both in ascending order.
pub(super) fn transfers(
    topology: &Topology<'_>,
    holdings: &[Holding],
    new: &Dataflow,
    mut room: Vec<Vec<u64>>,
) -> Vec<Transfer> {
    let mut surplus: Vec<u64> = holdings.iter().map(|holding| holding.tuples).collect();
    let mut transfers = Vec::new();
    for (giver, &Holding { part, node, .. }) in holdings.iter().enumerate() {
        if let Ok(taker) = new.parts[part].stores.binary_search_by_key(&node, |store| store.node) {
            let tuples = surplus[giver].min(room[part][taker]);
            (surplus[giver], room[part][taker]) =
                (surplus[giver] - tuples, room[part][taker] - tuples);
            transfers.push(Transfer {
                giver,
                taker: taker as Member,
                tuples,
                route: Route::at(node),
            });
        }
    }
    let (staying, mut pairs) = (transfers.len(), Vec::new());
    for (part, room) in room.into_iter().enumerate() {
        let start_of = |part| holdings.partition_point(|holding| holding.part < part);
        let mut givers = (start_of(part)..start_of(part + 1)).peekable();
        for (taker, mut wanted) in (0..).zip(room) {
            let end = new.parts[part].stores[taker as usize].node;
            while let Some(&giver) = givers.peek().filter(|_| wanted > 0) {
                let tuples = surplus[giver].min(wanted);
                if tuples > 0 {
                    (surplus[giver], wanted) = (surplus[giver] - tuples, wanted - tuples);
                    transfers.push(Transfer { giver, taker, tuples, route: Route::default() });
                    pairs.push([holdings[giver].node, end]);
                }
                givers.next_if(|&giver| surplus[giver] == 0);
            }
        }
    }
    let moving = transfers[staying..].iter_mut().zip(topology.routes(&pairs));
    moving.for_each(|(transfer, route)| transfer.route = route);
    transfers
}
