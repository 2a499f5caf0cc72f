//! Branch and bound over region sizes and junctions.

use std::ops::RangeInclusive;

use joinbench_model::{Node, Plan, Workload};
use joinbench_planner::{Outcome, Problem, Search};
use rayon::prelude::*;

use crate::candidate::{Candidate, cost};
use crate::limits::Allowance;
use crate::local_search::improve;
use crate::relaxation::{Relaxation, Scratch, Zones, leg_prices, leg_tables};
use crate::tails::TailTable;
use crate::terrain::Terrain;
use crate::zone::{Zone, lesser};

/// A bound within this share of the best cost proves it: the rest is rounding.
const ROUNDING: f64 = 1e-11;
/// The floors tried at one size. Each gives a valid bound, and each junction keeps its highest.
const MAX_FLOORS: usize = 6;
/// Plans are made at this many of the best junctions, from this many skeletons each.
const JUNCTIONS_TRIED: usize = 24;
const SKELETONS_TRIED: usize = 3;
/// The best plans of one size that local search starts from.
const PLANS_POLISHED: usize = 6;

/// A junction, and a bound on the regions that have it.
type Junction = (Node, f64);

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

struct Solver<'a> {
    terrain: &'a Terrain<'a>,
    search: &'a Search,
    best: Candidate,
    /// The lowest bound of any branch that was left without being ruled out.
    unsettled: f64,
}

impl Solver<'_> {
    fn cutoff(&self) -> f64 {
        self.best.cost * (1.0 - ROUNDING)
    }

    fn offer(&mut self, candidate: Candidate) {
        if candidate.cost < self.cutoff() {
            self.search.improved(Plan::Nodes(candidate.placement(self.terrain)));
            self.best = candidate;
        }
    }

    fn prune(&self, junctions: &mut Vec<Junction>) {
        junctions.retain(|&(_, bound)| bound < self.cutoff());
    }

    /// Settles the regions of these sizes, with one of the `inherited` junctions if there are any.
    fn explore(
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
        let mut junctions = inherited.unwrap_or_else(|| on_legs.clone());
        if !on_legs.is_empty() && !self.search.is_out_of_time() {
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

    /// Raises the junctions' bounds at one size, floor by floor, and makes plans on the way.
    fn settle_size(
        &mut self,
        workload: &Workload,
        size: usize,
        zones: &Zones,
        junctions: &mut Vec<Junction>,
    ) {
        let (terrain, allowance) = (self.terrain, Allowance { search: self.search });
        let weight = workload.results / size as f64;
        let (mut floors, mut plans) = (vec![terrain.rim(size)], Vec::new());
        for attempt in 0..MAX_FLOORS {
            let Some(&floor) = floors.get(attempt) else { break };
            let prices = leg_prices(terrain, zones, floor, weight);
            let tables = rayon::join(
                || TailTable::new(terrain, &zones.tail, floor, size - 1, &allowance),
                || leg_tables(terrain, workload, &zones.legs, &prices, size - 1, &allowance),
            );
            let (Some(tails), Some(legs)) = tables else { break };
            let relaxation = Relaxation { workload, zones, floor, weight, legs, tails: &tails };
            let Some(bounds) = self.bounds(&relaxation, junctions, size..=size) else { break };
            junctions
                .iter_mut()
                .zip(bounds)
                .for_each(|((_, known), bound)| *known = known.max(bound));
            self.prune(junctions);

            let skeletons = skeletons(
                &relaxation,
                junctions.iter().map(|&(node, bound)| (bound, node, size)).collect(),
            );
            plans.extend(self.complete_all(workload, &skeletons));
            self.prune(junctions);
            if junctions.is_empty() {
                return;
            }
            let wanted = skeletons
                .iter()
                .map(|(nodes, _)| fitting_floor(terrain, nodes, size))
                .find(|floor| !floors.contains(floor));
            floors.extend(wanted);
        }
        plans.sort_by(|a, b| a.cost.total_cmp(&b.cost).then_with(|| a.nodes.cmp(&b.nodes)));
        plans.dedup();
        plans.truncate(PLANS_POLISHED);
        let polished: Vec<_> =
            plans.into_par_iter().map(|plan| improve(terrain, plan, self.search)).collect();
        polished.into_iter().for_each(|plan| self.offer(plan));
    }

    /// Bounds every junction at every size with two sets of tables.
    ///
    /// A region's cost is linear in the weight J/k of a hop to the sink. So bounds taken at the
    /// weights of the smallest and the largest size can be interpolated to those in between.
    fn bound_sizes(
        &mut self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        zones: Zones,
        junctions: &[Junction],
    ) -> Option<Vec<f64>> {
        let (terrain, allowance) = (self.terrain, Allowance { search: self.search });
        let (smallest, largest) = (*sizes.start(), *sizes.end());
        let (floor, width) = (terrain.rim(smallest), largest - smallest + 1);
        allowance.take_layer(2 * width, junctions.len())?;
        let tails = TailTable::new(terrain, &zones.tail, floor, largest - 1, &allowance)?;
        let inverse = |size: usize| 1.0 / size as f64;
        let share_of_last = |size: usize| {
            (inverse(smallest) - inverse(size)) / (inverse(smallest) - inverse(largest))
        };
        let shares: Vec<f64> = sizes.clone().map(share_of_last).collect();

        let mut bounds = Vec::new();
        for end in [largest, smallest] {
            let weight = workload.results / end as f64;
            let prices = leg_prices(terrain, &zones, floor, weight);
            let legs =
                leg_tables(terrain, workload, &zones.legs, &prices, largest - 1, &allowance)?;
            let relaxation =
                Relaxation { workload, zones: &zones, floor, weight, legs, tails: &tails };
            let at_end = self.bounds(&relaxation, junctions, sizes.clone())?;
            if end == largest {
                bounds = at_end;
                continue;
            }
            let rows =
                (bounds.par_chunks_mut(width), at_end.par_chunks(width), junctions).into_par_iter();
            let ranked = rows.filter_map(|(row, at_first, &(node, known))| {
                for ((bound, first), share) in row.iter_mut().zip(at_first).zip(&shares) {
                    *bound = known.max(first + share * (*bound - first));
                }
                let (&bound, size) =
                    row.iter().zip(sizes.clone()).min_by(|a, b| a.0.total_cmp(b.0))?;
                (bound < self.cutoff()).then_some((bound, node, size))
            });
            self.complete_all(workload, &skeletons(&relaxation, ranked.collect()));
        }
        Some(bounds)
    }

    /// Halves the sizes that may still win. `bounds` has a row of sizes for each junction.
    fn branch(
        &mut self,
        workload: &Workload,
        sizes: RangeInclusive<usize>,
        junctions: &[Junction],
        bounds: Vec<f64>,
    ) {
        let (smallest, width) = (*sizes.start(), sizes.clone().count());
        let mut lowest = vec![f64::INFINITY; width];
        for row in bounds.chunks(width) {
            lowest
                .iter_mut()
                .zip(row)
                .for_each(|(lowest, &bound)| *lowest = lesser(*lowest, bound));
        }
        let open: Vec<usize> =
            (0..width).filter(|&column| lowest[column] < self.cutoff()).collect();
        let half = |columns: &[usize]| {
            let (first, last) = (*columns.first()?, *columns.last()?);
            let least = |row: &[f64]| row[first..=last].iter().copied().fold(f64::INFINITY, lesser);
            let members = junctions
                .iter()
                .zip(bounds.chunks(width))
                .map(|(&(node, _), row)| (node, least(row)));
            Some((least(&lowest), smallest + first..=smallest + last, members.collect::<Vec<_>>()))
        };
        let (low, high) = open.split_at(open.len() / 2);
        let mut halves: Vec<_> = [low, high].into_iter().filter_map(half).collect();
        drop(bounds);
        halves.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, sizes, mut members) in halves {
            self.prune(&mut members);
            self.explore(workload, sizes, Some(members));
        }
    }

    /// A row of bounds for each junction, or `None` if time runs out.
    fn bounds(
        &self,
        relaxation: &Relaxation<'_>,
        junctions: &[Junction],
        sizes: RangeInclusive<usize>,
    ) -> Option<Vec<f64>> {
        const BATCH: usize = 128;
        let width = sizes.clone().count();
        self.search.count((junctions.len() * width) as u64);
        let mut bounds = vec![f64::INFINITY; junctions.len() * width];
        (bounds.par_chunks_mut(BATCH * width), junctions.par_chunks(BATCH))
            .into_par_iter()
            .try_for_each(|(rows, batch)| {
                let mut scratch = Scratch::default();
                for (row, &(node, _)) in rows.chunks_mut(width).zip(batch) {
                    relaxation.bound(node, *sizes.start(), row, &mut scratch);
                }
                (!self.search.is_out_of_time()).then_some(())
            })?;
        Some(bounds)
    }

    fn complete_all(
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

/// The skeletons at the most promising of `(bound, junction, size)`, each with its size.
fn skeletons(
    relaxation: &Relaxation<'_>,
    mut ranked: Vec<(f64, Node, usize)>,
) -> Vec<(Vec<Node>, usize)> {
    let order =
        |a: &(f64, Node, usize), b: &(f64, Node, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if ranked.len() > JUNCTIONS_TRIED {
        ranked.select_nth_unstable_by(JUNCTIONS_TRIED, order);
        ranked.truncate(JUNCTIONS_TRIED);
    }
    ranked.sort_by(order);
    let at_junction = |(_, node, size)| {
        relaxation
            .skeletons(node, size, SKELETONS_TRIED)
            .into_iter()
            .map(move |nodes| (nodes, size))
    };
    ranked.into_par_iter().flat_map_iter(at_junction).collect()
}

/// The floor that prices this skeleton exactly: the lowest at which the nodes on or below it
/// suffice to make up the region's size.
fn fitting_floor(terrain: &Terrain<'_>, skeleton: &[Node], size: usize) -> u32 {
    let mut nodes = skeleton.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    let above =
        |floor: u32| nodes.iter().filter(|&&node| terrain.hops.to_sink[node] > floor).count();
    let rim = terrain.rim(size);
    (0..rim).find(|&floor| above(floor) + terrain.count_within(floor) >= size).unwrap_or(rim)
}
