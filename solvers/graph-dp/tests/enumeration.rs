use std::time::Duration;

use joinbench_graph_dp::{GraphDp, Settings};
use joinbench_model::{Plan, Routing};
use joinbench_planner::testing::{any_problem, enumerated_optimum, random_problem};
use joinbench_planner::{Ending, Planner, Problem, Search, Tunable};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLOSE: f64 = 1.0 + 1e-9;

fn cost_and_bound(settings: &Settings, problem: &Problem, search: &Search) -> (f64, f64) {
    let outcome = GraphDp.plan_with(settings, problem, search);
    let Some(Plan::Nodes(placement)) = outcome.plan else { panic!("no placement: {outcome:?}") };
    placement.validate(&problem.instance).unwrap();
    (problem.cost(&placement), outcome.lower_bound.unwrap())
}

/// Caps so low that plans stay poor and branches stay open, so that a false bound would show.
fn lowered_caps() -> impl Strategy<Value = Settings> {
    let table = prop_oneof![0..200usize, Just(1 << 20)];
    let branching = prop_oneof![0..1000u64, Just(1 << 30)];
    let enumeration = prop_oneof![Just(0), 0..300u64];
    let ascent = prop_oneof![Just(0), 0..2000u64];
    (1..4usize, table, branching, enumeration, ascent).prop_map(
        |(floors, table, branching, enumeration, ascent)| {
            let mut settings = Settings::default();
            settings.ascent = ascent;
            (settings.floors, settings.junctions, settings.polish) = (floors, 1, 0);
            (settings.table, settings.branching, settings.enumeration) =
                (table, branching, enumeration);
            settings
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn proves_the_enumerated_optimum(seed: u64, nodes in 6..15usize) {
        let problem = any_problem(seed, nodes);
        let optimum = enumerated_optimum(&problem);
        let (cost, bound) = cost_and_bound(&Settings::default(), &problem, &Search::unlimited());
        prop_assert!(cost <= optimum * CLOSE && optimum <= cost * CLOSE, "{cost}, not {optimum}");
        prop_assert!(bound <= cost * CLOSE && cost <= bound * CLOSE, "{bound}, not {cost}");
    }

    #[test]
    fn the_bound_holds_with_its_caps_lowered(
        seed: u64,
        nodes in 6..15usize,
        settings in lowered_caps(),
        work in prop::option::weighted(0.3, 0..2000u64),
        selectivity in prop::option::weighted(0.2, prop::sample::select(vec![0.0, 1e-9, 1.0])),
    ) {
        let mut problem = any_problem(seed, nodes);
        let query = &mut problem.instance.query;
        query.selectivity = selectivity.unwrap_or(query.selectivity);
        let search = Search::unlimited().with_work_limit(work);
        let (_, bound) = cost_and_bound(&settings, &problem, &search);
        let optimum = enumerated_optimum(&problem);
        prop_assert!(bound <= optimum * CLOSE, "{bound} is over {optimum}");
    }

    #[test]
    fn the_tables_and_the_enumeration_agree_beyond_tiny_networks(seed: u64, nodes in 16..28usize) {
        let problem = any_problem(seed, nodes);
        let [mut tables, mut enumeration] = [Settings::default(); 2];
        (tables.enumeration, tables.polish, tables.junctions) = (0, 0, 1);
        (enumeration.branching, enumeration.polish, enumeration.enumeration) = (0, 0, 50_000);
        (tables.ascent, enumeration.ascent) = (0, 0);
        let [a, b] = [tables, enumeration].map(|caps| cost_and_bound(&caps, &problem, &Search::unlimited()));
        prop_assert!(a.1.max(b.1) <= a.0.min(b.0) * CLOSE, "{a:?} against {b:?}");
    }
}

#[test]
fn the_bound_holds_when_there_is_no_time() {
    for seed in 0..100 {
        let problem = any_problem(seed, 12);
        let search = Search::new(Some(Duration::ZERO), Vec::new());
        let (_, bound) = cost_and_bound(&Settings::default(), &problem, &search);
        assert!(bound <= enumerated_optimum(&problem) * CLOSE, "seed {seed}");
    }
}

#[test]
fn a_work_limit_stops_it_at_the_same_point_on_any_threads() {
    let mut stopped = 0;
    for seed in 0..12 {
        let problem = any_problem(seed, 1500);
        let [one, three] = [1, 3].map(|threads| {
            let search = Search::unlimited().with_work_limit(Some(4000 << (seed % 6)));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            (pool.install(|| GraphDp.plan(&problem, &search)), search.evaluations())
        });
        assert_eq!(one, three, "seed {seed}");
        stopped += usize::from(one.0.ending == Ending::OutOfTime);
    }
    assert!(stopped >= 6);
}

#[test]
fn is_within_half_a_percent_of_its_bound_under_shortest_paths() {
    for seed in (0..40).step_by(2) {
        let problem = random_problem(seed, 600);
        assert_eq!(problem.instance.routing, Routing::Shortest);
        let (cost, bound) = cost_and_bound(&Settings::default(), &problem, &Search::unlimited());
        assert!(cost <= 1.005 * bound, "seed {seed}: cost {cost}, bound {bound}");
    }
}
