use joinbench_graph_dp::GraphDp;
use joinbench_model::{Plan, Routing};
use joinbench_planner::testing::{enumerated_optimum, random_problem};
use joinbench_planner::{Planner, Problem, Search};

fn cost_and_bound(problem: &Problem, search: &Search) -> (f64, f64) {
    let outcome = GraphDp.plan(problem, search);
    let Some(Plan::Nodes(placement)) = outcome.plan else { panic!("no placement: {outcome:?}") };
    placement.validate(&problem.instance).unwrap();
    (problem.cost(&placement), outcome.lower_bound.unwrap())
}

#[test]
fn finds_the_enumerated_optimum_and_never_bounds_above_it() {
    for seed in 0..400 {
        let problem = random_problem(seed, 6 + seed as usize % 11);
        let optimum = enumerated_optimum(&problem);
        let (cost, bound) = cost_and_bound(&problem, &Search::unlimited());
        assert!(bound <= optimum * (1.0 + 1e-9), "seed {seed}: bound {bound}, optimum {optimum}");
        assert!((cost - optimum).abs() <= 1e-9 * optimum, "seed {seed}: {cost}, optimum {optimum}");
    }
}

#[test]
fn the_bound_holds_when_there_is_no_time() {
    for seed in 0..100 {
        let problem = random_problem(seed, 12);
        let search = Search::new(Some(std::time::Duration::ZERO), Vec::new());
        let (_, bound) = cost_and_bound(&problem, &search);
        assert!(bound <= enumerated_optimum(&problem) * (1.0 + 1e-9), "seed {seed}");
    }
}

#[test]
fn is_within_half_a_percent_of_its_bound_under_shortest_paths() {
    for seed in (0..40).step_by(2) {
        let problem = random_problem(seed, 600);
        assert_eq!(problem.instance.routing, Routing::Shortest);
        let (cost, bound) = cost_and_bound(&problem, &Search::unlimited());
        assert!(cost <= 1.005 * bound, "seed {seed}: cost {cost}, bound {bound}");
    }
}
