use std::collections::HashMap;
use std::sync::Arc;

use joinbench_cost::{floor, score_open};
use joinbench_model::scenario::{Predicate, ReadingsSpec};
use joinbench_model::{Instance, OpenPlan, Plan, RecordedKeys, Routing, Scenario, Table, generate};
use joinbench_planner::testing::any_problem;
use joinbench_planner::{Ending, Planner, Problem, Search, Tunable};
use joinbench_sim::{Simulator, Tuples};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Ght, Partition, PartitionSettings};

const BOTH: [&dyn Planner; 2] = [&Partition, &Ght];

fn on_equality(mut problem: Problem) -> Problem {
    problem.instance.query.predicate = Predicate::Equal;
    problem
}

/// The paper's query on 2,500 nodes, with a quarter of its windows.
fn field(routing: Routing) -> Problem {
    let mut scenario = Scenario::default();
    let (network, query) = (&mut scenario.network, &mut scenario.query);
    (network.nodes, network.radius, network.routing) = (Some(2500), 0.36, routing);
    (query.selectivity, query.r.window, query.s.window) = (1e-5, Some(2000), Some(2000));
    let instance = Instance::new(&scenario, generate(&scenario.network).unwrap()).unwrap();
    on_equality(Problem::new(scenario, instance))
}

/// A planner's plan, and its cost, which it has only if it is valid.
fn run(planner: &dyn Planner, problem: &Problem) -> (OpenPlan, f64) {
    let outcome = planner.plan(problem, &Search::unlimited());
    let Some(Plan::Open(plan)) = outcome.plan else { panic!("no open plan: {outcome:?}") };
    let cost = score_open(&problem.instance, &problem.router, &plan).unwrap().total();
    (plan, cost)
}

/// Slides a table's window over tuples that go to these parts, and checks that they always fit.
fn assert_no_overflow(problem: &Problem, plan: &OpenPlan, table: Table, parts: &[Option<usize>]) {
    let window = problem.instance.query.held(plan.stored)[table.index()] as usize;
    let mut held = vec![0; plan.parts.len()];
    for (arrival, part) in parts.iter().enumerate().filter(|_| window > 0) {
        arrival
            .checked_sub(window)
            .and_then(|oldest| parts[oldest])
            .inspect(|&part| held[part] -= 1);
        if let &Some(part) = part {
            held[part] += 1;
            assert!(
                held[part] <= plan.parts[part].room(table),
                "part {part} overflows with {table}"
            );
        }
    }
}

#[test]
fn with_few_results_partition_is_near_the_floor_and_ght_far_above_it() {
    let problem = field(Routing::Shortest);
    let floor = floor(&problem.instance).cost;
    let [(_, partition), (spread, ght)] = BOTH.map(|planner| run(planner, &problem));
    assert!(partition < 1.01 * floor && ght > 1.4 * floor, "{partition} and {ght} over {floor}");
    assert_eq!(spread.parts.len(), 250);
    for routing in [Routing::Gpsr, Routing::Rpl] {
        let (_, cost) = run(&Partition, &field(routing));
        assert!(cost < 1.1 * floor, "{routing:?}: {cost} over {floor}");
    }
}

#[test]
fn spare_room_is_left_in_every_quota() {
    let problem = field(Routing::Shortest);
    let outcome =
        Partition.plan_with(&PartitionSettings { spare: 0.5 }, &problem, &Search::unlimited());
    let Some(Plan::Open(plan)) = outcome.plan else { panic!("{outcome:?}") };
    assert!(plan.parts.iter().all(|part| part.room(Table::R) as f64 >= 2.0 * part.share * 2000.0));
}

#[test]
fn they_are_skipped_without_an_equality_or_without_the_readings_keys() {
    let mut unknown = on_equality(any_problem(0, 10));
    unknown.scenario.readings = Some(ReadingsSpec::default());
    for (problem, reason) in
        [(any_problem(0, 10), "needs an equality"), (unknown, "keys are not known")]
    {
        for planner in BOTH {
            let ending = planner.plan(&problem, &Search::unlimited()).ending;
            assert!(matches!(&ending, Ending::Skipped(why) if why.contains(reason)), "{ending:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn synthetic_keys_lose_no_result_in_the_simulator(seed: u64, nodes in 5..60usize, rarity in 0.5..4.0f64) {
        let mut problem = on_equality(any_problem(seed, nodes));
        problem.instance.query.selectivity = 10f64.powf(-rarity);
        let tuples = Tuples::synthetic(&problem.instance).unwrap();
        let simulator = Simulator::new(&problem.scenario, &problem.instance, &problem.router);
        for (plan, cost) in BOTH.map(|planner| run(planner, &problem)) {
            prop_assert!(cost >= floor(&problem.instance).cost * (1.0 - 1e-9));
            let round = simulator.play(&tuples, &Plan::Open(plan), |_| ()).unwrap();
            prop_assert_eq!(round.results, tuples.central_results());
        }
    }

    /// Values come in bursts, some of which are far more than a node holds.
    #[test]
    fn real_keys_never_overflow_a_part(
        seed: u64,
        bursts in prop::array::uniform2(prop::collection::vec((prop::option::weighted(0.9, 0..30u32), 1..90usize), 1..40)),
    ) {
        let mut problem = on_equality(any_problem(seed, 40));
        let of_tuples = [0, 1].map(|table| {
            let values = bursts[table].iter().flat_map(|&(key, length)| std::iter::repeat_n(key, length));
            values.cycle().take(problem.instance.query.tuples[table] as usize).collect::<Vec<_>>()
        });
        let names: Vec<String> = (0..30).map(|key| format!("key {key}")).collect();
        let mut measured = joinbench_model::Measurements::default();
        measured.origins = of_tuples.each_ref().map(|tuples| vec![0; tuples.len()]);
        measured.results = problem.instance.query.results() as u64;
        measured.keys = Some(Arc::new(RecordedKeys::new(names.clone(), of_tuples.clone())));
        problem = Problem::new(problem.scenario, problem.instance.with_readings(measured).unwrap());
        for (plan, _) in BOTH.map(|planner| run(planner, &problem)) {
            let named = plan.parts.iter().enumerate().flat_map(|(index, part)| {
                part.keys.as_ref().unwrap_or(&names).iter().map(move |name| (name, index))
            });
            let part_of: HashMap<_, _> = named.collect();
            for table in Table::BOTH {
                let part = |key: &Option<u32>| key.map(|key| part_of[&names[key as usize]]);
                let two_rounds: Vec<_> = of_tuples[table.index()].repeat(2).iter().map(part).collect();
                assert_no_overflow(&problem, &plan, table, &two_rounds);
            }
        }
    }
}
