//! The links of a unit-disk graph.

use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench_geometry::{Point, SpatialIndex};
use rayon::prelude::*;

use super::adjacency::Adjacency;
use crate::InputError;
use crate::Node;
use crate::limits::MAX_LINKS;

/// Lets a lattice spaced at exactly the radius connect despite rounding.
const LINK_SLACK: f64 = 1.0 + 1e-9;

/// Links each two nodes that are within `radius`. They are counted before any is stored.
pub(super) fn links(positions: &[Point], radius: f64) -> Result<Adjacency, InputError> {
    let too_many_links = || {
        let advice = format!("{radius} makes over {MAX_LINKS} links; use a smaller radius");
        InputError::new("network.radius", advice)
    };
    if is_plainly_crowded(positions, radius) {
        return Err(too_many_links());
    }
    let index = SpatialIndex::new(positions);
    let around = |node: Node| {
        index.within(positions[node], radius * LINK_SLACK).filter(move |&other| other != node)
    };
    // Neighbouring queries share tree nodes, so this order keeps them in cache.
    let order: Vec<Node> = index.in_spatial_order().collect();
    let degrees = count_links(&order, |node| around(node).count()).ok_or_else(too_many_links)?;

    let mut offsets = vec![0; positions.len() + 1];
    order.iter().zip(degrees).for_each(|(&node, degree)| offsets[node + 1] = degree);
    (1..offsets.len()).for_each(|node| offsets[node] += offsets[node - 1]);
    let mut targets = vec![0; offsets[positions.len()] as usize];
    let mut rest = targets.as_mut_slice();
    let mut rows: Vec<_> = offsets
        .windows(2)
        .map(|ends| rest.split_off_mut(..(ends[1] - ends[0]) as usize).unwrap_or_default())
        .collect();
    let rows: Vec<_> = order.iter().map(|&node| (node, std::mem::take(&mut rows[node]))).collect();
    rows.into_par_iter().for_each(|(node, row)| {
        row.iter_mut().zip(around(node)).for_each(|(slot, other)| *slot = other as u32);
        row.sort_unstable();
    });
    Ok(Adjacency { offsets, targets, costs: Vec::new() })
}

/// Spots at once a radius far past the limit on links, which counting them would take seconds to find.
fn is_plainly_crowded(positions: &[Point], radius: f64) -> bool {
    let pairs = |nodes: usize| nodes * nodes.saturating_sub(1) / 2;
    // The nodes in one square of this side are all linked.
    let side = radius / 1.5;
    let square = |at: &Point| [at.x, at.y].map(|value| (value / side).floor().to_bits());
    let mut squares: Vec<_> = positions.iter().map(square).collect();
    squares.par_sort_unstable();
    squares.chunk_by(|a, b| a == b).map(|nodes| pairs(nodes.len())).sum::<usize>() > MAX_LINKS
}

/// Each node's degree, or `None` as soon as their sum passes the limit.
fn count_links(nodes: &[Node], degree: impl Fn(Node) -> usize + Sync) -> Option<Vec<u32>> {
    let link_ends = AtomicUsize::new(0);
    let count_batch = |batch: &[Node]| {
        let degrees: Vec<u32> = batch.iter().map(|&node| degree(node) as u32).collect();
        let added: usize = degrees.iter().map(|&degree| degree as usize).sum();
        (link_ends.fetch_add(added, Ordering::Relaxed) + added <= 2 * MAX_LINKS).then_some(degrees)
    };
    nodes.par_chunks(16).map(count_batch).collect::<Option<Vec<_>>>().map(|all| all.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::NetworkSpec;
    use crate::{Deployment, Network};

    #[test]
    fn links_are_exactly_the_pairs_within_the_radius() {
        let spec = NetworkSpec { nodes: Some(300), ..NetworkSpec::default() };
        let network = Network::new(crate::generate(&spec).unwrap(), 0.9).unwrap();
        for a in network.nodes() {
            let close =
                |&b: &Node| b != a && network.position(a).distance(network.position(b)) <= 0.9;
            assert!(network.neighbours(a).eq(network.nodes().filter(close)));
        }
    }

    #[test]
    fn crowding_is_refused_only_past_the_limit() {
        let line =
            |nodes: u32| (0..nodes).map(|x| Point::new(f64::from(x), 0.0)).collect::<Vec<_>>();
        // 14,142 nodes make 99,991,011 pairs, and one more makes 100,005,153.
        assert!(!is_plainly_crowded(&line(14_142), 1e6));
        assert!(!is_plainly_crowded(&line(14_143), 100.0));
        let refused = Network::new(Deployment::numbered(line(14_143)), 1e6).unwrap_err();
        assert_eq!(refused.key, "network.radius");
    }

    #[test]
    fn a_lattice_spaced_at_the_radius_connects() {
        let positions = (0..50).map(|step| Point::new(0.1 * f64::from(step), 0.0)).collect();
        let network = Network::new(Deployment::numbered(positions), 0.1).unwrap();
        assert_eq!((network.link_count(), network.components().len()), (49, 1));
    }
}
