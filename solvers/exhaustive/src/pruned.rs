//! Best-first branch and bound over groups of junctions.

use std::ops::RangeInclusive;
use std::sync::Arc;

use joinbench_model::Workload;
use joinbench_planner::{Outcome, Planner, Problem, Search};
use rayon::prelude::*;

use crate::cell::{Cell, split};
use crate::junction::{Incumbent, Junction};
use crate::quartet::Field;
use crate::relaxation::{Frame, Pivot};

/// The branches explored at once. They share the best plan only between rounds, so the result and
/// the work do not depend on the threads.
const ROUND: usize = 128;
/// The first branches split the junctions in two this many times, and later ones twice.
const ROOT_SPLITS: u32 = 4;
/// The most promising branches of a round also solve one junction exactly, to find good plans early.
const PROBES: usize = 4;

/// The optimum of [`BruteForce`](crate::BruteForce), by exact pruning: nothing is sampled or thinned.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exhaustive;

impl Planner for Exhaustive {
    fn name(&self) -> &str {
        "exhaustive"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "the best quartet in the geometric model, by exact pruning"
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let field = Field::new(problem, search);
        let Some(mut best) = field.best_legless() else { return Outcome::no_room() };
        search.improved(best.plan(problem));
        let mut open = roots(&field, best.cost);
        while !open.is_empty() && !search.should_stop() {
            let round = open.split_off(open.len().saturating_sub(ROUND));
            let explore = |(rank, branch): (usize, Branch)| {
                let mut incumbent = Incumbent { best, evaluations: 0 };
                let children = if search.should_stop() {
                    None
                } else {
                    branch.explore(&field, rank < PROBES, &mut incumbent)
                };
                (incumbent, children.unwrap_or_default())
            };
            let previous = best.cost;
            for (incumbent, children) in round
                .into_par_iter()
                .rev()
                .enumerate()
                .with_max_len(1)
                .map(explore)
                .collect::<Vec<_>>()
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
    /// The one that gave the parent its higher bound is first, since it should drop more legs.
    pivots: [Pivot; 2],
}

/// Everything that the entry costs and the spanning tree alone do not price out.
fn roots(field: &Field<'_>, cutoff: f64) -> Vec<Branch> {
    let nodes = || (0..field.spots.len() as u32).into_par_iter();
    let entering = |node: u32, table: usize| field.spots[node as usize].entering[table];
    let cheapest = [0, 1]
        .map(|table| nodes().map(|node| entering(node, table)).reduce(|| f64::INFINITY, f64::min));
    let farthest = field.spots.par_iter().map(|spot| spot.reach).reduce(|| 0.0, f64::max);
    let mut roots = Vec::new();
    for (index, &workload) in field.workloads.iter().enumerate() {
        // Storing either of two tables of one size costs the same.
        let terms = |of: &Workload| (of.per_link, of.least_size);
        let is_alike = |other: &Workload| terms(other) == terms(&workload);
        if field.workloads[..index].iter().any(is_alike) {
            continue;
        }
        let slack = cutoff
            - cheapest[0]
            - cheapest[1]
            - workload.per_link * (workload.least_size - 1) as f64;
        // No leg is longer than the way through the sink, and the disk takes what the legs leave.
        let may_win = |&size: &usize| {
            let left = (size as f64 * field.model.hop_length - 4.0 * farthest).max(0.0);
            let results =
                field.model.moment_price(&workload, size) * field.model.remainder_moment(left, 0.0);
            workload.per_link * (size - workload.least_size) as f64 + results < slack
        };
        let affordable = workload.least_size.saturating_add((slack / workload.per_link) as usize);
        let Some(largest) =
            (workload.least_size..=affordable.min(field.spots.len())).rfind(may_win)
        else {
            continue;
        };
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
                pivots: [Pivot::Sink, Pivot::Junction],
            },
        ));
    }
    roots
}

impl Branch {
    /// Drops the entries and sizes that cannot win, and returns the branches that remain, if any.
    /// With `probe`, it also looks for a good plan among them.
    fn explore(
        self,
        field: &Field<'_>,
        probe: bool,
        incumbent: &mut Incumbent,
    ) -> Option<Vec<Branch>> {
        let (model, workload) = (field.model, &self.workload);
        let cell = Cell::around(&field.spots, &self.junctions);
        let mut legs = [0, 1].map(|table| cell.legs(&field.spots, &self.entries[table], table));
        incumbent.evaluations += (legs[0].len() + legs[1].len()) as u64;
        let mut frame = Frame {
            model,
            workload,
            sizes: self.sizes,
            reach: cell.least_reach,
            pivot: Pivot::Sink,
        };
        let mut narrow = |pivot| {
            frame.pivot = pivot;
            frame.narrow(&mut legs, cell.radius / 3.0, incumbent.cutoff())
        };
        let [first, second] = self.pivots;
        let bounds = [narrow(first)?, narrow(second)?];
        let bound = self.bound.max(bounds[0]).max(bounds[1]);
        let pivots = if bounds[1] > bounds[0] { [second, first] } else { [first, second] };
        let (sizes, entries) =
            (frame.sizes, legs.map(|legs| legs.iter().map(|leg| leg.entry).collect()));

        let junction = Junction { field, workload, node: cell.representative as usize };
        if cell.radius == 0.0 || probe {
            junction.solve(&entries, sizes.clone(), incumbent);
        }
        let entries = Arc::new(entries);
        let child = |junctions| Branch {
            bound,
            workload: *workload,
            junctions,
            entries: Arc::clone(&entries),
            sizes: sizes.clone(),
            pivots,
        };
        (cell.radius > 0.0)
            .then(|| split(&field.spots, self.junctions, 2).into_iter().map(child).collect())
    }
}
