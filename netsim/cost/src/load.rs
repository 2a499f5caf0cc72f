//! Who pays the cost: the frames that each link carries in a round.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::dataflow::{Flow, Part};
use joinbench_model::{Dataflow, Instance, Node, Placement, Table};
use joinbench_routing::Router;

use crate::nearest_on_tree;

/// The expected frames a round over one directed link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// The sender.
    pub from: Node,
    /// The receiver.
    pub to: Node,
    /// Every attempt counts, so this is the tuples times the link's cost.
    pub frames: f64,
}

/// The [`traffic`] of a valid placement.
pub fn expected_traffic(
    instance: &Instance,
    router: &Router,
    placement: &Placement,
) -> Vec<Traffic> {
    traffic(instance, router, &Dataflow::of_region(instance, placement))
}

/// The load of a plan, link by link in ascending order.
///
/// The frames sum to the cost, but for a region's stored static table. The cost takes that to
/// cross half of the tree, while here each tuple goes only as far as its home.
pub fn traffic(instance: &Instance, router: &Router, dataflow: &Dataflow) -> Vec<Traffic> {
    let mut loads = Loads { router, links: BTreeMap::new() };
    let found = instance.query.found(dataflow.stored);
    let results = dataflow.parts.iter().flat_map(|part| {
        part.stores.iter().map(move |store| {
            (store.node, part.share * (found[0] * store.shares[0] + found[1] * store.shares[1]))
        })
    });
    loads.route(results, instance.sink);
    for part in &dataflow.parts {
        for table in Table::BOTH {
            let tuples = part.share * instance.query.sent()[table.index()];
            loads.carry(part, table, instance.sources(table), tuples);
        }
    }
    let traffic = |((from, to), tuples): ((Node, Node), f64)| {
        let cost = instance.network.link_cost(from, to).expect("tuples cross only links");
        Traffic { from, to, frames: tuples * cost }
    };
    loads.links.into_iter().map(traffic).collect()
}

/// The tuples that cross each directed link.
struct Loads<'a> {
    router: &'a Router,
    links: BTreeMap<(Node, Node), f64>,
}

impl Loads<'_> {
    fn carry(&mut self, part: &Part, table: Table, sources: &[Node], tuples: f64) {
        let from_sources =
            |tuples: f64| sources.iter().map(move |&node| (node, tuples / sources.len() as f64));
        let homes =
            part.stores.iter().map(|store| (store.node, tuples * store.shares[table.index()]));
        let homes = homes.filter(|&(_, tuples)| tuples > 0.0);
        match &part.flows[table.index()] {
            Flow::AtRest => {}
            Flow::Direct => homes.for_each(|(home, tuples)| self.route(from_sources(tuples), home)),
            Flow::Deal { entry, over } => {
                self.route(from_sources(tuples), *entry);
                let mut beyond: HashMap<Node, f64> = homes.collect();
                for [parent, child] in over.tree_from(*entry).into_iter().rev() {
                    let tuples = beyond.get(&child).copied().unwrap_or(0.0);
                    *beyond.entry(parent).or_default() += tuples;
                    self.cross(parent, child, tuples);
                }
            }
            Flow::Flood { entry, over } => {
                entry.iter().for_each(|&entry| self.route(from_sources(tuples), entry));
                let roots = if entry.is_some() { entry.as_slice() } else { sources };
                for [parent, child] in roots.iter().flat_map(|&root| over.tree_from(root)) {
                    self.cross(parent, child, tuples / roots.len() as f64);
                }
                for (home, tuples) in
                    homes.filter(|(home, _)| over.nodes().binary_search(home).is_err())
                {
                    let exit = nearest_on_tree(self.router, over.nodes(), home);
                    self.route(exit.map(|(exit, _)| (exit, tuples)), home);
                }
            }
        }
    }

    /// Routes some tuples from each of `starts` to `end`.
    fn route(&mut self, starts: impl IntoIterator<Item = (Node, f64)>, end: Node) {
        let mut routes = self.router.to(end);
        for (start, tuples) in starts {
            for hop in routes.path(start).unwrap_or_default().windows(2) {
                self.cross(hop[0], hop[1], tuples);
            }
        }
    }

    fn cross(&mut self, from: Node, to: Node, tuples: f64) {
        *self.links.entry((from, to)).or_default() += tuples;
    }
}
