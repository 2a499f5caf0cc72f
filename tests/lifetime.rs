//! Energy, deaths, failures and schedules, against closed forms and the tuple-by-tuple run.

mod ceiling;
mod open_plans;

use std::path::Path;

use joinbench::model::scenario::{Advance, FailureEvent, Place, Radio};
use joinbench::model::{
    Arrangement, Deployment, Flow, Instance, Link, Mode, OpenPlan, Part, Placement, Plan,
    Resources, Scenario, Shape, Shift, Stored, Table, Turn,
};
use joinbench::planner::Problem;
use joinbench::planner::testing::{any_problem, random_problem};
use joinbench::records::LifetimeComparison;
use joinbench::runner::Trials;
use joinbench::sim::{Ending, Life, SimError, Simulator, Tuples};
use proptest::prelude::*;

use self::open_plans::{cases, open_problem, random_open_plan};

/// What a CC2420 pays to send a frame of 45 bytes, and to receive one.
const SEND: f64 = 45.0 * 1.67e-6;
const RECEIVE: f64 = 45.0 * 1.80e-6;

fn simulator(problem: &Problem) -> Simulator<'_> {
    Simulator::new(&problem.scenario, &problem.instance, &problem.router)
}

fn live(problem: &Problem, plan: &Plan, advance: Advance) -> Life {
    let mut scenario = problem.scenario.clone();
    scenario.lifetime.advance = advance;
    Simulator::new(&scenario, &problem.instance, &problem.router)
        .lifetime(plan, None, true)
        .unwrap()
}

fn plan_of(problem: &Problem, planner: &str) -> Plan {
    let registry = joinbench::registry();
    let selected = registry.select(&[planner.to_owned()]).unwrap().remove(0);
    Trials::new(problem, &registry, None).run(&selected).plan.unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance * expected, "{value}, not {expected}");
}

/// Rows of seven nodes, with node 7·y + x at (x, y). R is node 0, S node 4 and the sink node 6.
/// Each table has 100 tuples a round and a window of 100, which fill two nodes.
fn grid(rows: u32, change: impl FnOnce(&mut Scenario)) -> Problem {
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

fn pair(entry: usize, other: usize) -> Placement {
    Placement::new(vec![entry, other], [entry; 2], Stored::Both)
}

fn base_station() -> Plan {
    Plan::Nodes(Placement::base_station(6, Stored::Both))
}

fn failure(at: f64, nodes: &[usize]) -> FailureEvent {
    let mut event = FailureEvent::default();
    (event.at, event.nodes) = (at, Some(nodes.iter().map(usize::to_string).collect()));
    event
}

const BOTH_PACES: [Advance; 2] = [Advance::Steady, Advance::Tuples];

#[test]
fn a_line_lasts_as_long_as_its_busiest_relay() {
    let relay = 200.0 * (SEND + RECEIVE);
    let plain = grid(1, |_| ());
    let idle = grid(1, |scenario| {
        (scenario.energy.idle_watts, scenario.energy.round_seconds) = (1e-3, Some(60.0));
    });
    // Node 4 hears the 100 frames of node 3 and the 200 of node 5, and sends 200.
    let overhearing = grid(1, |scenario| scenario.energy.overhearing = true);
    let first_order = grid(1, |scenario| {
        (scenario.energy.radio, scenario.energy.metres_per_unit) = (Radio::FirstOrder, Some(10.0));
    });
    for (problem, joules) in [
        (plain, relay),
        (idle, relay + 0.06),
        (overhearing, 200.0 * SEND + 300.0 * RECEIVE),
        (first_order, 200.0 * 360.0 * 110e-9),
    ] {
        for (advance, tolerance) in BOTH_PACES.into_iter().zip([1e-9, 1e-3]) {
            let life = live(&problem, &base_station(), advance);
            assert_near(life.first_death.unwrap(), 1.0 / joules, tolerance);
            assert_eq!((life.cut_off, life.low_yield), (life.first_death, life.first_death));
            assert_eq!(life.ending, Ending::CutOff(Table::R));
        }
    }
}

#[test]
fn a_sink_on_a_battery_can_die_and_one_with_nothing_to_drain_never_ends() {
    let at_the_sink = |scenario: &mut Scenario| {
        scenario.query.r.center = Place::Point([6.0, 1.0].into());
        scenario.query.s.center = Place::Point([5.0, 0.0].into());
        scenario.energy.sink_on_mains = false;
    };
    let life = live(&grid(2, at_the_sink), &base_station(), Advance::Steady);
    assert_eq!(life.ending, Ending::SinkDead);
    assert_near(life.cut_off.unwrap(), 1.0 / (200.0 * RECEIVE), 1e-9);

    let mut problem = grid(1, |scenario| {
        scenario.query.r.center = scenario.query.sink.clone();
        scenario.query.s.center = scenario.query.sink.clone();
    });
    let life = live(&problem, &base_station(), Advance::Steady);
    assert_eq!((life.ending, life.first_death, life.low_yield), (Ending::Never, None, None));
    problem.scenario.lifetime.advance = Advance::Tuples;
    let refusal = simulator(&problem).lifetime(&base_station(), None, true);
    assert!(matches!(refusal, Err(SimError::TooLarge { .. })));
}

#[test]
fn a_life_too_long_to_step_through_is_refused() {
    let problem = grid(1, |scenario| {
        (scenario.energy.battery, scenario.lifetime.advance) = (1e6, Advance::Tuples);
    });
    let refusal = simulator(&problem).lifetime(&base_station(), None, true).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "simulating this takes about 6.4e9 arrivals, and the limit is 2e8"
    );
}

#[test]
fn tuples_on_a_dead_node_are_missed_until_the_windows_refill() {
    let problem = grid(3, |scenario| {
        scenario.query.selectivity = 0.05;
        scenario.energy.battery = 100.0;
        scenario.lifetime.max_rounds = Some(6.0);
        scenario.lifetime.low_yield = 0.9;
        scenario.failures.events = vec![failure(2.0, &[3])];
    });
    for advance in BOTH_PACES {
        let life = live(&problem, &Plan::Nodes(pair(2, 3)), advance);
        assert_eq!((life.first_death, life.low_yield), (Some(2.0), Some(2.0)));
        assert_eq!((life.first_empty, life.cut_off, life.ending), (None, None, Ending::Horizon));
        // Half of each window is lost, and comes back evenly over one round.
        assert_near(6.0 - life.delivered_rounds, 0.25, 0.05);
        let last = life.timeline.last().unwrap();
        assert_eq!((last.round, last.live_nodes, last.result_yield), (6.0, 20, 1.0));
    }
}

#[test]
fn a_dead_source_lowers_the_yield_for_good_and_no_room_ends_the_run() {
    let problem = grid(3, |scenario| {
        scenario.query.r.radius = 1.0;
        scenario.lifetime.max_rounds = Some(4.0);
        scenario.failures.events = vec![failure(1.0, &[7])];
    });
    let life = live(&problem, &base_station(), Advance::Steady);
    assert_near(life.timeline.last().unwrap().result_yield, 2.0 / 3.0, 1e-9);

    let problem = grid(2, |scenario| {
        scenario.network.memory = 20;
        scenario.failures.events = vec![failure(1.0, &[7, 8, 9, 10, 11])];
    });
    let life = live(&problem, &plan_of(&problem, "centroid"), Advance::Steady);
    assert_eq!((life.ending, life.low_yield, life.cut_off), (Ending::NoRoom, Some(1.0), None));
}

#[test]
fn a_region_that_is_wiped_out_is_rebuilt_and_a_wall_of_failures_cuts_a_table_off() {
    let disk = |at: f64, centre: [f64; 2], radius: f64| {
        let mut event = FailureEvent::default();
        (event.at, event.center, event.radius) =
            (at, Some(Place::Point(centre.into())), Some(radius));
        event
    };
    let problem = grid(3, |scenario| {
        scenario.query.selectivity = 0.05;
        scenario.energy.battery = 100.0;
        scenario.failures.events = vec![disk(5.0, [1.0, 1.0], 1.0), disk(1.0, [2.5, 0.0], 0.5)];
    });
    // The disk is centred on node 2, and grows toward node 3.
    let shape = Shape::Compact { centre: [-3.9, 0.0].into(), size: 2 };
    for plan in [Plan::Nodes(pair(2, 3)), Plan::Shape { shape, stored: Stored::Both }] {
        for advance in BOTH_PACES {
            let life = live(&problem, &plan, advance);
            assert_eq!((life.ending, life.cut_off), (Ending::CutOff(Table::R), Some(5.0)));
            assert_eq!((life.moves, life.move_transmissions, life.live_nodes), (1, 0, 21 - 7));
            // Both windows start again from nothing, and fill over one round.
            assert_near(5.0 - life.delivered_rounds, 0.5, 0.05);
        }
    }
}

#[test]
fn a_run_stops_only_when_no_placement_could_deliver() {
    for seed in 0..60 {
        let mut problem = random_problem(seed, 60);
        problem.scenario.energy.battery = 1000.0;
        let planner = ["naive", "heuristic", "median"][seed as usize % 3];
        let life = live(&problem, &plan_of(&problem, planner), Advance::Steady);
        let alive: Vec<bool> = life.left.iter().map(|&left| left > 0.0).collect();
        let (survivors, _) = problem.instance.survivors(&alive).unwrap();
        match life.ending {
            Ending::CutOff(table) => assert!(survivors.sources(table).is_empty()),
            Ending::NoRoom => {
                assert!(survivors.workloads().len() < problem.instance.query.choices().len())
            }
            ending => assert_eq!((ending, life.transmissions), (Ending::Never, 0.0), "seed {seed}"),
        }
    }
}

#[test]
fn each_retry_is_charged_and_a_frame_is_given_up_after_the_last() {
    let problem = grid(1, |scenario| {
        (scenario.query.r.tuples, scenario.query.s.tuples) = (20_000, 20_000);
        scenario.query.selectivity = 0.01;
        (scenario.failures.link_loss, scenario.failures.retries) = (0.3, 1);
        (scenario.energy.battery, scenario.lifetime.max_rounds) = (1e6, Some(1.0));
    });
    let success: f64 = 1.0 - 0.3 * 0.3;
    let attempts = |hops: i32| (0..hops).map(|hop| 1.3 * success.powi(hop)).sum::<f64>();
    let (frames, share) = (20_000.0 * (attempts(6) + attempts(2)), success.powi(8));
    for (advance, tolerance) in BOTH_PACES.into_iter().zip([0.005, 0.03]) {
        let life = live(&problem, &base_station(), advance);
        assert_near(life.transmissions, frames, tolerance);
        assert_near(life.spent.iter().sum(), frames * (SEND + RECEIVE), tolerance);
        assert_near(life.delivered_rounds, share, tolerance);
    }
    let tuples = Tuples::synthetic(&problem.instance).unwrap();
    let round = simulator(&problem).round_of_plan(&tuples, &base_station(), |_| ()).unwrap();
    assert_near(round.transmissions() as f64, frames, 0.02);
    assert_near(round.results as f64, share * tuples.central_results() as f64, 0.03);
}

#[test]
fn a_schedule_pays_for_moving_the_windows_and_loses_no_result() {
    let problem = grid(2, |scenario| {
        scenario.query.selectivity = 0.01;
        (scenario.energy.battery, scenario.lifetime.max_rounds) = (100.0, Some(5.0));
    });
    let shifts = [(pair(1, 2), 1.5), (pair(2, 3), 1.0), (pair(11, 12), 1.0)];
    let plan = Plan::Schedule(shifts.map(|(nodes, rounds)| Shift::new(nodes, rounds)).to_vec());
    for advance in BOTH_PACES {
        let life = live(&problem, &plan, advance);
        // 100 tuples go from 1 to 3. Then 100 go from 2 to 11, and 100 from 3 to 12.
        assert_eq!((life.moves, life.move_transmissions), (2, 200 + 300 + 300));
        assert_near(life.delivered_rounds, 5.0, 1e-12);
    }
}

#[test]
fn a_failure_within_a_round_loses_exactly_the_results_of_the_dead_nodes_tuples() {
    let problem = grid(3, |scenario| {
        scenario.query.selectivity = 1.0;
        scenario.failures.events = vec![failure(0.5, &[3])];
    });
    let tuples = Tuples::synthetic(&problem.instance).unwrap();
    let round = simulator(&problem).round(&tuples, &pair(2, 3), |_| ()).unwrap();
    // Every pair matches. Node 3 dies with the odd ones of each window, and 50 arrivals of each table
    // are to come. One that follows k arrivals of the other table misses 50 − ⌊k/2⌋ tuples, and R
    // goes first.
    let missed = |k: u64| 50 - k / 2;
    let lost: u64 = (0..50).map(|k| missed(k) + missed(k + 1)).sum();
    assert_eq!((tuples.central_results(), round.failed), (20_000, 1));
    assert_eq!(round.results, 20_000 - lost);
}

#[test]
fn a_share_of_failures_spares_the_sink_and_invents_no_result() {
    for seed in 0..16 {
        let mut problem = random_problem(seed, 150);
        problem.instance.query.selectivity = 0.01;
        let mut event = FailureEvent::default();
        (event.at, event.share) = (0.5, Some(0.1));
        problem.scenario.failures.events = vec![event];
        let tuples = Tuples::synthetic(&problem.instance).unwrap();
        for planner in ["naive", "heuristic", "median"] {
            let plan = plan_of(&problem, planner);
            // The simulator's own check refuses any pair that the central join lacks.
            let round = simulator(&problem).round_of_plan(&tuples, &plan, |_| ()).unwrap();
            let others = problem.network().node_count() - 1;
            assert_eq!(round.failed, (0.1 * others as f64).round() as usize);
        }
    }
}

#[test]
fn the_steady_rate_agrees_with_the_tuple_by_tuple_run() {
    for seed in 0..12 {
        let mut problem = random_problem(seed, 80);
        problem.instance.query.selectivity = 0.003;
        problem.scenario.energy.battery = 10.0;
        problem.scenario.energy.overhearing = seed % 3 == 0;
        problem.scenario.failures.link_loss = if seed % 5 == 0 { 0.2 } else { 0.0 };
        for planner in ["naive", "heuristic", "median"] {
            let plan = plan_of(&problem, planner);
            let [steady, stepped] = BOTH_PACES.map(|advance| live(&problem, &plan, advance));
            // A static join does its work in two unlike halves, which only whole rounds even out.
            let slack = if problem.instance.query.mode == Mode::Static { 1.0 } else { 0.0 };
            let agree = |of: fn(&Life) -> f64, tolerance: f64| {
                let (steady, stepped) = (of(&steady), of(&stepped));
                let allowed = slack + tolerance * stepped;
                assert!(
                    (steady - stepped).abs() <= allowed,
                    "{seed} {planner}: {steady}, {stepped}"
                );
            };
            agree(|life| life.first_death.unwrap(), 0.01);
            agree(|life| life.rounds, 0.02);
            agree(|life| life.delivered_rounds, 0.03);
            assert_eq!(steady.ending, stepped.ending);
        }
    }
}

#[test]
fn energy_is_conserved_and_a_trace_changes_nothing() {
    for (seed, advance) in (0..16).flat_map(|seed| BOTH_PACES.map(|advance| (seed, advance))) {
        let mut problem = random_problem(seed, 80);
        problem.scenario.lifetime.advance = advance;
        let energy = &mut problem.scenario.energy;
        (energy.battery, energy.sink_on_mains) = (1.0, false);
        problem.scenario.failures.link_loss = if seed % 3 == 0 { 0.2 } else { 0.0 };
        let plan = plan_of(&problem, ["naive", "heuristic", "median"][seed as usize % 3]);
        let traced = simulator(&problem).lifetime(&plan, None, true).unwrap();

        assert!(traced.left.iter().all(|left| (0.0..=1.0).contains(left)));
        let drained: f64 = traced.left.iter().map(|left| 1.0 - left).sum();
        assert_near(drained, traced.spent.iter().sum(), 1e-9);
        // Only a frame to a node that has just died goes unreceived.
        assert_near(drained, traced.transmissions * (SEND + RECEIVE), 0.01);
        let dead = traced.left.len() - traced.live_nodes;
        assert_eq!(traced.left.iter().filter(|&&left| left == 0.0).count(), dead);

        let mut untraced = simulator(&problem).lifetime(&plan, None, false).unwrap();
        assert!(untraced.timeline.is_empty() && traced.timeline.len() >= 2);
        untraced.timeline = traced.timeline.clone();
        assert_eq!(untraced, traced);
    }
}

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

/// R's window on one node and S's on another. Each table enters where the other is kept.
fn apart(r: usize, s: usize) -> OpenPlan {
    let flows = [Flow::new(s, vec![]), Flow::new(r, vec![])];
    OpenPlan::new(Stored::Both, vec![Part::new(1.0, [(r, [100, 0]), (s, [0, 100])].into(), flows)])
}

#[test]
fn an_open_schedule_pays_for_its_moves_and_an_open_plan_outlives_a_store() {
    let mut problem = grid(2, |scenario| {
        scenario.query.selectivity = 0.05;
        (scenario.energy.battery, scenario.lifetime.max_rounds) = (100.0, Some(5.0));
    });
    let turns = [
        Arrangement::Open(apart(3, 2)),
        Arrangement::Open(apart(3, 8)),
        Arrangement::Region(pair(2, 3)),
    ];
    let schedule = Plan::schedule(turns.map(|turn| Turn::new(turn, 1.5)).to_vec());
    for advance in BOTH_PACES {
        let life = live(&problem, &schedule, advance);
        // S goes from 2 to 8. Then half of R goes from 3 to 2, and half of S to each of 2 and 3.
        assert_eq!((life.moves, life.move_transmissions), (2, 200 + 50 + 100 + 150));
        assert_near(life.delivered_rounds, 5.0, 1e-12);
    }
    problem.scenario.failures.events = vec![failure(2.0, &[3])];
    for advance in BOTH_PACES {
        let life = live(&problem, &Plan::Open(apart(3, 2)), advance);
        assert_eq!((life.ending, life.moves, &life.dead[..]), (Ending::Horizon, 1, &[3][..]));
        // R's window is lost, and comes back evenly over one round.
        assert_near(5.0 - life.delivered_rounds, 0.25, 0.05);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn open_schedules_wear_the_nodes_alike_at_both_paces_and_lose_nothing(seed in 0..1u64 << 32) {
        let mut problem = open_problem(seed);
        (problem.scenario.energy.battery, problem.scenario.lifetime.max_rounds) = (1e6, Some(3.0));
        problem.scenario.energy.overhearing = seed % 3 == 0;
        let turn = |turn| Turn::new(Arrangement::Open(random_open_plan(&problem, seed + turn)), 1.0);
        let plan = Plan::schedule((0..3).map(turn).collect());
        let [steady, stepped] = BOTH_PACES.map(|advance| live(&problem, &plan, advance));
        assert_near(steady.delivered_rounds, 3.0, 1e-9);
        assert_near(stepped.delivered_rounds, 3.0, 1e-9);
        assert_near(steady.transmissions, stepped.transmissions, 0.03);
        let off: f64 = steady.spent.iter().zip(&stepped.spent).map(|(a, b)| (a - b).abs()).sum();
        prop_assert!(off <= 0.05 * steady.spent.iter().sum::<f64>());
    }

    #[test]
    fn any_plan_is_repaired_until_a_table_is_cut_off_or_memory_runs_short(seed in 0..1u64 << 32) {
        let (open, region) = (open_problem(seed), any_problem(seed, 40));
        let plans = [Plan::Open(random_open_plan(&open, seed)), plan_of(&region, "naive")];
        for (mut problem, plan) in [open, region].into_iter().zip(plans) {
            problem.scenario.energy.battery = 1e4;
            let (life, instance) = (live(&problem, &plan, Advance::Steady), &problem.instance);
            let alive: Vec<bool> = life.left.iter().map(|&left| left > 0.0).collect();
            let (survivors, _) = instance.survivors(&alive).unwrap();
            let needed = match &plan {
                Plan::Open(plan) => plan.parts.iter().map(|part| part.room(Table::R) + part.room(Table::S)).sum(),
                _ => instance.query.choices().iter().map(|&stored| instance.workload(stored).held).max().unwrap(),
            };
            match life.ending {
                Ending::CutOff(table) => prop_assert!(survivors.sources(table).is_empty()),
                Ending::NoRoom => prop_assert!(survivors.room(survivors.network.nodes()) < needed),
                ending => prop_assert_eq!(ending, Ending::Never),
            }
        }
    }
}

#[test]
fn the_command_saves_records_that_read_back_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/readings/line.toml");
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.args(["lifetime", scenario, "--planners", "base-station", "--set", "energy.battery=1"]);
    command.arg("--out").arg(folder.path()).assert().success();
    assert!(folder.path().join("report.html").exists());

    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1/lifetime.json");
    for file in [folder.path().join("lifetime.json"), kept] {
        let record: LifetimeComparison = joinbench::formats::read_record(&file).unwrap();
        let lifetime = record.runs[0].lifetime.as_ref().unwrap();
        // Node 6 relays all seven readings.
        assert_near(lifetime.first_death.unwrap(), 1.0 / (7.0 * (SEND + RECEIVE)), 1e-9);
        assert_eq!((lifetime.load.len(), lifetime.load[5]), (7, 1.0));
    }
}
