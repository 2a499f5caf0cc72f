//! Column generation: the linear program prices the nodes, and the prices suggest placements.

use std::collections::VecDeque;

use joinbench_model::Placement;
use joinbench_planner::{Problem, Search};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::atlas::Atlas;
use crate::master::Mix;
use crate::pricing::Market;
use crate::wear::{Column, greatest, relay_prices};

/// Each placement costs searches of the whole network, so a larger one gets fewer rounds.
const ROUND_BUDGET: usize = 2_000_000;
const MIN_ROUNDS: usize = 4;
const MAX_ROUNDS: usize = 24;
/// The placements generated in a round, and the rounds for which an unused one is kept.
const BATCH: usize = 20;
const KEPT_BATCHES: usize = 3;
/// The search stops when this many rounds together gain less than `LEAST_GAIN`.
const PATIENCE: usize = 4;
const LEAST_GAIN: f64 = 0.005;

/// Within a batch, a placement is supposed to serve until it adds this share of the peak wear.
const STEP: f64 = 0.15;
/// A node's price falls by a factor of e for each 1/`STEEPNESS` of the peak wear that it is spared.
const STEEPNESS: f64 = 8.0;
/// The sum of the flat prices, where the dual values sum to one.
const FLAT_PRICE: f64 = 0.05;

pub(crate) struct Generator<'a> {
    problem: &'a Problem,
    search: &'a Search,
    atlas: Atlas,
    rng: ChaCha8Rng,
    /// The placement that lasts longest alone.
    pub(crate) hardiest: Column,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(problem: &'a Problem, search: &'a Search, first: Column) -> Option<Self> {
        let rng = ChaCha8Rng::seed_from_u64(problem.instance.seed);
        Some(Generator {
            problem,
            search,
            atlas: Atlas::new(problem, search)?,
            rng,
            hardiest: first,
        })
    }

    /// Improves `mix` round by round, and shows each better one to `report`.
    pub(crate) fn run(&mut self, mut mix: Mix, report: impl Fn(&Mix)) -> Mix {
        let network = self.problem.network();
        let rounds = ROUND_BUDGET / (network.node_count() + network.link_count());
        let mut recent: VecDeque<Column> = VecDeque::new();
        let mut peaks = vec![mix.peak];
        for _ in 0..rounds.clamp(MIN_ROUNDS, MAX_ROUNDS) {
            recent.extend(self.batch(&mix));
            recent.drain(..recent.len().saturating_sub(KEPT_BATCHES * BATCH));
            let mut columns: Vec<Column> =
                mix.parts.iter().map(|(column, _)| column.clone()).collect();
            for column in &recent {
                if columns.iter().all(|known| known.placement != column.placement) {
                    columns.push(column.clone());
                }
            }
            let Some(better) = mix.improve(&columns, self.search) else { break };
            if better.peak < mix.peak * (1.0 - 1e-9) {
                mix = better;
                report(&mix);
            } else {
                mix.prices = better.prices;
            }
            peaks.push(mix.peak);
            let earlier = peaks.len().checked_sub(PATIENCE + 1).map(|round| peaks[round]);
            if mix.peak == 0.0 || earlier.is_some_and(|peak| mix.peak > peak * (1.0 - LEAST_GAIN)) {
                break;
            }
        }
        mix
    }

    /// Each placement is priced as if those before it had joined the mix, so that they differ.
    fn batch(&mut self, mix: &Mix) -> Vec<Column> {
        let mut wear = mix.wear.clone();
        let mut columns = Vec::new();
        for _ in 0..BATCH {
            let Some(placement) = self.cheapest(&prices(mix, &wear)) else { break };
            let column = Column::new(self.problem, placement);
            if column.peak() < self.hardiest.peak() {
                self.hardiest = column.clone();
            }
            let share = STEP * (mix.peak / column.peak()).min(1.0);
            wear.iter_mut().for_each(|wear| *wear *= 1.0 - share);
            column.add_to(&mut wear, share);
            columns.push(column);
        }
        columns
    }

    fn cheapest(&mut self, prices: &[f64]) -> Option<Placement> {
        if self.search.is_out_of_time() {
            return None;
        }
        self.search.count(1);
        let relay = relay_prices(self.problem, prices);
        let offers = self.problem.instance.workloads().into_iter().filter_map(|workload| {
            Market::new(self.problem, &self.atlas, workload, &relay).cheap_placement(&mut self.rng)
        });
        offers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, placement)| placement)
    }
}

/// The dual values price only the binding nodes, so alone they would send each new placement over
/// the nodes that nearly bind. Prices that rise steeply with wear are added to them, and a small
/// flat price, which prefers less traffic among equals.
fn prices(mix: &Mix, wear: &[f64]) -> Vec<f64> {
    let peak = greatest(wear).max(f64::MIN_POSITIVE);
    let mut prices: Vec<f64> =
        wear.iter().map(|wear| (STEEPNESS * (wear / peak - 1.0)).exp()).collect();
    let total: f64 = prices.iter().sum();
    let flat = FLAT_PRICE / wear.len() as f64;
    prices.iter_mut().for_each(|price| *price = *price / total + flat);
    mix.prices.iter().for_each(|&(node, price)| prices[node] += price);
    prices
}
