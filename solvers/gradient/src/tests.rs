use std::time::Duration;

use joinbench_geometry::{Curve, Geodesic, Point};
use joinbench_layout::lay_out;
use joinbench_model::scenario::Place;
use joinbench_model::{Deployment, Instance, Scenario, Shape};
use joinbench_planner::testing::random_problem;
use joinbench_planner::{Ending, Planner, Problem, Search};

use crate::Gradient;

fn model_cost(problem: &Problem, search: &Search) -> f64 {
    let plan = Gradient.plan(problem, search).plan.unwrap();
    let placement = lay_out(&problem.instance, &problem.router, &plan).unwrap();
    placement.validate(&problem.instance).unwrap();
    problem.geometry.plan_cost(&problem.instance, &plan).unwrap()
}

/// The least model cost with all three points on nodes.
fn enumerated_quartets(problem: &Problem) -> f64 {
    let nodes = problem.network().nodes();
    let points: Vec<Point> = nodes.map(|node| problem.instance.offset(node)).collect();
    let mut best = f64::INFINITY;
    for workload in problem.instance.workloads() {
        for size in workload.least_size..=points.len() {
            for index in 0..points.len().pow(3) {
                let [junction, entries @ ..] =
                    [0, 1, 2].map(|digit| points[index / points.len().pow(digit) % points.len()]);
                let legs = entries.map(|entry| Curve::Geodesic(Geodesic::new(entry, junction)));
                let cost = problem.geometry.shape_cost(&workload, &Shape::Quartet { legs, size });
                best = best.min(cost.unwrap_or(best));
            }
        }
    }
    best
}

#[test]
fn free_points_are_at_least_as_good_as_any_on_nodes() {
    for seed in 0..40 {
        let problem = random_problem(seed, 12);
        let (free, on_nodes) =
            (model_cost(&problem, &Search::unlimited()), enumerated_quartets(&problem));
        assert!(free <= on_nodes * (1.0 + 1e-6), "seed {seed}: {free} against {on_nodes}");
    }
}

/// A lattice at any scale and place, with a source in two corners and the sink `height` rows up.
fn lattice(unit: f64, shift: f64, selectivity: f64, height: usize) -> Problem {
    let at = |x: usize, y: usize| Point::new(x as f64 * unit + shift, y as f64 * unit + shift);
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.memory) = (1.2 * unit, 2000);
    (scenario.model.hop_length, scenario.model.density) = (Some(unit), Some(unit.powi(-2)));
    let query = &mut scenario.query;
    [query.r.center, query.s.center, query.sink] =
        [at(0, 0), at(20, 0), at(10, height)].map(Place::Point);
    (query.r.radius, query.s.radius, query.selectivity) = (0.0, 0.0, selectivity);
    let nodes = Deployment::numbered((0..441).map(|node| at(node % 21, node / 21)).collect());
    let instance = Instance::new(&scenario, nodes).unwrap();
    Problem::new(scenario, instance)
}

#[test]
fn without_results_the_legs_fill_their_limit_between_the_sources() {
    // Eight nodes cover 8 of the 20 hops from R to S, and 16,000 tuples cross their 7 links.
    let expected = 8000.0 * 12.0 + 16_000.0 * 7.0;
    let cost = model_cost(&lattice(1.0, 0.0, 0.0, 0), &Search::unlimited());
    assert!((cost / expected - 1.0).abs() < 1e-6, "{cost}");
}

#[test]
fn the_unit_and_the_origin_do_not_matter() {
    for selectivity in [3e-5, 1.0] {
        let cost =
            |unit, shift| model_cost(&lattice(unit, shift, selectivity, 20), &Search::unlimited());
        for (unit, shift) in [(1e-6, 0.0), (1e6, 0.0), (1.0, 4e6)] {
            assert!((cost(unit, shift) / cost(1.0, 0.0) - 1.0).abs() < 1e-5, "{unit} {shift}");
        }
    }
}

#[test]
fn without_time_it_still_has_a_plan() {
    let (problem, search) = (random_problem(1, 80), Search::new(Some(Duration::ZERO), Vec::new()));
    assert!(model_cost(&problem, &search).is_finite());
    assert_eq!(Gradient.plan(&problem, &search).ending, Ending::OutOfTime);
}
