//! The evaluator against sums done on paper, on a line of nodes 0 to 8 with the sink at 8.

use joinbench_cost::{GeometricModel, score, score_with_tables, traffic};
use joinbench_geometry::{Curve, Point, Segment};
use joinbench_model::scenario::Place;
use joinbench_model::{
    Dataflow, Deployment, Instance, Mode, Placement, PlacementError, Scenario, Shape, Stored, Table,
};
use joinbench_routing::{HopTables, Router};

/// R has 100 tuples on nodes 0 and 1, and S has 40 on node 6. Windows are 30 and 20.
fn line(mode: Mode) -> (Instance, Router) {
    let mut scenario = Scenario::default();
    let on_line = |x: f64| Place::Point(Point::new(x, 0.0));
    (scenario.network.radius, scenario.network.memory) = (1.0, 40);
    let query = &mut scenario.query;
    (query.mode, query.selectivity, query.sink) = (mode, 0.01, on_line(8.0));
    (query.r.center, query.r.tuples, query.r.window) = (on_line(0.5), 100, Some(30));
    (query.s.center, query.s.tuples, query.s.window) = (on_line(6.0), 40, Some(20));
    let nodes = Deployment::numbered((0..9).map(|x| Point::new(f64::from(x), 0.0)).collect());
    let instance = Instance::new(&scenario, nodes).unwrap();
    let router = Router::of(&instance);
    (instance, router)
}

fn terms(mode: Mode, placement: &Placement) -> [f64; 4] {
    let (instance, router) = line(mode);
    let score = score(&instance, &router, placement).unwrap();
    assert_eq!(score, score_with_tables(&instance, &HopTables::new(&instance, &router), placement));
    [score.routes[0], score.routes[1], score.spread, score.results]
}

#[test]
fn a_stream_pays_each_term_of_equation_one() {
    let placement = Placement::new(vec![2, 3, 4], [2, 4], Stored::Both);
    // J = 0.01·(100·20 + 40·30) = 32, at a mean of 5 hops.
    assert_eq!(terms(Mode::Stream, &placement), [150.0, 80.0, 280.0, 160.0]);
    let (instance, router) = line(Mode::Stream);
    let dataflow = Dataflow::of_region(&instance, &placement);
    let frames: f64 = traffic(&instance, &router, &dataflow).iter().map(|link| link.frames).sum();
    assert!((frames - 670.0).abs() < 1e-9);
}

#[test]
fn a_stored_static_table_goes_half_way_or_nowhere() {
    let stored = |stored| Placement::new(vec![2, 3, 4], [2, 4], stored);
    assert_eq!(terms(Mode::Static, &stored(Stored::R)), [150.0, 80.0, 180.0, 200.0]);
    assert_eq!(terms(Mode::Static, &stored(Stored::S)), [150.0, 80.0, 240.0, 200.0]);
    let in_place = Placement::in_place(vec![0, 1, 2], Table::R, 2, Stored::R);
    assert_eq!(terms(Mode::Static, &in_place), [0.0, 160.0, 80.0, 280.0]);
}

#[test]
fn the_base_station_only_routes() {
    assert_eq!(
        terms(Mode::Stream, &Placement::base_station(8, Stored::Both)),
        [750.0, 80.0, 0.0, 0.0]
    );
}

#[test]
fn an_invalid_placement_gets_a_reason_and_no_score() {
    let (instance, router) = line(Mode::Stream);
    let fault = |region: &[usize], entries, stored| {
        score(&instance, &router, &Placement::new(region.to_vec(), entries, stored)).unwrap_err()
    };
    assert_eq!(
        fault(&[2, 4], [2, 4], Stored::Both),
        PlacementError::Disconnected("2".into(), "4".into())
    );
    assert_eq!(
        fault(&[2, 2], [2, 2], Stored::Both),
        PlacementError::TooSmall { size: 1, held: 50, least_size: 2 }
    );
    assert_eq!(
        fault(&[2, 3], [2, 5], Stored::Both),
        PlacementError::EntryOutside(Table::S, "5".into())
    );
    assert_eq!(fault(&[2, 3], [2, 3], Stored::R), PlacementError::WrongStored(Stored::R));
    assert_eq!(fault(&[8, 9], [8, 8], Stored::Both), PlacementError::UnknownNode(9));
}

#[test]
fn the_geometric_model_adds_legs_tail_and_disk() {
    let (instance, router) = line(Mode::Stream);
    let model = GeometricModel::new(&instance, &router);
    assert_eq!(model.hop_length, 1.0);
    let leg =
        |from: f64| Curve::Straight(Segment::new(Point::new(from, 0.0), Point::new(-3.0, 0.0)));
    let cost = |size| {
        model.shape_cost(
            &instance.query.workload(Stored::Both),
            &Shape::Quartet { legs: [leg(-6.0), leg(-3.0)], size },
        )
    };
    // The leg's moment is 13.5, the whole tail's 4.5, and 4 nodes are left for the disk.
    let disk = 4.0 * (2.0 / 3.0) * (4.0 / (std::f64::consts::PI * model.density)).sqrt();
    let expected = 150.0 + 40.0 + 140.0 * 9.0 + 32.0 * (13.5 + 4.5 + disk) / 10.0;
    assert!((cost(10).unwrap() - expected).abs() < 1e-9);
    assert_eq!(cost(2), None);
}
