//! Criterion benchmarks of each stage alone, for work on one of them. `make bench-stages` runs them.

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};
use joinbench::cost::score;
use joinbench::model::scenario::Predicate;
use joinbench::model::{Network, Routing, Scenario, generate};
use joinbench::planner::Search;
use joinbench::routing::{HopTables, Router};
use joinbench::runner::lifetime::lifetime_of;
use joinbench::runner::simulation::Simulation;
use joinbench::runner::{Loaded, Trials, load};
use joinbench_tracking::paper_field;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).nresamples(10_000);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group
}

fn loaded(scenario: Scenario) -> Loaded {
    load(scenario).expect("the benchmark's scenario is valid")
}

fn network(criterion: &mut Criterion) {
    let mut group = group(criterion, "network");
    for nodes in [10_000, 100_000] {
        let spec = paper_field(nodes, Routing::Gpsr).network;
        let field = generate(&spec).expect("the field is valid");
        group.bench_function(format!("links {nodes}"), |bencher| {
            bencher.iter(|| Network::new(field.clone(), spec.radius))
        });
    }
}

fn routing(criterion: &mut Criterion) {
    let mut group = group(criterion, "routing");
    for (name, routing) in [("gpsr", Routing::Gpsr), ("shortest", Routing::Shortest)] {
        let mut scenario = Scenario::default();
        (scenario.network.radius, scenario.network.routing) = (0.13, routing);
        let problem = loaded(scenario).problem;
        let (instance, router) = (&problem.instance, &problem.router);
        if routing == Routing::Gpsr {
            group.bench_function("planar faces", |bencher| bencher.iter(|| Router::of(instance)));
        }
        group.bench_function(format!("{name} routes"), |bencher| {
            bencher.iter(|| {
                let mut routes = router.to(instance.sink);
                problem
                    .network()
                    .nodes()
                    .step_by(10)
                    .for_each(|node| drop(black_box(routes.route(node))));
            });
        });
        group.bench_function(format!("{name} hop tables"), |bencher| {
            bencher.iter(|| HopTables::new(instance, router))
        });
    }
}

/// Each planner alone: its hop tables are ready, and it gets no warm start.
fn planners(criterion: &mut Criterion) {
    let registry = joinbench::registry();
    for nodes in [60, 120, 1000, 10_000, 100_000] {
        let mut scenario = paper_field(nodes, Routing::Shortest);
        scenario.query.predicate = Predicate::Equal;
        if nodes < 1000 {
            (scenario.network.memory, scenario.query.r.radius, scenario.query.s.radius) =
                (3000, 0.1, 0.1);
        }
        let problem = loaded(scenario).problem;
        problem.hop_tables();
        let mut group = group(criterion, &format!("{nodes} nodes"));
        for planner in registry.names().filter_map(|name| registry.get(name).ok()) {
            let is_too_slow = matches!(planner.name(), "rotation" | "balanced") && nodes > 1000;
            if !is_too_slow && planner.declines(&problem, nodes < 1000).is_none() {
                group.bench_function(planner.name(), |bencher| {
                    bencher.iter(|| planner.plan(&problem, &Search::unlimited()))
                });
            }
        }
    }
}

fn scoring(criterion: &mut Criterion) {
    let (registry, loaded) = (joinbench::registry(), loaded(Scenario::default()));
    let problem = &loaded.problem;
    let selected = registry.select(&["graph-dp".to_owned(), "split".to_owned()]);
    let selected = selected.expect("they are registered");
    let mut trials = Trials::new(problem, &registry, None);
    let trial = trials.run(&selected[0]);
    let open = trials.run(&selected[1]).plan.expect("split gives a plan");
    let (plan, placement) = trial.plan.zip(trial.placement).expect("graph-dp gives a plan");
    let simulation = Simulation::new(&loaded).expect("the paper's tuples are within the limits");

    let mut group = group(criterion, "scoring");
    group.bench_function("evaluator", |bencher| {
        bencher.iter(|| score(&problem.instance, &problem.router, &placement))
    });
    group.bench_function("simulator", |bencher| {
        bencher.iter(|| simulation.play(problem, &plan, &Default::default()))
    });
    group.bench_function("simulator, open plan", |bencher| {
        bencher.iter(|| simulation.play(problem, &open, &Default::default()))
    });
    group.bench_function("lifetime", |bencher| bencher.iter(|| lifetime_of(&loaded, &plan)));
}

criterion_group!(benches, network, routing, planners, scoring);
criterion_main!(benches);
