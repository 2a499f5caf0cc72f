//! The state of the branch and bound: the best plan, and the regions that may still beat it.

use std::ops::RangeInclusive;

use joinbench_model::{Node, Plan, Workload};
use joinbench_planner::{Outcome, lesser};
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use crate::bound_tables::BoundTables;
use crate::candidate::{Candidate, Totals};
use crate::limits::Limits;
use crate::local_search::improve;
use crate::relaxation::{Junction, Zones};
use crate::rooms::RoomPricing;
use crate::zone::Zone;

/// A bound within this share of the best cost proves it: the rest is rounding.
const ROUNDING: f64 = 1e-11;
/// The best plans of a branch that local search starts from.
const PLANS_POLISHED: usize = 6;

/// Regions that the tables did not rule out. None of them costs less than `bound`.
#[derive(Clone)]
pub(crate) struct Branch {
    pub(crate) bound: f64,
    pub(crate) workload: Workload,
    pub(crate) sizes: RangeInclusive<usize>,
    /// With unequal memories, their range of room and the pricing that gave the bound.
    pub(crate) rooms: Option<RoomPricing>,
    /// With equal memories, the junctions that were not ruled out.
    pub(crate) junctions: Vec<Junction>,
    /// None of them holds a node of a lower level.
    pub(crate) lowest: f64,
}

impl Branch {
    pub(crate) fn new(bound: f64, workload: Workload, sizes: RangeInclusive<usize>) -> Branch {
        Branch { bound, workload, sizes, rooms: None, junctions: Vec::new(), lowest: 0.0 }
    }
}

pub(crate) struct Solver<'a> {
    pub(crate) tables: &'a BoundTables<'a>,
    pub(crate) limits: Limits<'a>,
    pub(crate) best: Candidate,
    /// Every region that costs less than the cutoff is in one of these, once the search is over.
    pub(crate) open: Vec<Branch>,
    /// The ranges of sizes that are set aside for dual ascent. `None` once it has had them.
    pub(crate) stuck: Option<Vec<Branch>>,
}

impl<'a> Solver<'a> {
    /// Starts from the best of the warm starts and of regions round the best single node.
    pub(crate) fn new(
        tables: &'a BoundTables<'a>,
        workloads: &[Workload],
        limits: Limits<'a>,
    ) -> Option<Self> {
        let warm = limits.search.warm_starts().iter().map(|placement| {
            let workload = tables.instance.workload(placement.stored());
            Candidate::new(tables, &workload, placement.region().to_vec())
        });
        let own = workloads.iter().filter_map(|workload| around_best_node(tables, workload));
        let best = own.chain(warm).min_by_key(|plan| OrderedFloat(plan.cost))?;
        limits.search.improved(Plan::Nodes(best.placement(tables)));
        Some(Solver { tables, limits, best, open: Vec::new(), stuck: Some(Vec::new()) })
    }

    pub(crate) fn cutoff(&self) -> f64 {
        self.best.cost * (1.0 - ROUNDING)
    }

    pub(crate) fn offer(&mut self, candidate: Candidate) {
        if candidate.cost < self.cutoff() {
            self.limits.search.improved(Plan::Nodes(candidate.placement(self.tables)));
            self.best = candidate;
        }
    }

    pub(crate) fn prune(&self, junctions: &mut Vec<Junction>) {
        junctions.retain(|&(_, bound)| bound < self.cutoff());
    }

    /// The nodes that may lie between the entries of a winning region of these sizes.
    pub(crate) fn on_legs(
        &self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
    ) -> Vec<Junction> {
        let [r, s] = workload.tuples;
        self.tables.promising(workload, sizes, r.max(s), self.cutoff())
    }

    /// The nodes that may lie anywhere in one.
    pub(crate) fn in_regions(
        &self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
    ) -> Vec<Node> {
        let [r, s] = workload.tuples;
        let promising = self.tables.promising(workload, sizes, r + s, self.cutoff());
        promising.into_iter().map(|(node, _)| node).collect()
    }

    pub(crate) fn zones(
        &self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        on_legs: &[Junction],
    ) -> Zones {
        let (legs, tail) = rayon::join(
            || Zone::new(self.tables.network, on_legs.iter().map(|&(node, _)| node)),
            || Zone::new(self.tables.network, self.in_regions(workload, sizes)),
        );
        Zones { legs, tail }
    }

    /// Grows each skeleton to its size, and keeps the best plan.
    pub(crate) fn complete_all(
        &mut self,
        workload: &Workload,
        skeletons: &[(Vec<Node>, usize)],
    ) -> Vec<Candidate> {
        let complete = |(nodes, size): &(Vec<Node>, usize)| {
            Candidate::complete(self.tables, workload, nodes, *size)
        };
        let plans: Vec<Candidate> = skeletons.par_iter().map(complete).collect();
        if let Some(best) = plans.iter().min_by_key(|plan| OrderedFloat(plan.cost)) {
            self.offer(best.clone());
        }
        plans
    }

    /// Runs local search from the best few of `plans`.
    pub(crate) fn polish(&mut self, mut plans: Vec<Candidate>) {
        plans.sort_by(|a, b| a.cost.total_cmp(&b.cost).then_with(|| a.nodes.cmp(&b.nodes)));
        plans.dedup();
        plans.truncate(PLANS_POLISHED);
        let polished: Vec<Candidate> = self.limits.batch(|allowance| {
            plans.into_par_iter().map(|plan| improve(self.tables, plan, allowance)).collect()
        });
        polished.into_iter().for_each(|plan| self.offer(plan));
    }

    pub(crate) fn polish_best(&mut self) {
        if self.least_open() < self.cutoff() {
            self.polish(vec![self.best.clone()]);
        }
    }

    fn least_open(&self) -> f64 {
        self.open.iter().map(|branch| branch.bound).fold(f64::INFINITY, lesser)
    }

    pub(crate) fn conclude(mut self) -> Outcome {
        self.best = self.best.without_idle_relays(self.tables);
        let least = self.least_open();
        let bound = if least < self.cutoff() { least } else { self.best.cost };
        self.limits.search.conclude(Plan::Nodes(self.best.placement(self.tables))).with_bound(bound)
    }
}

/// A first plan, grown from the node that would be best if it could hold everything.
fn around_best_node(tables: &BoundTables<'_>, workload: &Workload) -> Option<Candidate> {
    let alone = |node: Node| {
        let totals = Totals::EMPTY.with(tables, node, 0.0);
        let cost = Totals { load: tables.levels.of(node), shares: 1.0, ..totals }.cost(workload);
        (OrderedFloat(cost), node)
    };
    let (_, host) = tables.network.nodes().into_par_iter().map(alone).min()?;
    Some(Candidate::complete(tables, workload, &[host], workload.least_size))
}
