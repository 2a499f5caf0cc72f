//! What each frame costs a battery, and when the first one is empty.

use joinbench::model::scenario::{Advance, Place, Radio};
use joinbench::model::{Mode, Scenario, Table};
use joinbench::planner::testing::random_problem;
use joinbench::sim::{Ending, Life, SimError, Tuples};

use crate::fields::{
    BOTH_PACES, RECEIVE, SEND, assert_near, base_station, grid, live, plan_of, simulator,
};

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
    let round = simulator(&problem).play(&tuples, &base_station(), |_| ()).unwrap();
    assert_near(round.transmissions() as f64, frames, 0.02);
    assert_near(round.results as f64, share * tuples.central_results() as f64, 0.03);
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
