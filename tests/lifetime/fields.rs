//! The small networks and plans that the tests share.

use joinbench::model::scenario::{Advance, FailureEvent, Place};
use joinbench::model::{Deployment, Instance, Placement, Plan, Scenario, Stored};
use joinbench::planner::Problem;
use joinbench::runner::Trials;
use joinbench::sim::{Life, Simulator};

/// What a CC2420 pays to send a frame of 45 bytes, and to receive one.
pub const SEND: f64 = 45.0 * 1.67e-6;
pub const RECEIVE: f64 = 45.0 * 1.80e-6;

pub fn simulator(problem: &Problem) -> Simulator<'_> {
    Simulator::new(&problem.scenario, &problem.instance, &problem.router)
}

pub fn live(problem: &Problem, plan: &Plan, advance: Advance) -> Life {
    let mut scenario = problem.scenario.clone();
    scenario.lifetime.advance = advance;
    Simulator::new(&scenario, &problem.instance, &problem.router)
        .lifetime(plan, None, true)
        .unwrap()
}

pub fn plan_of(problem: &Problem, planner: &str) -> Plan {
    let registry = joinbench::registry();
    let selected = registry.select(&[planner.to_owned()]).unwrap().remove(0);
    Trials::new(problem, &registry, None).run(&selected).plan.unwrap()
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance * expected, "{value}, not {expected}");
}

/// Rows of seven nodes, with node 7·y + x at (x, y). R is node 0, S node 4 and the sink node 6.
/// Each table has 100 tuples a round and a window of 100, which fill two nodes.
pub fn grid(rows: u32, change: impl FnOnce(&mut Scenario)) -> Problem {
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.memory) = (1.0, 100);
    scenario.network.routing = joinbench::model::Routing::Shortest;
    scenario.energy.battery = 1.0;
    let query = &mut scenario.query;
    (query.sink, query.selectivity) = (Place::Point([6.0, 0.0].into()), 0.0);
    for (table, x) in [(&mut query.r, 0.0), (&mut query.s, 4.0)] {
        table.center = Place::Point([x, 0.0].into());
        (table.radius, table.tuples, table.window) = (0.0, 100, Some(100));
    }
    change(&mut scenario);
    let places = (0..7 * rows).map(|node| [f64::from(node % 7), f64::from(node / 7)].into());
    let instance = Instance::new(&scenario, Deployment::numbered(places.collect())).unwrap();
    Problem::new(scenario, instance)
}

pub fn pair(entry: usize, other: usize) -> Placement {
    Placement::new(vec![entry, other], [entry; 2], Stored::Both)
}

pub fn base_station() -> Plan {
    Plan::Nodes(Placement::base_station(6, Stored::Both))
}

pub fn failure(at: f64, nodes: &[usize]) -> FailureEvent {
    let mut event = FailureEvent::default();
    (event.at, event.nodes) = (at, Some(nodes.iter().map(usize::to_string).collect()));
    event
}

pub const BOTH_PACES: [Advance; 2] = [Advance::Steady, Advance::Tuples];
