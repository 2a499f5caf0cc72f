mod adjacency;
mod disk;
mod shadowing;
mod unlinked;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use joinbench_geometry::Point;
use ordered_float::OrderedFloat;

use self::adjacency::Adjacency;
use crate::limits::{MAX_LENGTH, MAX_LINKS, MAX_NODES};
use crate::{Deployment, InputError, Link, Node, Resources, Routing, Scenario};

/// Nodes, and links that each cost their expected transmissions.
///
/// In a unit disk, two nodes are linked when they are within `radius`, and every link costs 1.
#[derive(Clone, Debug)]
pub struct Network {
    /// The nodes. Their links have moved to `adjacency`.
    deployment: Deployment,
    radius: f64,
    is_unit_disk: bool,
    adjacency: Adjacency,
}

impl Network {
    /// Links the nodes as a unit disk, or refuses if that would pass the [`limits`](crate::limits).
    pub fn new(mut deployment: Deployment, radius: f64) -> Result<Network, InputError> {
        check_positions(&deployment)?;
        require_positions(&deployment, "network.radius")?;
        deployment.links = None;
        let adjacency = disk::links(&deployment.positions, radius)?;
        Ok(Network { deployment, radius, is_unit_disk: true, adjacency })
    }

    /// Keeps those of the deployment's measured links that cost at most `max_etx`.
    pub fn measured(mut deployment: Deployment, max_etx: f64) -> Result<Network, InputError> {
        check_positions(&deployment)?;
        let (links, nodes) = (deployment.links.take().unwrap_or_default(), deployment.ids.len());
        let is_faulty = |link: &Link| link.ends[1] >= nodes || link.ends[0] >= link.ends[1];
        if links.len() > MAX_LINKS || links.iter().any(is_faulty) {
            let advice = format!("give at most {MAX_LINKS} links, each between two known nodes");
            return Err(InputError::new("network.links", advice));
        }
        if let Some(link) = links.iter().find(|link| link.cost.is_nan() || link.cost < 1.0) {
            let ([a, b], cost) = (link.ends.map(|end| &deployment.ids[end]), link.cost);
            let advice = format!("the link between {a:?} and {b:?} costs {cost}; give 1 or more");
            return Err(InputError::new("network.links", advice));
        }
        if max_etx.is_nan() {
            return Err(InputError::new("network.max_etx", "this is NaN; give 1 or more"));
        }
        let usable = links.iter().filter(|link| link.cost <= max_etx);
        let edges = usable.map(|link| (link.ends[0] as u32, link.ends[1] as u32, link.cost as f32));
        Ok(Network::irregular(deployment, Adjacency::new(nodes, edges.collect())))
    }

    /// Links the nodes as the scenario says: by measurement, by shadowing or as a unit disk.
    ///
    /// Several nodes with no usable link between them are refused. One of them would otherwise stand
    /// in for both tables and the sink, and every plan would cost nothing.
    pub fn of(scenario: &Scenario, deployment: Deployment) -> Result<Network, InputError> {
        let cheapest = deployment.links.iter().flatten().map(|link| link.cost).reduce(f64::min);
        let network = Network::linked(scenario, deployment)?;
        if network.link_count() > 0 || network.node_count() == 1 {
            return Ok(network);
        }
        Err(unlinked::refusal(&network, scenario, cheapest))
    }

    fn linked(scenario: &Scenario, mut deployment: Deployment) -> Result<Network, InputError> {
        let spec = &scenario.network;
        deployment.draw_resources(spec);
        if deployment.links.is_some() {
            return Network::measured(deployment, spec.max_etx());
        }
        let Some(shadowing) = &spec.shadowing else { return Network::new(deployment, spec.radius) };
        check_positions(&deployment)?;
        require_positions(&deployment, "network.shadowing")?;
        let edges = shadowing::edges(scenario, shadowing, &deployment.positions)?;
        let adjacency = Adjacency::new(deployment.ids.len(), edges);
        Ok(Network::irregular(deployment, adjacency))
    }

    fn irregular(deployment: Deployment, adjacency: Adjacency) -> Network {
        let mut network = Network { deployment, radius: 1.0, is_unit_disk: false, adjacency };
        let squared = |[a, b]: [Node; 2]| network.position(a).distance_squared(network.position(b));
        let total: f64 = network.all_links().map(|link| squared(link.ends)).sum();
        if total > 0.0 {
            // The links of a unit disk have a mean squared length of radius²/2.
            network.radius = (2.0 * total / network.link_count() as f64).sqrt();
        }
        network
    }

    /// How many nodes there are.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.deployment.positions.len()
    }

    /// How many links there are. Each counts once.
    pub fn link_count(&self) -> usize {
        self.adjacency.targets.len() / 2
    }

    /// Every node, in the order of the file.
    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.node_count()
    }

    /// The radio range. For other links than a unit disk's, it is that of a disk whose links are
    /// as long on average, or 1 without positions.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Whether the links are those of a radius, as GPSR needs.
    pub fn is_unit_disk(&self) -> bool {
        self.is_unit_disk
    }

    /// Refuses a routing that cannot run on these links.
    pub fn require_routable(&self, routing: Routing) -> Result<(), InputError> {
        if routing == Routing::Gpsr && !self.is_unit_disk {
            let advice =
                "gpsr needs the links of a unit disk; give \"etx\", \"rpl\" or \"shortest\"";
            return Err(InputError::new("network.routing", advice));
        }
        Ok(())
    }

    /// Whether every link costs 1, so that counting hops is enough.
    #[inline]
    pub fn has_unit_costs(&self) -> bool {
        self.adjacency.costs.is_empty()
    }

    /// Whether the nodes' positions are known. If they are not, every node is at the origin.
    pub fn has_positions(&self) -> bool {
        !self.deployment.lacks_positions
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, node: Node) -> Point {
        self.deployment.positions[node]
    }

    /// Where each node is.
    #[inline]
    pub fn positions(&self) -> &[Point] {
        &self.deployment.positions
    }

    /// What a node has in place of the scenario's memory and battery.
    #[inline]
    pub fn resources(&self, node: Node) -> Resources {
        self.deployment.resources.get(node).copied().unwrap_or_default()
    }

    /// Whether any node may have resources of its own.
    #[inline]
    pub fn has_resources(&self) -> bool {
        !self.deployment.resources.is_empty()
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
        self.adjacency.targets[self.adjacency.row(node)].iter().map(|&other| other as Node)
    }

    /// The neighbours, each with the cost of its link. Costs are multiples of 1/128 and at least
    /// 1, so their sums and ties are exact.
    #[inline]
    pub fn links(&self, node: Node) -> impl ExactSizeIterator<Item = (Node, f64)> + Clone + '_ {
        self.neighbours(node).zip(self.adjacency.row(node).map(|slot| self.adjacency.cost(slot)))
    }

    /// Lists every link once, in ascending order of its ends.
    pub fn all_links(&self) -> impl Iterator<Item = Link> + Clone + '_ {
        self.nodes().flat_map(|a| {
            let later = self.links(a).filter(move |&(b, _)| a < b);
            later.map(move |(b, cost)| Link { ends: [a, b], cost })
        })
    }

    /// The cost of the link between two nodes, if there is one.
    #[inline]
    pub fn link_cost(&self, a: Node, b: Node) -> Option<f64> {
        let row = self.adjacency.row(a);
        let place = self.adjacency.targets[row.clone()].binary_search(&(b as u32)).ok()?;
        Some(self.adjacency.cost(row.start + place))
    }

    /// Whether two nodes are one hop apart.
    #[inline]
    pub fn are_linked(&self, a: Node, b: Node) -> bool {
        self.link_cost(a, b).is_some()
    }

    /// A minimum spanning tree of the part of `region` that its first node can reach inside it, by
    /// Prim's method.
    pub fn spanning_tree(&self, region: &[Node]) -> Vec<Link> {
        let mut left: HashSet<Node> = region.iter().copied().collect();
        let start = region.first().map(|&first| Reverse((OrderedFloat(0.0), first, first)));
        let (mut frontier, mut tree) = (BinaryHeap::from_iter(start), Vec::new());
        while let Some(Reverse((OrderedFloat(cost), node, from))) = frontier.pop() {
            if left.remove(&node) {
                tree.extend((node != from).then(|| Link::new([from, node], cost)));
                let onward = self.links(node).filter(|(next, _)| left.contains(next));
                frontier
                    .extend(onward.map(|(next, cost)| Reverse((OrderedFloat(cost), next, node))));
            }
        }
        tree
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
        components.sort_by_key(|members| Reverse(members.len()));
        components
    }

    /// The network of only these nodes, which must ascend. Its node i is `kept[i]`.
    pub fn subnetwork(&self, kept: &[Node]) -> Network {
        debug_assert!(kept.is_sorted());
        let mut deployment = Deployment::new(
            kept.iter().map(|&node| self.id(node).to_owned()).collect(),
            kept.iter().map(|&node| self.position(node)).collect(),
        );
        deployment.lacks_positions = !self.has_positions();
        if self.has_resources() {
            deployment.resources = kept.iter().map(|&node| self.resources(node)).collect();
        }
        Network { deployment, adjacency: self.adjacency.among(kept), ..*self }
    }
}

fn require_positions(deployment: &Deployment, key: &str) -> Result<(), InputError> {
    if deployment.lacks_positions {
        return Err(InputError::new(key, "this needs the nodes' positions; give network.file"));
    }
    Ok(())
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
        let advice = format!("node {id:?} needs finite coordinates up to {MAX_LENGTH:e}");
        Err(InputError::new("network", advice))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measured_links_cost_their_rounded_etx_up_to_the_limit() {
        let links = [([2, 0], 1.0 / 0.81), ([0, 1], 4.003), ([1, 2], 4.004), ([3, 2], 1.0)];
        let mut deployment = Deployment::unplaced(["a", "b", "c", "d"].map(String::from).to_vec());
        deployment.links = Some(links.map(|(ends, etx)| Link::new(ends, etx)).to_vec());
        let network = Network::measured(deployment, 4.0).unwrap();
        assert_eq!(network.links(0).collect::<Vec<_>>(), [(1, 4.0), (2, 158.0 / 128.0)]);
        assert_eq!(network.link_cost(1, 2), None);
        assert_eq!(network.subnetwork(&[0, 2, 3]).link_cost(1, 0), Some(158.0 / 128.0));
        assert_eq!(network.spanning_tree(&[1, 0, 3]), [Link::new([0, 1], 4.0)]);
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
