//! Advancing one tuple at a time.

use joinbench_model::{Instance, Mode, Placement, Stored, Table};

use super::moves::transfers;
use super::{Pace, World};
use crate::courses::Courses;
use crate::join::Join;
use crate::limits::{MAX_ARRIVALS, require_within};
use crate::medium::Medium;
use crate::storage::Storage;
use crate::store::Store;
use crate::topology::Topology;
use crate::tuples::Id;
use crate::{Pair, SimError, Tuples};

/// The yield is measured over as many whole rounds as it takes the central join to give this many.
const LEAST_SAMPLE: u64 = 100;

pub(super) struct Stepwise<'a, F> {
    instance: &'a Instance,
    tuples: &'a Tuples,
    join: Join<'a>,
    sink: F,
    arrivals: u64,
    /// Each table's window as it would be with nothing lost.
    central: [Store; 2],
    tally: Tally,
}

/// The rounds whose yield is being measured.
#[derive(Default)]
struct Tally {
    delivered: u64,
    central: u64,
    /// Each time at which the number of live nodes was new, and that number.
    live_nodes: Vec<(f64, usize)>,
}

impl<'a, F: FnMut(Table, Pair)> Stepwise<'a, F> {
    pub(super) fn new(
        instance: &'a Instance,
        tuples: &'a Tuples,
        first: &Placement,
        sink: F,
    ) -> Result<Self, SimError> {
        let central = Table::BOTH.map(|table| {
            let mut store = Store::default();
            let ids = 0..tuples.preloaded[table.index()];
            ids.for_each(|id| store.insert(tuples.value(table, id), id));
            store
        });
        let join = Join::new(instance, tuples, first)?;
        Ok(Stepwise { instance, tuples, join, sink, arrivals: 0, central, tally: Tally::default() })
    }

    /// Notes the states of the tally, all with its measured yield, and starts another.
    pub(super) fn close_tally(&mut self, world: &mut World<'_>) {
        let Tally { delivered, central, live_nodes } = std::mem::take(&mut self.tally);
        let result_yield = if central == 0 {
            world.chronicle.latest_yield()
        } else {
            delivered as f64 / central as f64
        };
        for (round, live_nodes) in live_nodes {
            world.chronicle.note(round, live_nodes, result_yield);
        }
        world.chronicle.life.results += delivered as f64;
    }

    /// The place of the next arrival in its round.
    fn step(&self) -> usize {
        (self.arrivals % self.tuples.steps() as u64) as usize
    }

    fn is_between_joins(&self) -> bool {
        self.instance.query.mode == Mode::Static && self.step() == 0
    }

    /// Joins the next tuple of `table` centrally.
    fn join_centrally(&mut self, table: Table, stored: Stored) {
        let id = self.join.next[table.index()];
        let value = self.tuples.value(table, id);
        for range in self.tuples.predicate.partners(table, value).into_iter().flatten() {
            self.central[table.other().index()].probe(range, |_| self.tally.central += 1);
        }
        if stored.holds(table) {
            let own = &mut self.central[table.index()];
            if let Some(oldest) = id.checked_sub(self.join.storage.slots(table)) {
                own.remove(self.tuples.value(table, oldest), oldest);
            }
            own.insert(value, id);
        }
    }
}

impl<F: FnMut(Table, Pair)> Pace for Stepwise<'_, F> {
    fn relocate(
        &mut self,
        world: &mut World<'_>,
        topology: Topology<'_>,
        old: &Placement,
        new: &Placement,
    ) -> Result<(), SimError> {
        if old == new || self.is_between_joins() {
            return Ok(());
        }
        let sent_before = world.links.inner.sent();
        let mut before = std::mem::replace(
            &mut self.join.storage,
            Storage::new(self.instance, self.tuples, new),
        );
        for table in Table::BOTH {
            // One id for each slot: that of the tuple which belongs there now, or else will first.
            let oldest = self.join.next[table.index()].saturating_sub(before.slots(table));
            let mut ids: Vec<Vec<Id>> = vec![Vec::new(); old.region().len()];
            for id in oldest..oldest + before.slots(table) {
                before.holder(table, id).into_iter().for_each(|at| ids[at as usize].push(id));
            }
            for transfer in transfers(self.instance, topology, [old, new], table) {
                let held = &mut ids[transfer.giver as usize];
                for id in held.drain(held.len() - transfer.slots as usize..) {
                    let value = self.tuples.value(table, id);
                    self.join.storage.assign(table, id, transfer.taker);
                    if before.take(table, id, value) && world.links.carry(&transfer.way) {
                        self.join.storage.put(table, id, value)?;
                    }
                }
            }
        }
        world.chronicle.life.move_transmissions += world.links.inner.sent() - sent_before;
        Ok(())
    }

    fn advance(
        &mut self,
        world: &mut World<'_>,
        placement: &Placement,
        courses: &mut Courses,
        until: f64,
    ) -> Result<(), SimError> {
        let (live_nodes, steps) = (world.links.inner.live_nodes, self.tuples.steps() as f64);
        let idle_joules = world.links.inner.energy.idle_joules() / steps;
        while world.now < until && world.links.inner.live_nodes == live_nodes {
            if self.step() == 0 {
                require_within(self.arrivals as f64 + steps, MAX_ARRIVALS, "arrivals")?;
                if self.tally.central >= LEAST_SAMPLE {
                    self.close_tally(world);
                }
            }
            if self.is_between_joins() {
                self.join.storage = Storage::new(self.instance, self.tuples, placement);
                self.central = Default::default();
            }
            if self.tally.live_nodes.last().is_none_or(|&(_, noted)| noted != live_nodes) {
                self.tally.live_nodes.push((world.now, live_nodes));
            }
            let table = self.tuples.table_at(self.step(), placement.stored());
            self.join_centrally(table, placement.stored());
            self.join.arrive(table, courses, &mut world.links, &mut |prober, pair| {
                self.tally.delivered += 1;
                (self.sink)(prober, pair);
            })?;
            for node in self.instance.network.nodes().take_while(|_| idle_joules > 0.0) {
                world.links.inner.pay(node, idle_joules);
            }
            self.arrivals += 1;
            world.now = self.arrivals as f64 / steps;
        }
        Ok(())
    }
}
