//! Plans that take turns.

use std::rc::Rc;

use joinbench_ceiling::{Column, Generator, Mix, WearModel};
use joinbench_model::{Arrangement, Table};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::load::Load;
use crate::pricing::{Layout, PricingProblem};
use crate::routes::RouteCache;
use crate::start::{Starts, cost};
use crate::timetable::{Timetable, is_late};

/// Each plan costs searches of the whole network, so a larger one gets fewer batches.
const BATCH_BUDGET: usize = 2_000_000;
const MIN_BATCHES: usize = 4;
/// The search stops when this many batches together gain less than `LEAST_GAIN`.
const PATIENCE: usize = 4;
const LEAST_GAIN: f64 = 0.005;
/// Shifts are dropped only while moves cost more than this share of the lifetime.
const TOLERATED_LOSS: f64 = 0.05;

/// The `rotation` planner. It puts off the first death, at the price of more traffic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation;

/// The settings of [`Rotation`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RotationSettings {
    /// The most that the mean cost of a round may be, as a multiple of graph-dp's.
    pub max_traffic: Option<f64>,
    /// Where frames are lost, the least mean yield, as a share of graph-dp's.
    pub min_yield: f64,
    /// The most batches of new plans.
    pub batches: usize,
}

impl Default for RotationSettings {
    fn default() -> Self {
        RotationSettings { max_traffic: None, min_yield: crate::MIN_YIELD, batches: 30 }
    }
}

impl Planner for Rotation {
    fn name(&self) -> &str {
        "rotation"
    }

    fn guarantee(&self) -> &str {
        "at the expected rates, its first death comes no earlier than graph-dp's, split's or balanced's"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        vec!["graph-dp", "split", "balanced"]
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&RotationSettings::default(), problem, search)
    }
}

impl Tunable for Rotation {
    type Settings = RotationSettings;

    const SETTINGS: &'static [(&'static str, &'static str)] = &[
        ("max_traffic", "the most that a round may cost on average, as a multiple of graph-dp's"),
        ("min_yield", "where frames are lost, the least mean yield, as a share of graph-dp's"),
        ("batches", "the most batches of 20 new plans"),
    ];

    fn validate(settings: &RotationSettings) -> Result<(), String> {
        require_within("max_traffic", settings.max_traffic.unwrap_or(1.0), 1.0..=1000.0)?;
        require_within("min_yield", settings.min_yield, 0.0..=1.0)?;
        require_within("batches", settings.batches, 1..=1000)
    }

    fn plan_with(
        &self,
        settings: &RotationSettings,
        problem: &Problem,
        search: &Search,
    ) -> Outcome {
        let model = WearModel::new(&problem.scenario, &problem.instance);
        let RotationSettings { max_traffic, min_yield, batches } = *settings;
        let Some(starts) = Starts::new(problem, &model, search, max_traffic, min_yield) else {
            return Outcome::no_room();
        };
        let is_lossy = problem.scenario.failures.drops_frames(problem.network());
        let rotating = Rotating {
            problem,
            search,
            model: &model,
            max_cost: starts.max_cost,
            min_yield: Some(starts.min_yield).filter(|least| is_lossy && least.is_normal()),
        };
        let columns = starts.plans.into_iter().map(|(plan, load)| rotating.column(plan, &load));
        let (mix, hardiest) = rotating.generate(columns.collect(), batches);
        search.conclude(rotating.best_timetable(mix, &hardiest).into_plan())
    }
}

/// One run of the planner. Its allowances are `max_cost` and `min_yield`, in that order.
struct Rotating<'a> {
    problem: &'a Problem,
    search: &'a Search,
    model: &'a WearModel<'a>,
    max_cost: Option<f64>,
    min_yield: Option<f64>,
}

impl Rotating<'_> {
    fn column(&self, plan: Arrangement, load: &Load) -> Rc<Column<Arrangement>> {
        let traffic = self.max_cost.map_or(0.0, |most| cost(self.problem, &plan) / most);
        let loss = self.min_yield.map_or(0.0, |least| 2.0 - load.result_yield / least);
        Rc::new(Column::new(plan, &load.total(), vec![traffic, loss]))
    }

    /// The best mix that column generation finds, and the plan that lasts longest alone.
    fn generate(
        &self,
        starts: Vec<Rc<Column<Arrangement>>>,
        batches: usize,
    ) -> (Mix<Arrangement>, Mix<Arrangement>) {
        let (problem, search, idle) = (self.problem, self.search, self.model.idle());
        let mut hardiest = Mix::of(Rc::clone(&starts[0]), idle);
        let mut generator = Generator::new(Rc::clone(&starts[0]), idle);
        starts.into_iter().for_each(|start| generator.offer(start));
        let Some(routes) = RouteCache::new(problem, search) else {
            return (generator.into_mix(), hardiest);
        };
        let mut rng = ChaCha8Rng::seed_from_u64(problem.instance.seed);
        let size = problem.network().node_count() + problem.network().link_count();
        let mut peaks = vec![hardiest.peak];
        for _ in 0..batches.min((BATCH_BUDGET / size).max(MIN_BATCHES)) {
            if generator.mix().peak == 0.0 || search.should_stop() {
                break;
            }
            let toll = self.toll(generator.mix());
            generator.generate(|prices| {
                let column = self.cheap_column(&routes, prices, toll, &mut rng)?;
                let alone = Mix::of(Rc::clone(&column), idle);
                if alone.peak < hardiest.peak && column.usage.iter().all(|&used| used <= 1.0) {
                    hardiest = alone;
                }
                Some(column)
            });
            generator.remix(|| is_late(search));
            let peak = generator.mix().peak;
            peaks.push(peak);
            if peaks
                .iter()
                .rev()
                .nth(PATIENCE)
                .is_some_and(|&then| peak > then * (1.0 - LEAST_GAIN))
            {
                break;
            }
        }
        (generator.into_mix(), hardiest)
    }

    /// What the allowances' dual values make one transmission worth, in wear. Until there are any,
    /// an allowance is taken to matter as much as the batteries.
    fn toll(&self, mix: &Mix<Arrangement>) -> f64 {
        let price = |allowance: usize| mix.allowance_prices.get(allowance).copied().unwrap_or(1.0);
        let (query, failures) = (&self.problem.instance.query, &self.problem.scenario.failures);
        let lost = (1.0 - failures.hop_success()) / query.tuples[0].max(query.tuples[1]) as f64;
        let traffic = self.max_cost.map_or(0.0, |most| price(0) / most);
        mix.peak * (traffic + self.min_yield.map_or(0.0, |_| price(1) * lost))
    }

    /// The layout and the weight of the toll vary by chance, as their prices are only estimates.
    fn cheap_column(
        &self,
        routes: &RouteCache,
        prices: &[f64],
        toll: f64,
        rng: &mut ChaCha8Rng,
    ) -> Option<Rc<Column<Arrangement>>> {
        if self.search.should_stop() {
            return None;
        }
        self.search.count(1);
        let (hops, toll) = (self.model.priced(prices), toll * rng.random_range(0.0..3.0f64).exp2());
        let step = |from, to, cost| hops.hop(from, to, cost) + toll * cost;
        let layouts = [Layout::Shared, Layout::Split(Table::BOTH[rng.random_range(0..2)])];
        let mut pricing = PricingProblem::new(&self.problem.instance, routes, &step);
        let plan = pricing.cheap_plan(&layouts[..rng.random_range(1..=2)])?.arrangement();
        let load = Load::new(self.problem, self.model, &plan);
        Some(self.column(plan, &load))
    }

    /// With small batteries the moves matter, and fewer, longer shifts can last longer.
    fn best_timetable(&self, mix: Mix<Arrangement>, hardiest: &Mix<Arrangement>) -> Timetable {
        let mut best = Timetable::fixed(hardiest.parts[0].0.plan.clone(), hardiest.peak);
        let mut next = Some(mix);
        while let Some(mix) = next.filter(|mix| mix.peak * best.lifetime < 1.0) {
            let timetable = Timetable::new(self.problem, self.model, &mix, self.search);
            let is_settled = timetable.lifetime * mix.peak >= 1.0 - TOLERATED_LOSS;
            if timetable.lifetime > best.lifetime {
                best = timetable;
            }
            next = if is_settled { None } else { self.thinned(&mix) };
        }
        best
    }

    /// The best mix of the longer two thirds of its plans, if that leaves more than one.
    fn thinned(&self, mix: &Mix<Arrangement>) -> Option<Mix<Arrangement>> {
        let mut parts: Vec<_> = mix.parts.iter().collect();
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        parts.truncate(2 * parts.len() / 3);
        let columns: Vec<_> = parts.into_iter().map(|(column, _)| Rc::clone(column)).collect();
        columns
            .get(1)
            .and_then(|_| mix.best_of(&columns, self.model.idle(), || is_late(self.search)))
    }
}
