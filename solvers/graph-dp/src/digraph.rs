//! The links among a few nodes, as an arc each way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use joinbench_model::{Network, Node};
use ordered_float::OrderedFloat;

use crate::zone::Zone;

/// Nodes are numbered by *slots*, in the order given. The root is in slot 0.
pub(crate) struct Digraph {
    offsets: Vec<usize>,
    /// Each arc's tail, and what its link costs beyond 1. Arcs are grouped by their heads.
    pub(crate) arcs: Vec<(usize, f64)>,
    /// The head and the number of each arc, grouped by their tails.
    leaving: Vec<(usize, usize)>,
}

/// The cheapest paths from the root.
pub(crate) struct Paths {
    pub(crate) costs: Vec<f64>,
    pub(crate) parents: Vec<usize>,
}

/// Slots by their distance, nearest first.
pub(crate) type Queue = BinaryHeap<Reverse<(OrderedFloat<f64>, usize)>>;

impl Digraph {
    pub(crate) fn new(network: &Network, nodes: Vec<Node>) -> Digraph {
        let (slots, zone) = (0..nodes.len(), Zone::in_order(network, nodes));
        let mut offsets = vec![0];
        slots.clone().for_each(|slot| offsets.push(offsets[slot] + zone.links(slot).count()));
        let (mut arcs, mut free) = (vec![(0, 0.0); offsets[slots.end]], offsets.clone());
        let mut leaving = Vec::with_capacity(arcs.len());
        for tail in slots {
            for (head, surcharge) in zone.links(tail) {
                arcs[free[head]] = (tail, surcharge);
                leaving.push((head, free[head]));
                free[head] += 1;
            }
        }
        Digraph { offsets, arcs, leaving }
    }

    /// The numbers of the arcs that enter a slot.
    #[inline]
    pub(crate) fn entering(&self, slot: usize) -> Range<usize> {
        self.offsets[slot]..self.offsets[slot + 1]
    }

    /// Dijkstra's method. `cost` takes an arc's number and its head.
    pub(crate) fn paths(&self, cost: impl Fn(usize, usize) -> f64) -> Paths {
        let count = self.offsets.len() - 1;
        let (mut costs, mut parents) = (vec![f64::INFINITY; count], vec![0; count]);
        let mut queue = Queue::from([Reverse((OrderedFloat(0.0), 0))]);
        costs[0] = 0.0;
        while let Some(Reverse((OrderedFloat(so_far), slot))) = queue.pop() {
            if so_far > costs[slot] {
                continue;
            }
            for &(head, arc) in &self.leaving[self.offsets[slot]..self.offsets[slot + 1]] {
                let onward = so_far + cost(arc, head);
                if onward < costs[head] {
                    (costs[head], parents[head]) = (onward, slot);
                    queue.push(Reverse((OrderedFloat(onward), head)));
                }
            }
        }
        Paths { costs, parents }
    }
}
