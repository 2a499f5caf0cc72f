//! Advancing one tuple at a time.

use std::cmp::Reverse;

use joinbench_model::{Dataflow, Message, Mode, Stored, Table};

use super::moves::{Holding, transfers};
use super::world::{TimeAdvance, World};
use crate::SimError;
use crate::dataflow_routes::DataflowRoutes;
use crate::join::{ARRIVALS_PER_CHECK, Join};
use crate::limits::{MAX_ARRIVALS, require_within};
use crate::medium::Medium;
use crate::simulator::Simulator;
use crate::storage::Storage;
use crate::store::Store;
use crate::topology::Topology;
use crate::tuples::{Pair, Tuples};

/// The yield is measured over as many whole rounds as it takes the central join to give this many.
const LEAST_SAMPLE: u64 = 100;

pub(super) struct Stepwise<'a, F> {
    simulator: Simulator<'a>,
    tuples: &'a Tuples,
    pub(super) join: Join<'a>,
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
        simulator: Simulator<'a>,
        tuples: &'a Tuples,
        first: &Dataflow,
        sink: F,
    ) -> Result<Self, SimError> {
        let central = Table::BOTH.map(|table| {
            let mut store = Store::default();
            let ids = 0..tuples.preloaded[table.index()];
            ids.for_each(|id| store.insert(tuples.value(table, id), id));
            store
        });
        let join = Join::new(simulator, tuples, first)?;
        Ok(Stepwise {
            simulator,
            tuples,
            join,
            sink,
            arrivals: 0,
            central,
            tally: Tally::default(),
        })
    }

    /// Notes the states of the tally, all with its measured yield, and starts another.
    pub(super) fn close_tally(&mut self, world: &mut World<'_>) {
        let Tally { delivered, central, live_nodes } = std::mem::take(&mut self.tally);
        let result_yield = if central == 0 {
            world.recorder.latest_yield()
        } else {
            delivered as f64 / central as f64
        };
        for (round, live_nodes) in live_nodes {
            world.recorder.note(round, live_nodes, result_yield);
        }
        world.recorder.life.results += delivered as f64;
    }

    /// The place of the next arrival in its round.
    fn step(&self) -> usize {
        (self.arrivals % self.tuples.steps() as u64) as usize
    }

    fn is_between_joins(&self) -> bool {
        self.simulator.instance.query.mode == Mode::Static && self.step() == 0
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
            if let Some(oldest) = id.checked_sub(self.join.storage.held(table)) {
                own.remove(self.tuples.value(table, oldest), oldest);
            }
            own.insert(value, id);
        }
    }
}

impl<F: FnMut(Table, Pair)> TimeAdvance for Stepwise<'_, F> {
    fn relocate(
        &mut self,
        world: &mut World<'_>,
        topology: &Topology<'_>,
        old: &Dataflow,
        new: &Dataflow,
    ) -> Result<(), SimError> {
        if self.is_between_joins() {
            return Ok(());
        }
        let after = Storage::new(self.simulator.instance, self.tuples, new)?;
        let mut before = std::mem::replace(&mut self.join.storage, after);
        let after = &mut self.join.storage;
        after.overflowed = before.overflowed;
        for table in Table::BOTH {
            world.links.select(self.simulator.cargo(Message::Tuple(table)));
            let next = self.join.next[table.index()];
            // Each tuple with a slot, by its new part and its old node, the latest first.
            let window = (next.saturating_sub(before.held(table))..next).filter_map(|id| {
                let home = before.home(table, id)?;
                let node = old.parts[before.partition.part(table, id)].stores[home as usize].node;
                Some(((after.partition.storing_part(table, id)?, node), Reverse(id), home))
            });
            let mut window: Vec<_> = window.collect();
            window.sort_unstable();
            let mut groups: Vec<_> = window.chunk_by(|a, b| a.0 == b.0).collect();
            let holdings = groups.iter().map(|group| {
                let (part, node) = group[0].0;
                Holding { part, node, tuples: group.len() as u64 }
            });
            let holdings: Vec<Holding> = holdings.collect();
            let mut homes = Vec::with_capacity(window.len());
            for transfer in transfers(topology, &holdings, new, after.free_counts(table)) {
                self.simulator.go_on()?;
                let (moved, left) = groups[transfer.giver].split_at(transfer.tuples as usize);
                groups[transfer.giver] = left;
                for &(_, Reverse(id), home) in moved.iter().rev() {
                    let value = self.tuples.value(table, id);
                    homes.push((id, transfer.taker));
                    if before.take(table, id, value, home) && world.links.carry(&transfer.route) {
                        after.put(table, id, value, transfer.taker)?;
                    }
                }
            }
            after.overflowed += (window.len() - homes.len()) as u64;
            after.assign(table, homes.into_iter());
        }
        Ok(())
    }

    fn advance(
        &mut self,
        world: &mut World<'_>,
        dataflow: &Dataflow,
        routes: &mut DataflowRoutes<'_>,
        until: f64,
    ) -> Result<(), SimError> {
        let (live_nodes, steps) = (world.links.inner.live_nodes, self.tuples.steps() as f64);
        let idle_joules = world.links.inner.energy.idle_joules() / steps;
        while world.now < until && world.links.inner.live_nodes == live_nodes {
            if self.arrivals.is_multiple_of(ARRIVALS_PER_CHECK.into()) {
                self.simulator.go_on()?;
            }
            if self.step() == 0 {
                require_within(self.arrivals as f64 + steps, MAX_ARRIVALS, "arrivals")?;
                if self.tally.central >= LEAST_SAMPLE {
                    self.close_tally(world);
                }
            }
            if self.is_between_joins() {
                self.join.storage = Storage::new(self.simulator.instance, self.tuples, dataflow)?;
                self.central = Default::default();
            }
            if self.tally.live_nodes.last().is_none_or(|&(_, noted)| noted != live_nodes) {
                self.tally.live_nodes.push((world.now, live_nodes));
            }
            let table = self.tuples.table_at(self.step(), dataflow.stored);
            self.join_centrally(table, dataflow.stored);
            self.join.arrive(table, routes, &mut world.links, &mut |prober, pair| {
                self.tally.delivered += 1;
                (self.sink)(prober, pair);
            })?;
            for node in self.simulator.instance.network.nodes().take_while(|_| idle_joules > 0.0) {
                world.links.inner.pay(node, idle_joules);
            }
            self.arrivals += 1;
            world.now = self.arrivals as f64 / steps;
        }
        Ok(())
    }
}
