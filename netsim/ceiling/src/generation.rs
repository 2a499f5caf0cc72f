//! Column generation: the linear program prices the nodes, and the prices suggest columns.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::{Column, Mix};

/// The columns asked for in a batch, and how many unused ones are kept.
const BATCH: usize = 20;
const KEPT: usize = 60;
/// Within a batch, a column is supposed to serve until it adds this share of the peak wear.
const STEP: f64 = 0.15;
/// A node's price falls by a factor of e for each 1/`STEEPNESS` of the peak wear that it is spared.
const STEEPNESS: f64 = 8.0;
/// The sum of the flat prices, where the dual values sum to one.
const FLAT_PRICE: f64 = 0.05;

/// The best mix so far, and the recent columns.
#[derive(Debug)]
pub struct Generator<'a, P> {
    idle: &'a [f64],
    mix: Mix<P>,
    recent: VecDeque<Rc<Column<P>>>,
}

impl<'a, P> Generator<'a, P> {
    /// Starts from one column, which must keep within the allowances.
    pub fn new(first: Rc<Column<P>>, idle: &'a [f64]) -> Self {
        Generator { idle, mix: Mix::of(first, idle), recent: VecDeque::new() }
    }

    /// The best mix so far, with the latest dual values.
    pub fn mix(&self) -> &Mix<P> {
        &self.mix
    }

    /// Ends the search.
    pub fn into_mix(self) -> Mix<P> {
        self.mix
    }

    /// Keeps a column for the next [`remix`](Self::remix).
    pub fn offer(&mut self, column: Rc<Column<P>>) {
        self.recent.push_back(column);
    }

    /// Asks for columns that are cheap at the nodes' prices, until the batch is full or none comes.
    /// Each is priced as if those before it had joined the mix, so that they differ.
    pub fn generate(&mut self, mut cheap_at: impl FnMut(&[f64]) -> Option<Rc<Column<P>>>) {
        let spare: Vec<f64> =
            self.idle.iter().map(|idle| (self.mix.peak - idle).max(1e-9 * self.mix.peak)).collect();
        let mut load: Vec<f64> = self.mix.wear.iter().zip(self.idle).map(|(a, b)| a - b).collect();
        for _ in 0..BATCH {
            let Some(column) = cheap_at(&self.prices(&load, &spare)) else { break };
            let strain = column.wear.iter().map(|&(node, wear)| wear / spare[node]);
            let share = STEP / strain.fold(1.0, f64::max);
            load.iter_mut().for_each(|load| *load *= 1.0 - share);
            column.add_to(&mut load, share);
            self.offer(column);
        }
    }

    /// Solves the program again, with the recent columns. `false` means that it could not.
    pub fn remix(&mut self, must_stop: impl Fn() -> bool) -> bool {
        self.recent.drain(..self.recent.len().saturating_sub(KEPT));
        let mut columns: Vec<_> = self.mix.parts.iter().map(|(used, _)| Rc::clone(used)).collect();
        for column in &self.recent {
            if columns.iter().all(|known| known.wear != column.wear) {
                columns.push(Rc::clone(column));
            }
        }
        let Some(next) = self.mix.best_of(&columns, self.idle, must_stop) else { return false };
        if next.peak < self.mix.peak * (1.0 - 1e-9) {
            self.mix = next;
        } else {
            (self.mix.prices, self.mix.allowance_prices) = (next.prices, next.allowance_prices);
        }
        true
    }

    /// The dual values price only the binding nodes, so alone they would send each new column over
    /// the nodes that nearly bind. Prices that rise steeply with the share of its `spare` wear that
    /// a node uses are added to them, and a small flat price, which prefers less traffic.
    fn prices(&self, load: &[f64], spare: &[f64]) -> Vec<f64> {
        let used = load.iter().zip(spare).map(|(load, spare)| load / spare);
        let most = used.clone().fold(f64::MIN_POSITIVE, f64::max);
        let steep = |(used, spare): (f64, &f64)| (STEEPNESS * (used / most - 1.0)).exp() / spare;
        let mut prices: Vec<f64> = used.zip(spare).map(steep).collect();
        let (total, flat) = (prices.iter().sum::<f64>(), FLAT_PRICE / load.len() as f64);
        prices.iter_mut().for_each(|price| *price = *price / total + flat);
        self.mix.prices.iter().for_each(|&(node, price)| prices[node] += price);
        prices
    }
}
