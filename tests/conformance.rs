//! One suite for every registered planner.

use std::time::Duration;

use joinbench::geometry::Point;
use joinbench::model::scenario::{Place, Predicate};
use joinbench::model::{Deployment, Instance, Mode, Placement, Plan, Routing, Scenario, Stored};
use joinbench::planner::testing::{any_problem, enumerated_optimum, random_problem};
use joinbench::planner::{Outcome, Planner, Problem, Search};
use joinbench::records::{BestKnown, Run, Status};
use joinbench::runner::lifetime::lifetime;
use joinbench::runner::{Options, RunError, Selected, Trials, compare, load};
use joinbench::sim::{Simulator, Tuples};

/// Runs every planner, and checks that each plan is valid and loses no result in the simulator.
fn run_all(problem: &Problem, limit: Option<Duration>, case: &str) -> Vec<Run> {
    let registry = joinbench::registry();
    let mut trials = Trials::new(problem, &registry, limit);
    let tuples = Tuples::synthetic(&problem.instance).unwrap();
    let simulator = Simulator::new(&problem.scenario, &problem.instance, &problem.router);
    let names: Vec<String> = registry.names().map(str::to_owned).collect();
    let check = |selected: Selected| {
        let trial = trials.run(&selected);
        let (run, planner) = (trial.run, &selected.planner);
        let Some(plan) = trial.plan else {
            let is_equality = problem.instance.query.predicate == Predicate::Equal;
            let is_excused = (["partition", "ght"].contains(&planner.name()) && !is_equality)
                || (planner.needs_positions() && !problem.network().has_positions());
            assert!(is_excused && run.status == Status::Skipped, "{case}: {run:?}");
            return run;
        };
        let round = simulator.play(&tuples, &plan, |_| ()).unwrap();
        assert_eq!(round.results, tuples.central_results(), "{case}: {}", run.planner);
        assert!(run.model_cost.is_none_or(f64::is_finite), "{case}: {run:?}");
        run
    };
    let runs: Vec<Run> = registry.select(&names).unwrap().into_iter().map(check).collect();
    assert!(
        BestKnown::of(&runs).open_gap().is_none_or(|gap| gap >= 0.0),
        "{case}: a bound is wrong"
    );
    runs
}

/// A problem that every planner takes on.
fn on_equality(seed: u64, nodes: usize) -> Problem {
    let mut problem = random_problem(seed, nodes);
    problem.instance.query.predicate = Predicate::Equal;
    problem
}

fn named<'a>(runs: &'a [Run], planner: &str) -> &'a Run {
    runs.iter().find(|run| run.planner == planner).unwrap()
}

#[test]
fn bounds_are_below_the_enumerated_optimum_and_plans_above_it() {
    for seed in 0..48 {
        let mut problem = any_problem(seed, 14);
        problem.instance.query.predicate =
            [Predicate::Any, Predicate::Equal][seed as usize % 5 % 2];
        let optimum = enumerated_optimum(&problem);
        let runs = run_all(&problem, None, &format!("seed {seed}"));
        for run in &runs {
            assert!(
                run.lower_bound.is_none_or(|bound| bound <= optimum * (1.0 + 1e-9)),
                "seed {seed}: {run:?}"
            );
            assert!(
                !run.in_class || run.cost.unwrap() >= optimum * (1.0 - 1e-9),
                "seed {seed}: {run:?}"
            );
            assert!(run.status != Status::Optimal || run.cost.unwrap() <= optimum * (1.0 + 1e-9));
        }
        assert_eq!(named(&runs, "ilp").status, Status::Optimal, "seed {seed}");
        if problem.instance.query.mode == Mode::Stream {
            let [split, region] =
                ["split", "graph-dp"].map(|name| named(&runs, name).cost.unwrap());
            assert!(split <= region * (1.0 + 1e-9), "seed {seed}: {split} over {region}");
        }
    }
}

#[test]
fn graph_dp_agrees_with_the_integer_program_beyond_enumeration() {
    let registry = joinbench::registry();
    let planners = registry.select(&["graph-dp".to_owned(), "ilp".to_owned()]).unwrap();
    for seed in 0..16 {
        let problem = random_problem(seed, 36);
        let mut trials = Trials::new(&problem, &registry, None);
        let runs: Vec<Run> = planners.iter().map(|planner| trials.run(planner).run).collect();
        let best_known = BestKnown::of(&runs);
        assert!(
            best_known.is_proven() && best_known.gap_to_best(&runs[0]) == Some(0.0),
            "seed {seed}: {runs:?}"
        );
    }
}

fn awkward_fields() -> Vec<(&'static str, Vec<Point>)> {
    let grid = |node: u32| Point::new(f64::from(node % 5), f64::from(node / 5 % 4));
    vec![
        ("lattice", (0..20).map(grid).collect()),
        ("stacked lattice", (0..30).map(grid).collect()),
        ("line", (0..12).map(|x| Point::new(f64::from(x), 0.0)).collect()),
        ("one position", vec![Point::new(1.0, 1.0); 6]),
        ("survey", (0..20).map(|node| grid(node) + Point::new(500_000.0, 4_000_000.0)).collect()),
    ]
}

#[test]
fn awkward_geometry_is_ordinary_input() {
    let triangles = [
        ("open", [[0.0, 0.0], [4.0, 0.0], [2.0, 3.0]]),
        ("collinear", [[0.0, 0.0], [4.0, 0.0], [2.0, 0.0]]),
        ("tables together", [[0.0, 0.0], [0.0, 0.0], [4.0, 3.0]]),
        ("all together", [[1.0, 0.0]; 3]),
    ];
    let mut variant = 0;
    for (field, positions) in awkward_fields() {
        for (triangle, corners) in triangles {
            variant += 1;
            let mut scenario = Scenario::default();
            let (network, query) = (&mut scenario.network, &mut scenario.query);
            (network.radius, network.memory) = (1.0, 50);
            network.routing = [Routing::Gpsr, Routing::Shortest][variant % 5 % 2];
            query.mode = [Mode::Stream, Mode::Static][variant % 3 % 2];
            query.predicate = [Predicate::Equal, Predicate::Any][variant % 11 % 2];
            query.selectivity = [0.01, 0.0, 1.0, 0.002][variant % 7 % 4];
            [query.r.center, query.s.center, query.sink] =
                corners.map(|corner| Place::Point(positions[0] + corner.into()));
            for table in [&mut query.r, &mut query.s] {
                (table.radius, table.tuples, table.window) = ((variant % 2) as f64, 200, Some(100));
            }
            let instance =
                Instance::new(&scenario, Deployment::numbered(positions.clone())).unwrap();
            run_all(&Problem::new(scenario, instance), None, &format!("{field}, {triangle}"));
        }
    }
}

#[test]
fn balanced_outlives_the_plans_that_it_starts_from() {
    let registry = joinbench::registry();
    let planners = registry.select(&["balanced", "graph-dp", "split"].map(str::to_owned)).unwrap();
    for seed in 0..12 {
        let loaded = load(random_problem(seed, 40).scenario).unwrap();
        let lived = lifetime(&loaded, &registry, &planners, &Options::default(), &|_| ()).unwrap();
        let runs = lived.comparison.runs.iter();
        let deaths: Vec<f64> = runs
            .map(|run| run.lifetime.as_ref().unwrap().first_death.unwrap_or(f64::INFINITY))
            .collect();
        assert!(deaths[0] >= 0.999 * deaths[1].max(deaths[2]), "seed {seed}: {deaths:?}");
    }
}

#[test]
fn with_no_time_every_planner_still_gives_a_plan() {
    for seed in 0..4 {
        let runs = run_all(&on_equality(seed, 80), Some(Duration::ZERO), &format!("seed {seed}"));
        assert_eq!(named(&runs, "brute-force").status, Status::TimeLimit);
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let registry = joinbench::registry();
    for (seed, work_limit) in [None, None, Some(0), Some(3000)].into_iter().enumerate() {
        let [one, three] = [1, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let problem = on_equality(seed as u64, 1500);
                let mut trials = Trials::new(&problem, &registry, None).with_work_limit(work_limit);
                let untimed = |planner| {
                    let mut run = trials.run(&planner).run;
                    run.seconds = 0.0;
                    run.trace.iter_mut().for_each(|point| point.seconds = 0.0);
                    run
                };
                registry.select(&[]).unwrap().into_iter().map(untimed).collect::<Vec<_>>()
            })
        });
        one.iter().zip(&three).for_each(|(a, b)| assert_eq!(a, b, "seed {seed}"));
        assert_eq!(
            named(&one, "exhaustive").status == Status::TimeLimit,
            work_limit.is_some(),
            "seed {seed}"
        );
    }
}

#[test]
fn unfinished_hop_tables_leave_a_plan_that_needs_none() {
    // Every node is a source, so the tables would count 800 million routes.
    let mut scenario = joinbench_tracking::paper_field(20_000, Routing::Gpsr);
    (scenario.query.r.radius, scenario.query.s.radius) = (99.0, 99.0);
    let (problem, registry) = (load(scenario).unwrap().problem, joinbench::registry());
    let mut trials = Trials::new(&problem, &registry, Some(Duration::ZERO));
    let planners = registry.select(&["graph-dp".to_owned(), "centroid".to_owned()]).unwrap();
    let [cut, centroid] = [0, 1].map(|index| trials.run(&planners[index]).run);
    assert_eq!((cut.status, cut.cost, cut.lower_bound), (Status::TimeLimit, centroid.cost, None));
    assert!(cut.reason.unwrap().ends_with("so this is centroid's plan"));
}

/// Counts until it is stopped, after the warm starts that it names.
struct Counter(&'static str, &'static [&'static str]);

impl Planner for Counter {
    fn name(&self) -> &str {
        self.0
    }

    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        self.1.to_vec()
    }

    fn plan(&self, _problem: &Problem, search: &Search) -> Outcome {
        while !search.should_stop() {
            search.count(1);
        }
        Outcome::out_of_time(None)
    }
}

#[test]
fn warm_starts_share_half_of_a_work_limit() {
    let (mut registry, problem) = (joinbench::registry(), random_problem(0, 14));
    registry.add(Counter("cold", &[])).unwrap();
    registry.add(Counter("warm", &["cold", "cold"])).unwrap();
    let mut trials = Trials::new(&problem, &registry, None).with_work_limit(Some(101));
    let planners = registry.select(&["warm".to_owned(), "cold".to_owned()]).unwrap();
    let work: Vec<u64> =
        planners.iter().map(|planner| trials.run(planner).run.evaluations).collect();
    assert_eq!(work, [51, 101]);
}

struct Faulty(&'static str);

impl Planner for Faulty {
    fn name(&self) -> &str {
        self.0
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        match self.0 {
            "panics" => panic!("on purpose"),
            "too-small" => {
                Outcome::finished(Plan::Nodes(Placement::new(vec![0], [0, 0], Stored::Both)))
            }
            _ => {
                joinbench::registry().get("median").unwrap().plan(problem, search).with_bound(1e12)
            }
        }
    }
}

#[test]
fn a_faulty_planner_is_a_failed_row_but_a_false_bound_stops_the_comparison() {
    let mut scenario = Scenario::default();
    (scenario.network.nodes, scenario.network.radius) = (Some(200), 1.5);
    let loaded = load(scenario).unwrap();
    let run = |name: &'static str| {
        let mut registry = joinbench::registry();
        registry.add(Faulty(name)).unwrap();
        let planners = registry.select(&[name.to_owned()]).unwrap();
        compare(&loaded, &registry, &planners, &Options::default(), &|_| ())
            .map(|mut done| done.comparison.runs.remove(0))
    };
    for (name, reason) in [("panics", "on purpose"), ("too-small", "takes 54")] {
        let row = run(name).unwrap();
        assert_eq!((row.status, row.cost), (Status::Failed, None));
        assert!(row.reason.unwrap().contains(reason));
    }
    assert!(matches!(run("overclaims"), Err(RunError::Contradiction(_))));
}
