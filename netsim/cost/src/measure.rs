//! The geometric model's two constants, measured on a network.

use std::f64::consts::PI;

use joinbench_model::{Instance, Link, Network, Node, Routing};
use joinbench_routing::Router;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const ROUTES: usize = 256;

/// The median of distance ÷ hops over sampled routes. A few tours of the outer face ruin a mean.
pub(crate) fn hop_length(instance: &Instance, router: &Router) -> f64 {
    let network = &instance.network;
    let mut rng = ChaCha8Rng::seed_from_u64(instance.seed);
    // Another stream than the one that scattered the nodes.
    rng.set_stream(1);
    let mut draw = || rng.random_range(0..network.node_count() as u32) as Node;
    // Under GPSR the destination decides whether routes tour a face, so none is used twice.
    // Shortest paths vary little, and each destination costs a search of the network.
    let per_destination = if instance.routing == Routing::Gpsr { 1 } else { 32 };
    let sample = |_| (draw(), (0..per_destination).map(|_| draw()).collect());
    let samples: Vec<(Node, Vec<Node>)> = (0..ROUTES / per_destination).map(sample).collect();
    let mut lengths: Vec<f64> = samples
        .into_par_iter()
        .flat_map_iter(|(destination, starts)| {
            let mut routes = router.to(destination);
            starts.into_iter().filter_map(move |start| {
                let distance = network.position(start).distance(network.position(destination));
                routes
                    .route(start)
                    .filter(|_| distance > 0.0)
                    .map(|hops| distance / hops.len() as f64)
            })
        })
        .collect();
    lengths.sort_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or_else(|| reach(network))
}

/// Nodes per unit area, as a node sees it: the mean degree over the area of a radio disk.
/// Unlike a count over the bounding box, this holds for lines, corridors and fields with holes.
pub(crate) fn density(instance: &Instance) -> f64 {
    let network = &instance.network;
    let degree = 2.0 * network.link_count() as f64 / network.node_count() as f64;
    degree.max(1.0) / (PI * reach(network).powi(2))
}

/// The radius, or that of a disk whose links are as long on average: two thirds of it.
fn reach(network: &Network) -> f64 {
    if network.is_unit_disk() {
        return network.radius();
    }
    let length =
        |link: Link| network.position(link.ends[0]).distance(network.position(link.ends[1]));
    let mean = network.all_links().map(length).sum::<f64>() / network.link_count() as f64;
    // Without positions no planner reads these constants.
    if mean > 0.0 { 1.5 * mean } else { 1.0 }
}
