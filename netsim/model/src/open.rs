//! Plans that say who stores what, and where each table goes.

mod error;
mod keys;
mod sharing;
#[cfg(test)]
mod tests;
mod validation;

use std::collections::BTreeMap;

pub use self::error::OpenPlanError;
pub use self::keys::{KeyHash, RecordedKeys};
use crate::{Node, Stored, Table};

/// A plan outside the paper's class. A result is routed to the sink from the node that stores its
/// older tuple.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpenPlan {
    /// What it keeps in the nodes' memory.
    pub stored: Stored,
    /// The parts that share out the keys. A plan of more than one part needs an equality.
    pub parts: Vec<OpenPart>,
}

/// The join of a share of the keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpenPart {
    /// The share of the tuples that have its keys. A plan's shares add up to 1.
    pub share: f64,
    /// With real readings and several parts, the values that it joins, as the readings spell them.
    pub keys: Option<Vec<String>>,
    /// Each node's quotas for R and for S. Tuples find homes in proportion to them.
    pub stores: BTreeMap<Node, [u64; 2]>,
    /// The way of R's tuples through this part, and then that of S's.
    pub flows: [OpenFlow; 2],
}

/// The way of one table's tuples through a part.
///
/// A tuple is routed to the entry and crosses every link of the tree. If its home is off the tree,
/// it is routed there from the tree's node with the cheapest route.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenFlow {
    /// The node that tuples are routed to. Without an entry they go from source to home, which is
    /// allowed only if the other table is not stored.
    pub entry: Option<Node>,
    /// The links that each tuple crosses, in any order and direction. They must reach each node
    /// that stores the other table.
    pub tree: Vec<[Node; 2]>,
}

impl OpenPlan {
    /// A plan of these parts.
    pub fn new(stored: Stored, parts: Vec<OpenPart>) -> Self {
        OpenPlan { stored, parts }
    }

    /// The nodes with a quota in any part, ascending.
    pub fn storing_nodes(&self) -> Vec<Node> {
        let stores = self.parts.iter().flat_map(|part| &part.stores);
        let mut nodes: Vec<Node> =
            stores.filter(|(_, quotas)| **quotas != [0; 2]).map(|(&node, _)| node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// The same plan under another numbering of the nodes.
    pub fn renumbered(&self, number: impl Fn(Node) -> Node) -> OpenPlan {
        let flow = |flow: &OpenFlow| OpenFlow {
            entry: flow.entry.map(&number),
            tree: flow.tree.iter().map(|ends| ends.map(&number)).collect(),
        };
        let part = |part: &OpenPart| OpenPart {
            share: part.share,
            keys: part.keys.clone(),
            stores: part.stores.iter().map(|(&node, &quotas)| (number(node), quotas)).collect(),
            flows: part.flows.each_ref().map(flow),
        };
        OpenPlan::new(self.stored, self.parts.iter().map(part).collect())
    }
}

impl OpenPart {
    /// A part that names no keys.
    pub fn new(share: f64, stores: BTreeMap<Node, [u64; 2]>, flows: [OpenFlow; 2]) -> Self {
        OpenPart { share, keys: None, stores, flows }
    }

    /// The sum of a table's quotas.
    pub fn room(&self, table: Table) -> u64 {
        self.stores.values().map(|quotas| quotas[table.index()]).fold(0, u64::saturating_add)
    }

    /// The nodes that store a table, ascending, each with σ: its share of the table's quotas.
    pub fn homes(&self, table: Table) -> impl Iterator<Item = (Node, f64)> + '_ {
        let room = self.room(table) as f64;
        let homes = self.stores.iter().filter(move |(_, quotas)| quotas[table.index()] > 0);
        homes.map(move |(&node, quotas)| (node, quotas[table.index()] as f64 / room))
    }
}

impl OpenFlow {
    /// Tuples enter `tree` at `entry`.
    pub fn new(entry: Node, tree: Vec<[Node; 2]>) -> Self {
        OpenFlow { entry: Some(entry), tree }
    }

    /// The entry and the nodes of the tree, ascending.
    pub fn nodes(&self) -> Vec<Node> {
        let mut nodes: Vec<Node> = self.tree.iter().flatten().copied().chain(self.entry).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }
}
