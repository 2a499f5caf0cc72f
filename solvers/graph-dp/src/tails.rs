//! For every junction, a lower bound on the part of a region that is not its legs.

use joinbench_model::Node;
use rayon::prelude::*;

use crate::limits::Allowance;
use crate::terrain::Terrain;
use crate::zone::{CHUNK, Zone, lesser};

/// `layers[count][slot]` bounds Σ (h(v, Q) − floor) over the slot and `count` more nodes.
///
/// Those nodes are a walk to the region's cheapest node, and others that cost at least as much as
/// it. Nodes below the floor are priced at the floor, so that circling among them gains nothing.
/// In return, a walk that ends below the floor is credited with all that such nodes could save.
pub(crate) struct TailTable<'a> {
    zone: &'a Zone,
    layers: Vec<Vec<f64>>,
}

/// A node's hops to the sink above `floor`.
pub(crate) fn excess(terrain: &Terrain<'_>, node: Node, floor: u32) -> f64 {
    f64::from(terrain.hops.to_sink[node].saturating_sub(floor))
}

impl<'a> TailTable<'a> {
    /// `None` if the allowance runs out first.
    pub(crate) fn new(
        terrain: &Terrain<'_>,
        zone: &'a Zone,
        floor: u32,
        longest: usize,
        allowance: &Allowance<'_>,
    ) -> Option<Self> {
        let prices: Vec<f64> =
            zone.nodes().iter().map(|&node| excess(terrain, node, floor)).collect();
        let credit = |node: Node| terrain.shortfall(terrain.hops.to_sink[node], floor);
        let mut layers = vec![
            zone.nodes()
                .iter()
                .zip(&prices)
                .map(|(&node, price)| price - credit(node))
                .collect::<Vec<_>>(),
        ];
        while layers.len() <= longest {
            allowance.take_layer(layers.len(), prices.len())?;
            let shorter = &layers[layers.len() - 1];
            let extend = |slot: usize| {
                prices[slot] + lesser(shorter[slot], zone.least_around(slot, shorter))
            };
            let layer: Vec<f64> =
                (0..prices.len()).into_par_iter().with_min_len(CHUNK).map(extend).collect();
            // Once every walk has reached the floor, more nodes change nothing.
            if layer == *shorter {
                break;
            }
            layers.push(layer);
        }
        Some(TailTable { zone, layers })
    }

    #[inline]
    pub(crate) fn cost(&self, slot: usize, count: usize) -> f64 {
        self.layers[count.min(self.layers.len() - 1)][slot]
    }

    /// The nodes of the walk after `slot`. It stays put where moving on is no cheaper.
    pub(crate) fn walk(&self, mut slot: usize, count: usize) -> Vec<Node> {
        let mut nodes = Vec::new();
        for layer in self.layers.iter().take(count).rev() {
            let choices = std::iter::once(slot).chain(self.zone.neighbours(slot));
            slot = choices.min_by(|&a, &b| layer[a].total_cmp(&layer[b])).unwrap_or(slot);
            nodes.push(self.zone.nodes()[slot]);
        }
        nodes
    }
}
