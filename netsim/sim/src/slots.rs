//! A part's memory as slots for one tuple each, and the order in which they are first used.

use joinbench_model::{Dataflow, Table};

use crate::partition::Partition;

/// A store's place in its part's ascending list.
pub(crate) type Member = u32;

/// With this many slots a store on average, their counts keep close to the quotas' proportions.
const LEAST_PER_STORE: u64 = 64;

/// The slots of each member of each part, for a table of which `held` tuples are kept. They are the
/// quotas, unless those are more than a part can ever fill. Then they are scaled down.
pub(crate) fn slot_counts(
    dataflow: &Dataflow,
    partition: &Partition,
    table: Table,
    held: u64,
) -> Vec<Vec<u64>> {
    let parts = dataflow.parts.iter().zip(partition.most_held(table, held));
    let counts = parts.map(|(part, most)| {
        let room = part.room(table).max(1);
        let wanted = most.max(LEAST_PER_STORE * part.stores.len() as u64).min(room);
        let scaled = |quota: u64| (u128::from(quota) * u128::from(wanted)).div_ceil(room.into());
        part.stores.iter().map(|store| scaled(store.quotas[table.index()]) as u64).collect()
    });
    counts.collect()
}

/// Deals slots in turns that start at the member `first`. The members with the most slots get one
/// in every turn, and the others in an even share of the turns.
pub(crate) fn deal(counts: &[u64], first: usize) -> Vec<Member> {
    let turns = counts.iter().copied().max().unwrap_or(0);
    let members = (first..counts.len()).chain(0..first);
    let slots = members.flat_map(|member| {
        let count = counts[member];
        (0..count).map(move |slot| ((slot * turns / count) as usize, member as Member))
    });
    // A counting sort by turn.
    let mut starts = vec![0; turns as usize + 1];
    slots.clone().for_each(|(turn, _)| starts[turn + 1] += 1);
    (1..starts.len()).for_each(|turn| starts[turn] += starts[turn - 1]);
    let mut order = vec![0; starts[turns as usize]];
    slots.for_each(|(turn, member)| {
        order[starts[turn]] = member;
        starts[turn] += 1;
    });
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_quotas_are_dealt_in_turn_and_uneven_ones_in_proportion() {
        assert_eq!(deal(&[3, 2, 3], 2), [2, 0, 1, 2, 0, 1, 2, 0]);
        assert_eq!(deal(&[4, 0, 2], 0), [0, 2, 0, 0, 2, 0]);
    }
}
