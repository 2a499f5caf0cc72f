//! The nodes round a junction, among which a plan's stores are chosen.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use joinbench_model::{Instance, LeastCosts, Node, Table};
use joinbench_pairs::HopPrice;
use ordered_float::OrderedFloat;

use crate::draft::Draft;

/// A zone has room for this many times what is stored, and then this many nodes more.
const ROOMINESS: u64 = 6;
const MARGIN: usize = 100;

/// Nodes have places in the zone, counted outward from its centre.
pub(crate) struct Zone<'a> {
    instance: &'a Instance,
    nodes: Vec<Node>,
    /// For each place, the links that leave it.
    links: Vec<Vec<Hop>>,
}

/// How the choice of one store allows for those that follow.
#[derive(Clone, Copy)]
pub(crate) struct Greed {
    /// The weight of a path to a new store. It is below 1 if later stores may use that path too.
    pub(crate) reluctance: f64,
    /// A way home costs (1 + s) to this power times as much, once a share s of the table leaves its
    /// tree at the same node. It is 0 where prices do not rise with wear.
    pub(crate) crowding: i32,
}

#[derive(Clone, Copy)]
struct Hop {
    to: usize,
    cost: f64,
    price: f64,
}

/// The cheapest ways to each place from a set of places, which may grow.
struct Ways {
    lengths: Vec<f64>,
    /// The price of the way, and of its last hop. An origin has neither.
    prices: Vec<[f64; 2]>,
    previous: Vec<usize>,
    origins: Vec<usize>,
}

impl<'a> Zone<'a> {
    /// The zone includes every node of `centre`.
    pub(crate) fn new(instance: &'a Instance, centre: &[Node], held: u64, step: HopPrice) -> Self {
        let (network, mut room) = (&instance.network, 0u64);
        let mut outward = LeastCosts::new(network, centre);
        let mut nodes: Vec<Node> = outward.by_ref().take(centre.len() - 1).collect();
        while let Some(node) = (room / ROOMINESS < held).then(|| outward.next()).flatten() {
            room = room.saturating_add(instance.memory(node).min(held));
            nodes.push(node);
        }
        nodes.extend(outward.take(MARGIN));
        let places: HashMap<Node, usize> = nodes.iter().copied().zip(0..).collect();
        let links = nodes.iter().map(|&from| {
            let hop =
                |(to, cost)| Some(Hop { to: *places.get(&to)?, cost, price: step(from, to, cost) });
            network.links(from).filter_map(hop).collect()
        });
        Zone { instance, links: links.collect(), nodes }
    }

    /// Stores `tables`, and grows the trees that must probe them from the nodes that those share.
    ///
    /// It keeps filling the node where a tuple costs least: for its results, for its way home, and
    /// for its share of the path that brings the probing trees there. `results` prices each node's
    /// route to the sink.
    pub(crate) fn place(
        &self,
        draft: &mut Draft,
        tables: &[Table],
        results: &[f64],
        Greed { reluctance, crowding }: Greed,
    ) {
        let query = &self.instance.query;
        let (held, found, sent) =
            (query.held(draft.stored), query.found(draft.stored), query.sent());
        let mut left = Table::BOTH.map(|t| if tables.contains(&t) { held[t.index()] } else { 0 });
        let all = (left[0] + left[1]) as f64;
        let found: f64 = tables.iter().map(|table| found[table.index()]).sum();
        // A tuple is routed home from the nearest node of its tree, which is taken to be by this way.
        let (mut homeward, mut travellers) = (Ways::new(self), 0.0);
        if let [table] = *tables {
            homeward.add(self, self.on_trees(draft, &[table]), |hop| hop.cost);
            travellers = sent[table.index()];
        }
        let keeping = |place: usize, leaving: &[f64]| {
            let crowded = (1.0 + leaving[homeward.origins[place]]).powi(crowding);
            let way = travellers * homeward.prices[place][0] * crowded;
            (found * results[self.nodes[place]] + way) / all
        };
        let mut leaving = vec![0.0; self.nodes.len()];
        let probers: Vec<Table> = tables.iter().map(|table| table.other()).collect();
        let probes: f64 = probers.iter().map(|table| sent[table.index()]).sum();
        let used = |node| draft.stores.get(node).map_or(0, |[r, s]| r + s);
        let mut rooms: Vec<u64> =
            self.nodes.iter().map(|node| self.instance.memory(*node) - used(node)).collect();
        let mut ways = Ways::new(self);
        ways.add(self, self.on_trees(draft, &probers), |hop| hop.price);
        while left != [0; 2] {
            let price = |place: usize| {
                let tuples = rooms[place].min(left[0] + left[1]) as f64;
                let path = reluctance * probes * ways.lengths[place] / tuples;
                OrderedFloat(keeping(place, &leaving) + path)
            };
            let places = (0..rooms.len()).filter(|&place| rooms[place] > 0);
            let store = places.min_by_key(|&place| price(place)).expect("a zone has room");
            let path = ways.path_to(store);
            for (&place, prober) in
                path.iter().flat_map(|place| probers.iter().map(move |t| (place, t)))
            {
                let tree = &mut draft.trees[prober.index()];
                if !tree.contains(self.nodes[place]) {
                    tree.attach(self.nodes[place], self.nodes[ways.previous[place]]);
                    draft.price += sent[prober.index()] * ways.prices[place][1];
                }
            }
            ways.add(self, path, |hop| hop.price);
            for table in tables.iter().map(|table| table.index()) {
                let quota = rooms[store].min(left[table]);
                (rooms[store], left[table]) = (rooms[store] - quota, left[table] - quota);
                draft.stores.entry(self.nodes[store]).or_default()[table] += quota;
                draft.price += quota as f64 * keeping(store, &leaving);
                leaving[homeward.origins[store]] += quota as f64 / all;
            }
        }
    }

    /// The places that are on the trees of all of these tables.
    fn on_trees(&self, draft: &Draft, tables: &[Table]) -> Vec<usize> {
        let is_on =
            |&place: &usize| tables.iter().all(|&t| draft.tree(t).contains(self.nodes[place]));
        (0..self.nodes.len()).filter(is_on).collect()
    }
}

impl Ways {
    fn new(zone: &Zone) -> Ways {
        let places = zone.nodes.len();
        Ways {
            lengths: vec![f64::INFINITY; places],
            prices: vec![[0.0; 2]; places],
            previous: (0..places).collect(),
            origins: (0..places).collect(),
        }
    }

    /// Adds origins, and shortens every way that they can, by Dijkstra's algorithm.
    fn add(&mut self, zone: &Zone, origins: Vec<usize>, length: impl Fn(&Hop) -> f64) {
        let mut frontier = BinaryHeap::new();
        for origin in origins {
            (self.lengths[origin], self.prices[origin], self.previous[origin]) =
                (0.0, [0.0; 2], origin);
            self.origins[origin] = origin;
            frontier.push(Reverse((OrderedFloat(0.0), origin)));
        }
        while let Some(Reverse((OrderedFloat(so_far), from))) = frontier.pop() {
            if so_far > self.lengths[from] {
                continue;
            }
            for hop in &zone.links[from] {
                let onward = so_far + length(hop);
                // The earliest node wins a tie, as it does for a tuple's real way home.
                let is_earlier = zone.nodes[from] < zone.nodes[self.previous[hop.to]];
                let wins_tie = onward == self.lengths[hop.to] && so_far < onward && is_earlier;
                if onward < self.lengths[hop.to] || wins_tie {
                    (self.lengths[hop.to], self.previous[hop.to]) = (onward, from);
                    self.prices[hop.to] = [self.prices[from][0] + hop.price, hop.price];
                    self.origins[hop.to] = self.origins[from];
                    frontier.push(Reverse((OrderedFloat(onward), hop.to)));
                }
            }
        }
    }

    /// The places on the way to `end`, in order and without the origin.
    fn path_to(&self, end: usize) -> Vec<usize> {
        let back = std::iter::successors(Some(end), |&place| Some(self.previous[place]));
        let mut path: Vec<usize> =
            back.take_while(|&place| self.previous[place] != place).collect();
        path.reverse();
        path
    }
}
