//! Routes among the nodes that are left.

use joinbench_model::{LeastCosts, Node, RouteFinder};
use joinbench_routing::Routes;

use super::live::Topology;
use crate::way::Way;

type Search<'t> = LeastCosts<'t, Box<dyn Fn(Node, Node, f64) -> f64 + 't>>;

/// The ways to one node. They share one search, which starts when it is first needed.
pub(crate) struct WaysTo<'t, 'a> {
    topology: &'t Topology<'a>,
    end: Node,
    is_lasting: bool,
    routes: Option<Routes<'t>>,
    search: Option<Search<'t>>,
}

impl<'a> Topology<'a> {
    pub(crate) fn ways_to(&self, end: Node) -> WaysTo<'_, 'a> {
        WaysTo { topology: self, end, is_lasting: false, routes: None, search: None }
    }

    /// As [`ways_to`](Self::ways_to), for an end that is likely to be asked for after the next death.
    pub(crate) fn lasting_ways_to(&self, end: Node) -> WaysTo<'_, 'a> {
        WaysTo { is_lasting: true, ..self.ways_to(end) }
    }

    /// The cheapest way to `end` from any of `starts`, which ascend. The earliest wins a tie.
    pub(crate) fn cheapest_way(&self, starts: &[Node], end: Node) -> Way {
        let mut ways = self.ways_to(end);
        let best = if self.router.is_least_cost() {
            self.search_from(end).find(|node| starts.binary_search(node).is_ok())
        } else {
            let priced = |&start: &Node| Some((start, ways.routes()?.cost(self.local(start)?)?));
            starts.iter().filter_map(priced).min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
        };
        best.map_or_else(Way::default, |start| ways.from(start))
    }

    fn search_from(&self, origin: Node) -> Search<'_> {
        let step = |_, to, link| if self.has(to) { link } else { f64::INFINITY };
        LeastCosts::priced(&self.intact.network, [(origin, 0.0)], Box::new(step))
    }

    /// A node's number for the router in use.
    fn local(&self, node: Node) -> Option<Node> {
        if self.is_intact() {
            Some(node)
        } else {
            self.survivors().originals.binary_search(&node).ok()
        }
    }
}

impl<'t> WaysTo<'t, '_> {
    pub(crate) fn from(&mut self, start: Node) -> Way {
        Way::new(&self.topology.intact.network, &self.path(start).unwrap_or_default())
    }

    fn path(&mut self, start: Node) -> Option<Vec<Node>> {
        let (topology, end) = (self.topology, self.end);
        if topology.is_intact() {
            return self.routes()?.path(start);
        }
        if !topology.has(start) || !topology.has(end) {
            return None;
        }
        if !topology.router.is_least_cost() {
            let path = self.routes()?.path(topology.local(start)?)?;
            return Some(path.iter().map(|&node| topology.survivors().originals[node]).collect());
        }
        if let Some(mut kept) = self.is_lasting.then(|| topology.distances_to(end)).flatten() {
            return Some(std::iter::successors(Some(start), |&at| kept.next_hop(at)).collect());
        }
        let search = self.search.get_or_insert_with(|| topology.search_from(end));
        Some(std::iter::successors(Some(start), |&at| search.step_back(at)).collect())
    }

    fn routes(&mut self) -> Option<&mut Routes<'t>> {
        let (topology, end) = (self.topology, self.topology.local(self.end)?);
        let router =
            if topology.is_intact() { topology.router } else { &topology.survivors().router };
        Some(self.routes.get_or_insert_with(|| router.to(end)))
    }
}

/// For laying a shape out again. Nodes are numbered as the [survivors](Topology::survivors) are.
impl RouteFinder for Topology<'_> {
    fn path(&self, from: Node, to: Node) -> Option<Vec<Node>> {
        self.survivors().router.path(from, to)
    }

    /// Least costs are the same both ways, so the distances kept for the sources answer this. If
    /// they do not all fit, an even sample of the sources stands for them.
    fn mean_costs(&self, sources: &[Node], targets: &[Node]) -> Vec<f64> {
        let (survivors, most) = (self.survivors(), 2 * self.most_kept() / 5);
        if !self.router.is_least_cost() {
            return survivors.router.mean_costs(sources, targets);
        }
        // A death changes the sample by no more than its own node.
        let mut sample: Vec<Node> = sources.iter().map(|&node| survivors.originals[node]).collect();
        sample.sort_by_key(|&node| (node as u32).wrapping_mul(0x9E37_79B9));
        sample.truncate(most.max(1));
        let mut means = vec![0.0; targets.len()];
        for &source in &sample {
            let Some(distances) = self.distances_to(source) else {
                return survivors.router.mean_costs(sources, targets);
            };
            let costs = targets.iter().map(|&target| distances.cost(survivors.originals[target]));
            means.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += cost);
        }
        means.into_iter().map(|sum| sum / sample.len() as f64).collect()
    }
}

#[cfg(test)]
mod tests {
    use joinbench_model::scenario::Place;
    use joinbench_model::{Deployment, Instance, Link, Routing, Scenario};
    use joinbench_routing::Router;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: usize = 24;

    /// A ring with these further links. The sink is node 0.
    fn ring(links: &[(Node, Node, u8)]) -> Instance {
        let mut scenario = Scenario::default();
        (scenario.network.routing, scenario.network.memory) = (Routing::Etx, 16_000);
        let query = &mut scenario.query;
        [query.sink, query.r.center, query.s.center] =
            [(); 3].map(|()| Place::Node { node: "0".into() });
        (query.r.radius, query.s.radius) = (0.0, 0.0);
        let around = (0..NODES).map(|node| (node, (node + 1) % NODES, 1));
        let links = around.chain(links.iter().copied()).filter(|(a, b, _)| a != b);
        let mut nodes = Deployment::unplaced((0..NODES).map(|node| node.to_string()).collect());
        nodes.links = Some(links.map(|(a, b, cost)| Link::new([a, b], cost.into())).collect());
        Instance::new(&scenario, nodes).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn repaired_routes_are_those_that_the_router_finds_afresh(
            links in prop::collection::vec((0..NODES, 0..NODES, prop_oneof![4 => Just(1u8), 1 => 2..4u8]), 0..40),
            deaths in prop::collection::vec(prop::collection::vec(1..NODES, 1..4), 1..8),
        ) {
            let intact = ring(&links);
            let router = Router::of(&intact);
            let (mut topology, mut alive) = (Topology::new(&intact, &router), vec![true; NODES]);
            for dead in deaths {
                dead.into_iter().for_each(|node| alive[node] = false);
                topology.update(&alive);
                let (survivors, kept) = intact.survivors(&alive).unwrap();
                prop_assert_eq!(&(0..NODES).filter(|&node| topology.has(node)).collect::<Vec<_>>(), &kept);
                let (afresh, all) = (Router::of(&survivors), Vec::from_iter(0..kept.len()));
                prop_assert_eq!(topology.mean_costs(&all, &all), afresh.mean_costs(&all, &all));
                for (start, end) in all.iter().flat_map(|&a| all.iter().step_by(5).map(move |&b| (a, b))) {
                    let path = afresh.path(start, end).map(|path| path.iter().map(|&at| kept[at]).collect());
                    prop_assert_eq!(&topology.lasting_ways_to(kept[end]).path(kept[start]), &path);
                    prop_assert_eq!(&topology.ways_to(kept[end]).path(kept[start]), &path);
                }
            }
        }
    }
}
