//! The cheapest quotas for given trees: a transportation problem with two sources.

/// A node that could store. Pairs list R, then S.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Store {
    pub memory: u64,
    /// The price of storing one tuple here. It is infinite where the other table does not pass.
    pub prices: [f64; 2],
}

/// A solver that keeps its buffers between problems.
#[derive(Default)]
pub(crate) struct Quotas {
    /// The caller lists the stores here.
    pub stores: Vec<Store>,
    /// The quotas of each store in the last solution.
    pub quotas: Vec<[u64; 2]>,
    /// Prices and stores, dearest first: for R, for S, and for putting S in the place of R.
    queues: [Vec<(f64, usize)>; 3],
}

impl Quotas {
    /// The least cost of storing `held`, or `None` if it does not fit.
    ///
    /// This is the method of successive shortest paths. R takes its cheapest room. Then S takes
    /// either its cheapest free room, or room of R's, whose tuples move to R's cheapest free room.
    pub fn solve(&mut self, held: [u64; 2]) -> Option<f64> {
        self.sort();
        let mut cost = 0.0;
        for (table, mut left) in held.into_iter().enumerate() {
            while left > 0 {
                let free = self.cheapest_free(table);
                let price = free.map_or(f64::INFINITY, |(price, _)| price);
                // Rounding must not turn a tie into an exchange, which could then be needed back.
                let exchange = if table == 1 { self.cheapest_exchange() } else { None }
                    .filter(|&(exchanged, ..)| exchanged < price * (1.0 - 1e-12));
                let (price, moved) = if let Some((price, taken, refuge)) = exchange {
                    let moved = left.min(self.quotas[taken][0]).min(self.free(refuge));
                    self.quotas[taken] =
                        [self.quotas[taken][0] - moved, self.quotas[taken][1] + moved];
                    self.quotas[refuge][0] += moved;
                    (price, moved)
                } else {
                    let (_, store) = free?;
                    let moved = left.min(self.free(store));
                    self.quotas[store][table] += moved;
                    (price, moved)
                };
                (cost, left) = (cost + price * moved as f64, left - moved);
            }
        }
        Some(cost)
    }

    fn sort(&mut self) {
        self.quotas.clear();
        self.quotas.resize(self.stores.len(), [0; 2]);
        self.queues.iter_mut().for_each(Vec::clear);
        for (place, &Store { prices: [r, s], .. }) in self.stores.iter().enumerate() {
            for (queue, price) in self.queues.iter_mut().zip([r, s, s - r]) {
                if price.is_finite() {
                    queue.push((price, place));
                }
            }
        }
        self.queues.iter_mut().for_each(|queue| queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0)));
    }

    #[inline]
    fn free(&self, store: usize) -> u64 {
        self.stores[store].memory - self.quotas[store][0] - self.quotas[store][1]
    }

    #[inline]
    fn cheapest_free(&mut self, table: usize) -> Option<(f64, usize)> {
        while self.free(self.queues[table].last()?.1) == 0 {
            self.queues[table].pop();
        }
        self.queues[table].last().copied()
    }

    /// Gives the cheapest exchange's price, the store that S takes, and the one that R moves to.
    #[inline]
    fn cheapest_exchange(&mut self) -> Option<(f64, usize, usize)> {
        while self.quotas[self.queues[2].last()?.1][0] == 0 {
            self.queues[2].pop();
        }
        let (&(difference, taken), (price, refuge)) =
            (&self.queues[2].last().copied()?, self.cheapest_free(0)?);
        Some((difference + price, taken, refuge))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn enumerated(stores: &[Store], held: [u64; 2]) -> Option<f64> {
        let Some((store, rest)) = stores.split_first() else {
            return (held == [0; 2]).then_some(0.0);
        };
        let most =
            |t: usize| if store.prices[t].is_finite() { held[t].min(store.memory) } else { 0 };
        let pay =
            |t: usize, count: u64| if count > 0 { count as f64 * store.prices[t] } else { 0.0 };
        let choices =
            (0..=most(0)).flat_map(|r| (0..=most(1).min(store.memory - r)).map(move |s| (r, s)));
        let cost =
            |(r, s)| Some(pay(0, r) + pay(1, s) + enumerated(rest, [held[0] - r, held[1] - s])?);
        choices.filter_map(cost).min_by(f64::total_cmp)
    }

    fn store() -> impl Strategy<Value = Store> {
        let price = || prop_oneof![4 => (0..8).prop_map(|tenths| f64::from(tenths) / 10.0), 1 => Just(f64::INFINITY)];
        (0..4u64, price(), price()).prop_map(|(memory, r, s)| Store { memory, prices: [r, s] })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn quotas_are_the_cheapest_that_fit(stores in prop::collection::vec(store(), 1..7), held in [0..5u64, 0..5u64]) {
            let mut solver = Quotas { stores: stores.clone(), ..Quotas::default() };
            let tenths = |cost: f64| (cost * 10.0).round();
            let least = enumerated(&stores, held).map(tenths);
            prop_assert_eq!(solver.solve(held).map(tenths), least);
        }
    }
}
