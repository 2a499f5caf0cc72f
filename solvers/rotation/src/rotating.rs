//! Column generation with real plans: the linear program prices the nodes, and each new plan is
//! cheap at those prices.

use std::rc::Rc;

use joinbench_ceiling::{Column, Generator, Mix, RouteTable, WearModel};
use joinbench_model::scenario::Predicate;
use joinbench_model::{Arrangement, Table};
use joinbench_pairs::{Costs, HopPrice};
use joinbench_planner::{Problem, Search};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::load::Load;
use crate::pricing::{Layout, PricingProblem};
use crate::routes::RouteCache;
use crate::start::{Starts, cost};
use crate::timetable::is_late;

/// Each plan costs searches of the whole network, so a larger one gets fewer batches.
const BATCH_BUDGET: usize = 2_000_000;
const MIN_BATCHES: usize = 4;
/// The search stops when this many batches together gain less than `LEAST_GAIN`.
const PATIENCE: usize = 4;
const LEAST_GAIN: f64 = 0.005;
/// The steps that the exact searches may take in all, and how many are made for each batch allowed.
const EXACT_WORK: u64 = 600_000_000;
const EXACT_SEARCHES: usize = 10;
/// The exact searches end when this many in a row find no plan that lengthens the life.
const EXACT_PATIENCE: usize = 8;

/// One run of the planner. Its allowances are `max_cost` and `min_yield`, in that order.
pub(crate) struct Rotating<'a> {
    problem: &'a Problem,
    search: &'a Search,
    model: &'a WearModel<'a>,
    max_cost: Option<f64>,
    min_yield: Option<f64>,
    rng: ChaCha8Rng,
    /// The plan within the allowances that lasts longest alone.
    hardiest: Option<Mix<Arrangement>>,
}

impl<'a> Rotating<'a> {
    /// Returns the best mix that it finds, and the plan that lasts longest alone.
    pub(crate) fn run(
        problem: &'a Problem,
        search: &'a Search,
        model: &'a WearModel,
        starts: Starts,
        batches: usize,
    ) -> [Mix<Arrangement>; 2] {
        let is_lossy = problem.scenario.failures.drops_frames(problem.network());
        let mut rotating = Rotating {
            problem,
            search,
            model,
            max_cost: starts.max_cost,
            min_yield: Some(starts.min_yield).filter(|least| is_lossy && least.is_normal()),
            rng: ChaCha8Rng::seed_from_u64(problem.instance.seed),
            hardiest: None,
        };
        let columns = starts.plans.into_iter().map(|(plan, load)| rotating.column(plan, &load));
        let columns: Vec<_> = columns.collect();
        let mut generator = Generator::new(Rc::clone(&columns[0]), model.idle());
        columns.into_iter().for_each(|start| generator.offer(start));
        if let Some(routes) = RouteCache::new(problem, search) {
            rotating.add_cheap_plans(&mut generator, &routes, batches);
            rotating.add_cheapest_plans(&mut generator, EXACT_SEARCHES * batches);
        }
        [generator.into_mix(), rotating.hardiest.expect("there is a start")]
    }

    /// Makes a plan a column, and notes it if it lasts longest alone. The first plan must be within
    /// the allowances.
    fn column(&mut self, plan: Arrangement, load: &Load) -> Rc<Column<Arrangement>> {
        let traffic = self.max_cost.map_or(0.0, |most| cost(self.problem, &plan) / most);
        let loss = self.min_yield.map_or(0.0, |least| 2.0 - load.result_yield / least);
        let column = Rc::new(Column::new(plan, &load.total(), vec![traffic, loss]));
        let is_hardier =
            |best: &Mix<_>| traffic.max(loss) <= 1.0 && load.peak(self.model) < best.peak;
        if self.hardiest.as_ref().is_none_or(is_hardier) {
            self.hardiest = Some(Mix::of(Rc::clone(&column), self.model.idle()));
        }
        column
    }

    fn evaluate(&mut self, plan: Arrangement) -> Rc<Column<Arrangement>> {
        self.search.count(1);
        let load = Load::new(self.problem, self.model, &plan);
        self.column(plan, &load)
    }

    /// Adds batches of plans from the heuristics, until they gain too little.
    fn add_cheap_plans(
        &mut self,
        generator: &mut Generator<Arrangement>,
        routes: &RouteCache,
        batches: usize,
    ) {
        let (network, search) = (self.problem.network(), self.search);
        let size = network.node_count() + network.link_count();
        let mut peaks = vec![generator.mix().peak];
        for _ in 0..batches.min((BATCH_BUDGET / size).max(MIN_BATCHES)) {
            if generator.mix().peak == 0.0 || search.should_stop() {
                break;
            }
            let toll = self.toll(generator.mix());
            generator.generate(|prices| {
                let plan =
                    (!search.should_stop()).then(|| self.cheap_plan(routes, prices, toll))??;
                Some(self.evaluate(plan))
            });
            generator.remix(|| is_late(search));
            let (peak, then) = (generator.mix().peak, peaks.iter().rev().nth(PATIENCE - 1));
            if then.is_some_and(|then| peak > then * (1.0 - LEAST_GAIN)) {
                break;
            }
            peaks.push(peak);
        }
    }

    /// The heuristics' prices are only estimates, so their layout and their weights vary by chance.
    fn cheap_plan(
        &mut self,
        routes: &RouteCache,
        prices: &[f64],
        toll: f64,
    ) -> Option<Arrangement> {
        let (instance, rng) = (&self.problem.instance, &mut self.rng);
        let (hops, toll) = (self.model.priced(prices), toll * rng.random_range(0.0..3.0f64).exp2());
        let step = |from, to, cost| hops.hop(from, to, cost) + toll * cost;
        if instance.query.predicate == Predicate::Equal
            && rng.random_bool(0.75)
            && let Some(plan) = partitioned(self.problem, routes, &step, self.search)
        {
            return Some(plan);
        }
        let layouts = [Layout::Split(Table::BOTH[rng.random_range(0..2)]), Layout::Shared];
        let mut pricing = PricingProblem::new(instance, routes, &step);
        pricing.greed.reluctance = rng.random_range(0.3..1.0);
        let layouts = &layouts[..rng.random_range(1..=2)];
        Some(pricing.cheap_plan(layouts)?.arrangement())
    }

    /// On a small network, adds the cheapest plan of one part at the dual values until none helps.
    fn add_cheapest_plans(&mut self, generator: &mut Generator<Arrangement>, searches: usize) {
        let (Problem { instance, router, .. }, search) = (self.problem, self.search);
        let table = RouteTable::new(instance, router, search.stop());
        let Some(table) = table.filter(RouteTable::can_search) else { return };
        let (mut work, mut failures) = (EXACT_WORK, 0);
        for _ in 0..searches {
            let mix = generator.mix();
            if failures == EXACT_PATIENCE || work == 0 || mix.peak == 0.0 || search.should_stop() {
                break;
            }
            let mut duals = vec![0.0; mix.wear.len()];
            mix.prices.iter().for_each(|&(node, price)| duals[node] = price);
            // The search may take a way home that the routing does not, and so offer a plan that is
            // dearer than it seems. Noise on the prices then brings out the next best plans.
            let noise = (1e-3 + 0.1 * failures as f64) / duals.len() as f64;
            let prices: Vec<f64> =
                duals.iter().map(|dual| dual + noise * self.rng.random::<f64>()).collect();
            let (hops, toll) = (self.model.priced(&prices), self.toll(mix));
            let step = |from, to, cost| hops.hop(from, to, cost) + toll * cost;
            let worth = |column: &Column<Arrangement>| {
                let used = column.usage.iter().zip(&mix.allowance_prices);
                column.price(&duals)
                    + mix.peak * used.map(|(usage, price)| usage * price).sum::<f64>()
            };
            let known: Vec<_> = mix.parts.iter().map(|(column, _)| column.plan.nodes()).collect();
            let cutoff = 0.998 * mix.parts[0].0.price(&prices);
            // Searching near the known plans is far quicker, so all plans are searched only now and then.
            let plans = match failures % 4 {
                3 => table.cheapest_plans(&step, &mut work, search.stop()),
                _ => Vec::from_iter(
                    table
                        .cheaper_plan_near(&step, &known, cutoff, &mut work, search.stop())
                        .map(Arrangement::Open),
                ),
            };
            let columns: Vec<_> = plans.into_iter().map(|plan| self.evaluate(plan)).collect();
            let helps = columns.iter().any(|column| worth(column) < 0.999 * worth(&mix.parts[0].0));
            failures = if helps { 0 } else { failures + 1 };
            columns.into_iter().for_each(|column| generator.offer(column));
            generator.remix(|| is_late(search));
        }
    }

    /// What the allowances' dual values make one transmission worth, in wear. Until there are any,
    /// an allowance is taken to matter as much as the batteries.
    fn toll(&self, mix: &Mix<Arrangement>) -> f64 {
        let price = |allowance: usize| mix.allowance_prices.get(allowance).copied().unwrap_or(1.0);
        let [r, s] = self.problem.instance.query.sent();
        let lost = (1.0 - self.problem.scenario.failures.hop_success()) / r.max(s);
        let traffic = self.max_cost.map_or(0.0, |most| price(0) / most);
        mix.peak * (traffic + self.min_yield.map_or(0.0, |_| price(1) * lost))
    }
}

/// A plan of several parts that is cheap where `step` prices a hop.
fn partitioned(
    problem: &Problem,
    routes: &RouteCache,
    step: HopPrice,
    search: &Search,
) -> Option<Arrangement> {
    let entries = Table::BOTH.map(|table| {
        let mut prices = vec![f64::INFINITY; problem.network().node_count()];
        routes.entry_prices(table, step).into_iter().for_each(|(node, price)| prices[node] = price);
        prices
    });
    let costs = Costs::priced(problem.network(), entries, routes.to_sink.prices(step), step);
    joinbench_partition::plan_at(problem, &costs, search).map(Arrangement::Open)
}
