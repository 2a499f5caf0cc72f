use joinbench_model::{OpenPlan, Plan, Table};
use joinbench_pairs::{Costs, Program, Solution};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use serde::{Deserialize, Serialize};

use crate::greedy::{Greedy, Recipe};
use crate::keys::{Keys, refusal};
use crate::numbering::ById;
use crate::packing::{Packed, memories, sizes};
use crate::wiring::Wiring;

/// Parts stop being made larger once so many sizes in a row have saved nothing.
const PATIENCE: usize = 3;
/// They are not made larger at all once stored tuples fill this share of the quotas.
const WELL_FILLED: f64 = 0.98;
/// At given prices a plan is one of many, so its program gets this many times less work.
const PRICED_DIVISOR: u64 = 20;

/// Puts the keys on the single nodes and the pairs of nodes where their tuples meet most cheaply.
///
/// It rounds the linear [`Program`] over pairs of stores to whole keys. Keys that fit no single node
/// get parts of several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Partition;

/// How [`Partition`] sizes its parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PartitionSettings {
    /// The share of each quota that stays free even at the part's fullest moment. By default
    /// none does, as the plan loses nothing without it.
    pub spare: f64,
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

    fn is_repeatable(&self) -> bool {
        true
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
        let by_id = ById::new(problem.network());
        let costs = Costs::of(&by_id.network, &by_id.hop_tables(problem.hop_tables()));
        let memories = by_id.reorder(&memories(&problem.instance));
        let original = |plan: &OpenPlan| Plan::Open(plan.renumbered(|node| by_id.original[node]));
        let improved = |plan: &OpenPlan| search.improved(original(plan));
        match cheapest(problem, &costs, &memories, settings.spare, search, &improved) {
            Some(plan) => search.conclude(original(&plan)),
            None if search.stop().is_cancelled() => Outcome::out_of_time(None),
            None => Outcome::no_room(),
        }
    }
}

/// The plan that [`Partition`] makes at other costs, such as prices on the nodes' energy.
///
/// It is `None` where that planner would be skipped or find no room, or if the search is cancelled.
/// `costs` must be for the problem's network. Each plan that is tried counts as one evaluation.
pub fn plan_at(problem: &Problem, costs: &Costs, search: &Search) -> Option<OpenPlan> {
    let memories = refusal(problem).is_none().then(|| memories(&problem.instance))?;
    cheapest(problem, costs, &memories, 0.0, search, &|_| ())
}

/// Tries a few recipes for each choice of what to store. A limit ends it only once it has a plan.
fn cheapest(
    problem: &Problem,
    costs: &Costs,
    memories: &[u64],
    spare: f64,
    search: &Search,
    improved: &dyn Fn(&OpenPlan),
) -> Option<OpenPlan> {
    let mut best: Option<Packed> = None;
    for workload in problem.instance.workloads() {
        let keys = Keys::new(problem, workload.stored, spare);
        let wiring = Wiring::cheapest(problem, costs, workload.stored);
        let greedy = Greedy::new(&keys, &wiring, memories);
        // It gives the cost of a recipe's plan, and the share of its quotas that tuples fill.
        let mut attempt = |recipe: Recipe| {
            let has_plan = best.is_some();
            let must_stop = || (has_plan && search.should_stop()) || search.stop().is_cancelled();
            let packed = greedy.pack(recipe, must_stop);
            search.count(1);
            let Packed { plan, cost } = packed?;
            let quotas =
                plan.parts.iter().flat_map(|part| Table::BOTH.map(|table| part.room(table)));
            let filled = workload.held as f64 / quotas.sum::<u64>() as f64;
            if best.as_ref().is_none_or(|best| cost < best.cost) {
                improved(&plan);
                best = Some(Packed { plan, cost });
            }
            Some((cost, filled))
        };
        // Pooling left-over memory gains little, and takes long where many hops cost nothing.
        let leftovers = if costs.is_priced() { &[false][..] } else { &[false, true] };

        let (mut least, mut filled, mut misses) = (f64::INFINITY, 0.0, 0);
        for size in sizes(greedy.nodes.len()) {
            let recipe =
                |&pools_leftovers: &bool| Recipe { size, pools_leftovers, ..Recipe::default() };
            let recipes = if size == 1 { leftovers } else { &[true] }.iter().map(recipe);
            let Some(own) = recipes.filter_map(&mut attempt).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            misses += 1;
            if own.0 < least {
                ((least, filled), misses) = (own, 0);
            }
            if misses == PATIENCE || filled >= WELL_FILLED || costs.is_priced() {
                break;
            }
        }

        let work = Program::DEFAULT_WORK / if costs.is_priced() { PRICED_DIVISOR } else { 1 };
        let work = if search.remaining_work() == Some(0) { 0 } else { work };
        let Solution { pairs, stopped_early, .. } =
            greedy.program(filled).solve(work, search.stop());
        if stopped_early && search.should_stop() {
            break;
        }
        if pairs.iter().any(|pair| pair.stores[0] != pair.stores[1]) {
            for &pools_leftovers in leftovers {
                for fills_gaps in [false, true] {
                    attempt(Recipe { pairs: &pairs, fills_gaps, size: 1, pools_leftovers });
                }
            }
        }
    }
    best.map(|best| best.plan)
}
