//! Who pays the cost: the tuples that each link is expected to carry in a round.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::dataflow::{Flow, Part};
use joinbench_model::{Dataflow, Instance, Node, Subgraph, Table};
use joinbench_routing::{Router, Routes};

use crate::{fetch_load, nearest_on_tree};

/// The expected frames a round over one directed link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// The node that sends the frames.
    pub from: Node,
    /// The node that receives them.
    pub to: Node,
    /// Every attempt counts, so this is the tuples times the link's cost.
    pub frames: f64,
}

/// What is being sent over a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cargo {
    /// The tuples of this table, on their way to probe the other table or to be stored.
    Tuples(Table),
    /// The results that were found where this table is stored.
    Results(Table),
}

/// The load of a plan that loses nothing, link by link in ascending order.
///
/// The frames sum to the cost, with any fetch, except for a region's stored static table. The cost takes that
/// table to cross half of the tree, while here each tuple goes only as far as its home.
pub fn traffic(instance: &Instance, router: &Router, dataflow: &Dataflow) -> Vec<Traffic> {
    let mut links: BTreeMap<[Node; 2], f64> = BTreeMap::new();
    expected_load(instance, router, dataflow, |_, hop, tuples| {
        *links.entry(hop).or_default() += tuples;
        1.0
    });
    fetch_load(instance, router, |hop, tuples| *links.entry(hop).or_default() += tuples);
    let traffic = |([from, to], tuples): ([Node; 2], f64)| {
        let cost = instance.network.link_cost(from, to).expect("tuples cross only links");
        Traffic { from, to, frames: tuples * cost }
    };
    links.into_iter().map(traffic).collect()
}

/// Follows one round of a plan at its expected rates, and returns the share of the results that
/// reach the sink. A semi-join's [`fetch_load`] is left out, as no plan can change it.
///
/// `cross(cargo, [from, to], tuples)` is told of each crossing of a link, and answers with the
/// share of those tuples that arrive. A tuple that is dropped loads no later link.
pub fn expected_load(
    instance: &Instance,
    router: &Router,
    dataflow: &Dataflow,
    cross: impl FnMut(Cargo, [Node; 2], f64) -> f64,
) -> f64 {
    let (query, mut to_sink) = (&instance.query, router.to(instance.sink));
    let (found, held) = (query.found(dataflow.stored), query.held(dataflow.stored));
    let mut round = Round { instance, router, cross };
    let (mut pairs, mut delivered) = (0.0, 0.0);
    for part in &dataflow.parts {
        let reach = Table::BOTH.map(|table| round.carry(part, table));
        for table in Table::BOTH {
            let (own, other) = (table.index(), table.other().index());
            for (home, share) in homes(part, table) {
                let met = reach[own][&home] * reach[other][&home];
                let results = met * part.share * share * found[own];
                let due = part.share * share * held[own] as f64 * query.tuples[other] as f64;
                let arrived = round.route(Cargo::Results(table), &mut to_sink, home, results);
                (pairs, delivered) = (pairs + due, delivered + due * met * arrived);
            }
        }
    }
    delivered / pairs
}

/// The nodes that store a table, each with its share of the part's tuples.
fn homes(part: &Part, table: Table) -> impl Iterator<Item = (Node, f64)> + Clone {
    let stores = part.stores.iter().map(move |store| (store.node, store.shares[table.index()]));
    stores.filter(|&(_, share)| share > 0.0)
}

/// For each node that some of a table's tuples are bound for, the chance that they get there.
type Reach = HashMap<Node, f64>;

struct Round<'a, Cross> {
    instance: &'a Instance,
    router: &'a Router,
    cross: Cross,
}

impl<Cross: FnMut(Cargo, [Node; 2], f64) -> f64> Round<'_, Cross> {
    /// Takes a part's share of a table over its tree and to its homes.
    fn carry(&mut self, part: &Part, table: Table) -> Reach {
        let (cargo, homes) = (Cargo::Tuples(table), homes(part, table));
        let tuples = part.share * self.instance.query.sent()[table.index()];
        match &part.flows[table.index()] {
            Flow::AtRest => homes.map(|(home, _)| (home, 1.0)).collect(),
            Flow::Direct => {
                homes.map(|(home, share)| (home, self.enter(table, home, share * tuples))).collect()
            }
            Flow::Deal { entry, over } => {
                let mut beyond: HashMap<Node, f64> = homes.collect();
                for [parent, child] in over.tree_from(*entry).into_iter().rev() {
                    let below = *beyond.entry(child).or_default();
                    *beyond.entry(parent).or_default() += below;
                }
                let entered = self.enter(table, *entry, tuples);
                self.descend(cargo, over, (*entry, entered), |child| beyond[&child] * tuples)
            }
            Flow::Flood { entry, over } => {
                let roots: Vec<(Node, f64)> = match *entry {
                    Some(entry) => vec![(entry, self.enter(table, entry, tuples))],
                    None => self.instance.source_shares(table).collect(),
                };
                let mut reach = Reach::new();
                for root in roots {
                    for (node, chance) in self.descend(cargo, over, root, |_| tuples) {
                        *reach.entry(node).or_default() += chance;
                    }
                }
                let is_off_tree =
                    |(home, _): &(Node, f64)| over.nodes().binary_search(home).is_err();
                for (home, share) in homes.filter(is_off_tree) {
                    let exit = nearest_on_tree(self.router, over.nodes(), home);
                    let (exit, _) = exit.expect("a tree has its entry");
                    let (mut routes, chance) = (self.router.to(home), reach[&exit]);
                    let arrived = self.route(cargo, &mut routes, exit, chance * share * tuples);
                    reach.insert(home, chance * arrived);
                }
                reach
            }
        }
    }

    /// Routes some of a table's tuples from its sources to `end`, and returns the share that arrive.
    fn enter(&mut self, table: Table, end: Node, tuples: f64) -> f64 {
        let (mut routes, cargo) = (self.router.to(end), Cargo::Tuples(table));
        let sources = self.instance.source_shares(table);
        let send = |(source, share): (Node, f64)| {
            share * self.route(cargo, &mut routes, source, share * tuples)
        };
        sources.map(send).sum()
    }

    /// Takes tuples down a tree from its root, which they reach with the given chance.
    /// `bound_for(node)` tuples would cross the link into each node if none were dropped.
    fn descend(
        &mut self,
        cargo: Cargo,
        over: &Subgraph,
        root: (Node, f64),
        bound_for: impl Fn(Node) -> f64,
    ) -> Reach {
        let mut reach = Reach::from([root]);
        for [parent, child] in over.tree_from(root.0) {
            let chance = reach[&parent];
            let arrived = (self.cross)(cargo, [parent, child], chance * bound_for(child));
            reach.insert(child, chance * arrived);
        }
        reach
    }

    /// Routes tuples from `start` along `routes`, and returns the share that arrive.
    fn route(&mut self, cargo: Cargo, routes: &mut Routes, start: Node, tuples: f64) -> f64 {
        let path = routes.path(start).unwrap_or_default();
        let hops = path.windows(2).map(|hop| [hop[0], hop[1]]);
        hops.fold(1.0, |left, hop| left * (self.cross)(cargo, hop, left * tuples))
    }
}
