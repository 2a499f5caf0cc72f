//! What a round costs each node, and what it delivers, on average.

use std::collections::BTreeMap;

use joinbench_model::dataflow::Part;
use joinbench_model::{Dataflow, Message, Node, Table};

use super::batteries::Batteries;
use crate::dataflow_routes::{DataflowRoutes, Homeward, PartRoutes, TableRoutes};
use crate::fetch::FetchRoutes;
use crate::medium::Cargo;
use crate::route::{Hop, Route};
use crate::simulator::Simulator;

/// An amount for each kind of traffic: the results found where R is kept, those found where S is,
/// and then the tuples, with fetching and idling. Results are for windows as full as their intake makes them.
pub(super) type Load = [f64; 3];
const TUPLES: usize = 2;

pub(super) struct Rates {
    /// The live nodes that spend anything, ascending, with their joules.
    pub(super) joules: Vec<(Node, Load)>,
    pub(super) transmissions: Load,
    /// The share of each table's tuples that reach their slots.
    pub(super) intake: [f64; 2],
    /// For each stored table, the pairs compared in it whose result, if any, would reach the sink.
    pub(super) pairs: [f64; 2],
    /// The share of each table's tuples whose sources can still be asked. It is 1 without a fetch.
    pub(super) answerable: [f64; 2],
}

impl Rates {
    /// For each table, `produced` has each source's tuples in a round, and `with_room` has the
    /// share of them that find a slot.
    pub(super) fn new(
        simulator: Simulator<'_>,
        batteries: &Batteries<'_>,
        produced: &[Vec<f64>; 2],
        with_room: [f64; 2],
        dataflow: &Dataflow,
        routes: &mut DataflowRoutes<'_>,
    ) -> Rates {
        let query = &simulator.instance.query;
        let held = query.held(dataflow.stored);
        let mut meter = Meter::new(batteries, simulator);
        let (mut intake, mut pairs) = ([0.0; 2], [0.0; 2]);
        for (part, PartRoutes { tables, outbound }) in dataflow.parts.iter().zip(&mut routes.parts)
        {
            let reach = Table::BOTH.map(|table| {
                let index = table.index();
                meter.select(Message::Tuple(table));
                meter.spread(part, table, &produced[index], with_room[index], &mut tables[index])
            });
            meter.select(Message::Result);
            for (own, other) in [(0, 1), (1, 0)] {
                let probes: f64 = produced[other].iter().sum();
                for (member, route) in outbound.iter().enumerate() {
                    let stored = part.share * reach[own][member].stored;
                    let compared = stored * held[own] as f64 * probes * reach[other][member].probed;
                    pairs[own] += compared * meter.carry(own, route, compared * query.selectivity);
                    intake[own] += stored;
                }
            }
        }
        let (matches, mut answerable) = ((pairs[0] + pairs[1]) * query.selectivity, [1.0; 2]);
        for (table, routes) in Table::BOTH.into_iter().zip(&routes.fetch) {
            if !routes.is_empty() {
                let (live, answered) =
                    meter.fetch(table, routes, &produced[table.index()], matches);
                (answerable[table.index()], pairs) = (live, pairs.map(|pairs| pairs * answered));
            }
        }
        let transmissions = meter.transmissions;
        Rates { joules: meter.finish(), transmissions, intake, pairs, answerable }
    }
}

/// The shares of a part's tuples of one table that probe a store, and that end in it.
#[derive(Clone, Copy, Default)]
struct Reach {
    probed: f64,
    stored: f64,
}

/// Adds up expected transmissions.
struct Meter<'a> {
    batteries: &'a Batteries<'a>,
    simulator: Simulator<'a>,
    /// What is being sent.
    cargo: Cargo,
    transmissions: Load,
    /// The joules that each node spends.
    joules: Vec<Load>,
    /// For each node, what each of its neighbours pays to overhear it.
    overheard: Vec<Load>,
    /// The share of the tuples that get to each node of the latest tree.
    arriving: Vec<f64>,
}

impl<'a> Meter<'a> {
    fn new(batteries: &'a Batteries<'a>, simulator: Simulator<'a>) -> Self {
        let nodes = batteries.alive.len();
        Meter {
            batteries,
            simulator,
            cargo: simulator.cargo(Message::Result),
            transmissions: Load::default(),
            joules: vec![Load::default(); nodes],
            overheard: vec![Load::default(); if batteries.energy.overhearing { nodes } else { 0 }],
            arriving: vec![0.0; nodes],
        }
    }

    fn select(&mut self, message: Message) {
        self.cargo = self.simulator.cargo(message);
    }

    /// The share of the tuples that get across.
    fn transmit(&mut self, kind: usize, hop: Hop, tuples: f64) -> f64 {
        let split = self.batteries.energy.frames_per_tuple();
        let delivery =
            self.simulator.scenario.failures.delivery(hop.cost.into(), self.cargo.frames);
        let attempts = self.cargo.weight * tuples * delivery.attempts;
        let joules = self.batteries.hop_joules(hop);
        self.transmissions[kind] += attempts * split as f64;
        self.joules[hop.from as Node][kind] += attempts * joules.sender;
        // The receiver is a neighbour too, and pays the rest as one.
        self.joules[hop.to as Node][kind] += attempts * (joules.receiver - joules.bystander);
        if let Some(overheard) = self.overheard.get_mut(hop.from as Node) {
            overheard[kind] += attempts * joules.bystander;
        }
        delivery.success
    }

    /// The share of the tuples that get to the end of the route.
    fn carry(&mut self, kind: usize, route: &Route, tuples: f64) -> f64 {
        let start = if route.exists() { 1.0 } else { 0.0 };
        route.hops().fold(start, |share, hop| share * self.transmit(kind, hop, tuples * share))
    }

    /// Asks a table's live sources for the tuples of the `matches` that reach the sink. It gives the
    /// share of the table that those sources produce, and the share of the requests that is answered.
    fn fetch(
        &mut self,
        table: Table,
        routes: &[FetchRoutes],
        produced: &[f64],
        matches: f64,
    ) -> (f64, f64) {
        let sources = || routes.iter().zip(produced).filter(|(routes, _)| routes.request.exists());
        let live: f64 = sources().map(|(_, made)| made).sum();
        let live_share = live / produced.iter().sum::<f64>();
        let wanted = self.simulator.instance.query.fetched()[table.index()];
        let (requests, mut answered) = (matches.min(live_share * wanted), 0.0);
        for (routes, made) in sources().filter(|&(_, &made)| made > 0.0) {
            self.select(Message::Request);
            let asked = made / live * self.carry(TUPLES, &routes.request, requests * made / live);
            self.select(Message::Answer(table));
            answered += asked * self.carry(TUPLES, &routes.answer, requests * asked);
        }
        (live_share, answered)
    }

    /// Takes a part's share of a table along its routes, and tells what gets to each store.
    fn spread(
        &mut self,
        part: &Part,
        table: Table,
        produced: &[f64],
        with_room: f64,
        routes: &mut TableRoutes<'_>,
    ) -> Vec<Reach> {
        let (total, room) = (produced.iter().sum::<f64>(), part.room(table).max(1) as f64);
        let tuples = part.share * total;
        // By the node at which they enter: a share of the tuples, and one of their sources.
        let mut entering: BTreeMap<u32, (f64, usize)> = BTreeMap::new();
        for (source, (route, &made)) in routes.inbound.iter().zip(produced).enumerate() {
            if let Some(&entry) = route.nodes().last().filter(|_| made > 0.0) {
                let arrived = made / total * self.carry(TUPLES, route, part.share * made);
                entering.entry(entry).or_insert((0.0, source)).0 += arrived;
            }
        }
        if routes.trees.is_none() && matches!(routes.homeward, Homeward::Shared(_)) {
            // Where they entered no longer matters.
            entering = BTreeMap::from([(0, (entering.values().map(|entry| entry.0).sum(), 0))]);
        }
        let mut reach = vec![Reach::default(); part.stores.len()];
        for (entry, (share, source)) in entering {
            self.arriving[entry as Node] = share;
            for &hop in routes.trees.as_mut().map_or(&[][..], |trees| trees.rooted_at(entry)) {
                let before = self.arriving[hop.from as Node];
                self.arriving[hop.to as Node] =
                    before * self.transmit(TUPLES, hop, tuples * before);
            }
            for (member, (store, reach)) in part.stores.iter().zip(&mut reach).enumerate() {
                if store.quotas[table.other().index()] > 0 {
                    reach.probed += self.arriving[store.node];
                }
                let quota = store.quotas[table.index()];
                if quota > 0 {
                    let route = routes.homeward.route(source, member);
                    let exit = route.nodes().first().filter(|_| routes.trees.is_some());
                    let at_exit = exit.map_or(share, |&exit| self.arriving[exit as Node]);
                    let leaving = at_exit * with_room * quota as f64 / room;
                    reach.stored += leaving * self.carry(TUPLES, route, tuples * leaving);
                }
            }
        }
        reach
    }

    fn finish(mut self) -> Vec<(Node, Load)> {
        let Batteries { energy, network, alive, .. } = self.batteries;
        let is_busy = |load: &Load| load.iter().any(|&joules| joules > 0.0);
        for (sender, load) in self.overheard.iter().enumerate().filter(|(_, load)| is_busy(load)) {
            for hearer in network.neighbours(sender) {
                self.joules[hearer].iter_mut().zip(load).for_each(|(sum, more)| *sum += more);
            }
        }
        let idle = energy.idle_joules();
        let loads = self.joules.into_iter().map(|[r, s, tuples]| [r, s, tuples + idle]).enumerate();
        loads.filter(|(node, load)| is_busy(load) && alive[*node]).collect()
    }
}
