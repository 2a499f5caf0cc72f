//! Branch and bound over region sizes and junctions.

use std::ops::RangeInclusive;

use joinbench_model::{Node, Plan, Workload};
use joinbench_planner::{Outcome, Problem, Search};
use rayon::prelude::*;

use crate::candidate::{Candidate, cost};
use crate::limits::has_branched_enough;
use crate::local_search::improve;
use crate::relaxation::{Junction, Zones};
use crate::terrain::Terrain;
use crate::zone::{Zone, lesser};

/// A bound within this share of the best cost proves it: the rest is rounding.
const ROUNDING: f64 = 1e-11;

pub(crate) fn solve(problem: &Problem, search: &Search) -> Option<Outcome> {
    let terrain = Terrain::new(problem);
    let workloads = problem.instance.workloads();
    let warm = search.warm_starts().iter().map(|placement| {
        Candidate::new(
            &terrain,
            &problem.instance.query.workload(placement.stored()),
            placement.region().to_vec(),
        )
    });
    let starts =
        workloads.iter().filter_map(|workload| round_best_node(&terrain, workload)).chain(warm);
    let best = starts.min_by(|a, b| a.cost.total_cmp(&b.cost))?;
    search.improved(Plan::Nodes(best.placement(&terrain)));

    let mut solver = Solver { terrain: &terrain, search, best, unsettled: f64::INFINITY };
    // The least size is usually best, and its plan then rules out most of the others.
    for workload in &workloads {
        solver.explore(workload, workload.least_size..=workload.least_size, None);
    }
    for workload in &workloads {
        let mut smallest = workload.least_size + 1;
        while smallest <= terrain.network.node_count()
            && terrain.bound_from_size(workload, smallest) < solver.cutoff()
        {
            let sizes = smallest..=(smallest + smallest / 2).min(terrain.network.node_count());
            let largest = sizes
                .take_while(|&size| terrain.bound_from_size(workload, size) < solver.cutoff())
                .last()?;
            solver.explore(workload, smallest..=largest, None);
            smallest = largest + 1;
        }
    }
    if solver.unsettled < solver.cutoff() {
        solver.offer(improve(&terrain, solver.best.clone(), search));
    }
    let bound =
        if solver.unsettled < solver.cutoff() { solver.unsettled } else { solver.best.cost };
    Some(search.conclude(Plan::Nodes(solver.best.placement(&terrain))).with_bound(bound))
}

/// A first plan, grown from the node that would be best if it could hold everything.
fn round_best_node(terrain: &Terrain<'_>, workload: &Workload) -> Option<Candidate> {
    let hops = terrain.hops;
    let alone = |node: Node| {
        cost(
            workload,
            hops.from_table.each_ref().map(|from| from[node]),
            hops.to_sink[node].into(),
            1,
        )
    };
    let costs = terrain.network.nodes().into_par_iter().map(|node| (alone(node), node));
    let (_, host) = costs.reduce_with(|a, b| if b.0 < a.0 { b } else { a })?;
    Some(Candidate::complete(terrain, workload, &[host], workload.least_size))
}

pub(crate) struct Solver<'a> {
    pub(crate) terrain: &'a Terrain<'a>,
    pub(crate) search: &'a Search,
    best: Candidate,
    /// The lowest bound of any branch that was left without being ruled out.
    unsettled: f64,
}

impl Solver<'_> {
    pub(crate) fn cutoff(&self) -> f64 {
        self.best.cost * (1.0 - ROUNDING)
    }

    pub(crate) fn offer(&mut self, candidate: Candidate) {
        if candidate.cost < self.cutoff() {
            self.search.improved(Plan::Nodes(candidate.placement(self.terrain)));
            self.best = candidate;
        }
    }

    pub(crate) fn prune(&self, junctions: &mut Vec<Junction>) {
        junctions.retain(|&(_, bound)| bound < self.cutoff());
    }

    /// Settles the regions of these sizes, with one of the `inherited` junctions if there are any.
    pub(crate) fn explore(
        &mut self,
        workload: &Workload,
        sizes: RangeInclusive<usize>,
        inherited: Option<Vec<Junction>>,
    ) {
        if inherited.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let (terrain, [r, s], cutoff) = (self.terrain, workload.tuples, self.cutoff());
        let on_legs = terrain.promising(workload, &sizes, r.max(s), cutoff);
        let is_given_up =
            inherited.is_some() && has_branched_enough(self.search, terrain.network.node_count());
        let mut junctions = inherited.unwrap_or_else(|| on_legs.clone());
        if !on_legs.is_empty() && !is_given_up && !self.search.is_out_of_time() {
            let zone = |nodes: &[Junction]| {
                Zone::new(terrain.network, nodes.iter().map(|&(node, _)| node))
            };
            let (legs, tail) = rayon::join(
                || zone(&on_legs),
                || zone(&terrain.promising(workload, &sizes, r + s, cutoff)),
            );
            junctions.retain(|&(node, _)| legs.slot(node).is_some());
            junctions.par_sort_unstable_by_key(|&(node, _)| legs.slot(node));
            let zones = Zones { legs, tail };
            if sizes.start() == sizes.end() {
                self.settle_size(workload, *sizes.start(), &zones, &mut junctions);
            } else if let Some(bounds) = self.bound_sizes(workload, &sizes, zones, &junctions) {
                return self.branch(workload, sizes, &junctions, bounds);
            }
        }
        self.unsettled = junctions.iter().map(|&(_, bound)| bound).fold(self.unsettled, lesser);
    }

    pub(crate) fn complete_all(
        &mut self,
        workload: &Workload,
        skeletons: &[(Vec<Node>, usize)],
    ) -> Vec<Candidate> {
        let complete = |(nodes, size): &(Vec<Node>, usize)| {
            Candidate::complete(self.terrain, workload, nodes, *size)
        };
        let plans: Vec<Candidate> = skeletons.par_iter().map(complete).collect();
        if let Some(best) = plans.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)) {
            self.offer(best.clone());
        }
        plans
    }
}
