//! Advancing at the expected rates, from one event to the next.

use joinbench_model::{Mode, Placement, Table};

use super::batteries::Batteries;
use super::moves::transfers;
use super::rates::Rates;
use super::window::Window;
use super::{Pace, World};
use crate::courses::Courses;
use crate::limits::{MAX_TUPLES, require_within};
use crate::medium::Medium;
use crate::storage::stored_tuples;
use crate::topology::Topology;
use crate::{SimError, Simulator, Tuples};

pub(super) struct Steady<'a> {
    simulator: Simulator<'a>,
    /// By table and source: tuples a round.
    produced: [Vec<f64>; 2],
    windows: [Window; 2],
    /// That of the latest rates.
    intake: [f64; 2],
}

/// A span of time over which every rate is taken as constant.
struct Span {
    rounds: f64,
    /// By table: its fill, over the fill that [`Rates::results`] assumes.
    fullness: [f64; 2],
    /// The node that the span leaves empty, if that is what ends it.
    emptied: Option<usize>,
}

impl<'a> Steady<'a> {
    pub(super) fn new(
        simulator: Simulator<'a>,
        tuples: Option<&Tuples>,
        first: &Placement,
    ) -> Result<Self, SimError> {
        let (instance, query) = (simulator.instance, &simulator.instance.query);
        // Moves go tuple by tuple.
        let stored: u64 = stored_tuples(instance, first).iter().sum();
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
        Ok(Steady { simulator, produced, windows, intake: [1.0; 2] })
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
        for node in batteries.network.nodes() {
            let joules = span.joules(rates, node);
            if joules > 0.0 && batteries.left(node) / joules < span.rounds {
                (span.rounds, span.emptied) = (batteries.left(node) / joules, Some(node));
            }
        }
        span
    }

    fn weigh(&self, [r, s]: [f64; 2]) -> f64 {
        self.fullness[0] * r + self.fullness[1] * s
    }

    fn joules(&self, rates: &Rates, node: usize) -> f64 {
        let results = rates.results.each_ref().map(|load| load.joules[node]);
        rates.tuples.joules[node] + self.weigh(results)
    }
}

impl Pace for Steady<'_> {
    fn relocate(
        &mut self,
        world: &mut World<'_>,
        topology: Topology<'_>,
        old: &Placement,
        new: &Placement,
    ) -> Result<(), SimError> {
        let intact = self.simulator.instance;
        let is_between_joins = intact.query.mode == Mode::Static && world.now.fract() == 0.0;
        if old == new || is_between_joins {
            return Ok(());
        }
        let sent_before = world.links.inner.sent();
        for table in Table::BOTH.into_iter().filter(|&table| new.stored().holds(table)) {
            let (window, intake) = (&mut self.windows[table.index()], self.intake[table.index()]);
            let (fill, mut kept) = (window.fill(intake), 0.0);
            for transfer in transfers(intact, topology, [old, new], table) {
                let tuples = (transfer.slots as f64 * fill).ceil().min(transfer.slots as f64);
                let arrived = match transfer.way.len() {
                    0 => 0,
                    1 => tuples as usize,
                    _ => (0..tuples as usize).filter(|_| world.links.carry(&transfer.way)).count(),
                };
                kept += transfer.slots as f64 * arrived as f64 / tuples.max(1.0);
            }
            window.lose(intake, kept / stored_tuples(intact, new)[table.index()] as f64, world.now);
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
        let (batteries, query) = (&mut world.links.inner, &self.simulator.instance.query);
        let rates = Rates::new(self.simulator, batteries, &self.produced, placement, courses);
        self.intake = rates.intake;
        let [held_r, held_s] = stored_tuples(self.simulator.instance, placement);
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
            let pairs = span.weigh(rates.pairs);
            world.chronicle.note(world.now, live_nodes, pairs / all_pairs);
            world.now = if span.rounds == remaining { until } else { world.now + span.rounds };
            if span.rounds.is_infinite() {
                break;
            }
            for node in batteries.network.nodes() {
                batteries.drain(node, span.joules(&rates, node) * span.rounds);
            }
            span.emptied.into_iter().for_each(|node| batteries.empty(node));
            (0..2).for_each(|table| self.windows[table].pass(self.intake[table], span.rounds));
            let life = &mut world.chronicle.life;
            let results = span.weigh(rates.results.each_ref().map(|load| load.transmissions));
            life.transmissions += (rates.tuples.transmissions + results) * span.rounds;
            life.results += pairs * query.selectivity * span.rounds;
        }
        Ok(())
    }
}
