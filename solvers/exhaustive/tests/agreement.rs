use joinbench_exhaustive::{BruteForce, Exhaustive};
use joinbench_geometry::Point;
use joinbench_model::{Deployment, Instance};
use joinbench_planner::testing::random_problem;
use joinbench_planner::{Planner, Problem, Search};

fn assert_same_optimum(problem: &Problem, seed: u64) {
    let [pruned, plain] = [&Exhaustive as &dyn Planner, &BruteForce].map(|planner| {
        let plan = planner.plan(problem, &Search::unlimited()).plan.unwrap();
        problem.geometry.plan_cost(&problem.instance, &plan).unwrap()
    });
    assert!((pruned - plain).abs() <= 1e-10 * plain, "seed {seed}: {pruned} against {plain}");
}

#[test]
fn pruning_keeps_the_optimum_of_streams_and_static_tables() {
    for seed in 0..120 {
        assert_same_optimum(&random_problem(seed, 10 + seed as usize % 40), seed);
    }
}

#[test]
fn pruning_keeps_the_optimum_on_stacked_lattices_at_extreme_selectivities() {
    for seed in 0..48 {
        let mut scenario = random_problem(seed, 30).scenario;
        scenario.network.radius = 0.25;
        scenario.query.selectivity = [0.0, 1.0, scenario.query.selectivity][seed as usize % 3];
        let cell = |node: u32| Point::new(f64::from(node % 7), f64::from(node / 7 % 4)) * 0.25;
        let instance = Instance::new(&scenario, Deployment::numbered((0..36).map(cell).collect()));
        assert_same_optimum(&Problem::new(scenario, instance.unwrap()), seed);
    }
}
