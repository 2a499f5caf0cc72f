use joinbench_cost::score;
use joinbench_geometry::Point;
use joinbench_layout::lay_out;
use joinbench_model::scenario::Place;
use joinbench_model::{Deployment, Instance, Node, Placement, Scenario, Table};
use joinbench_planner::testing::random_problem;
use joinbench_planner::{Planner, Problem, Search};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Nodes 0 to 20 in a row. R sends 300 tuples from node 0, S sends 100 from node 20, and 40 results
/// go to node 14. The windows hold 20 tuples together.
fn line(memory: u64) -> Problem {
    let at = |x: u32| Point::new(x.into(), 0.0);
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.memory) = (1.0, memory);
    let query = &mut scenario.query;
    (query.sink, query.selectivity) = (Place::Point(at(14)), 0.01);
    for (table, x, tuples) in [(&mut query.r, 0, 300), (&mut query.s, 20, 100)] {
        (table.center, table.radius) = (Place::Point(at(x)), 0.0);
        (table.tuples, table.window) = (tuples, Some(10));
    }
    let instance = Instance::new(&scenario, Deployment::numbered((0..=20).map(at).collect()));
    Problem::new(scenario, instance.unwrap())
}

fn place(planner: &dyn Planner, problem: &Problem) -> Placement {
    let plan = planner.plan(problem, &Search::unlimited()).plan.unwrap();
    lay_out(&problem.instance, &problem.router, &plan).unwrap()
}

fn cost(problem: &Problem, placement: &Placement) -> f64 {
    score(&problem.instance, &problem.router, placement).unwrap().total()
}

#[test]
fn one_node_goes_where_the_closed_form_puts_it() {
    // R outweighs the other two, so it is the median. The mean is 2560/440, nearest to node 6.
    let hosts: [(&dyn Planner, Node); 7] = [
        (&Centroid, 0),
        (&Median, 0),
        (&HillClimb, 0),
        (&Naive, 0),
        (&Spring, 6),
        (&SinkRegion, 14),
        (&BaseStation, 14),
    ];
    let problem = line(20);
    for (planner, host) in hosts {
        let placement = place(planner, &problem);
        assert_eq!(placement.region(), [host], "{}", planner.name());
        let expected = 300 * host + 100 * (20 - host) + 40 * host.abs_diff(14);
        assert!((cost(&problem, &placement) - expected as f64).abs() < 1e-9, "{}", planner.name());
    }
}

#[test]
fn the_sinks_region_pays_for_its_size_and_the_base_station_does_not() {
    let problem = line(7);
    let region = place(&SinkRegion, &problem);
    assert_eq!(region.region(), [13, 14, 15]);
    let expected = 300.0 * 13.0 + 100.0 * 5.0 + 400.0 * 2.0 + 40.0 * 2.0 / 3.0;
    assert!((cost(&problem, &region) - expected).abs() < 1e-9);
    assert!((cost(&problem, &place(&BaseStation, &problem)) - 4800.0).abs() < 1e-9);
}

#[test]
fn the_path_starts_at_the_heavy_table_and_heads_for_the_sink() {
    let path = place(&PathJoin, &line(5));
    assert_eq!(path.region(), [0, 1, 2, 3]);
    assert_eq!(path.entry(Table::R), Some(0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_median_beats_every_node_and_the_climb_its_neighbours(seed: u64) {
        let Problem { mut scenario, mut instance, .. } = random_problem(seed, 40);
        (scenario.network.memory, instance.query.memory) = (10_000, 10_000);
        let problem = Problem::new(scenario, instance);
        let [median, climb] = [place(&Median, &problem), place(&HillClimb, &problem)];
        let beats = |found: &Placement, node: Node| {
            let rival = Placement::new(vec![node], [node; 2], found.stored());
            cost(&problem, found) <= cost(&problem, &rival) * (1.0 + 1e-12)
        };
        let network = problem.network();
        prop_assert!(network.nodes().all(|node| beats(&median, node)));
        prop_assert!(network.neighbours(climb.region()[0]).all(|node| beats(&climb, node)));
    }
}
