//! For every junction, a lower bound on the part of a region that is not its legs.

use joinbench_model::Node;
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use crate::levels::Levels;
use crate::limits::Allowance;
use crate::zone::{CHUNK, Zone};

/// `layers[count][slot]` bounds Σ (level − threshold) over the slot and `count` more nodes, plus
/// `link_price` times the surcharges of their links.
///
/// Those nodes are a path to the region's *anchor*, its node of least level, and others. Split
/// each term in two:
///
/// ```text
/// level − threshold = max(level − threshold, 0) − max(threshold − level, 0)
/// ```
///
/// The first part is a node's price. No other node is cheaper than the anchor, so the table takes
/// the anchor again for each of them, over a link of no surcharge. The second part, over the whole
/// region with its legs, is at most its sum over all nodes that are no lower than the anchor. A
/// walk is credited with that sum where it ends. Circling below the threshold then gains nothing.
pub(crate) struct TailTable<'a> {
    zone: &'a Zone,
    link_price: f64,
    layers: Vec<Vec<f64>>,
}

impl<'a> TailTable<'a> {
    /// `None` if the allowance runs out first. No walk ends above `highest_anchor`.
    pub(crate) fn new(
        levels: &Levels,
        zone: &'a Zone,
        threshold: f64,
        highest_anchor: f64,
        link_price: f64,
        longest: usize,
        allowance: &Allowance<'_>,
    ) -> Option<Self> {
        let prices: Vec<f64> =
            zone.nodes().iter().map(|&node| levels.excess(node, threshold)).collect();
        let ending = |(&node, price): (&Node, &f64)| match levels.of(node) {
            level if level > highest_anchor => f64::INFINITY,
            level => price - levels.shortfall(level, threshold),
        };
        let mut layers: Vec<Vec<f64>> =
            vec![zone.nodes().iter().zip(&prices).map(ending).collect()];
        while layers.len() <= longest {
            allowance.take_layer(layers.len(), prices.len())?;
            let shorter = &layers[layers.len() - 1];
            let extend = |slot: usize| {
                prices[slot] + lesser(shorter[slot], zone.least_around(slot, shorter, link_price))
            };
            let layer: Vec<f64> =
                (0..prices.len()).into_par_iter().with_min_len(CHUNK).map(extend).collect();
            // Once every walk has reached the threshold, more nodes change nothing.
            if layer == *shorter {
                break;
            }
            layers.push(layer);
        }
        Some(TailTable { zone, link_price, layers })
    }

    #[inline]
    pub(crate) fn cost(&self, slot: usize, count: usize) -> f64 {
        self.layers[count.min(self.layers.len() - 1)][slot]
    }

    /// The nodes of the walk after `slot`. It stays put where moving on is no cheaper.
    pub(crate) fn walk(&self, mut slot: usize, count: usize) -> Vec<Node> {
        let mut nodes = Vec::new();
        for layer in self.layers.iter().take(count).rev() {
            let choices = std::iter::once((slot, 0.0)).chain(self.zone.links(slot));
            let cost = |&(next, surcharge): &(usize, f64)| {
                OrderedFloat(layer[next] + self.link_price * surcharge)
            };
            slot = choices.min_by_key(cost).map_or(slot, |(next, _)| next);
            nodes.push(self.zone.nodes()[slot]);
        }
        nodes
    }
}
