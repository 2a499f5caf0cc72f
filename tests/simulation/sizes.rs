//! Sizes, packed frames and the semi-join, against closed forms and the evaluator.

use std::collections::BTreeSet;

use joinbench::cost::{fetch, score_open, traffic};
use joinbench::model::scenario::{Advance, FailureEvent, Place, Ship};
use joinbench::model::{Dataflow, Deployment, Instance, Placement, Plan, Scenario, Stored, Table};
use joinbench::planner::Problem;
use joinbench::planner::testing::random_problem;
use joinbench::sim::Tuples;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::open_plans::{open_problem, random_open_plan};
use crate::readings::recorded;
use crate::simulator;

fn resized(mut problem: Problem, change: impl FnOnce(&mut Scenario)) -> Problem {
    problem.scenario.network.memory = problem.instance.query.memory;
    change(&mut problem.scenario);
    let instance = problem.instance.with_sizes(&problem.scenario).unwrap();
    Problem::new(problem.scenario, instance)
}

/// Tuples of several widths, packed or not, and shipped whole or as keys.
pub fn with_random_sizes(problem: Problem, seed: u64) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    resized(problem, |Scenario { query, energy, .. }| {
        [query.r.bytes, query.s.bytes] = [(); 2].map(|()| [6, 20, 28].choose(&mut rng).copied());
        energy.items_per_frame = rng.random_range(1..6);
        match seed % 4 < 2 {
            true => query.result_bytes = [8, 48, 250].choose(&mut rng).copied(),
            false => (query.ship, query.key_bytes) = (Ship::Keys, Some(rng.random_range(1..9))),
        }
    })
}

/// Nodes 0 to 4 in a line, with the sink at 4. R comes from nodes 0 and 1 in tuples of 60 bytes, and
/// S from node 2. A round has 40 results. Up to four items share a frame.
fn line(change: impl FnOnce(&mut Scenario)) -> Problem {
    let mut scenario = Scenario::default();
    let query = &mut scenario.query;
    [query.r.center, query.s.center, query.sink] =
        [0.5, 2.0, 4.0].map(|x| Place::Point([x, 0.0].into()));
    (query.r.tuples, query.r.window, query.s.tuples, query.s.window) =
        (1000, Some(100), 1000, Some(100));
    (query.selectivity, query.ship, query.r.bytes) = (2e-4, Ship::Keys, Some(60));
    (scenario.network.radius, scenario.energy.items_per_frame) = (1.0, 4);
    change(&mut scenario);
    let nodes = Deployment::numbered((0..5).map(|x| [f64::from(x), 0.0].into()).collect());
    let instance = Instance::new(&scenario, nodes).unwrap();
    Problem::new(scenario, instance)
}

fn at_node_2() -> Plan {
    Plan::Nodes(Placement::new(vec![2], [2; 2], Stored::Both))
}

#[test]
fn a_plan_sends_what_it_costs_whatever_the_sizes() {
    for seed in 0..48 {
        let problem = with_random_sizes(open_problem(seed), seed);
        let (instance, router) = (&problem.instance, &problem.router);
        let plan = random_open_plan(&problem, seed);
        let (joining, fetching) =
            (score_open(instance, router, &plan).unwrap().total(), fetch(instance, router));
        let loads = traffic(instance, router, &Dataflow::of_open(&plan));
        let load: f64 = loads.iter().map(|link| link.frames).sum();
        assert!((load / (joining + fetching) - 1.0).abs() < 1e-9, "seed {seed}");
        let tuples = Tuples::synthetic(instance).unwrap();
        let round = simulator(&problem).play(&tuples, &Plan::Open(plan), |_| ()).unwrap();
        assert_eq!(round.results, tuples.central_results());
        // Where tuples have several matches, fewer are fetched than the cost's min(N, J).
        let allowed = 0.97 * joining..=1.03 * (joining + fetching);
        assert!(
            allowed.contains(&round.tuple_hops),
            "seed {seed}: {} of {allowed:?}",
            round.tuple_hops
        );
    }
}

#[test]
fn each_reading_that_has_a_match_is_fetched_once() {
    for seed in 0..12 {
        let mut problem = resized(random_problem(seed, 30), |it| it.query.ship = Ship::Keys);
        problem.instance.query.windows = problem.instance.query.windows.map(|it| it.min(1 + seed));
        let (problem, tuples, _) = recorded(&problem, &mut ChaCha8Rng::seed_from_u64(seed));
        let stored = problem.instance.query.choices()[0];
        let plan = Plan::Nodes(Placement::base_station(problem.instance.sink, stored));
        let mut matched = [BTreeSet::new(), BTreeSet::new()];
        let round = simulator(&problem).play(&tuples, &plan, |[r, s]| {
            matched[0].insert(r);
            matched[1].insert(s);
        });
        let matched = matched.map(|ids| ids.len() as u64);
        assert_eq!(round.unwrap().fetched, matched, "seed {seed}");
        assert_eq!(problem.instance.query.fetched(), matched.map(|count| count as f64));
    }
}

#[test]
fn energy_follows_the_bytes_on_the_air_with_the_fetch() {
    // Node 3 relays 40 matches of 8 bytes, 80 requests of 4, and 40 tuples of 60 and 40 of 28.
    let air = 40.0 * 12.25 + 80.0 * 8.25 + 40.0 * 77.0 + 40.0 * 32.25;
    for (advance, tolerance) in [(Advance::Steady, 1e-9), (Advance::Tuples, 0.02)] {
        let problem =
            line(|it| (it.lifetime.advance, it.lifetime.max_rounds) = (advance, Some(20.0)));
        let life = simulator(&problem).lifetime(&at_node_2(), None, false).unwrap();
        let expected = life.results / 40.0 * air * (1.67e-6 + 1.80e-6);
        assert!((life.spent[3] / expected - 1.0).abs() < tolerance, "{} J", life.spent[3]);
    }
    assert_eq!(Vec::from_iter(line(|_| ()).instance.kept_by_sources(Table::R)), [(0, 50), (1, 50)]);
}

#[test]
fn a_dead_source_cannot_answer_for_the_keys_that_it_has_sent() {
    // The window of R is replaced only once in ten rounds, so its old keys stay in store.
    let yield_of = |ship, advance| {
        let problem = line(|scenario| {
            let mut failure = FailureEvent::default();
            failure.nodes = Some(vec!["0".into()]);
            (scenario.failures.events, scenario.query.ship) = (vec![failure], ship);
            (scenario.query.r.window, scenario.network.memory) = (Some(10_000), 30_000);
            (scenario.lifetime.advance, scenario.lifetime.max_rounds) = (advance, Some(1.0));
        });
        simulator(&problem).lifetime(&at_node_2(), None, false).unwrap().delivered_rounds
    };
    for advance in [Advance::Steady, Advance::Tuples] {
        assert!(yield_of(Ship::Tuples, advance) > 0.95);
        assert!((yield_of(Ship::Keys, advance) - 0.5).abs() < 0.01, "{advance:?}");
    }
}

#[test]
fn a_result_needs_its_match_both_requests_and_both_answers_to_arrive() {
    // A key of R takes 1 or 2 hops, the match 2, R's fetch twice 3 or 4, and S's fetch twice 2.
    let expected = (0.95f64.powi(1 + 2 + 6 + 4) + 0.95f64.powi(2 + 2 + 8 + 4)) / 2.0;
    for advance in [Advance::Steady, Advance::Tuples] {
        let problem = line(|scenario| {
            (scenario.failures.link_loss, scenario.failures.retries) = (0.05, 0);
            (scenario.lifetime.advance, scenario.lifetime.max_rounds) = (advance, Some(100.0));
        });
        let life = simulator(&problem).lifetime(&at_node_2(), None, false).unwrap();
        let share = life.delivered_rounds / 100.0;
        assert!((share / expected - 1.0).abs() < 0.04, "{advance:?}: {share}, not {expected}");
    }
}
