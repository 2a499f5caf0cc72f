use std::collections::HashMap;
use std::sync::Arc;

use joinbench_cost::score_open;
use joinbench_model::scenario::{Place, Predicate, ReadingsSpec};
use joinbench_model::{
    Deployment, Instance, Link, Node, OpenPlan, Plan, RecordedKeys, Routing, Scenario, Stop, Table,
    generate,
};
use joinbench_pairs::{Costs, pair_bound};
use joinbench_planner::testing::any_problem;
use joinbench_planner::{Ending, Planner, Problem, Search, Tunable};
use joinbench_sim::{Simulator, Tuples};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Ght, Partition, PartitionSettings, plan_at};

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

fn bound(problem: &Problem) -> f64 {
    pair_bound(&problem.instance, problem.hop_tables(), &Stop::default()).cost
}

#[test]
fn partition_is_near_the_bound_under_every_routing_and_ght_far_above_it() {
    for routing in [Routing::Shortest, Routing::Gpsr, Routing::Rpl] {
        let problem = field(routing);
        let ([(_, partition), (spread, ght)], bound) =
            (BOTH.map(|planner| run(planner, &problem)), bound(&problem));
        assert!(bound <= partition * (1.0 + 1e-9), "{routing:?}: {partition} is below {bound}");
        assert!(
            partition < 1.01 * bound && ght > 1.2 * bound,
            "{partition} and {ght} over {bound}"
        );
        assert_eq!(spread.parts.len(), 250);
    }
}

/// Both tables start at node 0 of these links, which cost 1. Its `rows` give the nodes' order.
fn linked(rows: &[Node], links: &[[Node; 2]], edit: impl Fn(&mut Scenario)) -> Problem {
    let mut nodes = Deployment::unplaced(rows.iter().map(Node::to_string).collect());
    let row = |id: Node| rows.iter().position(|&row| row == id).unwrap();
    nodes.links = Some(links.iter().map(|ends| Link::new(ends.map(row), 1.0)).collect());
    let mut scenario = Scenario::default();
    (scenario.network.routing, scenario.network.memory) = (Routing::Etx, 10);
    scenario.query.sink = Place::Node { node: "2".into() };
    for table in [&mut scenario.query.r, &mut scenario.query.s] {
        (table.nodes, table.center, table.radius) = (Some(vec!["0".into()]), Place::Absent, 0.0);
    }
    edit(&mut scenario);
    let instance = Instance::new(&scenario, nodes).unwrap();
    on_equality(Problem::new(scenario, instance))
}

#[test]
fn the_table_that_finds_the_results_is_kept_at_the_sink() {
    let problem = linked(&[0, 1, 2], &[[0, 1], [1, 2]], |Scenario { query, .. }| {
        (query.r.tuples, query.r.window, query.s.tuples, query.s.window) =
            (800, Some(10), 100, Some(10));
        query.selectivity = 0.5;
    });
    // Both tables take 2 hops to the sink, which keeps S and finds 4,000 results. R's 500 results
    // take 1 hop from node 1. Single nodes would cost (900·2 + 900·1 + 4,500·1)/2 = 3,600.
    let (plan, cost) = run(&Partition, &problem);
    assert_eq!(plan.parts[0].stores, [(1, [10, 0]), (2, [0, 10])].into());
    assert_eq!((cost, bound(&problem).round()), (2300.0, 2300.0));
}

#[test]
fn keys_that_fill_a_node_badly_still_follow_the_program() {
    let mut problem = field(Routing::Shortest);
    // Each key has 80 tuples of each table, so whole keys leave a fifth of a node empty.
    let query = &mut problem.instance.query;
    (query.tuples[1], query.selectivity) = (1000, 0.04);
    let (cost, bound) = (run(&Partition, &problem).1, bound(&problem));
    assert!(bound < cost && cost < 1.02 * bound, "{cost} over {bound}");
}

#[test]
fn three_full_nodes_take_a_third_of_the_keys_each_in_any_order() {
    for rows in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let problem = linked(&rows, &[[0, 1], [1, 2], [0, 2]], |Scenario { query, .. }| {
            (query.r.tuples, query.r.window, query.s.tuples, query.s.window) =
                (1200, Some(6), 600, Some(24));
            query.selectivity = 0.04;
        });
        // Two thirds of the 1,800 tuples take a hop, and so do two thirds of the 1,296 results.
        assert!(run(&Partition, &problem).1 <= 2064.0 + 1e-6);
    }
}

#[test]
fn the_order_of_the_rows_does_not_change_the_cost() {
    let across = (0..25).filter(|node| node % 5 < 4).map(|node| [node, node + 1]);
    let grid: Vec<[Node; 2]> = across.chain((0..20).map(|node| [node, node + 5])).collect();
    for selectivity in [0.01, 0.07, 0.3] {
        let costs = [1, 2, 7, 24].map(|stride| {
            let rows: Vec<Node> = (0..25).map(|row| row * stride % 25).collect();
            let problem = linked(&rows, &grid, |Scenario { query, .. }| {
                (query.r.tuples, query.r.window, query.s.tuples, query.s.window) =
                    (900, Some(70), 100, Some(90));
                query.selectivity = selectivity;
            });
            run(&Partition, &problem).1
        });
        assert!(costs.iter().all(|cost| (cost - costs[0]).abs() < 1e-6), "{costs:?}");
    }
}

#[test]
fn at_given_prices_the_plan_is_valid_and_keeps_off_a_dear_node() {
    let ring = [[0, 1], [1, 2], [2, 3], [3, 0]];
    let problem = linked(&[0, 1, 2, 3], &ring, |Scenario { query, .. }| {
        (query.r.window, query.s.window, query.selectivity) = (Some(15), Some(15), 0.01);
    });
    for dear in [1, 3] {
        let hop = |from, to, link| if from == dear || to == dear { 100.0 * link } else { link };
        let entries = [(); 2].map(|()| vec![0.0, f64::INFINITY, f64::INFINITY, f64::INFINITY]);
        let costs = Costs::priced(problem.network(), entries, vec![0.0; 4], &hop);
        let plan = plan_at(&problem, &costs, &Search::unlimited()).unwrap();
        plan.validate(&problem.instance).unwrap();
        let mut flows = plan.parts.iter().flat_map(|part| &part.flows);
        assert!(flows.all(|flow| !flow.nodes().contains(&dear)), "{plan:?}");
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
            prop_assert!(cost >= bound(&problem) * (1.0 - 1e-9));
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
