//! The best open plan of one part, with a proof.
//!
//! The planner starts from `split`'s plan and from the relaxations' bound, and closes the gap
//! between them with [`OnePartSearch`]. That search lives beside the evaluator, because the bounds
//! on cost and on lifetime use it too.

#![deny(missing_docs)]

#[cfg(test)]
mod tests;

use joinbench_cost::{CostTables, OnePartSearch, relax_one_part, score_open};
use joinbench_model::{LowerBound, OpenPlan, Plan};
use joinbench_planner::{Outcome, Planner, Problem, Search};

/// Unless it is named, the planner keeps to problems within one of these pairs of limits, on the
/// nodes and on the least number of stores.
const QUICK_SIZES: [[usize; 2]; 3] = [[16, 10], [150, 6], [500, 4]];
/// It then also stops after this many steps, which take about a second.
const QUICK_WORK: u64 = 1_000_000_000;
/// The steps of the relaxations where the exact search follows, and where it cannot.
const RELAXATION_WORK: [u64; 2] = [250_000_000, 5_000_000_000];

/// Finds the best plan of one part and proves it, or gives its best plan and a bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitExact;

impl Planner for SplitExact {
    fn name(&self) -> &str {
        "split-exact"
    }

    fn guarantee(&self) -> &str {
        "the best plan of one part, or a lower bound when a limit stops it"
    }

    fn declines(&self, problem: &Problem, requested: bool) -> Option<String> {
        let workloads = problem.instance.workloads();
        let stores = workloads.iter().map(|workload| workload.least_size).min()?;
        let nodes = problem.network().node_count();
        let is_quick = QUICK_SIZES.iter().any(|limits| nodes <= limits[0] && stores <= limits[1]);
        (!requested && !is_quick).then(|| {
            format!("a proof for {stores} stores among {nodes} nodes may take long; name it in --planners to try")
        })
    }

    fn default_work_limit(&self) -> Option<u64> {
        Some(QUICK_WORK)
    }

    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        vec!["split"]
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        if problem.instance.workloads().is_empty() {
            return Outcome::no_room();
        }
        let mut best = cheapest_warm_start(problem, search);
        best.iter().for_each(|(plan, _)| search.improved(Plan::Open(plan.clone())));
        let bound = prove(problem, search, &mut best);
        let is_cut_short = bound.stopped_early && search.should_stop();
        let outcome = match best.map(|(plan, _)| Plan::Open(plan)) {
            plan if is_cut_short => Outcome::out_of_time(plan),
            Some(plan) => Outcome::finished(plan),
            None => Outcome::skipped("the problem is too large to search without a warm start"),
        };
        outcome.with_open_bound(bound)
    }
}

fn cheapest_warm_start(problem: &Problem, search: &Search) -> Option<(OpenPlan, f64)> {
    let plans = search.open_warm_starts().iter().filter(|plan| plan.parts.len() == 1);
    let score = |plan| score_open(&problem.instance, &problem.router, plan).ok();
    let scored = plans.filter_map(|plan| Some((plan.clone(), score(plan)?.total())));
    scored.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Proves what the limits allow, and replaces `best` if it finds a cheaper plan.
fn prove(problem: &Problem, search: &Search, best: &mut Option<(OpenPlan, f64)>) -> LowerBound {
    let (instance, stop) = (&problem.instance, search.stop());
    let left = || search.remaining_work().unwrap_or(u64::MAX);
    let can_search = OnePartSearch::suits(instance);
    let work = if can_search {
        RELAXATION_WORK[0].min(left() / 2)
    } else {
        RELAXATION_WORK[1].min(left())
    };
    let (mut relaxed, work) = relax_one_part(instance, &problem.router, work, stop);
    search.count(work);
    if !can_search {
        return relaxed;
    }
    let Some(tables) = CostTables::of(instance, &problem.router, stop) else {
        relaxed.stopped_early = true;
        return relaxed;
    };
    let cutoff = best.as_ref().map_or(f64::INFINITY, |(_, cost)| *cost);
    let exact = OnePartSearch::new(instance, &tables).at_least(relaxed.cost).below(cutoff);
    let found = exact.with_work_limit(left()).run(stop);
    search.count(found.work);
    if let Some((plan, cost)) = found.plan {
        search.improved(Plan::Open(plan.clone()));
        *best = Some((plan, cost));
    }
    found.bound
}
