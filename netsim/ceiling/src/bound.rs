//! The search for the prices that give the lowest ceiling.
//!
//! Take any prices y ≥ 0 on the nodes' wear. Until the first death, at time t, no node's wear has
//! passed 1, so the priced wear is at most Σ y. Each round adds at least the price of the cheapest
//! round and of the idle draw, and moves only add more. Hence
//!
//! ```text
//! t ≤ Σ_v y(v) / (cheapest round + Σ_v y(v)·idle(v))
//! ```
//!
//! That holds whatever y is, so nothing that chooses y needs to be exact. By duality, the best y
//! gives the longest life of any mix of the relaxation's rounds, and each mix shows how far off it
//! can be.

use std::rc::Rc;

use joinbench_model::{Mode, Node, Table};

use crate::flows::Flows;
use crate::relaxation::{Relaxation, Round};
use crate::{Column, Generator, Mix, store_prices, tree};

/// The search stops when its flows last this share of the ceiling.
const CLOSE_ENOUGH: f64 = 0.998;
/// It also stops when this many batches together narrow the gap by less than `LEAST_GAIN` of it.
const PATIENCE: usize = 8;
const LEAST_GAIN: f64 = 0.1;
/// If the searches allow fewer columns, only the prices of an earlier proof are tried.
const MIN_COLUMNS: usize = 40;
/// A column is chosen by a search from every source if those visit at most so many nodes and links.
const EXACT_WORK: usize = 200_000;
/// Added to the dual values, as a mean over the nodes, so that short paths win ties.
const TIE_BREAK: f64 = 1e-4;
/// Covers the rounding of the sums.
const ROUNDING: f64 = 1e-9;
/// A node is in the bottleneck if its price is at least this share of the highest.
const TELLING_PRICE: f64 = 0.1;

/// A ceiling, and the prices that prove it.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rounds: f64,
    pub(crate) prices: Vec<(Node, f64)>,
    /// The caller has no use for a ceiling lower than this.
    enough: f64,
}

/// The plans that a bound is for.
pub(crate) struct Plans<'a> {
    pub(crate) flows: &'a Flows<'a>,
    pub(crate) relaxation: Relaxation,
    /// One more round that they may play, as it is.
    pub(crate) also: Option<&'a Rc<Column<()>>>,
    /// About how many searches the bound may take.
    pub(crate) searches: usize,
}

impl Bound {
    /// Starts with no ceiling.
    pub(crate) fn new(enough: f64) -> Bound {
        Bound { rounds: f64::INFINITY, prices: Vec::new(), enough }
    }

    pub(crate) fn is_enough(&self) -> bool {
        self.rounds <= self.enough
    }

    /// Takes over the proof of `other` if that is lower. It must hold for these plans too.
    pub(crate) fn keep_lower(&mut self, other: &Bound) {
        if other.rounds < self.rounds {
            (self.rounds, self.prices) = (other.rounds, other.prices.clone());
        }
    }

    /// Keeps the ceiling that `prices` prove, if it is lower. At those prices, no round of these
    /// plans may cost less than `cheapest`.
    pub(crate) fn offer(&mut self, prices: &[(Node, f64)], cheapest: f64, idle: &[f64]) {
        let batteries: f64 = prices.iter().map(|(_, price)| price).sum();
        let idling: f64 = prices.iter().map(|&(node, price)| price * idle[node]).sum();
        let rounds = batteries / (cheapest + idling) * (1.0 + ROUNDING);
        if rounds < self.rounds * (1.0 - ROUNDING) {
            self.rounds = rounds;
            self.prices = prices.iter().map(|&(node, price)| (node, price / batteries)).collect();
        }
    }

    /// The nodes with the highest prices, the dearest first.
    pub(crate) fn bottleneck(&self) -> Vec<(Node, f64)> {
        let mut nodes = self.prices.clone();
        nodes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let highest = nodes.first().map_or(0.0, |&(_, price)| price);
        nodes.retain(|&(_, price)| price >= TELLING_PRICE * highest);
        nodes
    }

    /// Lowers the ceiling as far as it can. Gives the best mix found, unless too little work is
    /// allowed to look for one or the work is stopped. No ceiling for these plans is below its life.
    pub(crate) fn tighten(&mut self, plans: &Plans) -> Option<Mix<()>> {
        let Plans { flows, searches, .. } = *plans;
        let (last, nodes) = (flows.searches() + searches, flows.instance.network.node_count());
        let per_pair = plans.relaxation.heard_per_pair(flows);
        if let Some(per_pair) = per_pair.filter(|_| self.rounds.is_finite()) {
            let seed = tree::prices(flows, &per_pair, self.rounds)?;
            self.prove(plans, &seed)?;
            let also = plans.also.map(Rc::as_ref);
            if let Some(prices) = store_prices::prices(flows, &per_pair, &seed, self.rounds, also) {
                self.prove(plans, &prices)?;
                // For a stream, that program was the whole of this relaxation.
                let is_stream = flows.instance.query.mode == Mode::Stream;
                if is_stream && plans.relaxation == Relaxation::Probing {
                    return None;
                }
            }
        }
        let earlier = self.prices.clone();
        if !earlier.is_empty() && MIN_COLUMNS * self.prove(plans, &earlier)?.searches() > searches {
            return None;
        }
        let mut generator =
            Generator::new(plans.suggest(&vec![1.0; nodes], 0)?, flows.model.idle());
        let (mut gaps, mut turns) = (Vec::new(), 1..);
        while generator.mix().peak > 0.0 {
            let mix = generator.mix();
            let round = self.prove(plans, &mix.prices)?;
            let gap = 1.0 - 1.0 / (mix.peak * self.rounds);
            gaps.push(gap);
            let is_stalled = gaps
                .iter()
                .rev()
                .nth(PATIENCE)
                .is_some_and(|&then| gap > then * (1.0 - LEAST_GAIN));
            if gap <= 1.0 - CLOSE_ENOUGH
                || is_stalled
                || self.is_enough()
                || flows.searches() >= last
            {
                break;
            }
            let hops = flows.model.priced(&dense(&mix.prices, nodes, TIE_BREAK / nodes as f64));
            generator.offer(Rc::new(round.column(flows, &hops)?));
            plans.also.into_iter().for_each(|column| generator.offer(Rc::clone(column)));
            generator.generate(|prices| {
                turns
                    .next()
                    .filter(|_| flows.searches() < last)
                    .and_then(|turn| plans.suggest(prices, turn))
            });
            generator.remix(|| flows.stop.is_due());
        }
        Some(generator.into_mix())
    }

    /// Keeps the ceiling that `prices` prove if it is lower, and gives the relaxation's cheapest round.
    fn prove(&mut self, plans: &Plans, prices: &[(Node, f64)]) -> Option<Round> {
        let (flows, idle) = (plans.flows, plans.flows.model.idle());
        let all = dense(prices, idle.len(), 0.0);
        let (hops, most) = (flows.model.priced(&all), (plans.searches / MIN_COLUMNS).max(1));
        let groups = Table::BOTH.map(|table| flows.groups(&hops, table, most));
        let round = plans.relaxation.cheapest(flows, &hops, &groups)?;
        let also = plans.also.map_or(f64::INFINITY, |column| column.price(&all));
        self.offer(prices, round.price.min(also), idle);
        Some(round)
    }
}

impl Plans<'_> {
    /// A cheap column. On a large network, sources take turns at choosing where the tables meet.
    fn suggest(&self, prices: &[f64], turn: usize) -> Option<Rc<Column<()>>> {
        let (flows, network) = (self.flows, &self.flows.instance.network);
        let hops = flows.model.priced(prices);
        let groups = flows.sources.each_ref().map(|sources| {
            if sources.len() * (network.node_count() + network.link_count()) <= EXACT_WORK {
                return sources.iter().map(|&(node, tuples)| (vec![node], tuples)).collect();
            }
            let all = sources.iter().map(|(_, tuples)| tuples).sum();
            vec![(vec![sources[turn % sources.len()].0], all)]
        });
        self.relaxation.cheapest(flows, &hops, &groups)?.column(flows, &hops).map(Rc::new)
    }
}

pub(crate) fn dense(prices: &[(Node, f64)], nodes: usize, flat: f64) -> Vec<f64> {
    let mut all = vec![flat; nodes];
    prices.iter().for_each(|&(node, price)| all[node] += price);
    all
}
