//! The search for pairs that are cheap at given prices of memory.
//!
//! The bound needs, for every node u, a limit b(u) that no value of a pair (u, v) goes below. The
//! screens give such a limit for all nodes at once. Only the nodes that they leave in doubt get
//! searches of their own.

use std::cell::Cell;
use std::collections::HashMap;

use joinbench_model::{LeastCosts, Node, Stop, Table};
use rayon::prelude::*;

use crate::master::Prices;
use crate::program::mean_cost;
use crate::screen::Screen;
use crate::{Pair, Program};

/// So many nodes are searched from in parallel, between two looks at the work and the clock.
const BATCH: usize = 8;
/// A round has found enough once the nodes with pairs to offer could hold R this many times.
const ENOUGH: f64 = 2.0;
/// Each node offers at most this many of its pairs.
const OFFERS: usize = 256;
/// One round adds at most this many pairs that keep the same table on the same node. Otherwise
/// nearly all would share the one node whose price is lowest.
const NEW_PER_STORE: u8 = 3;
/// A pair is worth adding only if its value is below the level by this share.
const IMPROVEMENT: f64 = 1e-9;
/// Setting up a search takes a unit of work for this many nodes.
const NODES_PER_UNIT: u64 = 16;

pub(crate) struct Pricing<'a> {
    program: &'a Program<'a>,
    prices: Prices,
    screens: Vec<Screen>,
    /// b(u) for each node u. None is above the level.
    limits: Vec<f64>,
}

impl<'a> Pricing<'a> {
    pub fn new(program: &'a Program<'a>, prices: Prices, work: &mut u64) -> Self {
        let screens = Screen::all(program, &prices.memory);
        let mut limits = vec![f64::NEG_INFINITY; prices.memory.len()];
        for screen in &screens {
            let own = screen.limits(program, prices.level, work);
            limits.iter_mut().zip(own).for_each(|(limit, own)| *limit = limit.max(own));
        }
        Pricing { program, prices, screens, limits }
    }

    /// No mix costs less. The proof is at [`Program`].
    pub fn bound(&self) -> f64 {
        let program = self.program;
        let worth: f64 = self.prices.memory.iter().zip(&program.memories).map(|(p, m)| p * m).sum();
        let filled = program.fill(program.stores(), program.held[0], |u| self.limits[u]);
        filled.map_or(0.0, |stores| mean_cost(&stores) - worth)
    }

    /// Searches from the nodes in doubt, the most doubtful first, which raises the bound. It gives
    /// some of the pairs whose values are below the level, and none only if it was cut short or
    /// there are none.
    pub fn search(&mut self, work: &mut u64, stop: &Stop) -> Vec<Pair> {
        let (program, level) = (self.program, self.prices.level);
        let worthwhile = level * (1.0 - IMPROVEMENT);
        let mut doubtful: Vec<Node> =
            program.stores().filter(|&u| self.limits[u] < worthwhile).collect();
        doubtful.sort_by(|&a, &b| self.limits[a].total_cmp(&self.limits[b]));
        let (mut offers, mut room) = (Vec::new(), 0.0);
        for batch in doubtful.chunks(BATCH) {
            if room >= ENOUGH * program.held[0] || *work == 0 || stop.is_due() {
                break;
            }
            let found: Vec<_> = batch.par_iter().map(|&u| self.cheap_pairs(u)).collect();
            for (&u, (pairs, spent)) in batch.iter().zip(found) {
                *work = work.saturating_sub(spent);
                self.limits[u] = pairs.first().map_or(level, |&(value, _)| value);
                room += if self.limits[u] < worthwhile { program.memories[u] } else { 0.0 };
                offers.extend(pairs.into_iter().filter(|&(value, _)| value < worthwhile));
            }
        }
        spread_out(offers)
    }

    /// Pairs that keep R on `u` and whose values are below the level, each after its value. The
    /// first is the best of all such pairs. It also gives the work that it took.
    ///
    /// Where hops cost the same both ways, the search goes outward from u until the screens show
    /// that no further v can be best. That finds the best forks too. A fork w that is no worse than
    /// v has g(w) + d(w, u) + d(w, v) ≤ g(v) + d(v, u), and with g(v) ≤ g(w) + d(w, v) this gives
    /// d(w, u) ≤ d(v, u). At other prices it tries every node.
    fn cheap_pairs(&self, u: Node) -> (Vec<(f64, Pair)>, u64) {
        let (Program { costs, sent, found, held, .. }, level) = (self.program, self.prices.level);
        let (network, to_sink, hops) = (costs.network(), costs.to_sink(), Cell::new(0));
        let forward = |from, to, link| {
            hops.set(hops.get() + 1);
            costs.hop(from, to, link)
        };
        let results = |v: Node| found[0] * to_sink[u] + found[1] * to_sink[v];
        let rent = |v: Node| held[0] * self.prices.memory[u] + held[1] * self.prices.memory[v];
        // The least value of a pair with v, or with any node, that is so far apart.
        let screened = |v: Option<Node>, apart: f64| {
            let limit = |screen: &Screen| {
                let between = if costs.is_priced() { 0.0 } else { screen.per_hop * apart };
                screen.ends[0][u] + v.map_or(screen.least[1], |v| screen.ends[1][v]) + between
            };
            self.screens.iter().map(limit).fold(f64::NEG_INFINITY, f64::max)
        };

        let mut toward =
            LeastCosts::priced(network, [(u, 0.0)], |to, from, l| forward(from, to, l));
        let (mut near, mut partners, mut attainable) = (Vec::new(), Vec::new(), level);
        while let Some(v) = toward.next() {
            let apart = toward.cost(v);
            if !costs.is_priced() && screened(None, apart) > attainable * (1.0 + IMPROVEMENT) {
                break;
            }
            near.push((v, apart));
            if screened(Some(v), apart) < level {
                partners.push(v);
                let by_way_of_v = self.program.inbound(v) + (sent[0] + sent[1]) * apart;
                attainable = attainable.min(by_way_of_v + results(v) + rent(v));
            }
        }
        let mut forks = Table::BOTH.map(|table| {
            let origins = near.iter().map(|&(w, apart)| (w, costs.reach(table)[w] + apart));
            LeastCosts::priced(network, origins, forward)
        });
        let value = |v: Node| {
            let [r, s] = forks.each_mut().map(|search| search.cost(v));
            let cost = sent[0] * r + sent[1] * s + results(v);
            (cost + rent(v), Pair { stores: [u, v], share: 0.0, cost })
        };
        let mut pairs: Vec<_> = partners.into_iter().map(value).filter(|p| p.0 < level).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.truncate(OFFERS);
        (pairs, 2 * hops.get() + 3 * network.node_count() as u64 / NODES_PER_UNIT)
    }
}

/// The best of the offers, with few that share a store.
fn spread_out(mut offers: Vec<(f64, Pair)>) -> Vec<Pair> {
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut uses: HashMap<(usize, Node), u8> = HashMap::new();
    let has_turn = |pair: &Pair| {
        let stores = [0, 1].map(|table| (table, pair.stores[table]));
        let is_free = stores.iter().all(|store| uses.get(store) < Some(&NEW_PER_STORE));
        stores.into_iter().for_each(|store| *uses.entry(store).or_default() += u8::from(is_free));
        is_free
    };
    offers.into_iter().map(|(_, pair)| pair).filter(has_turn).collect()
}
