//! Lifetime on measured links with unequal nodes.

use joinbench::model::scenario::{FailureEvent, Place, Radio};
use joinbench::model::{Deployment, Instance, Link, Resources, Scenario};
use joinbench::planner::Problem;

use crate::fields::{BOTH_PACES, assert_near, base_station, grid, live, simulator};

/// The line of [`grid`] with no positions, and links that each take two attempts.
fn measured_line(resources: &[(usize, Resources)], change: impl FnOnce(&mut Scenario)) -> Problem {
    let mut scenario = grid(1, change).scenario;
    let node = |id: &str| Place::Node { node: id.to_owned() };
    let query = &mut scenario.query;
    (query.r.center, query.s.center, query.sink) = (node("0"), node("4"), node("6"));
    let mut nodes = Deployment::unplaced((0..7).map(|node| node.to_string()).collect());
    nodes.links = Some((0..6).map(|node| Link::new([node, node + 1], 2.0)).collect());
    nodes.resources = vec![Resources::default(); 7];
    resources.iter().for_each(|&(node, own)| nodes.resources[node] = own);
    let instance = Instance::new(&scenario, nodes).unwrap();
    Problem::new(scenario, instance)
}

#[test]
fn a_relay_pays_for_every_attempt_frame_and_acknowledgement_from_its_own_battery() {
    let mut small = Resources::default();
    small.battery = Some(30.0);
    let problem = measured_line(&[(2, small)], |scenario| {
        let energy = &mut scenario.energy;
        (energy.battery, energy.tuple_bytes, energy.acknowledgements) = (100.0, 200, true);
    });
    // Node 2 relays R's 100 tuples. Each is two frames, which are sent twice on average.
    let joules = 100.0 * 2.0 * (200.0 + 2.0 * (17.0 + 11.0)) * (1.67e-6 + 1.80e-6);
    for (advance, tolerance) in BOTH_PACES.into_iter().zip([1e-9, 0.01]) {
        let life = live(&problem, &base_station(), advance);
        assert_near(life.first_death.unwrap(), 30.0 / joules, tolerance);
        assert_near(life.transmissions / life.rounds, 100.0 * (6.0 + 2.0) * 4.0, tolerance);
        assert_near(life.delivered_rounds, life.rounds, tolerance);
        assert_eq!(life.dead, [2]);
    }
}

#[test]
fn given_retries_cut_short_a_measured_link() {
    let problem = measured_line(&[], |scenario| {
        (scenario.query.r.tuples, scenario.query.s.tuples) = (20_000, 20_000);
        (scenario.query.selectivity, scenario.failures.retries) = (0.01, 2);
        (scenario.energy.battery, scenario.lifetime.max_rounds) = (1e6, Some(1.0));
    });
    let success: f64 = 1.0 - 0.125;
    let attempts = |hops: i32| (0..hops).map(|hop| 1.75 * success.powi(hop)).sum::<f64>();
    for (advance, tolerance) in BOTH_PACES.into_iter().zip([0.005, 0.03]) {
        let life = live(&problem, &base_station(), advance);
        assert_near(life.transmissions, 20_000.0 * (attempts(6) + attempts(2)), tolerance);
        assert_near(life.delivered_rounds, success.powi(8), tolerance);
    }
}

#[test]
fn what_needs_positions_is_refused_without_them() {
    let refusal = |change: fn(&mut Scenario)| {
        let problem = measured_line(&[], change);
        simulator(&problem).lifetime(&base_station(), None, false).unwrap_err().to_string()
    };
    let first_order = refusal(|scenario| {
        (scenario.energy.radio, scenario.energy.metres_per_unit) = (Radio::FirstOrder, Some(1.0));
    });
    assert!(first_order.starts_with("energy.radio: "), "{first_order}");
    let disk = refusal(|scenario| {
        let mut event = FailureEvent::default();
        (event.center, event.radius) = (Some(Place::Node { node: "3".into() }), Some(1.0));
        scenario.failures.events = vec![event];
    });
    assert!(disk.starts_with("failures.events[0].center: "), "{disk}");
}
