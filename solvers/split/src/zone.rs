//! The nodes near a pair of trees, numbered apart, with the costs of the routes among them.

use std::cell::OnceCell;
use std::sync::Arc;

use joinbench_model::{LeastCosts, Network, Node, RouteFinder, Routing};
use joinbench_planner::Problem;
use joinbench_routing::{Router, hop_distances};

use crate::trees::Trees;

/// The hops by which trees can move in one zone.
const MARGIN: u32 = 3;
/// The routes among so many nodes take 64 MB.
const MAX_NODES: usize = 4000;

/// What a move needs to know of a node. Pairs list R, then S.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub memory: u64,
    /// By the route alone, and by the cheapest approach.
    pub from_table: [f64; 2],
    pub approach: [f64; 2],
    pub to_sink: f64,
}

pub(crate) struct Zone<'a> {
    problem: &'a Problem,
    /// Each of its nodes as one of the whole network. They ascend.
    pub nodes: Vec<Node>,
    pub network: Arc<Network>,
    pub sites: Vec<Site>,
    /// Least-cost routes are sought inside the zone, which is quick and never too cheap.
    inner_router: Option<Router>,
    /// By destination and start.
    routes: Vec<OnceCell<Box<[f32]>>>,
}

impl<'a> Zone<'a> {
    /// Takes in the trees, the ways between them and the nearest other nodes, unless the first
    /// two are already too many.
    pub fn around(problem: &'a Problem, trees: &Trees) -> Option<Self> {
        let (whole, hops) = (problem.network(), problem.hop_tables());
        let mut core = trees.nodes.concat();
        for table in 0..2 {
            let mut search = LeastCosts::new(whole, &trees.nodes[table]);
            let ways = trees.nodes[1 - table].iter().filter_map(|&home| search.path_to(home));
            core.extend(ways.flatten());
        }
        let depths = hop_distances(whole, &core);
        let mut nodes: Vec<Node> = whole.nodes().filter(|&node| depths[node] <= MARGIN).collect();
        nodes.sort_by_key(|&node| depths[node]);
        if nodes.get(MAX_NODES).is_some_and(|&node| depths[node] == 0) {
            return None;
        }
        nodes.truncate(MAX_NODES);
        nodes.sort_unstable();

        let network = Arc::new(whole.subnetwork(&nodes));
        let site = |&node: &Node| Site {
            memory: problem.instance.memory(node),
            from_table: [hops.from_table[0][node], hops.from_table[1][node]],
            approach: [0, 1].map(|table| problem.reach_costs().costs(table)[node]),
            to_sink: hops.cost_to_sink[node],
        };
        let inner_router = || Router::new(Arc::clone(&network), Routing::Etx);
        Some(Zone {
            problem,
            sites: nodes.iter().map(site).collect(),
            inner_router: problem.router.is_least_cost().then(inner_router),
            routes: vec![OnceCell::new(); nodes.len()],
            network,
            nodes,
        })
    }

    /// The zone's number for one of the whole network's nodes, which must be in it.
    pub fn local(&self, node: Node) -> Node {
        self.nodes.partition_point(|&other| other < node)
    }

    /// The cost of the route from each node to `home`.
    #[inline]
    pub fn routes_to(&self, home: Node) -> &[f32] {
        self.routes[home].get_or_init(|| self.measure(home))
    }

    fn measure(&self, home: Node) -> Box<[f32]> {
        let rounded = |cost: Option<f64>| cost.map_or(f32::INFINITY, |cost| cost as f32);
        if let Some(router) = &self.inner_router {
            let mut routes = router.to(home);
            return self.network.nodes().map(|node| rounded(routes.cost(node))).collect();
        }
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
