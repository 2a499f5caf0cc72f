//! For each of some targets, the weighted sum of the costs of its routes from some sources.
//!
//! Costs are multiples of 1/128 and weights are whole, so the sums are exact in any order, on any
//! number of threads.

use joinbench_geometry::{Point, Rect};
use joinbench_model::{LeastCosts, Network, Node};
use rayon::prelude::*;

use crate::gpsr::{Gpsr, HopCounter};
use crate::shortcuts::Shortcuts;
use crate::shortest::{distance_sums, fewest_hop_costs};

/// Hears what share of the work is done, between batches of it, and says whether to go on.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(f64) -> bool;

/// A node that tuples start from, and how many times its routes count.
pub(crate) type Source = (Node, u64);

/// About how many GPSR routes a thread counts in one batch.
const ROUTES: usize = 1 << 18;
/// About how many nodes a thread searches in one batch, unless a single search takes more.
const SEARCHED_NODES: usize = 1 << 17;
/// The most sources that share a breadth-first search: the bits of a word.
const SOURCES_AT_ONCE: usize = 64;

pub(crate) fn under_gpsr(
    gpsr: Gpsr<'_>,
    sources: &[Source],
    targets: &[Node],
    watch: Watch,
) -> Option<Vec<f64>> {
    // Finding the shortcuts takes a stride from each source, so more sources want more targets.
    let (mut nodes, at_once) = (targets.to_vec(), (sources.len() / 2).clamp(32, 256));
    let clusters = clusters(&mut nodes, at_once, &|&node| gpsr.network.position(node));
    let mut sums = vec![0.0; gpsr.network.node_count()];
    let per_thread = ROUTES.div_ceil(sources.len() * at_once);
    let size = per_thread * rayon::current_num_threads();
    for (index, batch) in clusters.chunks(size).enumerate() {
        watch((index * size) as f64 / clusters.len() as f64).then_some(())?;
        // These take memory in proportion to the network, so make only a few.
        let found: Vec<Vec<f64>> = (batch.par_iter().with_min_len(per_thread.div_ceil(2)))
            .map_init(
                || (HopCounter::new(gpsr), Shortcuts::new(gpsr)),
                |(counter, shortcuts), cluster| to_cluster(counter, shortcuts, sources, cluster),
            )
            .collect();
        let pairs = batch.iter().copied().flatten().zip(found.into_iter().flatten());
        pairs.for_each(|(&target, sum)| sums[target] = sum);
    }
    Some(targets.iter().map(|&target| sums[target]).collect())
}

/// Most sources reach the same few nodes before their routes depend on the target.
fn to_cluster(
    counter: &mut HopCounter<'_>,
    shortcuts: &mut Shortcuts<'_>,
    sources: &[Source],
    targets: &[Node],
) -> Vec<f64> {
    shortcuts.aim_at(targets);
    let mut shared = 0.0;
    let skip = |&(source, weight): &Source| {
        let (start, hops) = shortcuts.skip(source);
        shared += weight as f64 * f64::from(hops);
        (start, weight)
    };
    let mut starts: Vec<Source> = sources.iter().map(skip).collect();
    starts.sort_unstable();
    let merge = |run: &[Source]| (run[0].0, run.iter().map(|start| start.1).sum::<u64>() as f64);
    let starts: Vec<(Node, f64)> = starts.chunk_by(|a, b| a.0 == b.0).map(merge).collect();
    let sum_to = |&target: &Node| {
        let mut hops = |start| counter.hops_skipping(start, target, |node| shortcuts.skip(node));
        shared + starts.iter().map(|&(start, count)| count * f64::from(hops(start))).sum::<f64>()
    };
    targets.iter().map(sum_to).collect()
}

pub(crate) fn by_fewest_hops(
    network: &Network,
    sources: &[Source],
    targets: &[Node],
    watch: Watch,
) -> Option<Vec<f64>> {
    if !network.has_unit_costs() {
        return add_up(network, sources, targets, watch, |source| {
            let costs = fewest_hop_costs(network, source);
            targets.iter().map(|&target| costs[target]).collect()
        });
    }
    let (mut sums, mut nodes) = (vec![0.0; targets.len()], sources.to_vec());
    let clusters = clusters(&mut nodes, SOURCES_AT_ONCE, &|&(node, _)| network.position(node));
    for (index, cluster) in clusters.iter().enumerate() {
        let done = (index * SOURCES_AT_ONCE) as f64 / sources.len() as f64;
        sums = add(sums, distance_sums(network, cluster, targets, || watch(done))?);
    }
    Some(sums)
}

/// Least costs are the same both ways, so the searches start from the shorter list.
pub(crate) fn by_least_cost(
    network: &Network,
    sources: &[Source],
    targets: &[Node],
    watch: Watch,
) -> Option<Vec<f64>> {
    let costs = |origin: Node, ends: &[Node]| -> Vec<f64> {
        let mut search = LeastCosts::new(network, &[origin]);
        ends.iter().map(|&end| search.cost(end)).collect()
    };
    if targets.len() < sources.len() {
        let (nodes, weights): (Vec<Node>, Vec<u64>) = sources.iter().copied().unzip();
        let sum_to = |&target: &Node| -> f64 {
            costs(target, &nodes)
                .iter()
                .zip(&weights)
                .map(|(cost, &weight)| weight as f64 * cost)
                .sum()
        };
        let mut sums = Vec::new();
        for batch in targets.chunks(searches_at_once(network)) {
            watch(sums.len() as f64 / targets.len() as f64).then_some(())?;
            sums.par_extend(batch.par_iter().map(sum_to));
        }
        return Some(sums);
    }
    add_up(network, sources, targets, watch, |source| costs(source, targets))
}

fn searches_at_once(network: &Network) -> usize {
    (SEARCHED_NODES / network.node_count()).clamp(1, 16) * rayon::current_num_threads()
}

fn add_up(
    network: &Network,
    sources: &[Source],
    targets: &[Node],
    watch: Watch,
    from: impl Fn(Node) -> Vec<f64> + Sync,
) -> Option<Vec<f64>> {
    let (size, mut sums) = (searches_at_once(network), vec![0.0; targets.len()]);
    let weighted = |&(source, weight): &Source| -> Vec<f64> {
        from(source).into_iter().map(|cost| weight as f64 * cost).collect()
    };
    for (index, batch) in sources.chunks(size).enumerate() {
        watch((index * size) as f64 / sources.len() as f64).then_some(())?;
        sums = add(sums, batch.par_iter().map(weighted).reduce_with(add)?);
    }
    Some(sums)
}

fn add(mut sums: Vec<f64>, more: Vec<f64>) -> Vec<f64> {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
    sums
}

/// Splits nodes into compact groups of 1 to `most`, by halving across the longer side.
fn clusters<'a, T>(
    nodes: &'a mut [T],
    most: usize,
    position: &impl Fn(&T) -> Point,
) -> Vec<&'a [T]> {
    let bounds = Rect::around(nodes.iter().map(position));
    let Some(size) = bounds.filter(|_| nodes.len() > most).map(|bounds| bounds.size()) else {
        return nodes.chunks(most).collect();
    };
    let along = |node: &T| if size.x > size.y { position(node).x } else { position(node).y };
    let middle = nodes.len().div_ceil(2 * most) * most;
    nodes.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
    let (low, high) = nodes.split_at_mut(middle);
    [clusters(low, most, position), clusters(high, most, position)].concat()
}
