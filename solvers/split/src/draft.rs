//! A pair of trees in a zone, which can be edited, priced and restored in time near its size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::Node;
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;

use crate::demand::Demand;
use crate::quotas::{Quotas, Store};
use crate::trees::Trees;
use crate::zone::Zone;

/// A node of one table's tree, and so a possible home of the other table.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub node: Node,
    /// The cost of the other table's route to it.
    way_home: f64,
}

pub(crate) struct Draft<'a> {
    pub zone: &'a Zone<'a>,
    demand: Demand,
    /// Each table's nodes, in no order.
    pub members: [Vec<Member>; 2],
    /// Whether each table's tree contains each node.
    pub is_member: [Vec<bool>; 2],
    /// The tables and nodes that were added or removed since the last commit.
    edits: Vec<(usize, Node)>,
    committed: [Vec<Member>; 2],
    /// The costs of the minimum spanning trees: as committed, and as last priced.
    spans: [[f64; 2]; 2],
    quotas: Quotas,
    unreached: Vec<bool>,
    pending: Vec<Node>,
}

impl<'a> Draft<'a> {
    /// Starts from these trees, as edits that are still to be priced and committed.
    pub fn new(zone: &'a Zone<'a>, trees: &Trees) -> Self {
        let nobody = vec![false; zone.nodes.len()];
        let mut draft = Draft {
            zone,
            demand: trees.demand,
            members: Default::default(),
            is_member: [nobody.clone(), nobody.clone()],
            edits: Vec::new(),
            committed: Default::default(),
            spans: Default::default(),
            quotas: Quotas::default(),
            unreached: nobody,
            pending: Vec::new(),
        };
        for table in 0..2 {
            trees.nodes[table].iter().for_each(|&node| draft.toggle(table, zone.local(node)));
        }
        draft
    }

    pub fn trees(&self) -> Trees {
        let nodes = |members: &Vec<Member>| {
            members.iter().map(|member| self.zone.nodes[member.node]).collect()
        };
        Trees::new(self.demand, self.members.each_ref().map(nodes))
    }

    /// Adds a node to a table's tree, or removes it.
    pub fn toggle(&mut self, table: usize, node: Node) {
        self.is_member[table][node] ^= true;
        self.edits.push((table, node));
        let members = &mut self.members[table];
        if self.is_member[table][node] {
            members.push(Member { node, way_home: f64::NAN });
        } else {
            members.retain(|member| member.node != node);
        }
    }

    /// Keeps the edits, which must have been priced.
    pub fn commit(&mut self) {
        self.edits.clear();
        self.committed.clone_from(&self.members);
        self.spans[0] = self.spans[1];
    }

    pub fn revert(&mut self) {
        self.edits.drain(..).for_each(|(table, node)| self.is_member[table][node] ^= true);
        self.members.clone_from(&self.committed);
    }

    /// The cost with the best quotas, or `None` if a tree is not connected or they lack room.
    pub fn price(&mut self) -> Option<f64> {
        let mut cost = 0.0;
        for table in 0..2 {
            let is_edited = self.edits.iter().any(|edit| edit.0 == table);
            self.spans[1][table] = if is_edited { self.span(table)? } else { self.spans[0][table] };
            let entries = self.members[table]
                .iter()
                .map(|member| self.zone.sites[member.node].approach[table]);
            let to_entry = entries.reduce(lesser).unwrap_or(0.0);
            cost += self.demand.tuples[table] * (to_entry + self.spans[1][table]);
        }
        (0..2).for_each(|table| self.update_ways_home(table));
        self.list_stores();
        Some(cost + self.quotas.solve(self.demand.held)?)
    }

    /// The cost of a minimum spanning tree of a table's nodes, if they have one.
    fn span(&mut self, table: usize) -> Option<f64> {
        let (members, network, unreached) =
            (&self.members[table], &self.zone.network, &mut self.unreached);
        let first = members.first()?.node;
        members.iter().for_each(|member| unreached[member.node] = true);
        let mut span = 0.0;
        if network.has_unit_costs() {
            unreached[first] = false;
            self.pending.push(first);
            while let Some(node) = self.pending.pop() {
                self.pending.extend(
                    network.neighbours(node).filter(|&next| std::mem::take(&mut unreached[next])),
                );
            }
            span = (members.len() - 1) as f64;
        } else {
            let mut frontier = BinaryHeap::from([Reverse((OrderedFloat(0.0), first))]);
            while let Some(Reverse((link, node))) = frontier.pop() {
                if std::mem::take(&mut unreached[node]) {
                    span += link.0;
                    let onward = network.links(node).filter(|&(next, _)| unreached[next]);
                    frontier.extend(onward.map(|(next, link)| Reverse((OrderedFloat(link), next))));
                }
            }
        }
        let strays = members.iter().filter(|member| std::mem::take(&mut unreached[member.node]));
        (strays.count() == 0).then_some(span)
    }

    /// A home's way is sought afresh only if it is new, or started at a node that was removed.
    fn update_ways_home(&mut self, table: usize) {
        if self.demand.held[table] == 0 {
            return;
        }
        let [r, s] = &mut self.members;
        let (tree, homes) = if table == 0 { (&*r, s) } else { (&*s, r) };
        for home in homes {
            if tree.is_empty() {
                home.way_home = self.zone.sites[home.node].from_table[table];
                continue;
            }
            for &(_, node) in self.edits.iter().filter(|edit| edit.0 == table) {
                let way = self.zone.known_route(node, home.node);
                if way <= home.way_home {
                    home.way_home = if self.is_member[table][node] { way } else { f64::NAN };
                }
            }
            if home.way_home.is_nan() {
                let nodes = tree.iter().map(|member| member.node);
                home.way_home = self.zone.way_home(home.node, nodes, &self.is_member[table]);
            }
        }
    }

    fn list_stores(&mut self) {
        let (demand, sites, stores) = (&self.demand, &self.zone.sites, &mut self.quotas.stores);
        let price = |table: usize, may_store: bool, way_home: f64, node: Node| match may_store
            && demand.held[table] > 0
        {
            true => demand.price(table, way_home, sites[node].to_sink),
            false => f64::INFINITY,
        };
        stores.clear();
        for &Member { node, way_home } in &self.members[0] {
            let prices =
                [price(0, self.is_member[1][node], 0.0, node), price(1, true, way_home, node)];
            stores.push(Store { memory: sites[node].memory, prices });
        }
        for &Member { node, way_home } in
            self.members[1].iter().filter(|member| !self.is_member[0][member.node])
        {
            let prices = [price(0, true, way_home, node), f64::INFINITY];
            stores.push(Store { memory: sites[node].memory, prices });
        }
    }
}
