//! The cheapest way to store two tables in shared memories, under nested limits.
//!
//! Each table has a chain of levels. Its tuples enter at the top, flow down the chain, and leave it
//! for a node at that node's level. So a limit on the arc into a level limits all the levels below
//! it too. This is the method of successive shortest paths, with the nodes contracted into arcs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use joinbench_model::Node;

use super::Budget;

/// The terms on which a node stores one tuple of a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    pub level: usize,
    /// The price is whole, so that rounding cannot make a cycle negative.
    pub price: i64,
}

/// A way to move tuples between two vertices, which are R's levels and then S's.
#[derive(Clone, Copy)]
struct Arc {
    from: usize,
    to: usize,
    price: i64,
    capacity: u64,
    /// The table that takes room from the other, and on which node. Else the arc is a chain's.
    exchange: Option<(usize, Node)>,
}

/// The price of reaching a vertex, and the last arc on the way.
type Label = (i64, Option<Arc>);

pub(super) struct Transport<Offers> {
    /// By table and node: `None` where it cannot be stored.
    offer: Offers,
    /// Each table's first vertex, and one past the last.
    starts: [usize; 3],
    /// By vertex: the most tuples that may enter it, and those that do.
    limits: Vec<u64>,
    entering: Vec<u64>,
    /// By vertex: its nodes, cheapest first.
    queues: Vec<BinaryHeap<Reverse<(i64, Node)>>>,
    free: Vec<u64>,
    quotas: BTreeMap<Node, [u64; 2]>,
}

impl<Offers: Fn(usize, Node) -> Option<Offer>> Transport<Offers> {
    /// `limits` gives, by table and level, the most tuples at that level and below.
    pub fn new(memories: Vec<u64>, limits: [Vec<u64>; 2], offer: Offers) -> Self {
        let starts = [0, limits[0].len(), limits[0].len() + limits[1].len()];
        let mut queues = vec![Vec::new(); starts[2]];
        for table in 0..2 {
            for node in 0..memories.len() {
                if let Some(Offer { level, price }) = offer(table, node) {
                    queues[starts[table] + level].push(Reverse((price, node)));
                }
            }
        }
        Transport {
            offer,
            starts,
            limits: limits.concat(),
            entering: vec![0; starts[2]],
            queues: queues.into_iter().map(BinaryHeap::from).collect(),
            free: memories,
            quotas: BTreeMap::new(),
        }
    }

    /// The least cost of storing `held`, which each top level must allow. It is infinite if they do
    /// not fit, and `None` if the work runs out.
    pub fn solve(mut self, held: [u64; 2], budget: &mut Budget) -> Option<f64> {
        let mut cost = 0.0;
        for (table, mut left) in held.into_iter().enumerate() {
            while left > 0 {
                let paths = self.shortest_paths(self.starts[table + 1] - 1, budget)?;
                let exits = paths.iter().enumerate().filter_map(|(vertex, path)| {
                    let ((way, _), (price, node)) = ((*path)?, self.cheapest_free(vertex)?);
                    Some((way + price, vertex, node))
                });
                let Some((price, exit, node)) = exits.min() else { return Some(f64::INFINITY) };
                let arc_into = |vertex: usize| paths[vertex]?.1;
                let path = || std::iter::successors(arc_into(exit), |arc| arc_into(arc.from));
                let moved =
                    path().map(|arc| arc.capacity).fold(left.min(self.free[node]), u64::min);
                path().for_each(|arc| self.send(arc, moved));
                self.quotas.entry(node).or_default()[usize::from(exit >= self.starts[1])] += moved;
                self.free[node] -= moved;
                (cost, left) = (cost + price as f64 * moved as f64, left - moved);
            }
        }
        Some(cost)
    }

    /// A node that is full stays full, as an exchange leaves its room taken.
    fn cheapest_free(&mut self, vertex: usize) -> Option<(i64, Node)> {
        let queue = &mut self.queues[vertex];
        while self.free[queue.peek()?.0.1] == 0 {
            queue.pop();
        }
        queue.peek().map(|offer| offer.0)
    }

    /// Finds the cheapest way to each vertex, by Bellman and Ford's method.
    fn shortest_paths(&self, source: usize, budget: &mut Budget) -> Option<Vec<Option<Label>>> {
        let (arcs, mut paths) = (self.arcs(), vec![None; self.limits.len()]);
        paths[source] = Some((0, None));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.spend(arcs.len() + paths.len())?;
            for &arc in &arcs {
                let Some((way, _)) = paths[arc.from] else { continue };
                if paths[arc.to].is_none_or(|(known, _)| way + arc.price < known) {
                    (paths[arc.to], has_changed) = (Some((way + arc.price, Some(arc))), true);
                }
            }
        }
        Some(paths)
    }

    /// The arcs with capacity left, in an order that lets one pass follow a whole chain.
    fn arcs(&self) -> Vec<Arc> {
        let mut arcs = Vec::new();
        let chain = |from, to, capacity| Arc { from, to, price: 0, capacity, exchange: None };
        for table in [1, 0] {
            let lower = self.starts[table]..self.starts[table + 1].saturating_sub(1);
            let down = |to: usize| chain(to + 1, to, self.limits[to] - self.entering[to]);
            arcs.extend(lower.clone().rev().map(down));
            arcs.extend(lower.map(|from| chain(from, from + 1, self.entering[from])));
            let of_other = self.quotas.iter().filter(|(_, quotas)| quotas[1 - table] > 0);
            arcs.extend(of_other.filter_map(|(&node, quotas)| {
                let (own, other) = ((self.offer)(table, node)?, (self.offer)(1 - table, node)?);
                Some(Arc {
                    from: self.starts[table] + own.level,
                    to: self.starts[1 - table] + other.level,
                    price: own.price - other.price,
                    capacity: quotas[1 - table],
                    exchange: Some((table, node)),
                })
            }));
        }
        arcs.retain(|arc| arc.capacity > 0);
        arcs
    }

    fn send(&mut self, arc: Arc, tuples: u64) {
        match arc.exchange {
            Some((table, node)) => {
                let quotas = self.quotas.entry(node).or_default();
                quotas[table] += tuples;
                quotas[1 - table] -= tuples;
            }
            None if arc.to < arc.from => self.entering[arc.to] += tuples,
            None => self.entering[arc.from] -= tuples,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const LEVELS: usize = 3;

    type Store = (u64, [Option<Offer>; 2]);

    /// Tries every pair of quotas on every store.
    fn enumerated(stores: &[Store], held: [u64; 2], limits: [[u64; LEVELS]; 2]) -> Option<i64> {
        let Some((&(memory, offers), rest)) = stores.split_first() else {
            return (held == [0; 2]).then_some(0);
        };
        let with = |quotas: [u64; 2]| {
            let (mut held, mut limits, mut cost) = (held, limits, 0);
            for table in (0..2).filter(|&table| quotas[table] > 0) {
                let Offer { level, price } = offers[table]?;
                for left in limits[table][level..].iter_mut().chain([&mut held[table]]) {
                    *left = left.checked_sub(quotas[table])?;
                }
                cost += price * quotas[table] as i64;
            }
            Some(cost + enumerated(rest, held, limits)?)
        };
        (0..=memory).flat_map(|r| (0..=memory - r).map(move |s| [r, s])).filter_map(with).min()
    }

    fn store() -> impl Strategy<Value = Store> {
        let offer = (0..LEVELS, 0..9i64).prop_map(|(level, price)| Offer { level, price });
        (0..4u64, prop::array::uniform2(prop::option::weighted(0.9, offer)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_flow_is_the_cheapest_within_memories_and_limits(
            stores in prop::collection::vec(store(), 3..7),
            held in [0..5u64, 0..5u64],
            lower in prop::array::uniform2([0..3u64, 1..5u64]),
        ) {
            let limits = lower.map(|[first, second]| [first, second, 5]);
            let memories = stores.iter().map(|store| store.0).collect();
            let offer = |table: usize, node: Node| stores[node].1[table];
            let found = Transport::new(memories, limits.map(Vec::from), offer).solve(held, &mut Budget::new(u64::MAX, &Default::default()));
            let least = enumerated(&stores, held, limits);
            prop_assert_eq!(found, Some(least.map_or(f64::INFINITY, |cost| cost as f64)));
        }
    }
}
