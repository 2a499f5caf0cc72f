//! The geometric model's two constants, measured on a network.

use std::f64::consts::PI;

use joinbench_model::{Instance, Node};
use joinbench_routing::Router;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const DESTINATIONS: usize = 8;
const STARTS_PER_DESTINATION: usize = 32;

/// The median of distance ÷ hops over sampled routes. A few tours of the outer face ruin a mean.
pub(crate) fn hop_length(instance: &Instance, router: &Router) -> f64 {
    let network = &instance.network;
    let mut rng = ChaCha8Rng::seed_from_u64(instance.seed);
    // Another stream than the one that scattered the nodes.
    rng.set_stream(1);
    let mut draw = || rng.random_range(0..network.node_count() as u32) as Node;
    let samples: Vec<[Node; STARTS_PER_DESTINATION + 1]> =
        (0..DESTINATIONS).map(|_| std::array::from_fn(|_| draw())).collect();
    let mut lengths: Vec<f64> = samples
        .into_par_iter()
        .flat_map_iter(|[destination, starts @ ..]| {
            let mut routes = router.to(destination);
            starts.into_iter().filter_map(move |start| {
                let distance = network.position(start).distance(network.position(destination));
                routes.hops(start).filter(|_| distance > 0.0).map(|hops| distance / f64::from(hops))
            })
        })
        .collect();
    lengths.sort_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(network.radius())
}

/// Nodes per unit area, as a node sees it: the mean degree over the area of a radio disk.
/// Unlike a count over the bounding box, this holds for lines, corridors and fields with holes.
pub(crate) fn density(instance: &Instance) -> f64 {
    let network = &instance.network;
    let degree = 2.0 * network.link_count() as f64 / network.node_count() as f64;
    degree.max(1.0) / (PI * network.radius().powi(2))
}
