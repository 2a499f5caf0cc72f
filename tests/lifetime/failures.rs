//! What is lost when nodes fail, and what repair saves.

use joinbench::model::scenario::{Advance, FailureEvent, Place};
use joinbench::model::{Plan, Shape, Stored, Table};
use joinbench::planner::testing::random_problem;
use joinbench::sim::{Ending, Tuples};

use crate::fields::{
    BOTH_PACES, assert_near, base_station, failure, grid, live, pair, plan_of, simulator,
};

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
fn a_run_can_stop_at_its_first_death() {
    let problem = grid(3, |scenario| {
        scenario.energy.battery = 100.0;
        scenario.lifetime.max_rounds = Some(6.0);
        scenario.lifetime.stop_at_first_death = true;
        scenario.failures.events = vec![failure(2.0, &[3]), failure(4.0, &[2])];
    });
    for advance in BOTH_PACES {
        let life = live(&problem, &Plan::Nodes(pair(2, 3)), advance);
        assert_eq!((life.first_death, life.rounds, life.ending), (Some(2.0), 2.0, Ending::Horizon));
        assert_eq!(life.dead, [3]);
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
fn a_failure_within_a_round_loses_exactly_the_results_of_the_dead_nodes_tuples() {
    let problem = grid(3, |scenario| {
        scenario.query.selectivity = 1.0;
        scenario.failures.events = vec![failure(0.5, &[3])];
    });
    let tuples = Tuples::synthetic(&problem.instance).unwrap();
    let round = simulator(&problem).play(&tuples, &Plan::Nodes(pair(2, 3)), |_| ()).unwrap();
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
            let round = simulator(&problem).play(&tuples, &plan, |_| ()).unwrap();
            let others = problem.network().node_count() - 1;
            assert_eq!(round.failed, (0.1 * others as f64).round() as usize);
        }
    }
}
