use joinbench_model::{Class, Instance, Mode, Placement, Table};
use rand::seq::SliceRandom;

use crate::medium::{Purpose, random_stream};
use crate::sieve::Sieve;
use crate::store::Store;
use crate::tuples::Id;
use crate::{SimError, Tuples, Value};

/// A node's place in the region's ascending list of nodes.
pub(crate) type Member = u32;

/// How many tuples of each table a placement stores.
pub(crate) fn stored_tuples(instance: &Instance, placement: &Placement) -> [u64; 2] {
    let query = &instance.query;
    let sizes = if query.mode == Mode::Stream { query.windows } else { query.tuples };
    Table::BOTH.map(|table| if placement.stored().holds(table) { sizes[table.index()] } else { 0 })
}

/// By member: how many slots of `table` it has when they are dealt as in [`Storage::new`].
pub(crate) fn quotas(instance: &Instance, placement: &Placement, table: Table) -> Vec<u64> {
    let members = placement.region().len() as u64;
    let [r, s] = stored_tuples(instance, placement);
    let (start, end) = if table == Table::R { (0, r) } else { (r, r + s) };
    let among_first = |slots: u64, member: u64| (slots + members - 1 - member) / members;
    (0..members).map(|member| among_first(end, member) - among_first(start, member)).collect()
}

/// The memory of a region. Tuple t of a table has slot t mod W, and each slot is on one node.
pub(crate) struct Storage {
    stores: Vec<[Store; 2]>,
    sieves: [Sieve; 2],
    holders: [Vec<Member>; 2],
    /// The tuples that one node can hold.
    memory: usize,
}

impl Storage {
    /// Deals R's slots, and then S's, to the members in turn. All start empty.
    pub(crate) fn new(instance: &Instance, tuples: &Tuples, placement: &Placement) -> Storage {
        let members = placement.region().len();
        let mut turns = (0..members as Member).cycle();
        let slots = stored_tuples(instance, placement);
        let mut holders: [Vec<Member>; 2] =
            slots.map(|slots| turns.by_ref().take(slots as usize).collect());
        if tuples.sequences.is_none() {
            // Real sources report in turn too, and a member would get the same one's every time.
            let mut rng = random_stream(instance.seed, Purpose::Slots);
            holders
                .iter_mut()
                .flat_map(|table| table.chunks_mut(members))
                .for_each(|turn| turn.shuffle(&mut rng));
        }
        let is_unlimited = placement.class() == Class::BaseStation;
        Storage {
            stores: vec![Default::default(); members],
            sieves: slots.map(|slots| Sieve::new(tuples.predicate, members, slots as usize)),
            holders,
            memory: if is_unlimited { usize::MAX } else { instance.query.memory as usize },
        }
    }

    pub(crate) fn slots(&self, table: Table) -> Id {
        self.holders[table.index()].len() as Id
    }

    /// The member that holds a tuple's slot, or `None` if its table is not stored.
    #[inline]
    pub(crate) fn holder(&self, table: Table, id: Id) -> Option<Member> {
        id.checked_rem(self.slots(table)).map(|slot| self.holders[table.index()][slot as usize])
    }

    /// Gives the slot of a stored table's tuple, which must be empty, to another member.
    pub(crate) fn assign(&mut self, table: Table, id: Id, member: Member) {
        let slot = id % self.slots(table);
        self.holders[table.index()][slot as usize] = member;
    }

    /// Has each member that is `reached` look for its tuples of `table` with values in `range`.
    #[inline]
    pub(crate) fn probe(
        &self,
        table: Table,
        range: [Value; 2],
        reached: &[bool],
        mut visit: impl FnMut(usize, Id),
    ) {
        for member in self.sieves[table.index()].candidates(range).filter(|&at| reached[at]) {
            self.stores[member][table.index()].probe(range, |id| visit(member, id));
        }
    }

    pub(crate) fn put(&mut self, table: Table, id: Id, value: Value) -> Result<(), SimError> {
        let Some(holder) = self.holder(table, id) else { return Ok(()) };
        let stores = &mut self.stores[holder as usize];
        if stores[0].len() + stores[1].len() >= self.memory {
            return Err(SimError::Fault(format!("a node was given over {} tuples", self.memory)));
        }
        stores[table.index()].insert(value, id);
        *self.sieves[table.index()].count(holder, value) += 1;
        Ok(())
    }

    /// Whether the tuple was in store.
    pub(crate) fn take(&mut self, table: Table, id: Id, value: Value) -> bool {
        let Some(holder) = self.holder(table, id) else { return false };
        let was_there = self.stores[holder as usize][table.index()].remove(value, id);
        *self.sieves[table.index()].count(holder, value) -= u32::from(was_there);
        was_there
    }
}
