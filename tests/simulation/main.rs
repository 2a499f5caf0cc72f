//! The simulator against independent answers: the evaluator, and nested loops.

mod flows;
#[path = "../open_plans/mod.rs"]
mod open_plans;
mod readings;
mod sizes;

use std::collections::VecDeque;

use joinbench::cost::{floor, one_part_bound, score_open, traffic};
use joinbench::model::scenario::Predicate as Assumed;
use joinbench::model::schedule::Shift;
use joinbench::model::{
    Arrangement, Dataflow, Mode, OpenFlow, OpenPart, OpenPlan, Placement, Plan, Scenario, Stop,
    Stored, Table,
};
use joinbench::planner::Problem;
use joinbench::planner::testing::{any_problem, random_problem};
use joinbench::records::Status;
use joinbench::runner::simulation::Simulation;
use joinbench::runner::{Options, Trials, compare, load};
use joinbench::sim::{MISSING, Pair, Predicate, Reading, SimError, Simulator, Tuples};
use proptest::prelude::{prop_assert, prop_assert_eq, proptest};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::open_plans::{cases, open_problem, random_open_plan};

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
            let round =
                simulator(&problem).play(&tuples, &Plan::Nodes(placement.clone()), |_| ()).unwrap();
            let mut expected = vec![[0.0; 2]; round.frames.len()];
            let dataflow = Dataflow::of_region(&problem.instance, &placement);
            for traffic in traffic(&problem.instance, &problem.router, &dataflow) {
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
            let results = simulator(&problem)
                .play(&tuples, &Plan::Nodes(placement.clone()), |_| ())
                .unwrap()
                .results;
            let slack = if selectivity == 1.0 { 0.0 } else { 1e-3 * wanted };
            assert!((results as f64 - wanted).abs() <= slack, "{results}, not {wanted}");
        }
    }
}

#[test]
fn synthetic_keys_give_the_requested_number_of_results() {
    for seed in 0..8 {
        let mut instance = random_problem(seed, 40).instance;
        instance.query.predicate = Assumed::Equal;
        instance.query.tuples = instance.query.tuples.map(|tuples| 10 * tuples);
        for selectivity in [0.0, 1e-12, 3e-5, 1e-3, 0.014, 0.3, 0.7, 1.0] {
            instance.query.selectivity = selectivity;
            let wanted = instance.query.workload(instance.query.choices()[0]).results;
            let results = Tuples::synthetic(&instance).unwrap().central_results() as f64;
            assert_eq!(results > 0.0, selectivity > 0.0);
            assert!((results - wanted).abs() <= 2e-3 * wanted + 12.0, "{results}, not {wanted}");
        }
    }
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn an_open_plan_costs_what_it_sends_and_no_less_than_the_floor_and_loses_nothing(seed in 0..1u64 << 32) {
        let problem = open_problem(seed);
        let (instance, plan) = (&problem.instance, random_open_plan(&problem, seed));
        let cost = score_open(instance, &problem.router, &plan).unwrap().total();
        prop_assert!(floor(instance).cost <= cost * (1.0 + 1e-9));
        prop_assert!(plan.parts.len() > 1 || one_part_bound(instance, &problem.router) <= cost * (1.0 + 1e-9));
        let tuples = Tuples::synthetic(instance).unwrap();
        let round = simulator(&problem).play(&tuples, &Plan::Open(plan), |_| ()).unwrap();
        prop_assert_eq!((round.results, round.overflowed), (tuples.central_results(), 0));
        let sent = round.transmissions() as f64;
        prop_assert!((sent / cost - 1.0).abs() <= 0.03, "{sent} frames at a cost of {cost}");
    }

    #[test]
    fn a_streams_region_is_the_same_written_as_an_open_plan(seed in 0..1u64 << 30) {
        let problem = any_problem(4 * seed + seed % 2, 30);
        let (instance, network) = (&problem.instance, problem.network());
        let grown = joinbench_layout::Region::around(instance, Stored::Both, seed as usize % network.node_count());
        let entries = [grown.nodes()[0], grown.nodes()[grown.nodes().len() - 1]];
        let region = Placement::new(grown.into_nodes(), entries, Stored::Both);
        let tree: Vec<_> = network.spanning_tree(region.region()).iter().map(|link| link.ends).collect();
        let stores = Dataflow::of_region(instance, &region).parts.remove(0).stores;
        let quotas = stores.iter().map(|store| (store.node, store.quotas)).collect();
        let flows = entries.map(|entry| OpenFlow::new(entry, tree.clone()));
        let open = OpenPlan::new(Stored::Both, vec![OpenPart::new(1.0, quotas, flows)]);

        // Rounding gives a node less than two tuples of each table too many or too few.
        let mut to_sink = problem.router.to(instance.sink);
        let routes: f64 = region.region().iter().map(|&node| to_sink.cost(node).unwrap()).sum();
        let probes = instance.query.tuples.iter().sum::<u64>() as f64;
        let cost = joinbench::cost::score(instance, &problem.router, &region).unwrap().total();
        let difference = score_open(instance, &problem.router, &open).unwrap().total() - cost;
        prop_assert!(difference.abs() <= 2.0 * instance.query.selectivity * probes * routes + 1e-9 * cost);
        let tuples = Tuples::synthetic(instance).unwrap();
        let [as_region, as_open] = [Plan::Nodes(region), Plan::Open(open)]
            .map(|plan| simulator(&problem).play(&tuples, &plan, |_| ()).unwrap());
        prop_assert_eq!(as_region.results, as_open.results);
        prop_assert!((as_region.transmissions() as f64 / as_open.transmissions() as f64 - 1.0).abs() < 0.05);
    }

    #[test]
    fn a_plan_made_for_smaller_tables_is_repaired_to_lose_nothing(seed in 0..1u64 << 32) {
        let truth = open_problem(seed);
        let mut believed = truth.instance.clone();
        believed.query.tuples = believed.query.tuples.map(|tuples| tuples / 3);
        believed.query.windows = believed.query.windows.map(|window| window / 3);
        let plan = Plan::Open(random_open_plan(&truth.with_instance(believed), seed));
        let repaired = simulator(&truth).mend(&plan).unwrap();
        let tuples = Tuples::synthetic(&truth.instance).unwrap();
        let round = simulator(&truth).play(&tuples, &repaired, |_| ()).unwrap();
        prop_assert_eq!(round.results, tuples.central_results());
    }
}

/// Two parts of equal shares, each on one node with `room` for each table.
fn halves(nodes: [usize; 2], room: u64) -> OpenPlan {
    let part = |node| {
        OpenPart::new(
            0.5,
            [(node, [room; 2])].into(),
            [(); 2].map(|()| OpenFlow::new(node, vec![])),
        )
    };
    OpenPlan::new(Stored::Both, nodes.map(part).to_vec())
}

#[test]
fn real_keys_go_to_the_parts_that_name_them_and_a_full_part_loses_results() {
    let mut problem = random_problem(0, 40);
    let query = &mut problem.instance.query;
    (query.predicate, query.windows, query.memory) = (Assumed::Equal, [4, 4], 8);
    let arrivals = [7, 7, 7, MISSING]
        .map(|value| (Table::R, value))
        .into_iter()
        .chain([(Table::S, 7), (Table::S, 9)]);
    let reading =
        |(table, value)| Reading { table, source: problem.instance.sources(table)[0], value };
    let readings: Vec<Reading> = arrivals.map(reading).collect();
    let mut tuples = Tuples::recorded(&problem.instance, &readings, Predicate::Within(0)).unwrap();
    tuples.name_keys([("oak".to_owned(), 7), ("elm".to_owned(), 9)]);
    for (quotas, results, overflowed) in [([3, 2], 3, 0), ([2, 3], 2, 1)] {
        let mut plan = halves([1, 2], 2);
        for ((part, key), quota) in plan.parts.iter_mut().zip(["oak", "elm"]).zip(quotas) {
            part.keys = Some(vec![key.to_owned()]);
            part.stores.values_mut().for_each(|quotas| quotas[0] = quota);
        }
        let round = simulator(&problem).play(&tuples, &Plan::Open(plan), |_| ()).unwrap();
        assert_eq!((round.results, round.overflowed), (results, overflowed));
    }
}

#[test]
fn every_shift_is_simulated_and_counts_by_its_rounds() {
    let mut scenario = random_problem(0, 40).scenario;
    // With three keys, one of two parts has two thirds of the tuples.
    (scenario.query.predicate, scenario.query.selectivity) = (Assumed::Equal, 0.3);
    scenario.network.memory = 400;
    let loaded = load(scenario).unwrap();
    let simulation = Simulation::new(&loaded).unwrap();
    let run = |plan: Plan| simulation.play(&loaded.problem, &plan, &Stop::default()).unwrap();
    let plans = [halves([1, 2], 140), halves([3, 4], 134)];
    let [first, second] = plans.clone().map(|plan| run(Plan::Open(plan)));
    assert_ne!(first.transmissions, second.transmissions);
    let shifts = plans.into_iter().zip([30.0, 10.0]);
    let both = run(Plan::schedule(
        shifts.map(|(plan, rounds)| Shift::new(Arrangement::Open(plan), rounds)).collect(),
    ));
    let mean = (3 * first.transmissions + second.transmissions) as f64 / 4.0;
    assert_eq!((both.results, both.transmissions), (first.results_central, mean.round() as u64));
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
            simulator(&problem)
                .play(&tuples, &Plan::Nodes(placement.clone()), |pair| pairs.push(pair))
                .unwrap();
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
    let refusal =
        simulator(&problem).play(&tuples, &Plan::Nodes(base_station), |_| ()).unwrap_err();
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
        let round = simulator(&problem)
            .play(&tuples, &Plan::Nodes(placements(&problem).remove(1)), |_| ())
            .unwrap();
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

#[test]
fn a_cancelled_round_or_lifetime_gives_no_result() {
    let problem = random_problem(0, 40);
    let (plan, stop) = (Plan::Nodes(placements(&problem).remove(2)), Stop::default());
    let (simulator, mut seen) = (simulator(&problem).with_stop(&stop), 0);
    let tuples = Tuples::synthetic(&problem.instance).unwrap();
    let round = simulator.play(&tuples, &plan, |_| {
        seen += 1;
        stop.cancel();
    });
    assert_eq!(round, Err(SimError::Stopped));
    assert!(seen < tuples.central_results() / 2, "{seen} results");
    assert_eq!(simulator.lifetime(&plan, None, false), Err(SimError::Stopped));
}
