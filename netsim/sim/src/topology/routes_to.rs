//! Routes among the nodes that are left.

use std::cell::RefMut;

use joinbench_model::{Node, Table};
use joinbench_routing::Routes;
use ordered_float::OrderedFloat;

use super::live::Topology;
use crate::route::Route;

/// No link of a unit disk is longer than this many radii.
const LONGEST_LINK: f64 = 1.0 + 1e-6;

/// From this many routes with a common end, one plain search is quicker than a guided one for each.
const SHARED_SEARCH: usize = 4;

/// The routes to one node. The router's search starts when it is first needed.
pub(crate) struct RoutesTo<'t, 'a> {
    topology: &'t Topology<'a>,
    end: Node,
    search: Option<Routes<'t>>,
}

impl<'a> Topology<'a> {
    pub(crate) fn routes_to(&self, end: Node) -> RoutesTo<'_, 'a> {
        RoutesTo { topology: self, end, search: None }
    }

    /// The route from each start to its end. Pairs in a row that share one of the two share a search.
    pub(crate) fn routes(&self, pairs: &[[Node; 2]]) -> Vec<Route> {
        let mut routes = Vec::with_capacity(pairs.len());
        while let rest @ &[[start, end], ..] = &pairs[routes.len()..] {
            if self.is_due() {
                routes.resize(pairs.len(), Route::default());
                break;
            }
            let [from_start, to_end] = [0, 1].map(|side| {
                &rest[..rest.iter().take_while(|pair| pair[side] == rest[0][side]).count()]
            });
            let may_share = self.repairs_routes() && self.has(start) && self.has(end);
            if may_share && to_end.len() >= SHARED_SEARCH {
                let mut search = self.search([end], |_| 0.0);
                let mut path = |start| self.has(start).then(|| search.path(start))?;
                routes.extend(to_end.iter().map(|&[start, _]| self.route(path(start))));
            } else if may_share && from_start.len() >= SHARED_SEARCH {
                // Costs are the same both ways, so those from the start guide each search exactly.
                let mut guide = self.search([start], |_| 0.0);
                let mut path = |end| {
                    (self.has(end) && guide.cost(end).is_finite())
                        .then(|| self.search([end], |node| guide.least_cost(node)).path(start))?
                };
                routes.extend(from_start.iter().map(|&[_, end]| self.route(path(end))));
            } else {
                let mut finder = self.routes_to(end);
                routes.extend(to_end.iter().map(|&[start, _]| finder.from(start)));
            }
        }
        routes
    }

    /// The cheapest route to `end` from any of `starts`, which ascend. The earliest wins a tie.
    pub(crate) fn cheapest_route(&self, starts: &[Node], end: Node) -> Route {
        let path = if self.router.is_least_cost() {
            let mut search = self.search([end], |_| 0.0);
            search.cheapest(starts).and_then(|start| search.path(start))
        } else {
            let mut routes = self.routes_to(end);
            let bounded = |&start: &Node| (OrderedFloat(self.least_hops(start, end)), start);
            let mut bounds: Vec<_> = starts.iter().map(bounded).collect();
            bounds.sort_unstable();
            let mut best = None;
            for bound @ (_, start) in bounds {
                if best.is_none_or(|best| bound < best) {
                    let cost = self.local(start).and_then(|start| routes.search()?.cost(start));
                    best =
                        best.into_iter().chain(cost.map(|cost| (OrderedFloat(cost), start))).min();
                }
            }
            best.and_then(|(_, start)| routes.path(start))
        };
        self.route(path)
    }

    /// The route to `end` from each source, with its cost, if routes are repaired rather than found
    /// afresh.
    pub(crate) fn kept_routes(
        &self,
        table: Table,
        end: Node,
    ) -> Option<RefMut<'_, [(Route, f64)]>> {
        self.repairs_routes().then(|| self.repaired_routes(table, end))
    }

    pub(super) fn repaired_routes(&self, table: Table, end: Node) -> RefMut<'_, [(Route, f64)]> {
        let (is_live, costs) = (|node| self.has(node), self.source_costs[table.index()].borrow());
        let mut search = self.search([end], |node| costs.least(node));
        let find = |source| self.route(is_live(source).then(|| search.path(source)).flatten());
        RefMut::map(self.routes.borrow_mut(), |cache| {
            cache.repaired(table, self.intact.sources(table), end, is_live, find)
        })
    }

    fn repairs_routes(&self) -> bool {
        !self.is_intact() && self.router.is_least_cost()
    }

    /// The least-cost path between two live nodes.
    fn least_cost_path(&self, start: Node, end: Node) -> Option<Vec<Node>> {
        let to_sink = self.costs_to_sink();
        if end == self.intact.sink {
            return Some(std::iter::successors(Some(start), |&at| to_sink.next_hop(at)).collect());
        }
        // The first bound is the triangle inequality.
        let estimate = |node| {
            (to_sink.cost(node) - to_sink.cost(start)).abs().max(self.least_hops(node, start))
        };
        self.search([end], estimate).path(start)
    }

    /// No more than the hops of any route, from the distance on a unit disk.
    #[inline]
    fn least_hops(&self, a: Node, b: Node) -> f64 {
        let network = &self.intact.network;
        let distance = network.position(a).distance_squared(network.position(b)).sqrt();
        if network.is_unit_disk() { distance / (LONGEST_LINK * network.radius()) } else { 0.0 }
    }

    fn route(&self, path: Option<Vec<Node>>) -> Route {
        Route::new(&self.intact.network, &path.unwrap_or_default())
    }
}

impl<'t> RoutesTo<'t, '_> {
    pub(crate) fn from(&mut self, start: Node) -> Route {
        self.topology.route(self.path(start))
    }

    fn path(&mut self, start: Node) -> Option<Vec<Node>> {
        let (topology, end) = (self.topology, self.end);
        if topology.is_intact() {
            return self.search()?.path(start);
        }
        if !topology.has(start) || !topology.has(end) {
            return None;
        }
        if topology.repairs_routes() {
            return topology.least_cost_path(start, end);
        }
        if let Some(gpsr) = &topology.gpsr {
            return gpsr.borrow_mut().path(start, end);
        }
        let path = self.search()?.path(topology.local(start)?)?;
        Some(path.iter().map(|&node| topology.survivors().originals[node]).collect())
    }

    fn search(&mut self) -> Option<&mut Routes<'t>> {
        let (topology, end) = (self.topology, self.topology.local(self.end)?);
        let router =
            if topology.is_intact() { topology.router } else { &topology.survivors().router };
        Some(self.search.get_or_insert_with(|| router.to(end)))
    }
}

#[cfg(test)]
mod tests {
    use joinbench_model::scenario::Place;
    use joinbench_model::{Deployment, Instance, Link, RouteFinder, Routing, Scenario};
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
        let mut instance = Instance::new(&scenario, nodes).unwrap();
        instance.tables[0].nodes = (0..NODES).step_by(3).collect();
        instance
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn repaired_routes_are_those_that_the_router_finds_afresh(
            links in prop::collection::vec((0..NODES, 0..NODES, prop_oneof![4 => Just(1u8), 1 => 2..4u8]), 0..40),
            deaths in prop::collection::vec(prop::collection::vec(1..NODES, 1..4), 1..8),
        ) {
            let intact = ring(&links);
            let (router, stop) = (Router::of(&intact), Default::default());
            let (mut topology, mut alive) = (Topology::new(&intact, &router, &stop), vec![true; NODES]);
            for dead in deaths {
                dead.into_iter().for_each(|node| alive[node] = false);
                topology.update(&alive);
                let (survivors, kept) = intact.survivors(&alive).unwrap();
                prop_assert_eq!(&(0..NODES).filter(|&node| topology.has(node)).collect::<Vec<_>>(), &kept);
                let (afresh, all) = (Router::of(&survivors), Vec::from_iter(0..kept.len()));
                let [_, _, ref ends @ ..] = kept[..] else { continue };
                for side in [0, 1] {
                    let pairs = ends.iter().map(|&node| if side == 0 { [kept[1], node] } else { [node, kept[1]] });
                    let pairs: Vec<_> = pairs.collect();
                    for (route, &[start, end]) in topology.routes(&pairs).iter().zip(&pairs) {
                        prop_assert_eq!(route.nodes(), topology.routes_to(end).from(start).nodes().to_vec());
                    }
                }
                for (start, end) in all.iter().flat_map(|&a| all.iter().step_by(5).map(move |&b| (a, b))) {
                    let path = afresh.path(start, end).map(|path| path.iter().map(|&at| kept[at]).collect());
                    if let Ok(source) = intact.sources(Table::R).binary_search(&kept[start]) {
                        let routes = topology.repaired_routes(Table::R, kept[end]);
                        prop_assert_eq!(routes[source].0.nodes(), topology.route(path.clone()).nodes().to_vec());
                    }
                    prop_assert_eq!(&topology.routes_to(kept[end]).path(kept[start]), &path);
                }
            }
        }
    }
}
