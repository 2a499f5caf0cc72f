//! Which stored tuples change nodes when the placement changes.

use joinbench_model::{Instance, Placement, Table};

use crate::courses::Way;
use crate::storage::{Member, quotas};
use crate::topology::Topology;

/// Slots of one table that pass from a member of the old region to a member of the new.
pub(super) struct Transfer {
    pub(super) giver: Member,
    pub(super) taker: Member,
    pub(super) slots: u64,
    /// One node if the slots stay where they are, and empty if either end is dead or cut off.
    pub(super) way: Way,
}

/// Accounts for every slot of `table`. A node keeps as many as it may. The nodes with a surplus
/// then give to those with room, both in ascending order.
pub(super) fn transfers(
    intact: &Instance,
    topology: Topology<'_>,
    [old, new]: [&Placement; 2],
    table: Table,
) -> Vec<Transfer> {
    let [mut surplus, mut room] = [old, new].map(|placement| quotas(intact, placement, table));
    let mut transfers = Vec::new();
    let mut transfer = |giver: usize, taker: usize, slots: u64, way: Way| {
        transfers.push(Transfer { giver: giver as Member, taker: taker as Member, slots, way });
    };
    for (giver, node) in old.region().iter().enumerate() {
        if let Ok(taker) = new.region().binary_search(node) {
            let slots = surplus[giver].min(room[taker]);
            (surplus[giver], room[taker]) = (surplus[giver] - slots, room[taker] - slots);
            transfer(giver, taker, slots, vec![*node as u32]);
        }
    }
    let mut givers = (0..surplus.len()).peekable();
    for (taker, mut wanted) in room.into_iter().enumerate().filter(|&(_, wanted)| wanted > 0) {
        let mut way_from = topology.ways_to(new.region()[taker]);
        while let Some(&giver) = givers.peek().filter(|_| wanted > 0) {
            let slots = surplus[giver].min(wanted);
            if slots > 0 {
                (surplus[giver], wanted) = (surplus[giver] - slots, wanted - slots);
                transfer(giver, taker, slots, way_from(old.region()[giver]));
            }
            givers.next_if(|&giver| surplus[giver] == 0);
        }
    }
    transfers
}
