//! GPSR on a network that is losing nodes.

use std::collections::HashMap;

use joinbench_geometry::compare_bearings;
use joinbench_model::{Network, Node};

use crate::faces::{leader_among, push_planar};
use crate::gpsr::greedy_hop;

/// The routes that a [`Router`](crate::Router) would find on the live nodes of a unit disk.
///
/// It planarises only the nodes that a detour visits, and a death undoes only its neighbours' work.
#[derive(Debug)]
pub struct LiveGpsr<'a> {
    network: &'a Network,
    alive: Vec<bool>,
    /// The Gabriel links of each node that has been planarised, in counterclockwise order.
    fans: HashMap<Node, Vec<Node>>,
}

impl<'a> LiveGpsr<'a> {
    /// Starts with every node of the network alive.
    pub fn new(network: &'a Network) -> Self {
        LiveGpsr { network, alive: vec![true; network.node_count()], fans: HashMap::new() }
    }

    /// Takes a node out for good.
    pub fn remove(&mut self, dead: Node) {
        self.alive[dead] = false;
        for neighbour in self.network.neighbours(dead) {
            self.fans.remove(&neighbour);
        }
    }

    /// The nodes visited between two live nodes, both included, or `None` if they are cut apart.
    pub fn path(&mut self, from: Node, destination: Node) -> Option<Vec<Node>> {
        let mut path = vec![from];
        while let Some(&node) = path.last().filter(|&&node| node != destination) {
            match greedy_hop(self.network, node, self.neighbours(node), destination) {
                Some(next) => path.push(next),
                None => self.detour(node, destination, &mut path)?,
            }
        }
        Some(path)
    }

    /// Follows a face until it comes closer than `stuck`, or has gone all the way round.
    fn detour(&mut self, stuck: Node, destination: Node, path: &mut Vec<Node>) -> Option<()> {
        let network = self.network;
        let (centre, goal) = (network.position(stuck), network.position(destination));
        let past_ray =
            |&&end: &&Node| compare_bearings(centre, network.position(end), goal).is_gt();
        let leader = self.leader(stuck);
        let fan = self.fan(leader);
        let first = [leader, *fan.iter().find(past_ray).or(fan.first())?];
        let [mut tail, mut head] = first;
        loop {
            path.push(head);
            if network.position(head).distance_squared(goal) < centre.distance_squared(goal) {
                return Some(());
            }
            let fan = self.fan(head);
            let back = fan.iter().position(|&end| end == tail).expect("planar links are mutual");
            [tail, head] = [head, fan[(back + 1) % fan.len()]];
            if [tail, head] == first {
                return None;
            }
        }
    }

    fn fan(&mut self, node: Node) -> &[Node] {
        if !self.fans.contains_key(&node) {
            let network = self.network;
            let leaders = self.neighbours(node).filter(|&other| self.leader(other) == other);
            let mut around: Vec<_> = leaders.map(|end| (end, network.position(end))).collect();
            let mut fan = Vec::new();
            push_planar(network, network.position(node), &mut around, &mut fan);
            self.fans.insert(node, fan);
        }
        &self.fans[&node]
    }

    /// The earliest live node at this one's position. Only these are on faces.
    fn leader(&self, node: Node) -> Node {
        leader_among(self.network, node, self.neighbours(node))
    }

    fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> {
        self.network.neighbours(node).filter(|&other| self.alive[other])
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use joinbench_model::{Deployment, RouteFinder, Routing};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Router;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// Whole coordinates give ties, shared positions and links of exactly the radius.
        #[test]
        fn routes_are_those_of_the_survivors_alone(
            places in prop::collection::vec([0..8u8, 0..8u8], 40),
            radius in prop_oneof![Just(1.5), Just(2.0), Just(2.5)],
            deaths in prop::sample::subsequence(Vec::from_iter(0..40), 12).prop_shuffle(),
        ) {
            let places = places.iter().map(|place| place.map(f64::from).into()).collect();
            let network = Network::new(Deployment::numbered(places), radius).unwrap();
            let (mut live, mut kept) = (LiveGpsr::new(&network), Vec::from_iter(network.nodes()));
            for dead in deaths {
                live.remove(dead);
                kept.retain(|&node| node != dead);
                let router = Router::new(Arc::new(network.subnetwork(&kept)), Routing::Gpsr);
                for (from, to) in (0..kept.len()).flat_map(|from| [0, 13, 27].map(|to| (from, to))) {
                    let expected = router.path(from, to).map(|path| path.iter().map(|&node| kept[node]).collect());
                    prop_assert_eq!(live.path(kept[from], kept[to]), expected);
                }
            }
        }
    }
}
