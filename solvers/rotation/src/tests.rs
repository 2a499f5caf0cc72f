//! The planner's schedules, played by the simulator, which shares none of its accounting.

use std::time::Duration;

use joinbench_geometry::Point;
use joinbench_model::scenario::{Place, Radio};
use joinbench_model::{Deployment, Instance, Plan, Routing, Scenario, Shift};
use joinbench_planner::testing::random_problem;
use joinbench_planner::{Ending, Planner, Problem, Search};
use joinbench_sim::Simulator;

use crate::{Rotation, first_column};

fn shifts(problem: &Problem, search: &Search) -> Vec<Shift> {
    let Some(Plan::Schedule(shifts)) = Rotation.plan(problem, search).plan else {
        panic!("not a schedule")
    };
    for shift in &shifts {
        shift.placement.validate(&problem.instance).unwrap();
        assert!(shift.rounds.is_finite() && shift.rounds > 0.0);
    }
    shifts
}

fn first_death(problem: &Problem, plan: Plan) -> f64 {
    let simulator = Simulator::new(&problem.scenario, &problem.instance, &problem.router);
    simulator.lifetime(&plan, None, false).unwrap().first_death.unwrap_or(f64::INFINITY)
}

/// 1,000 tuples a round from a source at each of the first two `positions`, joined on one node.
fn placed(positions: &[[f64; 2]], sink: [f64; 2], selectivity: f64) -> Problem {
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.routing) = (1.0, Routing::Shortest);
    (scenario.query.sink, scenario.query.selectivity) = (Place::Point(sink.into()), selectivity);
    let tables = [&mut scenario.query.r, &mut scenario.query.s];
    for (table, &at) in tables.into_iter().zip(positions.iter().cycle()) {
        table.center = Place::Point(at.into());
        (table.radius, table.tuples, table.window) = (0.0, 1000, Some(100));
    }
    let nodes = Deployment::numbered(positions.iter().map(|&at| Point::from(at)).collect());
    let instance = Instance::new(&scenario, nodes).unwrap();
    Problem::new(scenario, instance)
}

#[test]
fn three_equal_hosts_share_the_work_equally() {
    // R, S and the sink each reach only the three hosts in the middle. Every tuple is received by
    // one of them, which then sends one frame for it: the tuple, or its share of the 2,000 results.
    let positions = [[-0.9, 0.0], [0.9, 0.0], [0.0, 0.0], [0.0, 0.01], [0.0, 0.02], [0.0, 0.9]];
    let problem = placed(&positions, [0.0, 0.9], 0.01);
    let energy = &problem.scenario.energy;
    let best =
        3.0 * energy.battery / (2000.0 * (energy.send_joules(1.0) + energy.receive_joules()));
    let lasted = first_death(&problem, Plan::Schedule(shifts(&problem, &Search::unlimited())));
    assert!((0.99 * best..=1.000_001 * best).contains(&lasted), "{lasted} of {best}");
}

#[test]
fn no_node_dies_before_the_schedule_ends() {
    let mut gains = Vec::new();
    for seed in 0..32 {
        let mut problem = random_problem(seed, 120);
        let energy = &mut problem.scenario.energy;
        // With the smallest battery, a move costs as much as several percent of a node's life.
        energy.battery = [18_720.0, 20.0, 1.0][seed as usize % 3];
        match seed / 4 {
            1 => energy.overhearing = true,
            2 => energy.sink_on_mains = false,
            3 => (energy.idle_watts, energy.round_seconds) = (1e-3, Some(10.0)),
            4 => (energy.radio, energy.metres_per_unit) = (Radio::FirstOrder, Some(300.0)),
            5 => problem.scenario.failures.link_loss = 0.1,
            _ => {}
        }
        let search = Search::unlimited();
        let schedule = shifts(&problem, &search);
        let planned: f64 = schedule.iter().map(|shift| shift.rounds).sum();
        let lasted = first_death(&problem, Plan::Schedule(schedule));
        assert!(lasted >= planned * (1.0 - 1e-6), "seed {seed}: {lasted} of {planned}");
        let fixed = Plan::Nodes(first_column(&problem, &search).unwrap().placement);
        gains.push(lasted / first_death(&problem, fixed));
    }
    gains.sort_by(f64::total_cmp);
    assert!(gains[0] >= 0.999 && gains[gains.len() / 2] > 1.5, "{gains:?}");
}

#[test]
fn a_lone_sink_on_mains_gets_one_shift() {
    assert_eq!(shifts(&placed(&[[0.0, 0.0]], [0.0, 0.0], 1.0), &Search::unlimited()).len(), 1);
}

#[test]
fn without_time_it_keeps_its_warm_start() {
    let problem = random_problem(0, 120);
    let start = shifts(&problem, &Search::unlimited()).remove(0).placement;
    let search = Search::new(Some(Duration::ZERO), vec![start.clone()]);
    assert_eq!(shifts(&problem, &search).remove(0).placement, start);
    assert_eq!(Rotation.plan(&problem, &search).ending, Ending::OutOfTime);
}

#[test]
fn repeats_exactly() {
    let problem = random_problem(5, 200);
    assert_eq!(shifts(&problem, &Search::unlimited()), shifts(&problem, &Search::unlimited()));
}
