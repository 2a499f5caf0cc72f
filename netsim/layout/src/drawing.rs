//! Places for the nodes of a network that has none, so that it can be drawn.

use joinbench_geometry::Point;
use joinbench_model::{LeastCosts, Network, Node};

/// The nodes that every other keeps its distance to.
const PIVOTS: usize = 50;
/// Fewer sweeps are made where they would visit more pairs than this.
const WORK: usize = 200_000_000;
const SWEEPS: usize = 100;

/// Positions whose distances approach the hops between the nodes of a connected network.
///
/// This is stress majorization on the sparse model of Ortmann, Klimenta and Brandes (2016): a node
/// heeds only its neighbours and a few pivots, each of which stands for the nodes nearest to it.
/// It finds a local optimum, and the same one every time.
pub fn graph_layout(network: &Network) -> Vec<Point> {
    let pivots = pivots(network);
    let mut places: Vec<Point> = network.nodes().map(|node| first_place(&pivots, node)).collect();
    let pairs = network.node_count() * pivots.len() + 2 * network.link_count();
    for _ in 0..SWEEPS.min(WORK / pairs) {
        for node in network.nodes() {
            let near = network.neighbours(node).map(|other| (other, 1.0, 1.0));
            let far = pivots.iter().filter(|pivot| pivot.hops[node] > 1.0).map(|pivot| {
                let hops = f64::from(pivot.hops[node]);
                (pivot.node, hops, pivot.weight / (hops * hops))
            });
            let (mut sum, mut weights) = (Point::ORIGIN, 0.0);
            for (other, hops, weight) in near.chain(far) {
                let length = places[node].distance(places[other]).max(1e-9);
                sum = sum
                    + (places[other] + (places[node] - places[other]) * (hops / length)) * weight;
                weights += weight;
            }
            if weights > 0.0 {
                places[node] = sum * (1.0 / weights);
            }
        }
    }
    places
}

struct Pivot {
    node: Node,
    hops: Vec<f32>,
    /// The nodes that are nearer to it than to any other pivot.
    weight: f64,
}

/// Each pivot is the node farthest from the earlier ones.
fn pivots(network: &Network) -> Vec<Pivot> {
    let mut pivots: Vec<Pivot> = Vec::new();
    let mut nearest = vec![(f32::INFINITY, 0); network.node_count()];
    for index in 0..PIVOTS.min(network.node_count()) {
        let farthest = network.nodes().max_by(|&a, &b| nearest[a].0.total_cmp(&nearest[b].0));
        let node = farthest.expect("there is a node for each pivot");
        let hops = LeastCosts::priced(network, [(node, 0.0)], |_, _, _| 1.0).into_costs();
        let hops: Vec<f32> = hops.into_iter().map(|hops| hops as f32).collect();
        for (nearest, &hops) in nearest.iter_mut().zip(&hops).filter(|(old, new)| **new < old.0) {
            *nearest = (hops, index);
        }
        pivots.push(Pivot { node, hops, weight: 0.0 });
    }
    nearest.iter().for_each(|&(_, index)| pivots[index].weight += 1.0);
    pivots
}

/// Two pairs of pivots give the axes. The golden angle parts nodes that have equal distances.
fn first_place(pivots: &[Pivot], node: Node) -> Point {
    let hops = |index: usize| f64::from(pivots[index % pivots.len()].hops[node]);
    let (sine, cosine) = (2.4 * node as f64).sin_cos();
    Point::new(hops(1) - hops(2) + 0.3 * cosine, hops(3) - hops(4) + 0.3 * sine) * 0.5
}

#[cfg(test)]
mod tests {
    use joinbench_model::Deployment;

    use super::*;

    #[test]
    fn a_grid_is_drawn_unfolded() {
        let truth: Vec<Point> =
            (0..96).map(|node| Point::new((node % 12) as f64, (node / 12) as f64)).collect();
        let network = Network::new(Deployment::numbered(truth.clone()), 1.0).unwrap();
        let places = graph_layout(&network);
        for (a, b) in network.nodes().flat_map(|a| (0..a).map(move |b| (a, b))) {
            let stretch = places[a].distance(places[b]) / truth[a].distance(truth[b]);
            assert!((0.6..1.7).contains(&stretch), "{a} and {b}: {stretch}");
        }
    }
}
