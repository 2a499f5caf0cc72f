//! Giving the commonest key without a part the cheapest nodes that still have room, again and again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::Node;
use joinbench_pairs::{Pair, Program};
use ordered_float::OrderedFloat;

use crate::keys::Keys;
use crate::packing::{Draft, Packed, Packing, Stores};
use crate::wiring::Wiring;

/// At most this many pools are drafted for one part.
const POOLS_TRIED: usize = 8;
/// Once a plan has drafted this many, it drafts a pool only for a key that needs one, and takes it.
const POOLS_IN_ALL: usize = 1000;
/// A pool takes a node that could hold the next key alone only if that saves this many hops.
const WHOLE_NODE_SURCHARGE: f64 = 1.5;

/// One way to make a plan.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recipe<'a> {
    /// The solution of the program over pairs, if the plan is to follow it.
    pub pairs: &'a [Pair],
    /// Whether the keys that the pairs leave over go into the memory that those leave, with each
    /// table on the nodes that the program chose for it.
    pub fills_gaps: bool,
    /// The least number of nodes in a part. Above 1, every part is a pool.
    pub size: usize,
    /// Whether to pool the nodes' left-over memory where a single node or a pair would serve too.
    pub pools_leftovers: bool,
}

pub(crate) struct Greedy<'a> {
    pub keys: &'a Keys<'a>,
    pub wiring: &'a Wiring<'a>,
    pub memories: &'a [u64],
    /// Each node that has memory, after the cost of joining all the keys on it, cheapest first.
    pub nodes: Vec<(f64, Node)>,
}

impl<'a> Greedy<'a> {
    pub fn new(keys: &'a Keys<'a>, wiring: &'a Wiring<'a>, memories: &'a [u64]) -> Self {
        let mut greedy = Greedy { keys, wiring, memories, nodes: Vec::new() };
        let (program, all) = (greedy.program(1.0), 0..memories.len());
        let stores = all.filter(|&node| memories[node] > 0);
        greedy.nodes = stores.map(|node| (program.cost_at(node), node)).collect();
        greedy.nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        greedy
    }

    /// The program over pairs, where tuples can fill only the `usable` share of each memory.
    pub fn program(&self, usable: f64) -> Program<'a> {
        let memories = self.memories.iter().map(|&memory| usable * memory as f64).collect();
        Program::new(self.wiring.costs, self.wiring.query, self.wiring.stored, memories)
    }

    /// The plan, or `None` if the memory runs out or `must_stop` says so.
    pub fn pack(&self, recipe: Recipe, must_stop: impl Fn() -> bool) -> Option<Packed> {
        let mut packing = Packing::new(self.keys, self.wiring, self.memories);
        for pair in recipe.pairs {
            let (stores, share) = (Stores::Pair(pair.stores), pair.share + 1e-9);
            let Some([next, _]) = packing.next_keys() else { break };
            if next.share <= share && packing.fits(&stores, &next) && !must_stop() {
                packing.add(packing.draft(&stores, share));
            }
        }
        while recipe.fills_gaps
            && !must_stop()
            && let Some([next, _]) = packing.next_keys()
        {
            let gaps = Stores::Apart([0, 1].map(|table| {
                let nodes = recipe.pairs.iter().map(|pair| pair.stores[table]);
                nodes.filter(|&node| packing.free[node] > 0).collect()
            }));
            if !packing.fits(&gaps, &next) {
                break;
            }
            packing.add(packing.draft(&gaps, 0.0));
        }

        let singles = self.nodes.iter().map(|&(cost, node)| (cost, [node; 2]));
        let pairs = singles.chain(recipe.pairs.iter().map(|pair| (pair.cost, pair.stores)));
        let mut pairs: Vec<_> = pairs.filter(|_| recipe.size == 1).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut pairs, mut seeds) = (&pairs[..], Seeds::default());
        while let Some([next, rarest]) = packing.next_keys() {
            if must_stop() {
                return None;
            }
            let holds = |&(_, pair): &(f64, _), load| packing.fits(&Stores::Pair(pair), load);
            pairs = &pairs[pairs.iter().take_while(|pair| !holds(pair, &rarest)).count()..];
            let pair = pairs.iter().find(|pair| holds(pair, &next));
            let mut pool = None;
            if pair.is_none() || recipe.pools_leftovers {
                let to_beat = pair.map_or(f64::INFINITY, |&(cost, _)| cost);
                pool = self.best_pool(&packing, &mut seeds, recipe.size, next.room(), to_beat);
            }
            let on_pair = || Some(packing.draft(&Stores::Pair(pair?.1), f64::INFINITY));
            packing.add(pool.or_else(on_pair)?);
        }
        Some(packing.finish())
    }

    /// The cheapest of a few pools with the `needed` room, if it costs less than `to_beat`.
    fn best_pool(
        &self,
        packing: &Packing,
        seeds: &mut Seeds,
        size: usize,
        needed: u64,
        mut to_beat: f64,
    ) -> Option<Draft> {
        if seeds.priced_for == 0 || needed <= seeds.priced_for / 2 {
            let all = self.nodes.iter().map(|&(cost, node)| Reverse((OrderedFloat(cost), node)));
            (seeds.queue, seeds.priced_for) = (all.collect(), needed);
        }
        let (query, to_sink) = (self.wiring.query, self.wiring.costs.to_sink());
        let [sent, found] = [query.sent(), query.found(self.wiring.stored)].map(|[r, s]| r + s);
        let (mut best, mut tried) = (None, Vec::new());
        let is_needed = to_beat.is_infinite();
        let tries = if seeds.drafted < POOLS_IN_ALL { POOLS_TRIED } else { is_needed.into() };
        while tried.len() < tries
            && let Some(&Reverse((OrderedFloat(guess), seed))) = seeds.queue.peek()
            && guess < to_beat
        {
            seeds.queue.pop();
            if packing.free[seed] == 0 {
                continue;
            }
            // A link costs every tuple a hop, and each node finds its share of the results.
            let nodes = needed.div_ceil(self.memories[seed]).max(size as u64) as f64;
            let surcharge = |node: Node| {
                let is_whole = size == 1 && packing.free[node] >= needed;
                found / sent.max(1.0) * to_sink[node] / nodes
                    + if is_whole { WHOLE_NODE_SURCHARGE } else { 0.0 }
            };
            let pool = Stores::Pool(packing.pool(seed, size, needed, surcharge)?);
            let draft = packing.draft(&pool, f64::INFINITY);
            tried.push(Reverse((OrderedFloat(draft.cost), seed)));
            if draft.cost < to_beat {
                (to_beat, best) = (draft.cost, Some(draft));
            }
        }
        seeds.drafted += tried.len();
        seeds.queue.extend(tried);
        best
    }
}

/// The nodes from which a pool may grow.
#[derive(Default)]
struct Seeds {
    /// Each comes after the cost of its last pool, or after its own cost if it has had none.
    queue: BinaryHeap<Reverse<(OrderedFloat<f64>, Node)>>,
    /// The room that those pools had to have. They are forgotten once the keys need far less.
    priced_for: u64,
    /// The number of pools that have been drafted.
    drafted: usize,
}
