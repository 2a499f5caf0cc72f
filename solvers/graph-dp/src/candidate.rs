//! Real regions: completing a set of nodes, and scoring it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use joinbench_model::{Node, Placement, Workload};
use ordered_float::OrderedFloat;

use crate::bound_tables::BoundTables;

/// A connected set with room for the join. Each table enters it where that is cheapest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) cost: f64,
    /// Ascending.
    pub(crate) nodes: Vec<Node>,
    pub(crate) workload: Workload,
}

/// All that a region's cost depends on.
#[derive(Clone, Copy)]
pub(crate) struct Totals {
    /// h(R, entry) and h(S, entry).
    pub(crate) entries: [f64; 2],
    pub(crate) tree: f64,
    /// Σ share(v)·h(v, Q), and Σ share(v).
    pub(crate) load: f64,
    pub(crate) shares: f64,
    pub(crate) room: u64,
}

impl Totals {
    pub(crate) const EMPTY: Totals =
        Totals { entries: [f64::INFINITY; 2], tree: 0.0, load: 0.0, shares: 0.0, room: 0 };

    pub(crate) fn of(
        tables: &BoundTables<'_>,
        nodes: impl Iterator<Item = Node>,
        tree: f64,
    ) -> Self {
        nodes.fold(Totals { tree, ..Totals::EMPTY }, |totals, node| totals.with(tables, node, 0.0))
    }

    /// With one more node, on a link that costs `link`.
    #[inline]
    pub(crate) fn with(self, tables: &BoundTables<'_>, node: Node, link: f64) -> Totals {
        Totals {
            entries: [0, 1]
                .map(|table| self.entries[table].min(tables.hops.from_table[table][node])),
            tree: self.tree + link,
            load: self.load + tables.share(node) * tables.levels.of(node),
            shares: self.shares + tables.share(node),
            room: self.room.saturating_add(tables.instance.memory(node)),
        }
    }

    /// Eq. 1.
    #[inline]
    pub(crate) fn cost(&self, workload: &Workload) -> f64 {
        let routes = workload.tuples[0] * self.entries[0] + workload.tuples[1] * self.entries[1];
        routes + workload.per_link * self.tree + workload.results * self.load / self.shares
    }
}

impl Candidate {
    pub(crate) fn new(tables: &BoundTables<'_>, workload: &Workload, mut nodes: Vec<Node>) -> Self {
        nodes.sort_unstable();
        let tree = match tables.network.has_unit_costs() {
            true => (nodes.len() - 1) as f64,
            false => tables.network.spanning_tree(&nodes).iter().map(|link| link.cost).sum(),
        };
        let cost = Totals::of(tables, nodes.iter().copied(), tree).cost(workload);
        Candidate { cost, nodes, workload: *workload }
    }

    /// Grows a connected skeleton until it has `size` nodes and room, each time by the neighbour
    /// whose link and results cost least for each tuple that it can hold.
    pub(crate) fn complete(
        tables: &BoundTables<'_>,
        workload: &Workload,
        skeleton: &[Node],
        size: usize,
    ) -> Candidate {
        let (instance, held) = (tables.instance, workload.held);
        let rank = |(node, link): (Node, f64)| {
            let (memory, level) = (instance.memory(node).min(held) as f64, tables.levels.of(node));
            let price = workload.per_link * link / memory + workload.results * level / held as f64;
            Reverse((OrderedFloat(price), OrderedFloat(level), node))
        };
        let mut members = HashSet::new();
        let mut nodes: Vec<Node> =
            skeleton.iter().copied().filter(|&at| members.insert(at)).collect();
        let mut room = instance.room(nodes.iter().copied());
        let (mut frontier, mut expanded) = (BinaryHeap::new(), 0);
        while nodes.len() < size || room < held {
            let links = nodes[expanded..].iter().flat_map(|&node| tables.network.links(node));
            frontier.extend(links.map(rank));
            expanded = nodes.len();
            let Some(Reverse((.., next))) = frontier.pop() else { break };
            if members.insert(next) {
                nodes.push(next);
                room = room.saturating_add(instance.memory(next));
            }
        }
        Candidate::new(tables, workload, nodes)
    }

    /// Drops the leaves that store nothing, where that costs no more. Such a relay can tie with the
    /// route that it replaces, and the plan is easier to read without it.
    pub(crate) fn without_idle_relays(mut self, tables: &BoundTables<'_>) -> Candidate {
        loop {
            let tree = tables.network.spanning_tree(&self.nodes);
            let mut ends: Vec<Node> = tree.iter().flat_map(|link| link.ends).collect();
            ends.sort_unstable();
            let leaves = ends.chunk_by(Node::eq).filter(|same| same.len() == 1).map(|one| one[0]);
            let without = |relay: Node| {
                let rest = self.nodes.iter().copied().filter(|&node| node != relay);
                Candidate::new(tables, &self.workload, rest.collect())
            };
            let relays = leaves.filter(|&leaf| tables.instance.memory(leaf) == 0);
            match relays.map(without).find(|smaller| smaller.cost <= self.cost) {
                Some(smaller) => self = smaller,
                None => return self,
            }
        }
    }

    pub(crate) fn placement(&self, tables: &BoundTables<'_>) -> Placement {
        let entries = tables.hops.from_table.each_ref().map(|from| {
            let cheapest = self.nodes.iter().min_by_key(|&&node| OrderedFloat(from[node]));
            *cheapest.expect("a region has nodes")
        });
        Placement::new(self.nodes.clone(), entries, self.workload.stored)
    }
}
