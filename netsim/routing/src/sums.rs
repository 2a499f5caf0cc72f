//! For each of some targets, the sum of the costs of its routes from some sources.
//!
//! Costs are multiples of 1/128, so the sums are exact in any order, on any number of threads.

use joinbench_model::{LeastCosts, Network, Node};
use rayon::prelude::*;

use crate::gpsr::{Gpsr, HopCounter};
use crate::shortest::{distance_sums, fewest_hop_costs};

/// Hears what share of the work is done, between batches of it, and says whether to go on.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(f64) -> bool;

/// About how many GPSR routes a thread counts in one batch.
const ROUTES: usize = 1 << 15;

pub(crate) fn under_gpsr(
    gpsr: Gpsr<'_>,
    sources: &[Node],
    targets: &[Node],
    watch: Watch,
) -> Option<Vec<f64>> {
    let sum_to = |counter: &mut HopCounter<'_>, &target: &Node| {
        sources.iter().map(|&source| f64::from(counter.hops(source, target))).sum::<f64>()
    };
    let mut sums = Vec::with_capacity(targets.len());
    let per_thread = ROUTES.div_ceil(sources.len()).max(4);
    for batch in targets.chunks(per_thread * rayon::current_num_threads()) {
        watch(sums.len() as f64 / targets.len() as f64).then_some(())?;
        // A counter takes memory in proportion to the network, so make only a few.
        sums.par_extend(
            batch
                .par_iter()
                .with_min_len(per_thread / 4)
                .map_init(|| HopCounter::new(gpsr), sum_to),
        );
    }
    Some(sums)
}

pub(crate) fn by_fewest_hops(
    network: &Network,
    sources: &[Node],
    targets: &[Node],
    watch: Watch,
) -> Option<Vec<f64>> {
    if !network.has_unit_costs() {
        return add_up(sources, targets, watch, |source| {
            let costs = fewest_hop_costs(network, source);
            targets.iter().map(|&target| costs[target]).collect()
        });
    }
    let (mut sums, mut done) = (Some(vec![0.0; targets.len()]), 0);
    for_each_cluster(network, &mut sources.to_vec(), &mut |cluster| {
        let so_far = sums.take().filter(|_| watch(done as f64 / sources.len() as f64));
        sums = so_far.map(|sums| add(sums, distance_sums(network, cluster, targets)));
        done += cluster.len();
    });
    sums
}

/// Least costs are the same both ways, so the searches start from the shorter list.
pub(crate) fn by_least_cost(
    network: &Network,
    sources: &[Node],
    targets: &[Node],
    watch: Watch,
) -> Option<Vec<f64>> {
    let costs = |origin: Node, ends: &[Node]| -> Vec<f64> {
        let mut search = LeastCosts::new(network, &[origin]);
        ends.iter().map(|&end| search.cost(end)).collect()
    };
    if targets.len() < sources.len() {
        return Some(
            targets.par_iter().map(|&target| costs(target, sources).iter().sum()).collect(),
        );
    }
    add_up(sources, targets, watch, |source| costs(source, targets))
}

fn add_up(
    sources: &[Node],
    targets: &[Node],
    watch: Watch,
    from: impl Fn(Node) -> Vec<f64> + Sync,
) -> Option<Vec<f64>> {
    let (size, mut sums) = (4 * rayon::current_num_threads(), vec![0.0; targets.len()]);
    for (index, batch) in sources.chunks(size).enumerate() {
        watch((index * size) as f64 / sources.len() as f64).then_some(())?;
        sums = add(sums, batch.par_iter().map(|&source| from(source)).reduce_with(add)?);
    }
    Some(sums)
}

fn add(mut sums: Vec<f64>, more: Vec<f64>) -> Vec<f64> {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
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
