use joinbench_cost::score_open;
use joinbench_model::{Node, Plan, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use serde::{Deserialize, Serialize};

use crate::keys::{Keys, SPARE, refusal};
use crate::packing::{Packing, sizes, stores};
use crate::part::Wiring;

/// Parts stop being made larger once so many sizes in a row have saved nothing.
const PATIENCE: usize = 3;

/// Puts the keys on the nodes where a pair of tuples meets most cheaply.
#[derive(Clone, Copy, Debug, Default)]
pub struct Partition;

/// How [`Partition`] sizes its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PartitionSettings {
    /// The share of each quota that stays free even at the part's fullest moment.
    pub spare: f64,
}

impl Default for PartitionSettings {
    fn default() -> Self {
        PartitionSettings { spare: SPARE }
    }
}

impl Planner for Partition {
    fn name(&self) -> &str {
        "partition"
    }

    fn guarantee(&self) -> &str {
        "for an equality: every part has room for its fullest moment"
    }

    fn declines(&self, problem: &Problem, _requested: bool) -> Option<String> {
        refusal(problem)
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&PartitionSettings::default(), problem, search)
    }
}

impl Tunable for Partition {
    type Settings = PartitionSettings;

    const SETTINGS: &'static [(&'static str, &'static str)] =
        &[("spare", "the share of each quota that stays free even at its fullest")];

    fn validate(settings: &PartitionSettings) -> Result<(), String> {
        require_within("spare", settings.spare, 0.0..=0.9)
    }

    fn plan_with(
        &self,
        settings: &PartitionSettings,
        problem: &Problem,
        search: &Search,
    ) -> Outcome {
        if let Some(reason) = refusal(problem) {
            return Outcome::skipped(reason);
        }
        let (instance, wiring) = (&problem.instance, Wiring::without_detours(problem));
        let (mut best, mut least) = (None, f64::INFINITY);
        for workload in instance.workloads() {
            let packing = cheapest_first(problem, &workload, settings.spare, &wiring);
            let (mut own_least, mut misses) = (f64::INFINITY, 0);
            for size in sizes(packing.order.len()) {
                if misses == PATIENCE || (best.is_some() && search.should_stop()) {
                    break;
                }
                search.count(1);
                let Some(plan) = packing.pack(size, f64::INFINITY, &wiring) else { continue };
                let cost = match score_open(instance, &problem.router, &plan) {
                    Ok(score) => score.total(),
                    Err(fault) => return Outcome::failed(fault.to_string()),
                };
                misses = if cost < own_least { 0 } else { misses + 1 };
                own_least = own_least.min(cost);
                if cost < least {
                    search.improved(Plan::Open(plan.clone()));
                    (best, least) = (Some(plan), cost);
                }
            }
        }
        best.map_or_else(Outcome::no_room, |plan| search.conclude(Plan::Open(plan)))
    }
}

/// Orders the nodes by what the whole join would cost on each: N_R·h(R, v) + N_S·h(S, v) + J·h(v, Q).
fn cheapest_first<'a>(
    problem: &'a Problem,
    workload: &Workload,
    spare: f64,
    wiring: &Wiring<'_>,
) -> Packing<'a> {
    let (&Workload { stored, tuples: [r, s], results, .. }, to_sink) =
        (workload, &problem.hop_tables().cost_to_sink);
    let meet = |node: Node| {
        r * wiring.reach(0, node) + s * wiring.reach(1, node) + results * to_sink[node]
    };
    let costs: Vec<f64> = problem.network().nodes().map(meet).collect();
    let mut order = stores(problem);
    order.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
    let results = to_sink.iter().map(|cost| cost * results / (r + s).max(1.0)).collect();
    Packing {
        instance: &problem.instance,
        stored,
        keys: Keys::new(problem, stored, spare),
        order,
        results,
    }
}
