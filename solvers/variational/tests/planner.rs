//! The planner against the legs that it must match or beat.

use std::time::Duration;

use joinbench_continuum::{Bend, Explorer};
use joinbench_layout::lay_out;
use joinbench_model::{Plan, Shape};
use joinbench_planner::testing::random_problem;
use joinbench_planner::{Ending, Planner, Problem, Search};
use joinbench_variational::Variational;

fn model_cost(problem: &Problem, plan: &Plan) -> f64 {
    let placement = lay_out(&problem.instance, &problem.router, plan).unwrap();
    placement.validate(&problem.instance).unwrap();
    problem.geometry.plan_cost(&problem.instance, plan).unwrap()
}

#[test]
fn free_legs_match_or_beat_hyperbolas_and_straight_legs() {
    let (search, mut beaten) = (Search::unlimited(), 0);
    for seed in 0..24 {
        let problem = random_problem(seed, 200);
        let free = model_cost(&problem, &Variational.plan(&problem, &search).plan.unwrap());
        let [curved, straight] = [Bend::Geodesic, Bend::straight()]
            .map(|bend| Explorer::new(&problem, &search).explore(&bend)[0].cost());
        assert!(free <= curved.min(straight), "seed {seed}");
        beaten += usize::from(free < curved.min(straight) * (1.0 - 1e-6));
    }
    assert!(beaten > 0);
}

#[test]
fn no_leg_is_coiled_even_where_that_would_pay_most() {
    for (seed, selectivity) in (0..32).zip([0.0, 0.05, 1.0].into_iter().cycle()) {
        let mut problem = random_problem(seed, 300);
        problem.instance.query.selectivity = selectivity;
        let plan = Variational.plan(&problem, &Search::unlimited()).plan;
        let Some(Plan::Shape { shape: Shape::Quartet { legs, .. }, .. }) = plan else {
            panic!("seed {seed}: not a quartet")
        };
        for leg in legs {
            let by_the_sink = leg.start().norm() + leg.end().norm();
            assert!(leg.measure().length <= by_the_sink * (1.0 + 1e-6), "seed {seed}: {leg:?}");
        }
    }
}

#[test]
fn without_time_it_still_has_a_plan() {
    let problem = random_problem(2, 80);
    let outcome = Variational.plan(&problem, &Search::new(Some(Duration::ZERO), Vec::new()));
    assert!(model_cost(&problem, &outcome.plan.unwrap()).is_finite());
    assert_eq!(outcome.ending, Ending::OutOfTime);
}
