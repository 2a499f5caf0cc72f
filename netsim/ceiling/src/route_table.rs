//! The cheapest plans of a small network, at any prices on its hops.

use joinbench_cost::{CostTables, OnePartOptimum, OnePartSearch};
use joinbench_model::{Arrangement, Deployment, Instance, Network, Node, OpenPlan, Stop, Table};
use joinbench_pairs::{Costs, HopPrice};
use joinbench_routing::Router;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::regions::Regions;

/// The most nodes whose routes are all stored, and the most on which plans are searched exactly.
const MAX_NODES: usize = 400;
pub(crate) const MAX_SEARCHED_NODES: usize = 64;
/// The exact search is not tried if the join needs more stores than this.
const MAX_STORES: usize = 8;
/// A search near a known plan draws this many more nodes that may store, and is made this often.
const EXTRA_STORES: usize = 4;
const NEARBY_SEARCHES: usize = 10;

/// The hops of a route, each with the cost of its link.
type Route = Vec<([u16; 2], f32)>;

/// The routes between all pairs of nodes, stored so that pricing them takes no routing.
#[derive(Debug)]
pub struct RouteTable<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) router: &'a Router,
    /// The routes, by destination and then by start.
    routes: Vec<Vec<Route>>,
}

impl<'a> RouteTable<'a> {
    /// Returns `None` if the network has more than 400 nodes, or if `stop` is due first.
    pub fn new(instance: &'a Instance, router: &'a Router, stop: &Stop) -> Option<Self> {
        let network = &instance.network;
        let hop = |ends: &[Node]| {
            let cost = network.link_cost(ends[0], ends[1]).expect("routes follow links");
            ([ends[0] as u16, ends[1] as u16], cost as f32)
        };
        let toward = |end: Node| {
            let mut routes = router.to(end);
            let route =
                |start| routes.path(start).unwrap_or_default().windows(2).map(hop).collect();
            let is_wanted = network.node_count() <= MAX_NODES && !stop.is_due();
            is_wanted.then(|| network.nodes().map(route).collect())
        };
        let routes = network.nodes().map(toward).collect::<Option<_>>()?;
        Some(RouteTable { instance, router, routes })
    }

    /// Whether the network and the join are small enough for [`cheapest_plans`](Self::cheapest_plans).
    pub fn can_search(&self) -> bool {
        let workloads = self.instance.workloads();
        self.routes.len() <= MAX_SEARCHED_NODES
            && workloads.iter().all(|workload| workload.least_size <= MAX_STORES)
    }

    /// Searches all plans of one part for the cheapest, where `step` prices a hop. It gives the best
    /// open plan, and also a region if there is a still cheaper one.
    ///
    /// The steps of the search are taken from `work`, and it gives up when there are none left.
    pub fn cheapest_plans(&self, step: HopPrice, work: &mut u64, stop: &Stop) -> Vec<Arrangement> {
        let OnePartOptimum { plan, bound, .. } = self.one_part(step, work, stop);
        let (_, region) = Regions::new(self, &self.costs(step)).cheapest(bound.cost, work, stop);
        let open = plan.map(|(plan, _)| Arrangement::Open(plan));
        open.into_iter().chain(region.map(Arrangement::Region)).collect()
    }

    /// Looks for an open plan below `cutoff` that stores on the nodes of one of the `known` sets and
    /// on a few others. That takes a small part of the work of searching all plans.
    pub fn cheaper_plan_near(
        &self,
        step: HopPrice,
        known: &[Vec<Node>],
        cutoff: f64,
        work: &mut u64,
        stop: &Stop,
    ) -> Option<OpenPlan> {
        let (tables, mut rng) = (self.tables(step), ChaCha8Rng::seed_from_u64(*work));
        (0..NEARBY_SEARCHES).find_map(|_| {
            let mut stores = known.choose(&mut rng)?.clone();
            stores.extend((0..EXTRA_STORES).map(|_| rng.random_range(0..self.routes.len())));
            let instance = self.storing_only_on(&stores);
            let search = OnePartSearch::new(&instance, &tables).below(cutoff);
            let found = search.with_work_limit(*work).run(stop);
            *work = work.saturating_sub(found.work);
            found.plan.map(|(plan, _)| plan)
        })
    }

    /// The same instance, if no other nodes than these had any memory.
    fn storing_only_on(&self, stores: &[Node]) -> Instance {
        let (mut instance, network) = (self.instance.clone(), &self.instance.network);
        let mut nodes = Deployment::unplaced(vec![String::new(); network.node_count()]);
        nodes.links = Some(network.all_links().collect());
        nodes.resources = network.nodes().map(|node| network.resources(node)).collect();
        for node in network.nodes().filter(|node| !stores.contains(node)) {
            nodes.resources[node].memory = Some(0);
        }
        instance.network =
            Network::measured(nodes, f64::INFINITY).expect("the links are the same").into();
        instance
    }

    fn tables(&self, step: HopPrice) -> CostTables {
        CostTables::new(self.instance, step, |from, to| self.price(from, to, step))
    }

    pub(crate) fn one_part(&self, step: HopPrice, work: &mut u64, stop: &Stop) -> OnePartOptimum {
        let tables = self.tables(step);
        let search = OnePartSearch::new(self.instance, &tables);
        let found = search.with_work_limit(*work).run(stop);
        *work = work.saturating_sub(found.work);
        found
    }

    /// The prices of the routes to every entry, and of those to the sink.
    pub(crate) fn costs<'s>(&'s self, step: HopPrice<'s>) -> Costs<'s> {
        let (instance, network) = (self.instance, &*self.instance.network);
        let entries = Table::BOTH.map(|table| {
            let sources = || instance.source_shares(table);
            let mean = |to| sources().map(|(from, share)| share * self.price(from, to, step)).sum();
            network.nodes().map(mean).collect()
        });
        let to_sink = network.nodes().map(|from| self.price(from, instance.sink, step)).collect();
        Costs::priced(network, entries, to_sink, step)
    }

    pub(crate) fn price(&self, from: Node, to: Node, step: HopPrice) -> f64 {
        let paid = |&([a, b], cost): &([u16; 2], f32)| step(a.into(), b.into(), cost.into());
        self.routes[to][from].iter().map(paid).sum()
    }

    pub(crate) fn hops(&self, from: Node, to: Node) -> impl Iterator<Item = [Node; 2]> {
        self.routes[to][from].iter().map(|(ends, _)| ends.map(Node::from))
    }
}
