//! The bound that counts how the stores compete for memory, and for places on the trees.
//!
//! # Proof
//!
//! Let D_T be what a tuple of table T pays to reach its entry and cross its tree, or 0 if it has
//! none. T′ is the other table, and x_T(v) counts the tuples of T on node v.
//!
//! 1. A tuple that goes on to its home v has travelled from its source to v. So it pays at least
//!    max(D_T, g_T(v)).
//! 2. Of any m nodes of T's tree, let u lie least deep. The links into the other m − 1 are not on
//!    the path to u, and each costs at least 1. So D_T ≥ g_T(u) + m − 1. Call ⌊D_T − g_T(u)⌋ the
//!    slack of u: at most j + 1 nodes of the tree have a slack of j or less, and none has a negative
//!    one. They hold no more than the j + 1 largest memories do. That limits the stores of T′.
//! 3. Let k be the least number of stores of T′, and call a node *tight* if its slack is below k.
//!    A tight home of T is either off the tree, and so at least one link further, or it shares the
//!    k largest memories with the tight stores of T′. So we may charge N_T/held_T for every tuple
//!    of either table on a tight node, in place of that link, if we refund it for those k memories.
//!
//! Without step 3, a plan so costs at least
//!
//! ```text
//! Σ over T of N_T·D_T + Σ over v of x_T(v)/held_T · [ N_T·max(0, g_T(v) − D_T) + J_T·h(v, Q) ]
//! ```
//!
//! For given D_R and D_S, the least of this within the memories and the limits of step 2 is a
//! minimum-cost flow, with the charge of step 3 or without it. The sum grows with each D, while the
//! limits loosen and fewer nodes are tight. So for ranges of D it is enough to price at their lower
//! ends and to take slacks at their upper ends. The ranges with the least bound are halved until
//! the work runs out, and their bound then holds for all.
//!
//! # Weak spots
//!
//! Step 2 takes every link to cost 1 and every store to be among the largest. Step 1 takes the way
//! home to run straight on from the tree, though a home may lie far to one side of it.

mod transport;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::{LowerBound, Node};
use ordered_float::OrderedFloat;

use self::transport::{Offer, Transport};
use super::{Budget, Terms, lower_bound};

/// The search ends once halving a range could raise the bound by no more than this share.
const ACCURACY: f64 = 1e-3;
/// Where a table needs more stores than this, neighbouring slacks share a level.
const LEVELS: usize = 32;
/// The dearest price, in the whole units that the transportation problem takes.
const PRICE_UNITS: f64 = (1u64 << 40) as f64;

/// The least and the greatest D, for R and for S.
type Ranges = [[f64; 2]; 2];

/// Best-first branch and bound over the ranges.
pub(super) fn bound(terms: &Terms, budget: &mut Budget) -> LowerBound {
    let relaxation = Relaxation::new(terms);
    let whole = [0, 1].map(|table| relaxation.range(table));
    let queued = |bound: f64, is_plain: bool, ranges: Ranges| {
        Reverse((OrderedFloat(bound), is_plain, ranges.map(|range| range.map(OrderedFloat))))
    };
    let mut open = BinaryHeap::from([queued(relaxation.crossings(whole), false, whole)]);
    while let Some(Reverse((OrderedFloat(bound), is_plain, ranges))) = open.pop() {
        let ranges = ranges.map(|range| range.map(|end| end.0));
        // The charge nearly always helps, so only ranges that survive it are tried without it too.
        if !is_plain {
            let Some(plain) = relaxation.bound(ranges, false, budget) else {
                return lower_bound(bound, true);
            };
            open.push(queued(plain.max(bound), true, ranges));
            continue;
        }
        let widths = [0, 1].map(|t| terms.sent[t] * (ranges[t][1] - ranges[t][0]));
        if widths[0] + widths[1] <= ACCURACY * bound.max(1.0) {
            return lower_bound(bound, false);
        }
        let table = usize::from(widths[1] > widths[0]);
        for end in 0..2 {
            let mut half = ranges;
            half[table][end] = ranges[table][0].midpoint(ranges[table][1]);
            let Some(charged) = relaxation.bound(half, true, budget) else {
                return lower_bound(bound, true);
            };
            open.push(queued(charged.max(bound), false, half));
        }
    }
    unreachable!("each range that is taken is put back or replaced")
}

/// Pairs list R, then S.
struct Relaxation<'a> {
    terms: &'a Terms<'a>,
    /// By table: the sums of the 1, 2, 3, … largest memories, until they hold it.
    rooms: [Vec<u64>; 2],
    /// What step 3 charges for a tuple on a node that is tight for each table.
    charges: [f64; 2],
    /// What it refunds for both tables.
    refund: f64,
    /// The whole units in a price of 1.
    scale: f64,
}

impl<'a> Relaxation<'a> {
    fn new(terms: &'a Terms<'a>) -> Self {
        let (held, nodes) = (terms.held, terms.instance.network.nodes());
        let mut memories: Vec<u64> =
            nodes.clone().map(|node| terms.instance.memory(node)).collect();
        memories.sort_unstable_by_key(|&memory| Reverse(memory));
        let rooms: [Vec<u64>; 2] = held.map(|held| {
            let sums = memories.iter().scan(0u64, |sum, &memory| {
                let is_short = *sum < held;
                *sum = sum.saturating_add(memory).min(held);
                is_short.then_some(*sum)
            });
            sums.collect()
        });
        let charges =
            [0, 1].map(|t| if held.contains(&0) { 0.0 } else { terms.sent[t] / held[t] as f64 });
        let refund = |table: usize| {
            let room: f64 = memories[..rooms[1 - table].len()].iter().map(|&m| m as f64).sum();
            charges[table] * room.min(held[0] as f64 + held[1] as f64)
        };
        let prices =
            nodes.flat_map(|node| [0, 1].map(|t| terms.price(t, node, terms.reach[t][node])));
        let scale = PRICE_UNITS / (prices.fold(1e-9, f64::max) + charges[0] + charges[1]);
        Relaxation { terms, refund: refund(0) + refund(1), rooms, charges, scale }
    }

    /// The D that can matter. Above these no limit binds, no node is tight, and the sum only grows.
    fn range(&self, table: usize) -> [f64; 2] {
        let Some(visits) = self.rooms[1 - table].len().checked_sub(1) else { return [0.0; 2] };
        let reach = || self.terms.reach[table].iter().copied();
        let ends = [reach().fold(f64::INFINITY, f64::min), reach().fold(0.0, f64::max) + 1.0];
        ends.map(|end| end + visits as f64)
    }

    fn crossings(&self, ranges: Ranges) -> f64 {
        self.terms.sent[0] * ranges[0][0] + self.terms.sent[1] * ranges[1][0]
    }

    /// It is infinite if no plan has its D in these ranges, and `None` if the work runs out.
    fn bound(&self, ranges: Ranges, is_charged: bool, budget: &mut Budget) -> Option<f64> {
        let terms = self.terms;
        budget.spend(8 * terms.to_sink.len())?;
        let steps = self.rooms.each_ref().map(|rooms| rooms.len().div_ceil(LEVELS).max(1));
        let limits = [0, 1].map(|table| {
            self.rooms[table].chunks(steps[table]).filter_map(<[u64]>::last).copied().collect()
        });
        // The margin keeps rounding from taking a slack down by one.
        let slack = |table: usize, node: Node| ranges[table][1] - terms.reach[table][node] + 1e-6;
        let is_tight = |table: usize, node: Node| {
            is_charged
                && self.charges[table] > 0.0
                && slack(table, node) < self.rooms[1 - table].len() as f64
        };
        let offer = |table: usize, node: Node| {
            let level = Some(slack(1 - table, node)).filter(|&slack| slack >= 0.0)? as usize;
            let level = level.min(self.rooms[table].len().checked_sub(1)?) / steps[table];
            let beyond = terms.reach[table][node] - ranges[table][0];
            let way_home = beyond.max(if is_tight(table, node) { 1.0 } else { 0.0 });
            let charge = if is_tight(1 - table, node) { self.charges[1 - table] } else { 0.0 };
            let price = terms.price(table, node, way_home) + charge;
            Some(Offer { level, price: (self.scale * price) as i64 })
        };
        let memories = terms.instance.network.nodes().map(|node| terms.instance.memory(node));
        let storage =
            Transport::new(memories.collect(), limits, offer).solve(terms.held, budget)?;
        let refund = if is_charged { self.refund } else { 0.0 };
        Some(self.crossings(ranges) + storage / self.scale - refund)
    }
}
