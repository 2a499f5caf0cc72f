//! The nodes near a pair of trees, numbered apart, with the costs of the routes among them.

use std::cell::RefCell;

use joinbench_model::{LeastCosts, Network, Node, RouteFinder, Routing};
use joinbench_planner::{Problem, lesser};
use joinbench_routing::hop_distances;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::trees::Trees;

/// The hops by which trees can move in one zone.
const MARGIN: u32 = 3;
/// The nodes of the margin have at most this many links. On a dense network the zone is then a
/// sample of the trees' neighbours, which keeps the searches for ways home short.
const MAX_LINK_ENDS: usize = 80_000;
/// The routes among so many nodes take 64 MB.
const MAX_NODES: usize = 4000;

/// What a move needs to know of a node. Pairs list R, then S.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub memory: u64,
    /// What a tuple pays to come here by a route alone.
    pub from_table: [f64; 2],
    /// What it pays by the cheapest entry and path.
    pub approach: [f64; 2],
    pub to_sink: f64,
}

pub(crate) struct Zone<'a> {
    problem: &'a Problem,
    /// The whole network's number for each of the zone's nodes, in ascending order.
    pub nodes: Vec<Node>,
    pub network: Network,
    pub sites: Vec<Site>,
    /// The costs of the routes that are known so far, by destination and start.
    routes: Vec<RefCell<Vec<f32>>>,
}

impl<'a> Zone<'a> {
    /// Takes in the trees, the ways between them and the nearest other nodes, unless the first
    /// two are already too many.
    pub fn around(problem: &'a Problem, trees: &Trees, rng: &mut impl Rng) -> Option<Self> {
        let (whole, hops) = (problem.network(), problem.hop_tables());
        let mut core = trees.nodes.concat();
        for table in 0..2 {
            let mut search = LeastCosts::new(whole, &trees.nodes[table]);
            let ways = trees.nodes[1 - table].iter().filter_map(|&home| search.path_to(home));
            core.extend(ways.flatten());
        }
        let depths = hop_distances(whole, &core);
        let mut nodes: Vec<Node> = whole.nodes().filter(|&node| depths[node] <= MARGIN).collect();
        // If the last ring does not fit, a random sample of it does, in whatever order a file listed it.
        nodes.shuffle(rng);
        nodes.sort_by_key(|&node| depths[node]);
        if nodes.get(MAX_NODES).is_some_and(|&node| depths[node] == 0) {
            return None;
        }
        nodes.truncate(MAX_NODES);
        let mut link_ends = 0;
        nodes.retain(|&node| {
            link_ends += if depths[node] > 0 { whole.neighbours(node).len() } else { 0 };
            depths[node] == 0 || link_ends <= MAX_LINK_ENDS
        });
        nodes.sort_unstable();

        let network = whole.subnetwork(&nodes);
        let site = |&node: &Node| Site {
            memory: problem.instance.memory(node),
            from_table: [hops.from_table[0][node], hops.from_table[1][node]],
            approach: [0, 1].map(|table| problem.reach_costs().costs(table)[node]),
            to_sink: hops.cost_to_sink[node],
        };
        Some(Zone {
            problem,
            sites: nodes.iter().map(site).collect(),
            routes: vec![RefCell::default(); nodes.len()],
            network,
            nodes,
        })
    }

    /// The zone's number for one of the whole network's nodes, which must be in it.
    pub fn local(&self, node: Node) -> Node {
        self.nodes.partition_point(|&other| other < node)
    }

    /// The cost of the route from `from` to `home`. It may be given as infinite if it is no cheaper
    /// than some way that [`way_home`](Self::way_home) has found to that home.
    #[inline]
    pub fn known_route(&self, from: Node, home: Node) -> f64 {
        self.routes[home].borrow().get(from).map_or(f64::INFINITY, |&cost| cost.into())
    }

    /// The cost of the cheapest route to `home` from a tree, whose nodes are both listed and marked.
    #[inline]
    pub fn way_home(
        &self,
        home: Node,
        tree: impl Iterator<Item = Node> + Clone,
        is_on_tree: &[bool],
    ) -> f64 {
        let cheapest = |routes: &[f32]| {
            tree.clone().map(|node| f64::from(routes[node])).fold(f64::INFINITY, lesser)
        };
        let mut routes = self.routes[home].borrow_mut();
        let known = if routes.is_empty() { f64::INFINITY } else { cheapest(&routes) };
        if known.is_finite() {
            return known;
        }
        *routes = match self.problem.router.is_least_cost() {
            true => self.nearest_routes(home, is_on_tree),
            false => self.all_routes(home),
        };
        cheapest(&routes)
    }

    /// Searches outward from `home`, one unit of cost at a time, until it meets the tree. On a dense
    /// network that takes a small part of the zone. Staying inside it never makes a route too cheap.
    ///
    /// No link costs less than 1, so the costs within 1 of the least open one are final.
    fn nearest_routes(&self, home: Node, is_on_tree: &[bool]) -> Vec<f32> {
        let (mut routes, mut open) = (vec![f32::INFINITY; self.nodes.len()], vec![home]);
        routes[home] = 0.0;
        while let Some(least) = open.iter().map(|&node| routes[node]).reduce(f32::min) {
            let ring: Vec<Node> = open.extract_if(.., |node| routes[*node] - least < 1.0).collect();
            if ring.iter().any(|&node| is_on_tree[node]) {
                break;
            }
            for node in ring {
                for (next, link) in self.network.links(node) {
                    let cost = routes[node] + link as f32;
                    if cost < routes[next]
                        && std::mem::replace(&mut routes[next], cost).is_infinite()
                    {
                        open.push(next);
                    }
                }
            }
        }
        open.into_iter().for_each(|node| routes[node] = f32::INFINITY);
        routes
    }

    fn all_routes(&self, home: Node) -> Vec<f32> {
        let rounded = |cost: Option<f64>| cost.map_or(f32::INFINITY, |cost| cost as f32);
        let (router, home) = (&self.problem.router, self.nodes[home]);
        if self.problem.instance.routing == Routing::Rpl {
            // Its routes are the same both ways, and one pass gives all those from a node.
            return router
                .mean_costs(&[home], &self.nodes)
                .into_iter()
                .map(Some)
                .map(rounded)
                .collect();
        }
        let mut routes = router.to(home);
        self.nodes.iter().map(|&node| rounded(routes.cost(node))).collect()
    }
}
