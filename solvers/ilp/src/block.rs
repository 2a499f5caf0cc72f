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
//! Every row is homogeneous in x_z, so blocks combine into one program with Σ x_z = 1.

use std::collections::HashSet;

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
        let chosen: Vec<Variable> = (patch.nodes.iter())
            .map(|&node| {
                let cost = costs.hop_price() * (costs.level(node) - lowest);
                program.binary(format!("{prefix}x{node}"), cost)
            })
            .collect();
        program.columns[chosen[0]].cost = costs.spread() + costs.workload.results * lowest;
        let others = (costs.size - 1) as f64;
        program.require(times(1.0, &chosen[1..]).chain([(chosen[0], -others)]), Equal, 0.0);
        for table in Table::BOTH {
            self.reach_entry(program, &chosen, table, prefix);
        }
        self.connect(program, &chosen, prefix);
        chosen
    }

    fn reach_entry(&self, program: &mut Program, chosen: &[Variable], table: Table, prefix: &str) {
        let costs = self.patch.map(|node| self.costs.entry(table, node));
        let cheapest = least(costs.iter().copied());
        program.columns[chosen[0]].cost += cheapest;
        let flow = self.flow(program, &format!("{prefix}to{table}"));
        for (slot, node) in self.patch.nodes.iter().enumerate() {
            let mut balance: Vec<_> = flow.net(slot).collect();
            // The anchor is always in the region, so no dearer entry is ever needed.
            if slot == 0 || costs[slot] < costs[0] {
                let name = format!("{prefix}entry{table}{node}");
                balance.push((program.real(name, costs[slot] - cheapest), -1.0));
            }
            if slot == 0 {
                balance.push((chosen[0], 1.0));
            } else {
                let through = times(1.0, &flow.into[slot]).chain([(chosen[slot], -1.0)]);
                program.require(through, AtMost, 0.0);
            }
            program.require(balance, Equal, 0.0);
        }
    }

    fn connect(&self, program: &mut Program, chosen: &[Variable], prefix: &str) {
        let flow = self.flow(program, &format!("{prefix}supply"));
        for slot in 1..self.patch.len() {
            program.require(flow.net(slot).chain([(chosen[slot], -1.0)]), Equal, 0.0);
            let capacity = (self.costs.size - self.patch.depths[slot]) as f64;
            let through = times(1.0, &flow.into[slot]).chain([(chosen[slot], -capacity)]);
            program.require(through, AtMost, 0.0);
            let parents = self.parents(slot).map(|parent| (chosen[parent], -1.0));
            program.require(parents.chain([(chosen[slot], 1.0)]), AtMost, 0.0);
        }
    }

    /// The slots that can precede `slot` in a breadth-first tree of a region.
    fn parents(&self, slot: usize) -> impl Iterator<Item = usize> {
        let Patch { links, depths, .. } = &self.patch;
        links[slot].iter().copied().filter(move |&parent| match depths[slot] {
            0 => false,
            1 => parent == 0,
            _ => depths[parent] + 1 < self.costs.size,
        })
    }

    fn flow(&self, program: &mut Program, name: &str) -> Flow {
        let nodes = &self.patch.nodes;
        let empty = vec![Vec::new(); nodes.len()];
        let mut flow = Flow { into: empty.clone(), out_of: empty };
        for to in 0..nodes.len() {
            for from in self.parents(to) {
                let link = program.real(format!("{name}{}_{}", nodes[from], nodes[to]), 0.0);
                flow.out_of[from].push(link);
                flow.into[to].push(link);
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
