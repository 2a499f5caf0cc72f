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

use joinbench_model::{Node, Table};

use crate::flows::Flows;
use crate::relaxation::{Relaxation, Round};
use crate::{Column, Generator, Mix, tree};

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

/// A ceiling, and its proof.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rounds: f64,
    pub(crate) prices: Vec<(Node, f64)>,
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
    pub(crate) const NONE: Bound = Bound { rounds: f64::INFINITY, prices: Vec::new() };

    /// Lowers the ceiling as far as it can. Gives the best mix found, unless too little work is
    /// allowed to look for one or the work is stopped. No ceiling for these plans is below its life.
    pub(crate) fn tighten(&mut self, plans: &Plans) -> Option<Mix<()>> {
        let Plans { flows, searches, .. } = *plans;
        let (last, nodes) = (flows.searches() + searches, flows.instance.network.node_count());
        if plans.relaxation == Relaxation::Probing && self.rounds.is_finite() {
            self.prove(plans, &tree::prices(flows, self.rounds)?)?;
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
            if gap <= 1.0 - CLOSE_ENOUGH || is_stalled || flows.searches() >= last {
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
        let price =
            |column: &Rc<Column<()>>| column.wear.iter().map(|&(v, wear)| all[v] * wear).sum();
        let cheapest = round.price.min(plans.also.map_or(f64::INFINITY, price));
        let batteries: f64 = prices.iter().map(|(_, price)| price).sum();
        let idling: f64 = prices.iter().map(|&(node, price)| price * idle[node]).sum();
        let rounds = batteries / (cheapest + idling) * (1.0 + ROUNDING);
        if rounds < self.rounds * (1.0 - ROUNDING) {
            *self = Bound { rounds, prices: prices.to_vec() };
        }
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

fn dense(prices: &[(Node, f64)], nodes: usize, flat: f64) -> Vec<f64> {
    let mut all = vec![flat; nodes];
    prices.iter().for_each(|&(node, price)| all[node] += price);
    all
}
