//! Best-first branch and bound over groups of junctions.

use std::ops::RangeInclusive;
use std::sync::Arc;

use joinbench_model::Workload;
use joinbench_planner::{Outcome, Planner, Problem, Search};
use rayon::prelude::*;

use crate::cell::{Cell, split};
use crate::junction::{Incumbent, Junction};
use crate::quartet::Field;
use crate::relaxation::{Frame, Leg, Relaxation};

/// The branches explored at once. They share the best plan only between rounds, so the result and
/// the work do not depend on the threads.
const ROUND: usize = 128;
/// The first branches split the junctions in two this many times, and later ones twice.
const ROOT_SPLITS: u32 = 4;
/// The entries of each table that are tried exactly in a cell, to find good plans early.
const PROBED_ENTRIES: usize = 12;

/// The optimum of [`BruteForce`](crate::BruteForce), by exact pruning: nothing is sampled or thinned.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exhaustive;

impl Planner for Exhaustive {
    fn name(&self) -> &str {
        "exhaustive"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let field = Field::new(problem, search);
        let Some(mut best) = field.best_legless() else { return Outcome::no_room() };
        search.improved(best.plan(problem));
        let mut open = roots(&field, best.cost);
        while !open.is_empty() && !search.is_out_of_time() {
            let round = open.split_off(open.len().saturating_sub(ROUND));
            let explore = |branch: Branch| {
                let mut incumbent = Incumbent { best, evaluations: 0 };
                let children = if search.is_out_of_time() {
                    None
                } else {
                    branch.explore(&field, &mut incumbent)
                };
                (incumbent, children.unwrap_or_default())
            };
            let previous = best.cost;
            for (incumbent, children) in
                round.into_par_iter().with_max_len(1).map(explore).collect::<Vec<_>>()
            {
                best = best.cheaper(incumbent.best);
                search.count(incumbent.evaluations);
                open.extend(children);
            }
            if best.cost < previous {
                search.improved(best.plan(problem));
            }
            open.retain(|branch| branch.bound < best.cost);
            open.sort_by(|a, b| b.bound.total_cmp(&a.bound));
        }
        search.conclude(best.plan(problem))
    }
}

/// The quartets with one of these junctions, entries and sizes.
struct Branch {
    bound: f64,
    workload: Workload,
    junctions: Vec<u32>,
    entries: Arc<[Vec<u32>; 2]>,
    sizes: RangeInclusive<usize>,
}

/// Everything that the entry costs and the spanning tree alone do not price out.
fn roots(field: &Field<'_>, cutoff: f64) -> Vec<Branch> {
    let nodes = || (0..field.spots.len() as u32).into_par_iter();
    let entering = |node: u32, table: usize| field.spots[node as usize].entering[table];
    let cheapest = [0, 1]
        .map(|table| nodes().map(|node| entering(node, table)).reduce(|| f64::INFINITY, f64::min));
    let mut roots = Vec::new();
    for &workload in &field.workloads {
        let slack = cutoff
            - cheapest[0]
            - cheapest[1]
            - workload.per_link * (workload.least_size - 1) as f64;
        if slack <= 0.0 {
            continue;
        }
        let largest = workload
            .least_size
            .saturating_add((slack / workload.per_link) as usize)
            .min(field.spots.len());
        let entries: Arc<[Vec<u32>; 2]> = Arc::new([0, 1].map(|table| {
            nodes().filter(|&node| entering(node, table) - cheapest[table] <= slack).collect()
        }));
        roots.extend(split(&field.spots, nodes().collect(), ROOT_SPLITS).into_iter().map(
            |junctions| Branch {
                bound: 0.0,
                workload,
                junctions,
                entries: Arc::clone(&entries),
                sizes: workload.least_size..=largest,
            },
        ));
    }
    roots
}

impl Branch {
    /// Drops the entries and sizes that cannot win, and returns the branches that remain, if any.
    fn explore(self, field: &Field<'_>, incumbent: &mut Incumbent) -> Option<Vec<Branch>> {
        let (model, workload) = (field.model, &self.workload);
        let cell = Cell::around(&field.spots, &self.junctions);
        let allowance = model.leg_allowance(*self.sizes.end());
        let legs = [0, 1].map(|table| {
            let mut legs = Vec::with_capacity(self.entries[table].len());
            legs.extend(
                self.entries[table]
                    .iter()
                    .map(|&entry| cell.leg(entry, &field.spots[entry as usize], table)),
            );
            legs.retain(|leg| leg.shortest <= allowance);
            legs
        });
        incumbent.evaluations += (self.entries[0].len() + self.entries[1].len()) as u64;
        let frame = Frame { model, workload, sizes: self.sizes.clone(), reach: cell.least_reach };
        let relaxation = Relaxation::new(frame, &legs, cell.radius / 4.0)?;
        let sizes = relaxation.surviving_sizes(incumbent.cutoff())?;

        let junction = Junction { field, workload, node: cell.representative as usize };
        let champions = [0, 1].map(|table| champions(&relaxation, &legs[table], table));
        junction.solve(
            champions.each_ref().map(|legs| legs.iter().map(|leg| leg.entry).collect()),
            sizes.clone(),
            incumbent,
        );

        let cutoff = incumbent.cutoff();
        let entries = [0, 1].map(|table| {
            relaxation.survivors(table, &legs[table], cutoff).map(|leg| leg.entry).collect()
        });
        if cell.radius == 0.0 {
            junction.solve(entries, sizes, incumbent);
            return None;
        }
        let (bound, entries) = (relaxation.bound(), Arc::new(entries));
        let child = |junctions, sizes| Branch {
            bound,
            workload: *workload,
            junctions,
            entries: Arc::clone(&entries),
            sizes,
        };
        let surplus =
            champions.iter().filter_map(|legs| legs.first()).map(|leg| leg.surplus.abs()).sum();
        Some(if sizes_blur_more(field, workload, &cell, &sizes, surplus) {
            let middle = sizes.start().midpoint(*sizes.end());
            vec![
                child(self.junctions.clone(), *sizes.start()..=middle),
                child(self.junctions, middle + 1..=*sizes.end()),
            ]
        } else {
            split(&field.spots, self.junctions, 2)
                .into_iter()
                .map(|part| child(part, sizes.clone()))
                .collect()
        })
    }
}

/// The legs with the lowest bounds, at most one from each bucket, lowest first.
fn champions(relaxation: &Relaxation<'_>, legs: &[Leg], table: usize) -> Vec<Leg> {
    let mut ranked: Vec<(usize, f64)> = relaxation.champions(table).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    ranked.into_iter().take(PROBED_ENTRIES).map(|(index, _)| legs[index]).collect()
}

/// Whether the range of sizes weakens the bound more than the extent of the cell does, for legs
/// of about this `surplus`. It only guides the branching.
fn sizes_blur_more(
    field: &Field<'_>,
    workload: &Workload,
    cell: &Cell,
    sizes: &RangeInclusive<usize>,
    surplus: f64,
) -> bool {
    let [dearest, cheapest] =
        [sizes.start(), sizes.end()].map(|&size| field.model.moment_price(workload, size));
    let entry_slope = (workload.tuples[0] + workload.tuples[1]) / field.model.hop_length;
    dearest > 2.0 * cheapest
        || (dearest - cheapest) * surplus
            > 2.0 * dearest * field.model.leg_allowance(*sizes.start()) * cell.radius
                + entry_slope * cell.radius
}
