//! What it costs to move one tuple or one result.

use std::collections::HashSet;

use joinbench_model::{LeastCosts, Network, Node, OpenFlow, Table};
use joinbench_routing::HopTables;

/// A path is spelled out in a tree only if it saves more than this share of the route's cost.
const ROUNDING: f64 = 1e-12;

/// The price of one tuple's hop from a node to its neighbour, given the cost of their link. It must
/// be finite and at least zero, and may differ between the two directions.
pub type HopPrice<'a> = &'a (dyn Fn(Node, Node, f64) -> f64 + Sync);

/// The costs of an open plan's routes and links, for one tuple or one result.
pub struct Costs<'a> {
    network: &'a Network,
    /// Without it, a hop costs what its link does.
    hop: Option<HopPrice<'a>>,
    entries: [Vec<f64>; 2],
    reach: [Reach; 2],
    to_sink: Vec<f64>,
}

/// The cheapest ways from a table's sources to every node.
struct Reach {
    costs: Vec<f64>,
    /// Each node's place in the search. A path that is traced back through ever earlier nodes
    /// cannot circle among hops that cost nothing.
    order: Vec<u32>,
}

impl<'a> Costs<'a> {
    /// Costs in transmissions, as the evaluator counts them.
    pub fn of(network: &'a Network, hops: &HopTables) -> Self {
        Costs::new(network, hops.from_table.clone(), hops.cost_to_sink.clone(), None)
    }

    /// Costs at other prices, such as those of the nodes' energy.
    ///
    /// For each table, `entries` gives the mean price of routing a tuple to each node. It is
    /// infinite where the table may not enter, but must be finite somewhere. `to_sink` gives the
    /// price of routing a result from each node.
    pub fn priced(
        network: &'a Network,
        entries: [Vec<f64>; 2],
        to_sink: Vec<f64>,
        hop: HopPrice<'a>,
    ) -> Self {
        Costs::new(network, entries, to_sink, Some(hop))
    }

    fn new(
        network: &'a Network,
        entries: [Vec<f64>; 2],
        to_sink: Vec<f64>,
        hop: Option<HopPrice<'a>>,
    ) -> Self {
        let reach = |table: usize| {
            let step = |from, to, link| hop.map_or(link, |hop| hop(from, to, link));
            let origins = entries[table].iter().copied().enumerate();
            let mut search = LeastCosts::priced(network, origins, step);
            let mut order = vec![u32::MAX; network.node_count()];
            search.by_ref().zip(0..).for_each(|(node, place)| order[node] = place);
            Reach { costs: search.into_costs(), order }
        };
        let reach = rayon::join(|| reach(0), || reach(1)).into();
        Costs { network, hop, entries, reach, to_sink }
    }

    /// The network that these costs are for.
    pub fn network(&self) -> &'a Network {
        self.network
    }

    /// Whether hops have prices of their own, in place of their links' costs.
    pub fn is_priced(&self) -> bool {
        self.hop.is_some()
    }

    /// The cost of one hop over a link whose own cost is `link`.
    #[inline]
    pub fn hop(&self, from: Node, to: Node, link: f64) -> f64 {
        self.hop.map_or(link, |hop| hop(from, to, link))
    }

    /// h(T, v) for every node v: the mean cost of the routes to it from the table's sources.
    pub fn entries(&self, table: Table) -> &[f64] {
        &self.entries[table.index()]
    }

    /// g_T(v) for every node v: the least cost of a route to any entry and a path from there to v.
    pub fn reach(&self, table: Table) -> &[f64] {
        &self.reach[table.index()].costs
    }

    /// h(v, Q) for every node v: the cost of a result's route from it to the sink.
    pub fn to_sink(&self) -> &[f64] {
        &self.to_sink
    }

    /// The path by which a table [reaches](Self::reach) `node`, from its entry to that node.
    pub fn path(&self, table: Table, node: Node) -> Vec<Node> {
        let (Reach { costs, order }, entries) = (&self.reach[table.index()], self.entries(table));
        let back = |&at: &Node| {
            if entries[at] <= costs[at] * (1.0 + ROUNDING) {
                return None;
            }
            let leads_here = |&(from, link): &(Node, f64)| {
                order[from] < order[at] && costs[from] + self.hop(from, at, link) == costs[at]
            };
            self.network.links(at).find(leads_here).map(|(from, _)| from)
        };
        let mut path: Vec<Node> = std::iter::successors(Some(node), back).collect();
        path.reverse();
        path
    }

    /// The cheapest flow that takes a table to both `stores`. Each link of its tree leads from a
    /// parent to its child, and comes after the link into that parent.
    pub fn flow(&self, table: Table, stores: [Node; 2]) -> OpenFlow {
        let backward = |to, from, link| self.hop(from, to, link);
        let mut ways =
            stores.map(|store| LeastCosts::priced(self.network, [(store, 0.0)], backward));
        // The first store can serve as the fork, so a better fork is no further from the second.
        let (mut fork, reach) = (stores[0], self.reach(table));
        let apart = ways[1].cost(fork);
        let mut least = reach[fork] + apart;
        let mut near = LeastCosts::priced(self.network, [(stores[1], 0.0)], backward);
        while let Some(node) = near.next().filter(|&node| near.cost(node) < apart) {
            let cost = reach[node] + ways[0].cost(node) + near.cost(node);
            if cost < least {
                (fork, least) = (node, cost);
            }
        }
        let stem = self.path(table, fork);
        let (entry, mut tree) = (stem[0], Vec::new());
        let branches = ways.each_mut().map(|way| {
            way.path_to(fork).expect("the network is connected").into_iter().rev().collect()
        });
        let mut visited = HashSet::from([entry]);
        for path in std::iter::once(stem).chain(branches) {
            let links = path.windows(2).map(|ends| [ends[0], ends[1]]);
            tree.extend(links.filter(|&[_, child]| visited.insert(child)));
        }
        OpenFlow::new(entry, tree)
    }
}
