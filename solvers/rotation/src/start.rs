//! The plans that a search starts from, and must not lose to.

use joinbench_ceiling::WearModel;
use joinbench_cost::{score, score_open};
use joinbench_layout::Region;
use joinbench_model::{Arrangement, Placement};
use joinbench_planner::{Problem, Search};

use crate::load::Load;

/// The warm starts, and the limits that they set for a search.
pub(crate) struct Starts {
    /// Every warm start within the limits, with the one that lasts longest first.
    pub(crate) plans: Vec<(Arrangement, Load)>,
    /// The most that a round may cost.
    pub(crate) max_cost: Option<f64>,
    /// The least share of the results that must reach the sink.
    pub(crate) min_yield: f64,
}

impl Starts {
    /// The limits are given as multiples of the cost and the yield of the first region. The limit
    /// on yield gives way to the start that lasts longest, so that the search cannot lose to it.
    pub(crate) fn new(
        problem: &Problem,
        model: &WearModel,
        search: &Search,
        max_traffic: Option<f64>,
        min_yield: f64,
    ) -> Option<Starts> {
        let regions = regions(problem, search).into_iter().map(Arrangement::Region);
        let open = search.open_warm_starts().iter().cloned().map(Arrangement::Open);
        let loaded = |plan| {
            let load = Load::new(problem, model, &plan);
            (plan, load)
        };
        let mut plans: Vec<(Arrangement, Load)> = regions.chain(open).map(loaded).collect();
        let (region, load) = plans.first()?;
        let max_cost = max_traffic.map(|most| most * cost(problem, region).max(1e-9));
        let min_yield = min_yield * load.result_yield;
        plans.retain(|(plan, _)| max_cost.is_none_or(|most| cost(problem, plan) <= most));
        plans.sort_by(|a, b| a.1.peak(model).total_cmp(&b.1.peak(model)));
        let min_yield = min_yield.min(plans[0].1.result_yield);
        Some(Starts { plans, max_cost, min_yield })
    }
}

/// The regions among the warm starts, or else compact regions round the sink.
fn regions(problem: &Problem, search: &Search) -> Vec<Placement> {
    if !search.warm_starts().is_empty() {
        return search.warm_starts().to_vec();
    }
    let (instance, sink) = (&problem.instance, problem.instance.sink);
    let around_sink = |stored| {
        Placement::new(Region::around(instance, stored, sink).into_nodes(), [sink; 2], stored)
    };
    instance.workloads().iter().map(|workload| around_sink(workload.stored)).collect()
}

pub(crate) fn cost(problem: &Problem, plan: &Arrangement) -> f64 {
    let (instance, router) = (&problem.instance, &problem.router);
    let score = match plan {
        Arrangement::Region(placement) => score(instance, router, placement).ok(),
        Arrangement::Open(plan) => score_open(instance, router, plan).ok(),
    };
    score.expect("warm starts and drafts are valid").total()
}
