//! What the nodes hold.

use std::collections::VecDeque;

use joinbench_model::{Dataflow, Instance, Table};
use rand::seq::SliceRandom;

use crate::SimError;
use crate::partition::Partition;
use crate::predicate::Value;
use crate::random::{Purpose, random_stream};
use crate::sieve::Sieve;
use crate::slots::{Member, deal, slot_counts};
use crate::store::Store;
use crate::tuples::Tuples;
use crate::values::Id;

const NO_HOME: Member = Member::MAX;

/// The memory of a plan. A tuple takes the slot of its part that has been free the longest, and
/// keeps it until it expires, even if it is lost on its way there.
pub(crate) struct Storage {
    pub(crate) partition: Partition,
    parts: Vec<PartStorage>,
    /// The home of each tuple in each table's window. Tuple t is at t mod W.
    homes: [Vec<Member>; 2],
    /// How many more tuples each node can hold.
    spare: Vec<u64>,
    /// The tuples that found no free slot.
    pub(crate) overflowed: u64,
}

struct PartStorage {
    /// The node of each member.
    nodes: Vec<usize>,
    stores: Vec<[Store; 2]>,
    /// Each table has a sieve of its own.
    sieves: [Sieve; 2],
    free: [VecDeque<Member>; 2],
}

impl Storage {
    /// Deals each part's slots for R, and then those for S. All start free.
    pub(crate) fn new(
        instance: &Instance,
        tuples: &Tuples,
        dataflow: &Dataflow,
    ) -> Result<Storage, SimError> {
        let partition = Partition::new(instance, Some(tuples), dataflow)?;
        let held = instance.query.held(dataflow.stored);
        let [r, s] =
            Table::BOTH.map(|table| slot_counts(dataflow, &partition, table, held[table.index()]));
        let mut rng = random_stream(instance.seed, Purpose::Slots);
        let parts = dataflow.parts.iter().zip(r.iter().zip(&s)).map(|(part, (r, s))| {
            let (members, of_r) = (part.stores.len().max(1), deal(r, 0));
            let of_s = deal(s, of_r.len() % members);
            let mut slots = [of_r, of_s];
            if tuples.generator.is_none() {
                // Real sources report in turn too, and a member would get the same one's every time.
                let turns = slots.iter_mut().flat_map(|table| table.chunks_mut(members));
                turns.for_each(|turn| turn.shuffle(&mut rng));
            }
            let sieve = |slots: &Vec<Member>| {
                Sieve::new(tuples.predicate, members, slots.len(), dataflow.parts.len())
            };
            PartStorage {
                nodes: part.stores.iter().map(|store| store.node).collect(),
                stores: vec![Default::default(); members],
                sieves: slots.each_ref().map(sieve),
                free: slots.map(VecDeque::from),
            }
        });
        let memory =
            |node| if dataflow.has_unlimited_memory { u64::MAX } else { instance.memory(node) };
        Ok(Storage {
            parts: parts.collect(),
            partition,
            homes: held.map(|held| vec![NO_HOME; held as usize]),
            spare: instance.network.nodes().map(memory).collect(),
            overflowed: 0,
        })
    }

    /// W: how many of a table's latest tuples are kept.
    #[inline]
    pub(crate) fn held(&self, table: Table) -> Id {
        self.homes[table.index()].len() as Id
    }

    /// The member of its part that has the slot of a tuple in the window.
    #[inline]
    pub(crate) fn home(&self, table: Table, id: Id) -> Option<Member> {
        let place = id.checked_rem(self.held(table))?;
        Some(self.homes[table.index()][place as usize]).filter(|&home| home != NO_HOME)
    }

    /// Gives a slot to a table's next tuple. Expiry is by age, so the oldest leaves first.
    #[inline]
    pub(crate) fn admit(&mut self, tuples: &Tuples, table: Table, id: Id) -> Option<Member> {
        let (index, held) = (table.index(), self.held(table));
        let place = id.checked_rem(held)? as usize;
        let vacated = std::mem::replace(&mut self.homes[index][place], NO_HOME);
        if vacated != NO_HOME {
            let oldest = id - held;
            self.take(table, oldest, tuples.value(table, oldest), vacated);
            self.parts[self.partition.part(table, oldest)].free[index].push_back(vacated);
        }
        let home = self.parts[self.partition.storing_part(table, id)?].free[index].pop_front();
        self.overflowed += u64::from(home.is_none());
        self.homes[index][place] = home.unwrap_or(NO_HOME);
        home
    }

    /// The free slots that each member of each part has for a table.
    pub(crate) fn free_counts(&self, table: Table) -> Vec<Vec<u64>> {
        let counts = |part: &PartStorage| {
            let mut counts = vec![0; part.nodes.len()];
            part.free[table.index()].iter().for_each(|&member| counts[member as usize] += 1);
            counts
        };
        self.parts.iter().map(counts).collect()
    }

    /// Gives these tuples free slots on the members named, which must have enough.
    pub(crate) fn assign(&mut self, table: Table, homes: impl Iterator<Item = (Id, Member)>) {
        let (index, held) = (table.index(), self.held(table));
        let mut taken: Vec<Vec<u64>> =
            self.parts.iter().map(|part| vec![0; part.nodes.len()]).collect();
        for (id, home) in homes {
            self.homes[index][(id % held) as usize] = home;
            taken[self.partition.part(table, id)][home as usize] += 1;
        }
        for (part, mut taken) in self.parts.iter_mut().zip(taken) {
            part.free[index].retain(|&member| {
                let owed = &mut taken[member as usize];
                std::mem::replace(owed, owed.saturating_sub(1)) == 0
            });
        }
    }

    /// Has each member of a part whose node is `reached` look for tuples with values in `range`.
    #[inline]
    pub(crate) fn probe(
        &self,
        part: usize,
        table: Table,
        range: [Value; 2],
        reached: &[bool],
        mut visit: impl FnMut(usize, Id),
    ) {
        let PartStorage { nodes, stores, sieves, .. } = &self.parts[part];
        sieves[table.index()].candidates(range, |member| {
            if reached[nodes[member]] {
                stores[member][table.index()].probe(range, |id| visit(member, id));
            }
        });
    }

    /// Stores a tuple that has reached its home.
    #[inline]
    pub(crate) fn put(
        &mut self,
        table: Table,
        id: Id,
        value: Value,
        home: Member,
    ) -> Result<(), SimError> {
        let (part, home) = (&mut self.parts[self.partition.part(table, id)], home as usize);
        let spare = &mut self.spare[part.nodes[home]];
        let overfilled = || SimError::Fault("a node was given more than its memory holds".into());
        *spare = spare.checked_sub(1).ok_or_else(overfilled)?;
        part.stores[home][table.index()].insert(value, id);
        part.sieves[table.index()].add(home, value, 1);
        Ok(())
    }

    /// Whether the tuple was at its home.
    #[inline]
    pub(crate) fn take(&mut self, table: Table, id: Id, value: Value, home: Member) -> bool {
        let (part, home) = (&mut self.parts[self.partition.part(table, id)], home as usize);
        let was_there = part.stores[home][table.index()].remove(value, id);
        part.sieves[table.index()].add(home, value, -i8::from(was_there));
        self.spare[part.nodes[home]] += u64::from(was_there);
        was_there
    }
}
