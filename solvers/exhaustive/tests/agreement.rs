use joinbench_exhaustive::{BruteForce, Exhaustive};
use joinbench_geometry::Point;
use joinbench_layout::lay_out;
use joinbench_model::{Deployment, Instance};
use joinbench_planner::testing::{random_problem, with_random_memories};
use joinbench_planner::{Ending, Planner, Problem, Search};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BOTH: [&dyn Planner; 2] = [&Exhaustive, &BruteForce];

fn assert_same_optimum(problem: &Problem, seed: u64) {
    let [pruned, plain] = BOTH.map(|planner| {
        let plan = planner.plan(problem, &Search::unlimited()).plan.unwrap();
        problem.geometry.plan_cost(&problem.instance, &plan).unwrap()
    });
    assert!((pruned - plain).abs() <= 1e-10 * plain, "seed {seed}: {pruned} against {plain}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pruning_keeps_the_optimum_of_streams_and_static_tables(seed: u64, nodes in 10..50usize) {
        assert_same_optimum(&random_problem(seed, nodes), seed);
    }

    #[test]
    fn pruning_keeps_the_optimum_on_stacked_lattices_at_extreme_selectivities(seed: u64) {
        let mut scenario = random_problem(seed, 30).scenario;
        scenario.network.radius = 0.25;
        scenario.query.selectivity = [0.0, 1.0, scenario.query.selectivity][seed as usize % 3];
        let cell = |node: u32| Point::new(f64::from(node % 7), f64::from(node / 7 % 4)) * 0.25;
        let instance = Instance::new(&scenario, Deployment::numbered((0..36).map(cell).collect()));
        assert_same_optimum(&Problem::new(scenario, instance.unwrap()), seed);
    }

    #[test]
    fn plans_have_room_where_memories_are_unequal(seed: u64, nodes in 8..24usize) {
        let problem = with_random_memories(&random_problem(seed, nodes), seed);
        assert_same_optimum(&problem, seed);
        for planner in BOTH {
            let plan = planner.plan(&problem, &Search::unlimited()).plan.unwrap();
            let placement = lay_out(&problem.instance, &problem.router, &plan).unwrap();
            prop_assert_eq!(placement.validate(&problem.instance), Ok(()));
        }
    }
}

#[test]
fn a_work_limit_stops_both_at_the_same_point_on_any_threads() {
    for (planner, nodes) in BOTH.into_iter().zip([2000, 50]) {
        for work in [0, 5000] {
            let problem = random_problem(1, nodes);
            let [one, three] = [1, 3].map(|threads| {
                let search = Search::unlimited().with_work_limit(Some(work));
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                (pool.install(|| planner.plan(&problem, &search)), search.evaluations())
            });
            assert_eq!(one.0.ending, Ending::OutOfTime);
            assert_eq!(one, three);
        }
    }
}
