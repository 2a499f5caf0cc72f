//! The planner's schedules, played by the simulator, which shares none of its accounting.

use std::time::Duration;

use joinbench_ceiling::WearModel;
use joinbench_model::scenario::{Place, Radio};
use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Deployment, Instance, Plan, Routing, Scenario};
use joinbench_planner::testing::{any_problem, random_problem};
use joinbench_planner::{Ending, Planner, Problem, Search, Tunable};
use joinbench_sim::Simulator;

use crate::load::Load;
use crate::start::{Starts, cost};
use crate::{Balanced, Rotation, RotationSettings};

fn shifts(problem: &Problem, plan: Option<Plan>) -> Vec<Shift> {
    let plan = plan.unwrap();
    let shifts = plan.shifts(|_, _| None).unwrap();
    for shift in &shifts {
        shift.arrangement.validate(&problem.instance).unwrap();
        assert!(!plan.is_schedule() || (shift.rounds.is_finite() && shift.rounds > 0.0));
    }
    shifts
}

/// A short search is enough for a small network.
fn rotated(problem: &Problem, max_traffic: Option<f64>) -> Vec<Shift> {
    let settings = RotationSettings { max_traffic, batches: 4, ..RotationSettings::default() };
    shifts(problem, Rotation.plan_with(&settings, problem, &Search::unlimited()).plan)
}

fn first_region(problem: &Problem) -> Arrangement {
    let model = WearModel::new(&problem.scenario, &problem.instance);
    Starts::new(problem, &model, &Search::unlimited(), None, 0.9).unwrap().plans.remove(0).0
}

/// Problems of every kind, under each rule of energy and of loss.
fn varied_problem(seed: u64) -> Problem {
    let mut problem = any_problem(seed, 50);
    let (has_positions, scenario) = (problem.network().has_positions(), &mut problem.scenario);
    let energy = &mut scenario.energy;
    // With the smallest battery, a move costs as much as several percent of a node's life.
    energy.battery = [18_720.0, 20.0, 1.0][seed as usize % 3];
    match seed / 4 % 8 {
        1 => energy.overhearing = true,
        2 => energy.sink_on_mains = false,
        3 => (energy.idle_watts, energy.round_seconds) = (1e-3, Some(10.0)),
        4 if has_positions => {
            (energy.radio, energy.metres_per_unit) = (Radio::FirstOrder, Some(300.0));
        }
        5 => scenario.failures.link_loss = 0.1,
        6 => (scenario.failures.link_loss, scenario.failures.retries) = (0.1, 0),
        _ => {}
    }
    problem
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
    let nodes = Deployment::numbered(positions.iter().map(|&at| at.into()).collect());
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
    let lasted = first_death(&problem, Plan::schedule(rotated(&problem, None)));
    assert!((0.99 * best..=1.000_001 * best).contains(&lasted), "{lasted} of {best}");
}

#[test]
fn a_dropped_frame_wears_no_later_node() {
    // R and S start at one end of a line, and meet at the other, three links away. Each link drops a tenth.
    let line = [[0.0, 0.0], [0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]];
    let mut problem = placed(&line, [3.0, 0.0], 0.0);
    (problem.scenario.failures.link_loss, problem.scenario.failures.retries) = (0.1, 0);
    let model = WearModel::new(&problem.scenario, &problem.instance);
    let load = Load::new(&problem, &model, &first_region(&problem));
    let energy = &problem.scenario.energy;
    let (hop, joules) = (energy.hop_joules(1.0), load.total()[3] * energy.battery);
    let expected = 2000.0 * (0.9 * hop.receiver + 0.81 * hop.sender);
    assert!((joules / expected - 1.0).abs() < 1e-9, "{joules}, not {expected}");
    assert!((load.result_yield - 0.9f64.powi(6)).abs() < 1e-9);
}

#[test]
fn no_node_dies_before_the_schedule_ends() {
    let mut gains = Vec::new();
    for seed in 0..32 {
        let problem = varied_problem(seed);
        let schedule = rotated(&problem, None);
        let planned: f64 = schedule.iter().map(|shift| shift.rounds).sum();
        // On lossy links the simulator draws each attempt of a move.
        let is_sure =
            problem.network().is_unit_disk() && problem.scenario.failures.link_loss == 0.0;
        let slack = if is_sure { 1e-6 } else { 5e-3 };
        let lasted = first_death(&problem, Plan::schedule(schedule));
        assert!(lasted >= planned * (1.0 - slack), "seed {seed}: {lasted} of {planned}");
        let gain = lasted / first_death(&problem, first_region(&problem).into());
        assert!(gain >= 0.999 || gain.is_nan(), "seed {seed}: {gain}");
        gains.push(gain);
    }
    assert!(gains.iter().filter(|&&gain| gain > 1.5).count() > gains.len() / 2, "{gains:?}");
}

#[test]
fn balanced_is_one_plan_that_outlasts_its_start() {
    let mut gains = Vec::new();
    for seed in (0..32).step_by(2) {
        let problem = varied_problem(seed);
        let plan = Balanced.plan(&problem, &Search::unlimited()).plan.unwrap();
        assert!(!plan.is_schedule() && shifts(&problem, Some(plan.clone())).len() == 1);
        let start = first_death(&problem, first_region(&problem).into());
        let gain = first_death(&problem, plan) / start;
        assert!(gain >= 0.999 || gain.is_nan(), "seed {seed}: {gain}");
        gains.push(gain);
    }
    assert!(gains.iter().filter(|&&gain| gain > 1.2).count() > gains.len() / 2, "{gains:?}");
}

#[test]
fn mean_traffic_keeps_within_its_limit() {
    let mut binding = 0;
    for seed in 0..12 {
        let problem = random_problem(seed, 60);
        let most = cost(&problem, &first_region(&problem));
        let [limited, free] = [Some(1.0), None].map(|limit| {
            let shifts = rotated(&problem, limit);
            let spent =
                shifts.iter().map(|shift| shift.rounds * cost(&problem, &shift.arrangement));
            spent.sum::<f64>() / shifts.iter().map(|shift| shift.rounds).sum::<f64>()
        });
        assert!(limited <= most * 1.001, "seed {seed}: {limited} over {most}");
        binding += usize::from(free > most);
    }
    assert!(binding >= 2, "the limit mattered {binding} times");
}

#[test]
fn a_lone_sink_on_mains_gets_one_shift() {
    assert_eq!(rotated(&placed(&[[0.0, 0.0]], [0.0, 0.0], 1.0), None).len(), 1);
}

#[test]
fn without_time_they_keep_their_warm_start() {
    let problem = random_problem(0, 120);
    let start = first_region(&problem);
    for planner in [&Rotation as &dyn Planner, &Balanced] {
        let search = Search::new(Some(Duration::ZERO), vec![start.placement().unwrap().clone()]);
        let outcome = planner.plan(&problem, &search);
        assert_eq!(outcome.ending, Ending::OutOfTime);
        assert_eq!(shifts(&problem, outcome.plan).remove(0).arrangement, start);
    }
}

#[test]
fn they_repeat_exactly() {
    let problem = random_problem(4, 100);
    assert_eq!(rotated(&problem, None), rotated(&problem, None));
    let balanced = || Balanced.plan(&problem, &Search::unlimited()).plan;
    assert_eq!(balanced(), balanced());
}
