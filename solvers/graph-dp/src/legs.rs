//! For every node and leg length, the cheapest entry plus a walk from it to that node.

use joinbench_model::Node;
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use crate::limits::Allowance;
use crate::zone::{CHUNK, Zone};

/// `layers[length][slot]` is the entry's cost plus the prices of `length` nodes before the slot,
/// and the surcharges of their links.
///
/// A leg is dropped, as infinite, when a shorter one costs no more even after paying the anchor's
/// price for each node saved, since the tail can take those nodes at that price. The anchor's price
/// is at most the slot's own, and at most `anchor_price`. So the table ends once longer legs stop
/// paying.
pub(crate) struct LegTable<'a> {
    zone: &'a Zone,
    prices: Vec<f64>,
    link_price: f64,
    layers: Vec<Vec<f64>>,
}

impl<'a> LegTable<'a> {
    /// `None` if the allowance runs out first.
    pub(crate) fn new(
        zone: &'a Zone,
        entering: Vec<f64>,
        prices: Vec<f64>,
        link_price: f64,
        anchor_price: f64,
        longest: usize,
        allowance: &Allowance<'_>,
    ) -> Option<Self> {
        // What it costs to move on from each slot, and what the next leg to it must beat.
        let mut leaving: Vec<f64> =
            entering.iter().zip(&prices).map(|(entry, price)| entry + price).collect();
        let ceiling = |(entry, &price): (&f64, &f64)| entry + lesser(price, anchor_price);
        let mut ceilings: Vec<f64> = entering.iter().zip(&prices).map(ceiling).collect();
        let mut next_leaving = leaving.clone();
        let mut layers = vec![entering];
        while layers.len() <= longest {
            allowance.take_layer(layers.len(), prices.len())?;
            let mut layer = vec![f64::INFINITY; prices.len()];
            let chunks = (
                layer.par_chunks_mut(CHUNK),
                ceilings.par_chunks_mut(CHUNK),
                next_leaving.par_chunks_mut(CHUNK),
            );
            let kept =
                chunks.into_par_iter().enumerate().map(|(chunk, (layer, ceilings, onward))| {
                    let mut kept = 0;
                    for (slot, ((cost, ceiling), onward)) in
                        (chunk * CHUNK..).zip(layer.iter_mut().zip(ceilings).zip(onward))
                    {
                        let arriving = zone.least_around(slot, &leaving, link_price);
                        let is_kept = arriving < *ceiling;
                        *cost = if is_kept { arriving } else { f64::INFINITY };
                        *onward = *cost + prices[slot];
                        *ceiling = lesser(arriving, *ceiling) + lesser(prices[slot], anchor_price);
                        kept += usize::from(is_kept);
                    }
                    kept
                });
            if kept.sum::<usize>() == 0 {
                break;
            }
            std::mem::swap(&mut leaving, &mut next_leaving);
            layers.push(layer);
        }
        Some(LegTable { zone, prices, link_price, layers })
    }

    /// Puts the cost of each length of leg to `slot` in `costs`, up to the longest that was kept.
    pub(crate) fn read(&self, slot: usize, costs: &mut Vec<f64>) {
        costs.clear();
        costs.extend(self.layers.iter().map(|layer| layer[slot]));
        costs.truncate(costs.iter().rposition(|cost| cost.is_finite()).map_or(0, |last| last + 1));
    }

    /// The nodes of a kept leg, from `slot` back to its entry.
    pub(crate) fn walk(&self, mut slot: usize, length: usize) -> Vec<Node> {
        let mut nodes = vec![self.zone.nodes()[slot]];
        for layer in self.layers[..length].iter().rev() {
            let leaving = |&(other, surcharge): &(usize, f64)| {
                OrderedFloat(layer[other] + self.prices[other] + self.link_price * surcharge)
            };
            slot = self.zone.links(slot).min_by_key(leaving).map_or(slot, |(other, _)| other);
            nodes.push(self.zone.nodes()[slot]);
        }
        nodes
    }
}
