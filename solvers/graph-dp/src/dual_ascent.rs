//! A bound that knows that every node of a region must be connected.
//!
//! Take a price λ off each node, and give back k·λ. A node that then costs less than nothing has
//! a *prize*, and the others' costs go on the arcs that enter them. Dropping the rule that the
//! region has k nodes leaves a prize-collecting Steiner arborescence problem. Its *terminals* are
//! the nodes with prizes, the required nodes, and one for each table, which each possible entry
//! reaches by an arc that costs the table's route. The anchor has a terminal of the same kind.
//!
//! Any set that holds a terminal but not the root must be entered by some arc, unless the terminal
//! gives up its prize. So an amount can be taken off all those arcs and the prize, and added to
//! the bound. This is Wong's dual ascent (1984). A region costs at least the bound, plus what is
//! left on its arcs, plus what is left of the prizes that it misses.

use std::cmp::Reverse;

use joinbench_planner::lesser;
use ordered_float::OrderedFloat;

use crate::digraph::{Digraph, Queue};

/// Each round lets a terminal's set grow by this factor. Small sets have few arcs to pay, so
/// taking them first leaves the most for the others.
const GROWTH: usize = 3;
/// An ascent stops after this many evaluations, and this many more for each node. Thousands of
/// terminals can otherwise each search the whole graph.
const EFFORT: [usize; 2] = [60_000, 20];

/// The regions of one size that hold the root, by slot.
pub(crate) struct SteinerProblem {
    pub(crate) graph: Digraph,
    pub(crate) size: usize,
    pub(crate) per_link: f64,
    /// What each node's results cost.
    pub(crate) results: Vec<f64>,
    /// What each table's route to each node costs, or infinity if it may not enter there.
    /// The third list is zero at the nodes that are low enough to be the anchor.
    pub(crate) routes: [Vec<f64>; 3],
    pub(crate) is_required: Vec<bool>,
}

/// A bound, and the reduced costs that it leaves.
pub(crate) struct Dual {
    /// λ.
    pub(crate) price: f64,
    pub(crate) bound: f64,
    pub(crate) arcs: Vec<f64>,
    pub(crate) routes: [Vec<f64>; 3],
    /// Infinite for a required node.
    pub(crate) prizes: Vec<f64>,
    pub(crate) evaluations: usize,
}

enum Terminal {
    /// Nodes that reach each other at no cost. They share their sets, and pool their prizes.
    Nodes(Vec<usize>),
    /// The entries of a table, or the anchors, by their place in `routes`.
    Group(usize),
}

impl SteinerProblem {
    /// What a node costs beyond `price`, if it is not paid for already.
    pub(crate) fn excess(&self, slot: usize, price: f64) -> f64 {
        if self.is_required[slot] { 0.0 } else { (self.results[slot] - price).max(0.0) }
    }

    /// It stops early if the bound reaches `cutoff`.
    pub(crate) fn ascend(&self, price: f64, cutoff: f64) -> Dual {
        let slots = 0..self.results.len();
        let mut dual = Dual {
            price,
            bound: self.per_link * (self.size - 1) as f64 + price * self.size as f64,
            arcs: Vec::with_capacity(self.graph.arcs.len()),
            routes: self.routes.clone(),
            prizes: Vec::with_capacity(slots.end),
            evaluations: slots.end,
        };
        for slot in slots.clone() {
            let (own, excess) = (self.results[slot] - price, self.excess(slot, price));
            let entering = self.graph.arcs[self.graph.entering(slot)].iter();
            dual.arcs.extend(entering.map(|(_, surcharge)| excess + self.per_link * surcharge));
            dual.bound += own - excess;
            dual.prizes.push(if self.is_required[slot] { f64::INFINITY } else { excess - own });
        }
        let mut active = self.pools(&dual);
        active.extend([2, 0, 1].map(Terminal::Group));
        let mut ascent = Ascent {
            graph: &self.graph,
            dual,
            is_rooted: slots.clone().map(|slot| slot == 0).collect(),
            distances: vec![f64::INFINITY; slots.end],
            reached: Vec::new(),
            queue: Queue::new(),
        };
        let (mut most, effort) = (1, EFFORT[0] + EFFORT[1] * slots.end);
        while !active.is_empty() {
            active.retain(|terminal| {
                let Dual { bound, evaluations, .. } = ascent.dual;
                bound < cutoff && evaluations < effort && ascent.grow(terminal, most)
            });
            most *= GROWTH;
        }
        ascent.dual
    }

    fn pools(&self, dual: &Dual) -> Vec<Terminal> {
        let mut is_free: Vec<bool> = dual.prizes.iter().map(|&prize| prize > 0.0).collect();
        let pool = |first: usize| {
            let mut pool = std::mem::take(&mut is_free[first]).then(|| vec![first])?;
            for next in 0.. {
                let Some(&slot) = pool.get(next) else { break };
                let costless = self.graph.entering(slot).filter(|&arc| dual.arcs[arc] == 0.0);
                let tails = costless.map(|arc| self.graph.arcs[arc].0);
                pool.extend(tails.filter(|&tail| std::mem::take(&mut is_free[tail])));
            }
            Some(Terminal::Nodes(pool))
        };
        (0..dual.prizes.len()).filter_map(pool).collect()
    }
}

struct Ascent<'a> {
    graph: &'a Digraph,
    dual: Dual,
    /// Whether the root is known to reach each slot at no reduced cost.
    is_rooted: Vec<bool>,
    /// To the terminal that is growing. They are finite only for the slots that it has `reached`.
    distances: Vec<f64>,
    reached: Vec<usize>,
    queue: Queue,
}

impl Ascent<'_> {
    /// Charges at once for all the sets "within d of the terminal" that have at most `most` nodes.
    /// An arc enters those whose d lies between the distances of its ends. Returns whether larger
    /// sets are left.
    fn grow(&mut self, terminal: &Terminal, most: usize) -> bool {
        let prize = match *terminal {
            Terminal::Nodes(ref pool) => {
                pool.iter().for_each(|&slot| self.reach(slot, 0.0));
                pool.iter().map(|&slot| self.dual.prizes[slot]).sum()
            }
            Terminal::Group(group) => {
                (0..self.distances.len())
                    .for_each(|at| self.reach(at, self.dual.routes[group][at]));
                f64::INFINITY
            }
        };
        let (mut radius, mut settled, mut is_rooted, mut is_active) = (prize, 0, false, false);
        while let Some(Reverse((OrderedFloat(distance), slot))) = self.queue.pop() {
            if distance >= prize {
                break;
            } else if distance > self.distances[slot] {
                continue;
            } else if self.is_rooted[slot] || settled == most {
                (radius, is_rooted) = (distance, self.is_rooted[slot]);
                is_active = !is_rooted;
                break;
            }
            settled += 1;
            for arc in self.graph.entering(slot) {
                self.reach(self.graph.arcs[arc].0, distance + self.dual.arcs[arc]);
            }
        }
        self.dual.bound += radius;
        self.dual.evaluations += self.reached.len();
        if radius > 0.0 && radius.is_finite() {
            self.charge(terminal, radius, prize);
        }
        if let Terminal::Nodes(pool) = terminal {
            pool.iter().for_each(|&slot| self.is_rooted[slot] |= is_rooted);
        }
        self.queue.clear();
        self.reached.drain(..).for_each(|slot| self.distances[slot] = f64::INFINITY);
        is_active
    }

    #[inline]
    fn reach(&mut self, slot: usize, distance: f64) {
        if distance < self.distances[slot] {
            if self.distances[slot].is_infinite() {
                self.reached.push(slot);
            }
            self.distances[slot] = distance;
            self.queue.push(Reverse((OrderedFloat(distance), slot)));
        }
    }

    fn charge(&mut self, terminal: &Terminal, radius: f64, prize: f64) {
        let Dual { arcs, routes, prizes, .. } = &mut self.dual;
        let within = |slot: usize| lesser(self.distances[slot], radius);
        for &head in self.reached.iter().filter(|&&slot| within(slot) < radius) {
            for arc in self.graph.entering(head) {
                let charge = (within(self.graph.arcs[arc].0) - within(head)).max(0.0);
                arcs[arc] = (arcs[arc] - charge).max(0.0);
            }
        }
        match *terminal {
            Terminal::Nodes(ref pool) => {
                pool.iter().for_each(|&slot| prizes[slot] *= 1.0 - radius / prize)
            }
            Terminal::Group(group) => {
                self.reached.iter().for_each(|&slot| routes[group][slot] -= within(slot));
            }
        }
    }
}
