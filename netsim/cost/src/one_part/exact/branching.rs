//! One depth-first pass over the choices of stores, which finds the best plan up to a ceiling.
//!
//! A branch orders one table's candidates by their bounds. Its i-th child takes the i-th candidate
//! as a store and bars all later ones, and one more child bars them all. Every set of stores so
//! falls to exactly one child. The late children have high bounds, and the early ones have few
//! candidates, so both kinds end soon.

use joinbench_model::{Node, OpenPlan};

use super::choice::{Choice, Zones};
use super::lookahead::{Candidate, Rest};
use super::steiner::Terminal;
use super::{Budget, MAX_STORES, just_below};

/// The steps that pricing and sorting one candidate count for, beside its scan of the zone.
const CANDIDATE_STEPS: usize = 150;

/// Keeps rounding from dropping a node of a tree whose plan is just within the ceiling.
const LENIENCE: f64 = 1.0 - 1e-12;

/// The record of a pass.
pub(super) struct Pass {
    /// Branches with a higher bound are cut. It falls when a plan is found.
    pub ceiling: f64,
    /// The least bound of any branch that was cut.
    pub least_cut: f64,
    /// The least bound of any branch that was left because it had too many stores.
    pub least_left: f64,
    pub best: Option<(OpenPlan, f64)>,
}

impl Pass {
    fn keeps(&mut self, bound: f64) -> bool {
        let is_kept = bound <= self.ceiling && bound.is_finite();
        if !is_kept {
            self.least_cut = self.least_cut.min(bound);
        }
        is_kept
    }
}

/// A candidate, with the bounds for making it a full store and a partial one.
struct Child {
    node: Node,
    memory: u64,
    full: f64,
    partial: f64,
}

/// Its methods give `None` when the budget runs out.
pub(super) struct Branching<'a, 'b> {
    pub choice: Choice<'a>,
    pub pass: &'b mut Pass,
    pub budget: &'b mut Budget,
}

impl Branching<'_, '_> {
    /// Explores every completion that adds stores only where `is_open`, by table and node.
    pub fn explore(&mut self, zones: &Zones, is_open: &[Vec<bool>; 2]) -> Option<()> {
        let (choice, results) = (&self.choice, self.choice.results());
        let candidates = [0, 1].map(|table| {
            let is_allowed =
                |node: Node| is_open[table][node] || choice.partial[table].contains(&node);
            choice.candidates(table, zones, is_allowed)
        });
        let steps = [0, 1].map(|t| (candidates[t].len() + 1) * (zones[t].len() + CANDIDATE_STEPS));
        self.budget.spend(steps[0] + steps[1])?;
        let rests =
            [0, 1].map(|t| Rest::new(choice.left(t), choice.cost(t, &zones[t]), &candidates[t]));
        let bound = results + rests[0].bound(&rests[1]);
        if !self.pass.keeps(bound) {
            return Some(());
        }
        let zones = [0, 1].map(|table| {
            let (own, other) = (&rests[table], &rests[1 - table]);
            let besides = results + own.results() + other.own_cost(own);
            let (sent, through) = (choice.sent[table], choice.trees[table].through());
            let nodes = zones[table].iter().copied();
            nodes
                .filter(|&node| self.pass.keeps(LENIENCE * (besides + sent * through[node])))
                .collect()
        });
        let mut children = [0, 1].map(|table| {
            let open = candidates[table].iter().filter(|candidate| is_open[table][candidate.node]);
            self.children(table, open, &rests)
        });
        let mut is_open = is_open.each_ref().map(|nodes| vec![false; nodes.len()]);
        let tables = (0..2).filter(|&table| !children[table].is_empty());
        let Some(table) = tables.min_by_key(|&table| children[table].len()) else {
            return self.settle(&zones);
        };
        if self.choice.store_count() >= MAX_STORES {
            self.pass.least_left = self.pass.least_left.min(bound);
            return Some(());
        }
        children[1 - table].iter().for_each(|child| is_open[1 - table][child.node] = true);
        children[table].sort_by(|a, b| a.full.min(a.partial).total_cmp(&b.full.min(b.partial)));

        let partial = self.choice.partial[table].iter().map(|&node| self.choice.free(node));
        let (mut room, left) = (partial.fold(0, u64::saturating_add), self.choice.left(table));
        if room >= left {
            self.explore(&zones, &is_open)?;
        }
        for child in &children[table] {
            room = room.saturating_add(child.memory);
            if room >= left && zones[1 - table].binary_search(&child.node).is_ok() {
                self.take(table, child, &zones, &is_open)?;
            }
            is_open[table][child.node] = true;
        }
        Some(())
    }

    /// The candidates that can be a store of a plan within the ceiling.
    fn children<'c>(
        &mut self,
        table: usize,
        candidates: impl Iterator<Item = &'c Candidate>,
        rests: &[Rest; 2],
    ) -> Vec<Child> {
        let (choice, results) = (&self.choice, self.choice.results());
        let child = |candidate: &Candidate| {
            let &Candidate { node, memory, .. } = candidate;
            let bound = |is_possible: bool, quota: u64| match is_possible {
                true => results + rests[table].bound_with(&rests[1 - table], candidate, quota),
                false => f64::INFINITY,
            };
            // Whatever is chosen later, a way of storing that is not possible now stays so.
            let full = bound(choice.may_fill(table, node), memory);
            let partial = bound(choice.may_part_fill(table, node), choice.unit);
            Child { node, memory, full, partial }
        };
        candidates
            .map(child)
            .filter(|child| self.pass.keeps(child.full.min(child.partial)))
            .collect()
    }

    /// Explores the plans in which a child's node stores the table.
    fn take(
        &mut self,
        table: usize,
        child: &Child,
        zones: &Zones,
        is_open: &[Vec<bool>; 2],
    ) -> Option<()> {
        if !self.pass.keeps(child.full.min(child.partial)) {
            return Some(());
        }
        let store = Terminal::Store(child.node);
        self.choice.trees[1 - table].push(store, &zones[1 - table], self.budget)?;
        if self.pass.keeps(child.full) {
            self.choice.assign((table, child.node, child.memory), zones, self.budget)?;
            self.explore(zones, is_open)?;
            self.choice.unassign();
        }
        if self.pass.keeps(child.partial) {
            self.choice.partial[table].push(child.node);
            self.explore(zones, is_open)?;
            self.choice.partial[table].pop();
        }
        self.choice.trees[1 - table].pop();
        Some(())
    }

    /// Gives the partial stores their quotas, once no store can be added.
    ///
    /// A solution without a cycle has a store that takes either all that is left of its table or
    /// all that is free on its node. Trying each store first so finds every basic solution.
    fn settle(&mut self, zones: &Zones) -> Option<()> {
        let choice = &self.choice;
        let cost = choice.results() + choice.cost(0, &zones[0]) + choice.cost(1, &zones[1]);
        if !self.pass.keeps(cost) {
            return Some(());
        }
        if choice.left(0) == 0 && choice.left(1) == 0 {
            (self.pass.best, self.pass.ceiling) =
                (Some((choice.plan(zones), cost)), just_below(cost));
        }
        for table in 0..2 {
            for node in self.choice.partial[table].clone() {
                let quota = self.choice.left(table).min(self.choice.free(node));
                if quota > 0 {
                    self.choice.assign((table, node, quota), zones, self.budget)?;
                    self.settle(zones)?;
                    self.choice.unassign();
                }
            }
        }
        Some(())
    }
}
