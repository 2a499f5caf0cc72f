//! One fixed plan with a late first death, by ripping up and rerouting one table at a time.

use joinbench_ceiling::WearModel;
use joinbench_model::{Arrangement, LeastCosts, Node, Table};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::load::{Load, wear_model};
use crate::pricing::{Layout, PricingProblem};
use crate::routes::RouteCache;
use crate::start::Starts;

/// Each plan costs searches of the whole network, so a larger one gets fewer starts.
const START_BUDGET: usize = 1_000_000;
/// The reroutings of each start, and the ends that each tries for the new path.
const REROUTINGS: usize = 10;
const ENDS: usize = 4;
/// The ends are drawn from the table's own stores and this many nodes round them.
const NEARBY: usize = 40;
/// The search lowers the sum of the nodes' wear to this power, which, unlike the peak, also falls
/// when one of several worst nodes is relieved.
const POWER: i32 = 12;
/// The price of any node, as a share of one at the peak. It prefers less traffic among equals.
const FLAT_PRICE: f64 = 1e-4;

/// The `balanced` planner, for a network that cannot move its join. It searches for the fixed plan
/// with the latest first death, and proves nothing of the one that it finds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Balanced;

/// The settings of [`Balanced`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BalancedSettings {
    /// The most plans that are built afresh and then improved.
    pub starts: usize,
    /// Where frames are lost, the least yield, as a share of the warm start's.
    pub min_yield: f64,
}

impl Default for BalancedSettings {
    fn default() -> Self {
        BalancedSettings { starts: 12, min_yield: crate::MIN_YIELD }
    }
}

impl Planner for Balanced {
    fn name(&self) -> &str {
        "balanced"
    }

    fn guarantee(&self) -> &str {
        "at the expected rates, its first death comes no earlier than graph-dp's or split's"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        vec!["graph-dp", "split"]
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&BalancedSettings::default(), problem, search)
    }
}

impl Tunable for Balanced {
    type Settings = BalancedSettings;

    const SETTINGS: &'static [(&'static str, &'static str)] = &[
        ("starts", "the most plans that are built afresh and then improved"),
        ("min_yield", "where frames are lost, the least yield, as a share of graph-dp's"),
    ];

    fn validate(settings: &BalancedSettings) -> Result<(), String> {
        require_within("starts", settings.starts, 1..=10_000)?;
        require_within("min_yield", settings.min_yield, 0.0..=1.0)
    }

    fn plan_with(
        &self,
        settings: &BalancedSettings,
        problem: &Problem,
        search: &Search,
    ) -> Outcome {
        let model = wear_model(problem);
        let Some(mut starts) = Starts::new(problem, &model, search, None, settings.min_yield)
        else {
            return Outcome::no_room();
        };
        let (start, load) = starts.plans.swap_remove(0);
        let least_peak = load.peak(&model);
        let Some(routes) = RouteCache::new(problem, search) else {
            return search.conclude(start.into());
        };
        let mut balancing = Balancing {
            problem,
            search,
            model: &model,
            routes: &routes,
            rng: ChaCha8Rng::seed_from_u64(problem.instance.seed),
            min_yield: starts.min_yield * (1.0 - 1e-9),
            unit: least_peak,
            best: (start, least_peak),
        };
        let size = problem.network().node_count() + problem.network().link_count();
        balancing.run(settings.starts.min((START_BUDGET / size).max(1)));
        search.conclude(balancing.best.0.into())
    }
}

struct Balancing<'a> {
    problem: &'a Problem,
    search: &'a Search,
    model: &'a WearModel<'a>,
    routes: &'a RouteCache,
    rng: ChaCha8Rng,
    min_yield: f64,
    /// The wear that counts as 1, to keep its powers in range.
    unit: f64,
    /// The plan with the least peak, and that peak.
    best: (Arrangement, f64),
}

/// A plan, and the sum of the powers of its wear.
struct Trial {
    draft: Draft,
    load: Load,
    strain: f64,
}

impl Balancing<'_> {
    /// The nodes that were worst in earlier starts are dearer in the next. `None` means out of time.
    fn run(&mut self, starts: usize) -> Option<()> {
        let mut history = vec![0.0; self.model.idle().len()];
        for _ in 0..starts {
            if self.best.1 == 0.0 {
                break;
            }
            let [r, s] = self.problem.instance.query.sent();
            let hops = self.model.priced(&self.prices(&history, r.max(s)));
            let step = |from, to, cost| hops.hop(from, to, cost);
            let mut pricing = PricingProblem::new(&self.problem.instance, self.routes, &step);
            let layout = Layout::Split(Table::BOTH[self.rng.random_range(0..2)]);
            let mut trial = self.evaluate(pricing.cheap_plan(&[layout])?)?;
            for table in Table::BOTH.into_iter().cycle().take(REROUTINGS) {
                trial = self.reroute(trial, table)?;
            }
            let wear = trial.load.total();
            history.iter_mut().zip(wear).for_each(|(past, wear)| *past = 0.7 * *past + 0.3 * wear);
        }
        Some(())
    }

    /// The best of `trial` and a few plans in which `table` takes another way.
    fn reroute(&mut self, mut trial: Trial, table: Table) -> Option<Trial> {
        let (instance, other) = (&self.problem.instance, table.other());
        let rest = &trial.load.by_tree[other.index()];
        let hops = self.model.priced(&self.prices(rest, instance.query.sent()[table.index()]));
        let step = |from, to, cost| hops.hop(from, to, cost);
        let mut pricing = PricingProblem::new(instance, self.routes, &step);
        pricing.greed.crowding = POWER - 1;
        let homes = trial.draft.homes(if trial.draft.stored.holds(table) { table } else { other });
        let nearby: Vec<Node> =
            LeastCosts::new(&instance.network, &homes).take(homes.len() + NEARBY).collect();
        for &end in nearby.choose_multiple(&mut self.rng, ENDS) {
            let next = self.evaluate(pricing.rerouted(&trial.draft, table, end))?;
            if next.strain < trial.strain {
                trial = next;
            }
        }
        Some(trial)
    }

    /// For each node, the mean slope of the strain as it adds the relaying of `tuples` to `wear`.
    fn prices(&self, wear: &[f64], tuples: f64) -> Vec<f64> {
        let (instance, energy) = (&self.problem.instance, &self.problem.scenario.energy);
        let hop = energy.hop_joules(instance.network.radius());
        let price = |node: Node| {
            let relaying = tuples * (hop.sender + hop.receiver) / energy.battery_of(instance, node);
            let (before, added) =
                ((wear[node] + self.model.idle()[node]) / self.unit, relaying / self.unit);
            let slope = (strain(before + added) - strain(before)) / added.max(f64::MIN_POSITIVE);
            slope + FLAT_PRICE * strain(self.best.1 / self.unit)
        };
        instance.network.nodes().map(price).collect()
    }

    /// Keeps the plan if it is the best so far.
    fn offer(&mut self, plan: Arrangement) -> Load {
        let load = Load::new(self.problem, self.model, &plan);
        let worst = load.peak(self.model);
        if load.result_yield >= self.min_yield && worst < self.best.1 * (1.0 - 1e-9) {
            self.best = (plan, worst);
        }
        load
    }

    /// `None` means out of time.
    fn evaluate(&mut self, draft: Draft) -> Option<Trial> {
        if self.search.should_stop() {
            return None;
        }
        self.search.count(1);
        let load = self.offer(draft.arrangement());
        let wear = load.total();
        // A plan that loses too much is strained as if its wear were for the results that it lacks.
        let scale = (self.min_yield / load.result_yield).max(1.0) / self.unit;
        let each =
            wear.iter().zip(self.model.idle()).map(|(wear, idle)| strain((wear + idle) * scale));
        Some(Trial { strain: each.sum(), draft, load })
    }
}

/// Wear far past the warm start's is capped, so that sums of its powers stay finite.
fn strain(wear: f64) -> f64 {
    wear.min(1e9).powi(POWER)
}
