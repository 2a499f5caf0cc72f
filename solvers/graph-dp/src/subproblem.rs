//! The regions of one size with some nodes required and others ruled out: bounding them by dual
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
    pub(crate) bound: f64,
    pub(crate) workload: Workload,
    pub(crate) size: usize,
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
        let size = self.size as f64;
        let mut is_feasible = self.retain(|slot, _| hops[slot] < size);
        while is_feasible {
            let (problem, cutoff) = (self.steiner_problem(tables), self.rounded(tables, cutoff));
            let dual = self.best_dual(tables, &problem, cutoff, allowance);
            (self.bound, self.price) = (self.bound.max(dual.bound), Some(dual.price));
            if self.bound >= cutoff {
                break;
            }
            allowance.add(4 * self.members.len());
            let (before, plans) = (self.members.len(), self.plans(tables, &problem, &dual));
            if before == self.size {
                return (plans, Vec::new());
            }
            is_feasible = self.reduce(&problem, &dual, cutoff - dual.bound);
            let left = self.members.len();
            if is_feasible && left > self.size && left as f64 >= WORTH_REPEATING * before as f64 {
                let parts = self.branch(tables, &plans[0], dual.price);
                return (plans, parts);
            }
        }
        (Vec::new(), Vec::new())
    }

    fn graph(&self, tables: &BoundTables<'_>) -> Digraph {
        Digraph::new(tables.network, self.members.iter().map(|member| member.node).collect())
    }

    fn weight(&self) -> f64 {
        self.workload.results / self.size as f64
    }

    fn route(&self, tables: &BoundTables<'_>, table: usize, member: &Member) -> Option<f64> {
        let hops = tables.hops.from_table[table][member.node];
        member.is_entry[table].then(|| self.workload.tuples[table] * hops)
    }

    /// What a table's route costs, if that is the same at all its entries.
    fn fixed_route(&self, tables: &BoundTables<'_>, table: usize) -> Option<f64> {
        let mut routes = self.members.iter().filter_map(|each| self.route(tables, table, each));
        routes.next().filter(|&first| routes.all(|route| route == first))
    }

    fn steiner_problem(&self, tables: &BoundTables<'_>) -> SteinerProblem {
        let members = || self.members.iter();
        let route = |table, member| self.route(tables, table, member).unwrap_or(f64::INFINITY);
        SteinerProblem {
            graph: self.graph(tables),
            size: self.size,
            per_link: self.workload.per_link,
            results: members().map(|each| self.weight() * tables.levels.of(each.node)).collect(),
            routes: [0, 1].map(|table| members().map(|member| route(table, member)).collect()),
            is_required: members().map(|member| member.is_required).collect(),
        }
    }

    /// Where levels are whole numbers and the routes are fixed, costs come in steps of J/k. The
    /// cutoff then falls to just above the step below it.
    fn rounded(&self, tables: &BoundTables<'_>, cutoff: f64) -> f64 {
        let routes = [0, 1].map(|table| self.fixed_route(tables, table));
        let ([Some(r), Some(s)], true) = (routes, tables.network.has_unit_costs()) else {
            return cutoff;
        };
        let fixed = r + s + self.workload.per_link * (self.size - 1) as f64;
        let steps = ((cutoff - fixed) / self.weight()).ceil() - 1.0;
        cutoff.min(fixed + self.weight() * (steps + 1e-3) + 1e-12 * cutoff)
    }

    /// The bound is nearly concave in the price, so a pattern search finds a good one.
    fn best_dual(
        &self,
        tables: &BoundTables<'_>,
        problem: &SteinerProblem,
        cutoff: f64,
        allowance: &Allowance<'_>,
    ) -> Dual {
        let ascend = |price: f64| {
            let dual = problem.ascend(price, cutoff);
            allowance.add(dual.evaluations);
            dual
        };
        let rim =
            || *problem.results.clone().select_nth_unstable_by(self.size - 1, f64::total_cmp).1;
        let links =
            if tables.network.has_unit_costs() { 0.0 } else { self.workload.per_link / 8.0 };
        let (mut best, level) = (ascend(self.price.unwrap_or_else(rim)), self.weight() + links);
        let (mut step, mut has_turned, mut is_bracketed) = (0.5f64, false, false);
        for _ in 1..PRICES {
            if best.bound >= cutoff || step.abs() < FINEST_STEP || allowance.take(0).is_none() {
                break;
            }
            let next = ascend(best.price + step * level);
            if next.bound > best.bound {
                (best, has_turned) = (next, true);
                step *= if is_bracketed { 1.0 } else { 2.0 };
            } else if has_turned {
                (step, has_turned, is_bracketed) = (step / 2.0, false, true);
            } else {
                (step, has_turned) = (-step, true);
            }
        }
        best
    }

    /// Fixes whatever has a reduced cost of `slack` or more. Returns whether a region may be left.
    fn reduce(&mut self, problem: &SteinerProblem, dual: &Dual, slack: f64) -> bool {
        let costs = problem.graph.paths(|arc, _| dual.arcs[arc]).costs;
        self.retain(|slot, member| {
            member.is_required |= dual.prizes[slot] >= slack;
            member.is_entry = [0, 1].map(|table| costs[slot] + dual.routes[table][slot] < slack);
            costs[slot] < slack
        })
    }

    /// Keeps the members that `keep` accepts. Returns whether a region may be left.
    fn retain(&mut self, mut keep: impl FnMut(usize, &mut Member) -> bool) -> bool {
        let (mut slots, mut is_feasible) = (0.., true);
        self.members.retain_mut(|member| {
            let is_kept = slots.next().is_some_and(|slot| keep(slot, member));
            is_feasible &= is_kept || !member.is_required;
            is_kept
        });
        let required = self.members.iter().filter(|member| member.is_required).count();
        if required == self.size {
            self.members.retain(|member| member.is_required);
        }
        is_feasible && required <= self.size && self.size <= self.members.len()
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
            |&slot: &usize| problem.is_required[slot] || self.members.len() == self.size;
        let mut prizes: Vec<usize> = slots().filter(|&slot| dual.prizes[slot] > 0.0).collect();
        prizes.sort_by_key(|&slot| OrderedFloat(problem.results[slot]));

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
        prizes.into_iter().for_each(|end| join(&mut full, end, self.size));
        let complete =
            |nodes: Vec<Node>| Candidate::complete(tables, &self.workload, &nodes, self.size);
        [full, bare].map(complete).into()
    }

    /// Divides by a table's route, into those cheaper than the plan's, equal and dearer. Once both
    /// are fixed, it divides by a node on which the bound and the plan may disagree.
    fn branch(self, tables: &BoundTables<'_>, plan: &Candidate, price: f64) -> Vec<Subproblem> {
        let is_planned = |member: &Member| plan.nodes.binary_search(&member.node).is_ok();
        let routes = |table: usize| {
            let this = &self;
            this.members.iter().filter_map(move |at| Some((at, this.route(tables, table, at)?)))
        };
        let spread = |&table: &usize| {
            let [least, most] = routes(table)
                .fold([f64::INFINITY, 0.0], |[least, most], (_, cost)| {
                    [lesser(least, cost), cost.max(most)]
                });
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
        // The bound counts on the prizes, and may pay only part of a dear node.
        let doubt = |&slot: &usize| {
            let member = &self.members[slot];
            let above = self.weight() * tables.levels.of(member.node) - price;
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
