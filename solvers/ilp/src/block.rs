//! The integer program of one *block*: the regions with one workload, one size k and one anchor z.
//!
//! ```text
//! Σ x_v = k·x_z                                    x_v = 1 if v is in the region
//! in(v) − out(v) = e_v,   in(v) ≤ x_v              for each table: one unit from z to its entry
//! in(v) − out(v) = x_v,   in(v) ≤ (k − depth)·x_v  the supply: one unit from z to every node
//! ```
//!
//! The supply alone would make the region connected, but a fraction of a node can carry it. The two
//! unit flows charge in full for the paths to the entries, which is what makes the relaxation tight.
//!
//! Where links differ in cost, t_uv = 1 if the tree leads from u to v, and pays that link's surcharge:
//!
//! ```text
//! Σ_u t_uv = x_v,   t_uv + t_vu ≤ x_u              each flow keeps to the tree
//! ```
//!
//! Where memories differ, a block also has a range [M₁, M₂] for its room M. Then u = M₁/M, and
//! w_v = u·x_v by McCormick's inequalities, which are exact for a binary x. Node v holds the share
//! m_v·w_v/M₁ of the tuples:
//!
//! ```text
//! Σ m_v·w_v = M₁·x_z,   u = w_z
//! ```
//!
//! Every row is homogeneous in x_z, so blocks combine into one program with Σ x_z = 1.

use std::collections::{BTreeMap, HashSet};

use joinbench_model::{Node, Table};

use crate::costs::Costs;
use crate::patch::Patch;
use crate::program::Relation::{AtMost, Equal};
use crate::program::{Program, Variable, times};
use crate::reduction::least;

/// The anchor is slot 0 of the patch.
pub(crate) struct Block<'a> {
    pub(crate) costs: Costs<'a>,
    pub(crate) patch: Patch,
}

/// A link in the direction away from the anchor.
struct Arc {
    from: usize,
    to: usize,
    surcharge: f64,
    /// Its t, where links differ in cost.
    in_tree: Option<Variable>,
}

/// A flow's variables on the links into and out of each slot.
struct Flow {
    into: Vec<Vec<Variable>>,
    out_of: Vec<Vec<Variable>>,
}

impl<'a> Block<'a> {
    /// The block on those of `nodes` that a region can reach from the anchor.
    pub(crate) fn on(costs: Costs<'a>, anchor: Node, nodes: impl Iterator<Item = Node>) -> Self {
        let nodes: HashSet<Node> = nodes.collect();
        let is_allowed = |node| nodes.contains(&node);
        Block { costs, patch: Patch::around(costs.network(), anchor, costs.size - 1, is_allowed) }
    }

    /// Adds the block, and returns each slot's x. Names begin with `prefix`.
    ///
    /// The anchor's x carries the cost that all these regions share, so other costs are small.
    pub(crate) fn formulate(&self, program: &mut Program, prefix: &str) -> Vec<Variable> {
        let Block { costs, patch } = self;
        let lowest = costs.level(patch.nodes[0]);
        let hop_price = if costs.rooms.is_none() { costs.hop_price() } else { 0.0 };
        let chosen: Vec<Variable> = (patch.nodes.iter())
            .map(|&node| {
                program.binary(format!("{prefix}x{node}"), hop_price * (costs.level(node) - lowest))
            })
            .collect();
        program.columns[chosen[0]].cost = costs.spread() + costs.workload.results * lowest;
        let others = (costs.size - 1) as f64;
        program.require(times(1.0, &chosen[1..]).chain([(chosen[0], -others)]), Equal, 0.0);

        let mut rows = Rows { block: self, program, prefix, chosen, arcs: self.arcs() };
        if rows.arcs.iter().any(|arc| arc.surcharge > 0.0) {
            rows.choose_tree();
        }
        Table::BOTH.into_iter().for_each(|table| rows.reach_entry(table));
        rows.connect();
        if let Some(rooms) = costs.rooms {
            rows.share_out(rooms);
        }
        rows.chosen
    }

    /// The arcs that some minimum spanning tree of each region keeps to. A node's parent may as
    /// well be the anchor, unless its link to another is cheaper.
    fn arcs(&self) -> Vec<Arc> {
        let Patch { links, depths, .. } = &self.patch;
        let mut arcs = Vec::new();
        for (to, links) in links.iter().enumerate().skip(1) {
            let direct =
                links.iter().find(|&&(from, _)| from == 0).map_or(f64::INFINITY, |it| it.1);
            let is_needed = |&&(from, surcharge): &&(usize, f64)| {
                from == 0 || (surcharge < direct && depths[from] + 1 < self.costs.size)
            };
            let arc = |&(from, surcharge)| Arc { from, to, surcharge, in_tree: None };
            arcs.extend(links.iter().filter(is_needed).map(arc));
        }
        arcs
    }
}

/// A block that is being written into a program.
struct Rows<'a> {
    block: &'a Block<'a>,
    program: &'a mut Program,
    prefix: &'a str,
    chosen: Vec<Variable>,
    /// Ascending by where they lead to.
    arcs: Vec<Arc>,
}

impl Rows<'_> {
    fn choose_tree(&mut self) {
        let (Block { costs, patch }, prefix) = (self.block, self.prefix);
        let mut by_link = BTreeMap::<[usize; 2], Vec<Variable>>::new();
        let mut into = vec![Vec::new(); patch.len()];
        for Arc { from, to, surcharge, in_tree } in &mut self.arcs {
            let name = format!("{prefix}tree{}_{}", patch.nodes[*from], patch.nodes[*to]);
            let variable = self.program.binary(name, costs.workload.per_link * *surcharge);
            by_link.entry([*from.min(to), *from.max(to)]).or_default().push(variable);
            into[*to].push(variable);
            *in_tree = Some(variable);
        }
        for (into, &x) in into.iter().zip(&self.chosen).skip(1) {
            self.program.require(times(1.0, into).chain([(x, -1.0)]), Equal, 0.0);
        }
        for (ends, ways) in by_link.iter().filter(|(ends, _)| ends[0] != 0) {
            for x in ends.map(|end| self.chosen[end]) {
                self.program.require(times(1.0, ways).chain([(x, -1.0)]), AtMost, 0.0);
            }
        }
    }

    fn reach_entry(&mut self, table: Table) {
        let (Block { costs, patch }, prefix) = (self.block, self.prefix);
        let costs = patch.map(|node| costs.entry(table, node));
        let cheapest = least(costs.iter().copied());
        self.program.columns[self.chosen[0]].cost += cheapest;
        let flow = self.flow(&format!("to{table}"), |_| 1.0);
        for (slot, node) in patch.nodes.iter().enumerate() {
            let mut balance: Vec<_> = flow.net(slot).collect();
            // The anchor is always in the region, so no dearer entry is ever needed.
            if slot == 0 || costs[slot] < costs[0] {
                let name = format!("{prefix}entry{table}{node}");
                balance.push((self.program.real(name, costs[slot] - cheapest), -1.0));
            }
            balance.extend((slot == 0).then_some((self.chosen[0], 1.0)));
            if !balance.is_empty() {
                self.program.require(balance, Equal, 0.0);
            }
        }
    }

    fn connect(&mut self) {
        let Block { costs, patch } = self.block;
        let flow = self.flow("supply", |slot| (costs.size - patch.depths[slot]) as f64);
        for (slot, &x) in self.chosen.iter().enumerate().skip(1) {
            self.program.require(flow.net(slot).chain([(x, -1.0)]), Equal, 0.0);
        }
        for arcs in self.arcs.chunk_by(|a, b| a.to == b.to).filter(|arcs| arcs[0].in_tree.is_none())
        {
            let parents = arcs.iter().map(|arc| (self.chosen[arc.from], -1.0));
            self.program.require(parents.chain([(self.chosen[arcs[0].to], 1.0)]), AtMost, 0.0);
        }
    }

    fn share_out(&mut self, [least, most]: [f64; 2]) {
        let (Block { costs, patch }, prefix) = (self.block, self.prefix);
        let (lowest, least_share, x_z) =
            (costs.level(patch.nodes[0]), least / most, self.chosen[0]);
        let (mut shares, mut anchor) = (vec![(x_z, -1.0)], None);
        for (&node, &x) in patch.nodes.iter().zip(&self.chosen) {
            let share = costs.memory(node) / least;
            if share == 0.0 && anchor.is_some() {
                continue;
            }
            let cost = costs.workload.results * share * (costs.level(node) - lowest);
            let w = self.program.real(format!("{prefix}w{node}"), cost);
            shares.push((w, share));
            self.program.require([(w, 1.0), (x, -1.0)], AtMost, 0.0);
            self.program.require([(x, least_share), (w, -1.0)], AtMost, 0.0);
            if let Some(u) = anchor {
                self.program.require(
                    [(w, 1.0), (u, -1.0), (x_z, least_share), (x, -least_share)],
                    AtMost,
                    0.0,
                );
                self.program.require([(u, 1.0), (w, -1.0), (x_z, -1.0), (x, 1.0)], AtMost, 0.0);
            }
            anchor = anchor.or(Some(w));
        }
        self.program.require(shares.into_iter().filter(|&(_, share)| share != 0.0), Equal, 0.0);
    }

    /// A flow of which at most `capacity` enters a slot, and only over the tree or into the region.
    fn flow(&mut self, name: &str, capacity: impl Fn(usize) -> f64) -> Flow {
        let (nodes, prefix) = (&self.block.patch.nodes, self.prefix);
        let empty = vec![Vec::new(); nodes.len()];
        let mut flow = Flow { into: empty.clone(), out_of: empty };
        for arcs in self.arcs.chunk_by(|a, b| a.to == b.to) {
            for &Arc { from, to, in_tree, .. } in arcs {
                let link =
                    self.program.real(format!("{prefix}{name}{}_{}", nodes[from], nodes[to]), 0.0);
                flow.out_of[from].push(link);
                flow.into[to].push(link);
                if let Some(in_tree) = in_tree {
                    self.program.require([(link, 1.0), (in_tree, -capacity(to))], AtMost, 0.0);
                }
            }
            if let Arc { to, in_tree: None, .. } = arcs[0] {
                let through = times(1.0, &flow.into[to]).chain([(self.chosen[to], -capacity(to))]);
                self.program.require(through, AtMost, 0.0);
            }
        }
        flow
    }
}

impl Flow {
    /// in(slot) − out(slot).
    fn net(&self, slot: usize) -> impl Iterator<Item = (Variable, f64)> {
        times(1.0, &self.into[slot]).chain(times(-1.0, &self.out_of[slot]))
    }
}
