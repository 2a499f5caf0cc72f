//! The regions of some sizes with some nodes required and others ruled out: bounding them by dual
//! ascent, making a plan among them, and dividing them.

use std::cmp::Ordering;

use joinbench_model::{Node, Workload};
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;

use crate::bound_tables::BoundTables;
use crate::candidate::Candidate;
use crate::digraph::Digraph;
use crate::dual_ascent::{Dual, SteinerProblem};
use crate::limits::Allowance;
use crate::size_bounds::{SizeBounds, Terms};

/// The most prices tried in one search.
const PRICES: usize = 32;
/// The search for a price starts with a step of half a level, and ends below this many levels.
const FINEST_STEP: f64 = 0.1;
/// Reduction is repeated while it leaves less than this share of the nodes.
const WORTH_REPEATING: f64 = 0.8;

/// A node that the region may hold.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) node: Node,
    pub(crate) is_required: bool,
    /// Whether each table may enter here.
    pub(crate) is_entry: [bool; 2],
}

#[derive(Clone)]
pub(crate) struct Subproblem {
    /// None of its placements that beat the best plan costs less.
    pub(crate) bounds: SizeBounds,
    pub(crate) workload: Workload,
    /// The first is the root, and is required.
    pub(crate) members: Vec<Member>,
    /// The best λ so far.
    pub(crate) price: Option<f64>,
}

impl Subproblem {
    /// Some plans, and subproblems that hold every other placement of this one below `cutoff`.
    pub(crate) fn divide(
        mut self,
        tables: &BoundTables<'_>,
        cutoff: f64,
        allowance: &Allowance<'_>,
    ) -> (Vec<Candidate>, Vec<Subproblem>) {
        let hops = self.graph(tables).paths(|_, _| 1.0).costs;
        allowance.add(2 * self.members.len());
        let (largest, mut plans) = (self.bounds.largest() as f64, Vec::new());
        let mut is_feasible = self.retain(cutoff, |slot, _| hops[slot] < largest);
        // One price often removes most nodes, which makes the search for a better one quick.
        let mut prices = 1;
        while is_feasible {
            let problem = self.steiner_problem(tables, cutoff);
            let Some((dual, slack)) = self.best_dual(tables, &problem, prices, cutoff, allowance)
            else {
                break;
            };
            allowance.add(4 * self.members.len());
            let before = self.members.len();
            plans.extend(self.plans(tables, &problem, &dual));
            if before == self.bounds.smallest {
                break;
            }
            is_feasible = self.reduce(&problem, &dual, slack, cutoff);
            let left = self.members.len();
            let is_stuck =
                left > self.bounds.smallest && left as f64 >= WORTH_REPEATING * before as f64;
            if is_feasible && is_stuck && std::mem::replace(&mut prices, PRICES) == PRICES {
                let parts = self.branch(tables, &plans[plans.len() - 2], cutoff);
                return (plans, parts);
            }
        }
        (plans, Vec::new())
    }

    fn graph(&self, tables: &BoundTables<'_>) -> Digraph {
        Digraph::new(tables.network, self.members.iter().map(|member| member.node).collect())
    }

    fn weight(&self) -> f64 {
        self.workload.results / self.bounds.smallest as f64
    }

    fn route(&self, tables: &BoundTables<'_>, table: usize, member: &Member) -> Option<f64> {
        let hops = tables.hops.from_table[table][member.node];
        member.is_entry[table].then(|| self.workload.tuples[table] * hops)
    }

    /// The least and the most that a table's route can cost.
    fn route_range(&self, tables: &BoundTables<'_>, table: usize) -> [f64; 2] {
        let routes = self.members.iter().filter_map(|each| self.route(tables, table, each));
        routes
            .fold([f64::INFINITY, 0.0], |[least, most], cost| [lesser(least, cost), cost.max(most)])
    }

    fn steiner_problem(&self, tables: &BoundTables<'_>, cutoff: f64) -> SteinerProblem {
        let members = || self.members.iter();
        let route = |table, member| self.route(tables, table, member).unwrap_or(f64::INFINITY);
        let [r, s] = [0, 1].map(|table| members().map(|member| route(table, member)).collect());
        // The results cost at least J times the anchor's level.
        let routes = self.route_range(tables, 0)[0] + self.route_range(tables, 1)[0];
        let spare = cutoff - routes - self.workload.per_link * (self.bounds.smallest - 1) as f64;
        let anchor = |member: &Member| match self.workload.results * tables.levels.of(member.node) {
            results if results < spare => 0.0,
            _ => f64::INFINITY,
        };
        SteinerProblem {
            graph: self.graph(tables),
            size: self.bounds.smallest,
            per_link: self.workload.per_link,
            results: members().map(|each| self.weight() * tables.levels.of(each.node)).collect(),
            routes: [r, s, members().map(anchor).collect()],
            is_required: members().map(|member| member.is_required).collect(),
        }
    }

    /// Raises the bounds. Returns the best dual and what its bound lacks, unless nothing is left.
    ///
    /// The bound is nearly concave in the price, so a pattern search finds a good one.
    fn best_dual(
        &mut self,
        tables: &BoundTables<'_>,
        problem: &SteinerProblem,
        prices: usize,
        cutoff: f64,
        allowance: &Allowance<'_>,
    ) -> Option<(Dual, f64)> {
        let [r, s] = [0, 1].map(|table| self.route_range(tables, table));
        let routes = Some(r[0] + s[0]).filter(|routes| routes.is_finite())?;
        let has_unit_costs = tables.network.has_unit_costs();
        let is_integral = has_unit_costs && r[0] == r[1] && s[0] == s[1];
        let terms = Terms { workload: &self.workload, routes, is_integral, cutoff };
        let level = self.weight() + if has_unit_costs { 0.0 } else { problem.per_link / 8.0 };
        let rim =
            || *problem.results.clone().select_nth_unstable_by(problem.size - 1, f64::total_cmp).1;

        let (mut price, mut best) = (self.price.unwrap_or_else(rim), None::<Dual>);
        let (mut step, mut has_turned, mut is_bracketed) = (0.5f64, false, false);
        let mut slack = f64::INFINITY;
        for _ in 0..prices {
            let dual = problem.ascend(price, self.bounds.needed(&terms, price));
            self.bounds.raise(&terms, price, dual.bound);
            allowance.add(dual.evaluations);
            let lack = |dual: &Dual| self.bounds.needed(&terms, dual.price) - dual.bound;
            let own = Some(lack(&dual)).filter(|&lack| lack > 0.0)?;
            slack = best.as_ref().map_or(slack, lack);
            if own < slack {
                has_turned = best.is_some();
                step *= if is_bracketed || !has_turned { 1.0 } else { 2.0 };
                (best, slack, self.price) = (Some(dual), own, Some(price));
            } else if has_turned {
                (step, has_turned, is_bracketed) = (step / 2.0, false, true);
            } else {
                (step, has_turned) = (-step, true);
            }
            if step.abs() < FINEST_STEP || allowance.take(0).is_none() {
                break;
            }
            price = self.price? + step * level;
        }
        Some((best?, slack))
    }

    /// Fixes whatever has a reduced cost of `slack` or more. Returns whether a region may be left.
    fn reduce(&mut self, problem: &SteinerProblem, dual: &Dual, slack: f64, cutoff: f64) -> bool {
        let costs = problem.graph.paths(|arc, _| dual.arcs[arc]).costs;
        self.retain(cutoff, |slot, member| {
            member.is_required |= dual.prizes[slot] >= slack;
            member.is_entry = [0, 1].map(|table| costs[slot] + dual.routes[table][slot] < slack);
            costs[slot] < slack
        })
    }

    /// Keeps the members that `keep` accepts, and the sizes that they can make. Returns whether a
    /// region may be left.
    fn retain(&mut self, cutoff: f64, mut keep: impl FnMut(usize, &mut Member) -> bool) -> bool {
        let (mut slots, mut is_feasible) = (0.., true);
        self.members.retain_mut(|member| {
            let is_kept = slots.next().is_some_and(|slot| keep(slot, member));
            is_feasible &= is_kept || !member.is_required;
            is_kept
        });
        let required = self.members.iter().filter(|member| member.is_required).count();
        let Some(bounds) = self.bounds.within(required..=self.members.len(), cutoff) else {
            return false;
        };
        if required == bounds.largest() {
            self.members.retain(|member| member.is_required);
        }
        self.narrow(bounds);
        is_feasible
    }

    /// The price follows the weight of a level.
    fn narrow(&mut self, bounds: SizeBounds) {
        let ratio = self.bounds.smallest as f64 / bounds.smallest as f64;
        (self.bounds, self.price) = (bounds, self.price.map(|price| price * ratio));
    }

    /// Follows the arcs that the ascent has paid for: to the entries and the required nodes, and
    /// for the first plan also to the prizes that fit. If only k nodes are left, they are the plan.
    fn plans(
        &self,
        tables: &BoundTables<'_>,
        problem: &SteinerProblem,
        dual: &Dual,
    ) -> Vec<Candidate> {
        let nudge = |arc: usize, head: usize| {
            let link = problem.per_link * problem.graph.arcs[arc].1;
            1e-4 * (problem.excess(head, dual.price) + link + 0.01 * self.weight())
        };
        let paths = problem.graph.paths(|arc, head| dual.arcs[arc] + nudge(arc, head));
        let slots = || (0..self.members.len()).filter(|&slot| paths.costs[slot].is_finite());
        let entries = dual.routes.iter().filter_map(|routes| {
            slots().min_by_key(|&slot| OrderedFloat(paths.costs[slot] + routes[slot]))
        });
        let is_needed =
            |&slot: &usize| problem.is_required[slot] || self.members.len() == problem.size;
        let mut prizes: Vec<usize> = slots().filter(|&slot| dual.prizes[slot] > 0.0).collect();
        prizes.sort_by_key(|&slot| OrderedFloat(problem.results[slot]));

        let size = self.bounds.most_promising();
        let mut is_taken = vec![false; self.members.len()];
        is_taken[0] = true;
        let mut join = |nodes: &mut Vec<Node>, end: usize, most: usize| {
            let way = std::iter::successors(Some(end), |&slot| Some(paths.parents[slot]));
            let way: Vec<usize> = way.take_while(|&slot| !is_taken[slot]).collect();
            if nodes.len() + way.len() <= most {
                way.iter().for_each(|&slot| is_taken[slot] = true);
                nodes.extend(way.iter().map(|&slot| self.members[slot].node));
            }
        };
        let mut bare = vec![self.members[0].node];
        slots().filter(is_needed).chain(entries).for_each(|end| join(&mut bare, end, usize::MAX));
        let mut full = bare.clone();
        prizes.into_iter().for_each(|end| join(&mut full, end, size));
        let complete = |nodes: Vec<Node>| Candidate::complete(tables, &self.workload, &nodes, size);
        [full, bare].map(complete).into()
    }

    /// Divides by a table's route, into those cheaper than the plan's, equal and dearer. Once both
    /// are fixed, it halves the sizes. At one size, it divides by a node on which the bound and the plan may disagree.
    fn branch(self, tables: &BoundTables<'_>, plan: &Candidate, cutoff: f64) -> Vec<Subproblem> {
        let is_planned = |member: &Member| plan.nodes.binary_search(&member.node).is_ok();
        let routes = |table: usize| {
            let this = &self;
            this.members.iter().filter_map(move |at| Some((at, this.route(tables, table, at)?)))
        };
        let spread = |&table: &usize| {
            let [least, most] = self.route_range(tables, table);
            OrderedFloat(most - least)
        };
        let table = std::cmp::max_by_key(0, 1, spread);
        if spread(&table).0 > 0.0 {
            let ranked = routes(table).map(|(at, cost)| (!is_planned(at), OrderedFloat(cost)));
            let (_, OrderedFloat(pivot)) = ranked.min().expect("routes that differ exist");
            let part = |side: Ordering| {
                let mut part = self.clone();
                for member in &mut part.members {
                    let route = self.route(tables, table, member);
                    member.is_entry[table] =
                        route.is_some_and(|cost| cost.total_cmp(&pivot) == side);
                }
                part.members.iter().any(|member| member.is_entry[table]).then_some(part)
            };
            let sides = [Ordering::Equal, Ordering::Less, Ordering::Greater];
            return sides.into_iter().filter_map(part).collect();
        }
        let (smallest, largest) = (self.bounds.smallest, self.bounds.largest());
        if smallest < largest {
            let middle = smallest.midpoint(largest);
            let half = |sizes| {
                let mut part = self.clone();
                part.narrow(self.bounds.within(sizes, cutoff)?);
                Some(part)
            };
            return [smallest..=middle, middle + 1..=largest]
                .into_iter()
                .filter_map(half)
                .collect();
        }
        // The bound counts on the prizes, and may pay only part of a dear node.
        let doubt = |&slot: &usize| {
            let member = &self.members[slot];
            let above = self.weight() * tables.levels.of(member.node) - self.price.unwrap_or(0.0);
            (OrderedFloat(if is_planned(member) { above } else { -above }), is_planned(member))
        };
        let free = (0..self.members.len()).filter(|&slot| !self.members[slot].is_required);
        let slot = free.max_by_key(doubt).expect("more than k nodes are left, and fewer required");
        let (mut with, mut without) = (self.clone(), self);
        with.members[slot].is_required = true;
        without.members.remove(slot);
        vec![with, without]
    }
}
