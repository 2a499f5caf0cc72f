use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench_geometry::{Point, SpatialIndex};
use rayon::prelude::*;

use crate::limits::{MAX_LENGTH, MAX_LINKS, MAX_NODES};
use crate::{Deployment, InputError};

/// A node's position in its [`Network`]. Nodes keep the order of the file, which breaks every tie.
pub type Node = usize;

/// Lets a lattice spaced at exactly the radius connect despite rounding.
const LINK_SLACK: f64 = 1.0 + 1e-9;

/// A unit-disk graph: two nodes are linked when they are within `radius` of each other.
#[derive(Clone, Debug)]
pub struct Network {
    deployment: Deployment,
    radius: f64,
    /// The neighbours of node v are `targets[offsets[v]..offsets[v + 1]]`, ascending.
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

impl Network {
    /// Links the nodes, or refuses if that would pass the [`limits`](crate::limits).
    pub fn new(deployment: Deployment, radius: f64) -> Result<Network, InputError> {
        check_positions(&deployment)?;
        let positions = &deployment.positions;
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
        let degrees =
            count_links(&order, |node| around(node).count()).ok_or_else(too_many_links)?;

        let mut offsets = vec![0; positions.len() + 1];
        order.iter().zip(degrees).for_each(|(&node, degree)| offsets[node + 1] = degree);
        (1..offsets.len()).for_each(|node| offsets[node] += offsets[node - 1]);
        let mut targets = vec![0; offsets[positions.len()] as usize];
        let mut rest = targets.as_mut_slice();
        let mut rows: Vec<_> = offsets
            .windows(2)
            .map(|ends| rest.split_off_mut(..(ends[1] - ends[0]) as usize).unwrap_or_default())
            .collect();
        let rows: Vec<_> =
            order.iter().map(|&node| (node, std::mem::take(&mut rows[node]))).collect();
        rows.into_par_iter().for_each(|(node, row)| {
            row.iter_mut().zip(around(node)).for_each(|(slot, other)| *slot = other as u32);
            row.sort_unstable();
        });
        Ok(Network { deployment, radius, offsets, targets })
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.deployment.positions.len()
    }

    pub fn link_count(&self) -> usize {
        self.targets.len() / 2
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.node_count()
    }

    pub fn radius(&self) -> f64 {
        self.radius
    }

    #[inline]
    pub fn position(&self, node: Node) -> Point {
        self.deployment.positions[node]
    }

    #[inline]
    pub fn positions(&self) -> &[Point] {
        &self.deployment.positions
    }

    /// The name that the user's file gives the node.
    pub fn id(&self, node: Node) -> &str {
        &self.deployment.ids[node]
    }

    /// The node with this id. It scans every node, so build a map for many look-ups.
    pub fn find(&self, id: &str) -> Option<Node> {
        self.deployment.ids.iter().position(|known| known == id)
    }

    /// The nodes one hop away, ascending.
    #[inline]
    pub fn neighbours(&self, node: Node) -> impl ExactSizeIterator<Item = Node> + Clone + '_ {
        self.row(node).iter().map(|&other| other as Node)
    }

    #[inline]
    pub fn are_linked(&self, a: Node, b: Node) -> bool {
        self.row(a).binary_search(&(b as u32)).is_ok()
    }

    #[inline]
    fn row(&self, node: Node) -> &[u32] {
        &self.targets[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// The node nearest to `point`, and the earliest among equals. It scans every node.
    pub fn nearest(&self, point: Point) -> Node {
        let distances = self.positions().iter().map(|at| at.distance_squared(point)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(node, _)| node)
    }

    /// The connected components, largest first and earliest among equals. Each is ascending.
    pub fn components(&self) -> Vec<Vec<Node>> {
        let mut seen = vec![false; self.node_count()];
        let mut components = Vec::new();
        for start in self.nodes() {
            if std::mem::replace(&mut seen[start], true) {
                continue;
            }
            let (mut members, mut visited) = (vec![start], 0);
            while let Some(&node) = members.get(visited) {
                let unseen = |&other: &Node| !std::mem::replace(&mut seen[other], true);
                members.extend(self.neighbours(node).filter(unseen));
                visited += 1;
            }
            members.sort_unstable();
            components.push(members);
        }
        components.sort_by_key(|members| std::cmp::Reverse(members.len()));
        components
    }

    /// The network of only these nodes, which must ascend. Its node i is `kept[i]`.
    pub fn subnetwork(&self, kept: &[Node]) -> Network {
        debug_assert!(kept.is_sorted());
        let mut renumbered = vec![None; self.node_count()];
        kept.iter().enumerate().for_each(|(new, &old)| renumbered[old] = Some(new as u32));
        let (mut offsets, mut targets) = (vec![0], Vec::new());
        for &node in kept {
            targets.extend(self.neighbours(node).filter_map(|other| renumbered[other]));
            offsets.push(targets.len() as u32);
        }
        let deployment = Deployment::new(
            kept.iter().map(|&node| self.id(node).to_owned()).collect(),
            kept.iter().map(|&node| self.position(node)).collect(),
        );
        Network { deployment, radius: self.radius, offsets, targets }
    }
}

fn check_positions(deployment: &Deployment) -> Result<(), InputError> {
    let count = deployment.positions.len();
    if !(1..=MAX_NODES).contains(&count) {
        let advice = format!("it has {count} nodes; give 1 to {MAX_NODES}");
        return Err(InputError::new("network", advice));
    }
    let usable = |at: &Point| at.x.abs() <= MAX_LENGTH && at.y.abs() <= MAX_LENGTH;
    deployment.positions.iter().position(|at| !usable(at)).map_or(Ok(()), |node| {
        let id = &deployment.ids[node];
        let advice = format!("node {id} needs finite coordinates up to {MAX_LENGTH:e}");
        Err(InputError::new("network", advice))
    })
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

    #[test]
    fn the_earlier_of_equal_components_comes_first() {
        let positions = [9.0, 0.0, 5.0, 1.0, 6.0].map(|x| Point::new(x, 0.0)).to_vec();
        let network = Network::new(Deployment::numbered(positions), 1.0).unwrap();
        assert_eq!(network.components(), [vec![1, 3], vec![2, 4], vec![0]]);
        let kept = network.subnetwork(&[2, 4]);
        assert_eq!((kept.id(1), kept.are_linked(0, 1)), ("4", true));
    }
}
