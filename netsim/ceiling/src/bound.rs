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
use crate::{Column, Generator};

/// The search stops when its flows last this share of the ceiling.
const CLOSE_ENOUGH: f64 = 0.998;
const MAX_BATCHES: usize = 150;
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

impl Bound {
    pub(crate) const NONE: Bound = Bound { rounds: f64::INFINITY, prices: Vec::new() };

    /// Lowers the ceiling as far as it can in about so many `searches`. Gives the life of the best
    /// flows found, which no ceiling of this relaxation is below.
    pub(crate) fn tighten(
        &mut self,
        flows: &Flows,
        relaxation: Relaxation,
        searches: usize,
    ) -> f64 {
        let mut pricing =
            Pricing { flows, relaxation, most_groups: (searches / MIN_COLUMNS).max(1), turn: 0 };
        let (last, nodes) = (flows.searches() + searches, flows.instance.network.node_count());
        let earlier = self.prices.clone();
        if !earlier.is_empty() && MIN_COLUMNS * pricing.prove(&earlier, self).searches() > searches
        {
            return 0.0;
        }
        let mut generator = Generator::new(pricing.suggest(&vec![1.0; nodes]), flows.model.idle());
        let is_settled = |peak: f64, bound: &Bound| peak * bound.rounds * CLOSE_ENOUGH <= 1.0;
        for _ in 0..MAX_BATCHES {
            let mix = generator.mix();
            if mix.peak == 0.0 {
                break;
            }
            let round = pricing.prove(&mix.prices, self);
            if is_settled(mix.peak, self) || flows.searches() >= last {
                break;
            }
            let hops = flows.model.priced(&dense(&mix.prices, nodes, TIE_BREAK / nodes as f64));
            generator.offer(Rc::new(round.column(flows, &hops)));
            generator.generate(|prices| (flows.searches() < last).then(|| pricing.suggest(prices)));
            generator.remix(|| false);
        }
        1.0 / generator.mix().peak
    }
}

struct Pricing<'a> {
    flows: &'a Flows<'a>,
    relaxation: Relaxation,
    most_groups: usize,
    turn: usize,
}

impl Pricing<'_> {
    /// Keeps the ceiling that `prices` prove if it is lower, and gives their cheapest round.
    fn prove(&self, prices: &[(Node, f64)], bound: &mut Bound) -> Round {
        let (flows, idle) = (self.flows, self.flows.model.idle());
        let hops = flows.model.priced(&dense(prices, idle.len(), 0.0));
        let groups = Table::BOTH.map(|table| flows.groups(&hops, table, self.most_groups));
        let round = self.relaxation.cheapest(flows, &hops, &groups);
        let batteries: f64 = prices.iter().map(|(_, price)| price).sum();
        let idling: f64 = prices.iter().map(|&(node, price)| price * idle[node]).sum();
        let rounds = batteries / (round.price + idling) * (1.0 + ROUNDING);
        if rounds < bound.rounds * (1.0 - ROUNDING) {
            *bound = Bound { rounds, prices: prices.to_vec() };
        }
        round
    }

    /// A cheap column. On a large network, sources take turns at choosing where the tables meet.
    fn suggest(&mut self, prices: &[f64]) -> Rc<Column<()>> {
        let (flows, network) = (self.flows, &self.flows.instance.network);
        let hops = flows.model.priced(prices);
        self.turn += 1;
        let groups = flows.sources.each_ref().map(|sources| {
            if sources.len() * (network.node_count() + network.link_count()) <= EXACT_WORK {
                return sources.iter().map(|&(node, tuples)| (vec![node], tuples)).collect();
            }
            let all = sources.iter().map(|(_, tuples)| tuples).sum();
            vec![(vec![sources[self.turn % sources.len()].0], all)]
        });
        Rc::new(self.relaxation.cheapest(flows, &hops, &groups).column(flows, &hops))
    }
}

fn dense(prices: &[(Node, f64)], nodes: usize, flat: f64) -> Vec<f64> {
    let mut all = vec![flat; nodes];
    prices.iter().for_each(|&(node, price)| all[node] += price);
    all
}
