//! The simulator against answers that share no code with it: the evaluator, and nested loops.

use std::collections::VecDeque;

use joinbench::cost::expected_traffic;
use joinbench::model::{Mode, Placement, Scenario, Table};
use joinbench::planner::Problem;
use joinbench::planner::testing::random_problem;
use joinbench::records::Status;
use joinbench::runner::{Options, Trials, compare, load};
use joinbench::sim::{MISSING, Pair, Predicate, Reading, SimError, Simulator, Tuples};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn simulator(problem: &Problem) -> Simulator<'_> {
    Simulator::new(&problem.scenario, &problem.instance, &problem.router)
}

/// A placement of each class and of several shapes.
fn placements(problem: &Problem) -> Vec<Placement> {
    let registry = joinbench::registry();
    let names = ["naive", "base-station", "centroid", "heuristic"].map(String::from);
    let mut trials = Trials::new(problem, &registry, None);
    let planners = registry.select(&names).unwrap();
    planners.iter().map(|planner| trials.run(planner).placement.unwrap()).collect()
}

#[test]
fn each_node_carries_the_load_that_the_evaluator_expects() {
    for seed in 0..24 {
        let mut problem = random_problem(seed, 120);
        // Enough tuples that sharing them out in whole numbers hardly matters.
        let query = &mut problem.instance.query;
        query.tuples = query.tuples.map(|tuples| 10 * tuples);
        query.windows = query.windows.map(|window| 10 * window);
        query.memory *= 10;
        query.selectivity /= 50.0;
        let tuples = Tuples::synthetic(&problem.instance).unwrap();
        for placement in placements(&problem) {
            let round = simulator(&problem).round(&tuples, &placement, |_| ()).unwrap();
            let mut expected = vec![[0.0; 2]; round.frames.len()];
            for traffic in expected_traffic(&problem.instance, &problem.router, &placement) {
                expected[traffic.from][0] += traffic.frames;
                expected[traffic.to][1] += traffic.frames;
            }
            for (node, (frames, expected)) in round.frames.iter().zip(expected).enumerate() {
                for (counted, expected) in [frames.sent, frames.received].into_iter().zip(expected)
                {
                    assert!(
                        (counted as f64 - expected).abs()
                            <= 0.02 * expected + 2.0 * expected.sqrt() + 2.0,
                        "seed {seed}, node {node}: {counted} frames, not {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn synthetic_values_give_the_requested_number_of_results() {
    for seed in 0..8 {
        let mut problem = random_problem(seed, 40);
        let placement = placements(&problem).remove(2);
        for selectivity in [0.0, 1e-12, 3e-5, 1e-3, 0.3, 1.0] {
            problem.instance.query.selectivity = selectivity;
            let wanted = problem.instance.query.workload(placement.stored()).results;
            let wanted = if selectivity > 0.0 { wanted.round().max(1.0) } else { 0.0 };
            let tuples = Tuples::synthetic(&problem.instance).unwrap();
            let results = simulator(&problem).round(&tuples, &placement, |_| ()).unwrap().results;
            let slack = if selectivity == 1.0 { 0.0 } else { 1e-3 * wanted };
            assert!((results as f64 - wanted).abs() <= slack, "{results}, not {wanted}");
        }
    }
}

/// The sliding-window join, or the static one, by comparing every pair.
fn nested_loops(problem: &Problem, readings: &[Reading], predicate: Predicate) -> Vec<Pair> {
    let query = &problem.instance.query;
    let mut windows: [VecDeque<(u32, i64)>; 2] = Default::default();
    let (mut counts, mut pairs) = ([0, 0], Vec::new());
    for reading in readings {
        let own = reading.table.index();
        let new = (counts[own], reading.value);
        counts[own] += 1;
        for &old in &windows[1 - own] {
            let (r, s) = if reading.table == Table::R { (new, old) } else { (old, new) };
            pairs.extend(predicate.holds(r.1, s.1).then_some([r.0, s.0]));
        }
        windows[own].push_back(new);
        if query.mode == Mode::Stream && windows[own].len() as u64 > query.windows[own] {
            windows[own].pop_front();
        }
    }
    pairs.sort_unstable();
    pairs
}

#[test]
fn the_sink_gets_exactly_the_pairs_of_a_nested_loop_join() {
    use Predicate::*;
    let predicates = [Within(0), Within(3), NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual];
    for seed in 0..28 {
        let mut problem = random_problem(seed, 40);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let query = &mut problem.instance.query;
        // The base station's store must outgrow a page.
        query.tuples = [600, 150];
        query.windows = query.windows.map(|window| window.min(1) * rng.random_range(1..650));
        query.memory = 100;
        let mut tables = [vec![Table::R; 600], vec![Table::S; 150]].concat();
        rand::seq::SliceRandom::shuffle(&mut tables[..], &mut rng);
        let mut read = |table| Reading {
            table,
            source: *problem.instance.sources(table).choose(&mut rng).unwrap(),
            value: match rng.random_range(-20..23) {
                20 => MISSING,
                21 => MISSING + 1,
                22 => i64::MAX,
                value => value,
            },
        };
        let readings: Vec<Reading> = tables.into_iter().map(&mut read).collect();
        let predicate = predicates[seed as usize % predicates.len()];
        let expected = nested_loops(&problem, &readings, predicate);
        let tuples = Tuples::recorded(&problem.instance, &readings, predicate).unwrap();
        assert_eq!(tuples.central_results(), expected.len() as u64, "seed {seed}");
        for placement in placements(&problem) {
            let mut pairs = Vec::new();
            simulator(&problem).round(&tuples, &placement, |pair| pairs.push(pair)).unwrap();
            pairs.sort_unstable();
            assert!(pairs == expected, "seed {seed}, {:?}", placement.class());
        }
    }
}

#[test]
fn absurd_work_is_refused() {
    let mut problem = random_problem(2, 40);
    let base_station = placements(&problem).remove(1);
    problem.instance.query.selectivity = 1.0;
    problem.instance.query.tuples = [100_000_000; 2];
    let refusal = Tuples::synthetic(&problem.instance).unwrap_err();
    assert!(matches!(refusal, SimError::TooLarge { unit: "tuples", .. }), "{refusal}");

    problem.instance.query.tuples = [100_000; 2];
    let tuples = Tuples::synthetic(&problem.instance).unwrap();
    let refusal = simulator(&problem).round(&tuples, &base_station, |_| ()).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "simulating this takes about 1.0e10 results, and the limit is 2e9"
    );
}

#[test]
fn compare_writes_the_joined_rows_of_real_readings() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/readings/line.toml");
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.args(["compare", scenario, "--planners", "median", "--set", "query.mode=static"]);
    let output = command.args(["--json", "--out"]).arg(folder.path()).assert().success();
    let report: serde_json::Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
    assert_eq!(report["scenario"]["query"]["selectivity"], 3.0 / 12.0);
    assert_eq!(report["runs"][0]["simulated"]["results"], 3);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("joined.csv")).unwrap(),
        "r_time,r_node,r_temperature,r_light,s_time,s_node,s_temperature,s_light\n\
         2024-03-01 08:00:00,1,19.5,120,2024-03-01 08:00:05,5,19.4,80\n\
         2024-03-01 08:00:00,1,19.5,120,2024-03-01 08:01:05,5,19.45,85\n\
         2024-03-01 08:01:00,1,21.25,1300,2024-03-01 08:01:35,5,21.3,90\n"
    );
}

#[test]
fn a_full_sample_shows_the_sink_the_truth() {
    for seed in [2, 3, 6, 7] {
        let problem = random_problem(seed, 120);
        let (instance, tuples) = (&problem.instance, Tuples::synthetic(&problem.instance).unwrap());
        let estimates = simulator(&problem).survey(&tuples, 1.0);
        assert_eq!(estimates.tuples, instance.query.tuples);
        assert_eq!(estimates.sources, Table::BOTH.map(|table| instance.sources(table).to_vec()));
        let pairs = (instance.query.tuples[0] * instance.query.tuples[1]) as f64;
        assert!((estimates.selectivity * pairs - tuples.central_results() as f64).abs() <= 0.5);
        // Sending everything to the sink is what a base station does.
        let round = simulator(&problem).round(&tuples, &placements(&problem)[1], |_| ()).unwrap();
        assert_eq!(estimates.transmissions, round.transmissions());
    }
}

#[test]
fn plans_made_on_estimates_are_scored_on_the_truth_and_prove_nothing() {
    let registry = joinbench::registry();
    let planners =
        registry.select(&["naive", "heuristic", "median", "ilp"].map(String::from)).unwrap();
    let mut losses = 0;
    for seed in 0..12 {
        let mut scenario = random_problem(seed, 16).scenario;
        let runs = |scenario: &Scenario| {
            let loaded = load(scenario.clone()).unwrap();
            let compared = compare(&loaded, &registry, &planners, &Options::default(), &|_| ());
            (loaded.problem, compared.unwrap().trials)
        };
        let (problem, informed) = runs(&scenario);
        scenario.catalogue.get_or_insert_default().sample = 0.02;
        for (trial, informed) in runs(&scenario).1.iter().zip(informed) {
            assert!(trial.run.lower_bound.is_none() && trial.run.status != Status::Optimal);
            let Some(placement) = &trial.placement else { continue };
            let (cost, catalogue) =
                (trial.run.cost.unwrap(), trial.run.catalogue.as_ref().unwrap());
            assert!((cost - problem.cost(placement)).abs() <= 1e-9 * cost);
            assert_eq!(catalogue.informed_cost, informed.run.cost);
            assert!(catalogue.setup_transmissions >= catalogue.sample_transmissions);
            if informed.run.status == Status::Optimal {
                assert!(catalogue.estimation_cost.unwrap() >= -1e-9 * cost);
                losses += usize::from(catalogue.estimation_cost.unwrap() > 1e-9 * cost);
            }
        }
    }
    assert!(losses > 0, "so small a sample must mislead sometimes");
}
