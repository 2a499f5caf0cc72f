use joinbench_model::{Instance, Network, Node, Table};
use rayon::prelude::*;

use crate::gpsr::{Gpsr, HopCounter};
use crate::shortest::add_distances;
use crate::{Router, UNREACHABLE};

/// Every hop count that the cost of a placement can depend on, indexed by node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HopTables {
    /// h(R, v) and h(S, v): the mean over the table's sources.
    pub from_table: [Vec<f64>; 2],
    /// h(v, Q).
    pub to_sink: Vec<u32>,
}

impl HopTables {
    pub fn new(instance: &Instance, router: &Router) -> HopTables {
        let network = &*instance.network;
        let from = |table: Table| {
            let sources = instance.sources(table);
            let sums = match router.gpsr() {
                Some(gpsr) => gpsr_sums(gpsr, sources),
                None => shortest_sums(network, sources),
            };
            sums.into_iter().map(|sum| sum as f64 / sources.len() as f64).collect()
        };
        let (from_r, from_s) = rayon::join(|| from(Table::R), || from(Table::S));
        let mut routes = router.to(instance.sink);
        let to_sink =
            network.nodes().map(|node| routes.hops(node).unwrap_or(UNREACHABLE)).collect();
        HopTables { from_table: [from_r, from_s], to_sink }
    }
}

fn gpsr_sums(gpsr: Gpsr<'_>, sources: &[Node]) -> Vec<u64> {
    let sum_to = |counter: &mut HopCounter<'_>, destination: Node| {
        sources.iter().map(|&source| u64::from(counter.hops(source, destination))).sum()
    };
    // A counter takes memory in proportion to the network, so make only a few.
    let batch = gpsr.network.node_count().div_ceil(16 * rayon::current_num_threads());
    let destinations = gpsr.network.nodes().into_par_iter().with_min_len(batch);
    destinations.map_init(|| HopCounter::new(gpsr), sum_to).collect()
}

fn shortest_sums(network: &Network, sources: &[Node]) -> Vec<u64> {
    let mut sources = sources.to_vec();
    let mut sums = vec![0; network.node_count()];
    for_each_cluster(network, &mut sources, &mut |cluster| {
        add_distances(network, cluster, &mut sums)
    });
    sums
}

/// Splits nodes into compact groups of at most 64, by halving across the longer side.
fn for_each_cluster(network: &Network, nodes: &mut [Node], visit: &mut impl FnMut(&[Node])) {
    let bounds = joinbench_geometry::Rect::around(nodes.iter().map(|&node| network.position(node)));
    let Some(size) = bounds.filter(|_| nodes.len() > 64).map(|bounds| bounds.size()) else {
        return visit(nodes);
    };
    let along = |node: &Node| {
        if size.x > size.y { network.position(*node).x } else { network.position(*node).y }
    };
    let middle = nodes.len().div_ceil(128) * 64;
    nodes.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
    let (low, high) = nodes.split_at_mut(middle);
    for_each_cluster(network, low, visit);
    for_each_cluster(network, high, visit);
}
