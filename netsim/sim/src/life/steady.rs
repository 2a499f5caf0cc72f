//! Advancing at the expected rates, from one event to the next.

use std::collections::BTreeMap;

use joinbench_model::{Dataflow, Message, Mode, Node, Table};

use super::batteries::Batteries;
use super::moves::{Holding, transfers};
use super::rates::{Load, Rates};
use super::window::Window;
use super::world::{TimeAdvance, World};
use crate::SimError;
use crate::dataflow_routes::DataflowRoutes;
use crate::limits::{MAX_TUPLES, require_within};
use crate::medium::Medium;
use crate::partition::Partition;
use crate::simulator::Simulator;
use crate::slots::slot_counts;
use crate::topology::Topology;
use crate::tuples::Tuples;

pub(super) struct Steady<'a> {
    simulator: Simulator<'a>,
    tuples: Option<&'a Tuples>,
    partition: Partition,
    /// The share of each table's tuples that find a slot.
    with_room: [f64; 2],
    /// The tuples that each source of each table produces in a round.
    produced: [Vec<f64>; 2],
    windows: [Window; 2],
    /// The [`Rates::intake`] of the latest rates.
    intake: [f64; 2],
    /// The [`Rates::answerable`] of the latest rates.
    answerable: [f64; 2],
}

/// A span of time over which every rate is taken as constant.
struct Span {
    rounds: f64,
    /// Each table's fill, divided by the fill that a [`Load`] assumes.
    fullness: [f64; 2],
    /// The node that the span leaves empty, if that is what ends it.
    emptied: Option<Node>,
}

impl<'a> Steady<'a> {
    pub(super) fn new(
        simulator: Simulator<'a>,
        tuples: Option<&'a Tuples>,
        first: &Dataflow,
    ) -> Result<Self, SimError> {
        let (instance, query) = (simulator.instance, &simulator.instance.query);
        // Moves go tuple by tuple.
        let stored: u64 = query.held(first.stored).iter().sum();
        require_within(stored as f64, MAX_TUPLES, "stored tuples")?;
        let produced = Table::BOTH.map(|table| {
            let sources = instance.sources(table).len();
            let even = || vec![query.tuples[table.index()] as f64 / sources as f64; sources];
            tuples.and_then(|tuples| tuples.listed_output(table, sources)).unwrap_or_else(even)
        });
        let windows = [0, 1].map(|table| match query.mode {
            Mode::Stream => Window::full(query.windows[table] as f64 / query.tuples[table] as f64),
            Mode::Static => Window::Whole { fill: 1.0, rounds_left: 0.0 },
        });
        let partition = Partition::new(instance, tuples, first)?;
        let with_room = partition.shares_with_room(first, query.held(first.stored));
        Ok(Steady {
            simulator,
            tuples,
            partition,
            with_room,
            produced,
            windows,
            intake: [1.0; 2],
            answerable: [1.0; 2],
        })
    }

    /// [`Span::fullness`] over the next `rounds`.
    fn fullness(&self, rounds: f64) -> [f64; 2] {
        [0, 1].map(|table| {
            let intake = self.intake[table];
            let fill = self.windows[table].mean_fill(intake, rounds);
            if intake > f64::MIN_POSITIVE.sqrt() { fill / intake } else { 0.0 }
        })
    }
}

impl Span {
    /// The next `longest` rounds, or those until a battery is empty.
    fn new(rates: &Rates, batteries: &Batteries<'_>, longest: f64, fullness: [f64; 2]) -> Span {
        let mut span = Span { rounds: longest, fullness, emptied: None };
        for &(node, load) in &rates.joules {
            let joules = span.total(load);
            if joules > 0.0 && batteries.left(node) / joules < span.rounds {
                (span.rounds, span.emptied) = (batteries.left(node) / joules, Some(node));
            }
        }
        span
    }

    fn total(&self, [r, s, tuples]: Load) -> f64 {
        tuples + (self.fullness[0] * r + self.fullness[1] * s)
    }
}

impl TimeAdvance for Steady<'_> {
    fn relocate(
        &mut self,
        world: &mut World<'_>,
        topology: &Topology<'_>,
        old: &Dataflow,
        new: &Dataflow,
    ) -> Result<(), SimError> {
        let (intact, held) = (topology.intact, topology.intact.query.held(new.stored));
        let before =
            std::mem::replace(&mut self.partition, Partition::new(intact, self.tuples, new)?);
        self.with_room = self.partition.shares_with_room(new, held);
        if intact.query.mode == Mode::Static && world.now.fract() == 0.0 {
            return Ok(());
        }
        for table in Table::BOTH.into_iter().filter(|&table| new.stored.holds(table)) {
            let (window, intake) = (&mut self.windows[table.index()], self.intake[table.index()]);
            let (fill, held, mut kept) = (window.fill(intake), held[table.index()], 0.0);
            let holdings = holdings(old, table, before.overlap(&self.partition, table, held));
            let room = slot_counts(new, &self.partition, table, held);
            world.links.select(self.simulator.cargo(Message::Tuple(table)));
            for transfer in transfers(topology, &holdings, new, room) {
                self.simulator.go_on()?;
                let slots = transfer.tuples as f64;
                let tuples = (slots * fill).ceil().min(slots);
                let arrived = match transfer.route.nodes().len() {
                    0 => 0,
                    1 => tuples as usize,
                    _ => {
                        (0..tuples as usize).filter(|_| world.links.carry(&transfer.route)).count()
                    }
                };
                kept += slots * arrived as f64 / tuples.max(1.0);
            }
            // What a full part has no room for is already missing from the intake.
            let stored = holdings.iter().map(|holding| holding.tuples).sum::<u64>() as f64;
            let expected = stored * self.with_room[table.index()];
            window.lose(intake, (kept / expected.max(1.0)).min(1.0), world.now);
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
        let (batteries, query) = (&mut world.links.inner, &self.simulator.instance.query);
        let rates =
            Rates::new(self.simulator, batteries, &self.produced, self.with_room, dataflow, routes);
        for table in (0..2).filter(|&table| rates.answerable[table] < self.answerable[table]) {
            // The keys of a source that has just been lost are still in store, but give no result.
            let kept = rates.answerable[table] / self.answerable[table];
            self.windows[table].lose(self.intake[table], kept, world.now);
        }
        (self.intake, self.answerable) = (rates.intake, rates.answerable);
        let [held_r, held_s] = query.held(dataflow.stored);
        let all_pairs = (held_r * query.tuples[1] + held_s * query.tuples[0]) as f64;
        let live_nodes = batteries.live_nodes;
        while world.now < until && batteries.live_nodes == live_nodes {
            let remaining = until - world.now;
            let steps = [0, 1].map(|table| self.windows[table].step(self.intake[table]));
            let refill = steps[0].min(steps[1]);
            let longest = remaining.min(refill);
            let mut span = Span::new(&rates, batteries, longest, self.fullness(longest));
            if span.emptied.is_some() && refill.is_finite() {
                // The windows refill less in the shorter time.
                span = Span::new(&rates, batteries, longest, self.fullness(span.rounds));
            }
            let pairs = span.total([rates.pairs[0], rates.pairs[1], 0.0]);
            world.recorder.note(world.now, live_nodes, pairs / all_pairs);
            world.now = if span.rounds == remaining { until } else { world.now + span.rounds };
            if span.rounds.is_infinite() {
                break;
            }
            for &(node, load) in &rates.joules {
                batteries.drain(node, span.total(load) * span.rounds);
            }
            span.emptied.into_iter().for_each(|node| batteries.empty(node));
            (0..2).for_each(|table| self.windows[table].pass(self.intake[table], span.rounds));
            let life = &mut world.recorder.life;
            life.transmissions += span.total(rates.transmissions) * span.rounds;
            life.results += pairs * query.selectivity * span.rounds;
        }
        Ok(())
    }
}

/// Where a full window lies, if each part spreads its tuples in proportion to its quotas. `overlap`
/// counts the tuples by their old part and their new.
fn holdings(old: &Dataflow, table: Table, overlap: BTreeMap<[usize; 2], u64>) -> Vec<Holding> {
    let mut held: BTreeMap<(usize, Node), u64> = BTreeMap::new();
    for ([from, to], tuples) in overlap {
        let (part, mut quotas, mut placed) = (&old.parts[from], 0, 0);
        let room = u128::from(part.room(table).max(1));
        for store in &part.stores {
            quotas += u128::from(store.quotas[table.index()]);
            let so_far = ((u128::from(tuples) * quotas + room / 2) / room) as u64;
            *held.entry((to, store.node)).or_default() += so_far - placed;
            placed = so_far;
        }
    }
    held.into_iter().map(|((part, node), tuples)| Holding { part, node, tuples }).collect()
}
