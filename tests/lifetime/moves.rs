//! Schedules and open plans, which move what is stored.

use joinbench::model::scenario::Advance;
use joinbench::model::schedule::Shift;
use joinbench::model::{Arrangement, OpenFlow, OpenPart, OpenPlan, Plan, Stored, Table};
use joinbench::planner::testing::any_problem;
use joinbench::sim::Ending;
use proptest::prelude::*;

use crate::fields::{BOTH_PACES, assert_near, failure, grid, live, pair, plan_of};
use crate::open_plans::{cases, open_problem, random_open_plan};

#[test]
fn a_schedule_pays_for_moving_the_windows_and_loses_no_result() {
    let problem = grid(2, |scenario| {
        scenario.query.selectivity = 0.01;
        (scenario.energy.battery, scenario.lifetime.max_rounds) = (100.0, Some(5.0));
    });
    let shifts = [(pair(1, 2), 1.5), (pair(2, 3), 1.0), (pair(11, 12), 1.0)];
    let shift = |(nodes, rounds)| Shift::new(Arrangement::Region(nodes), rounds);
    let plan = Plan::schedule(shifts.map(shift).to_vec());
    for advance in BOTH_PACES {
        let life = live(&problem, &plan, advance);
        // 100 tuples go from 1 to 3. Then 100 go from 2 to 11, and 100 from 3 to 12.
        assert_eq!((life.moves, life.move_transmissions), (2, 200 + 300 + 300));
        assert_near(life.delivered_rounds, 5.0, 1e-12);
    }
}

/// R's window on one node and S's on another. Each table enters where the other is kept.
fn apart(r: usize, s: usize) -> OpenPlan {
    let flows = [OpenFlow::new(s, vec![]), OpenFlow::new(r, vec![])];
    OpenPlan::new(
        Stored::Both,
        vec![OpenPart::new(1.0, [(r, [100, 0]), (s, [0, 100])].into(), flows)],
    )
}

#[test]
fn an_open_schedule_pays_for_its_moves_and_an_open_plan_outlives_a_store() {
    let mut problem = grid(2, |scenario| {
        scenario.query.selectivity = 0.05;
        (scenario.energy.battery, scenario.lifetime.max_rounds) = (100.0, Some(5.0));
    });
    let shifts = [
        Arrangement::Open(apart(3, 2)),
        Arrangement::Open(apart(3, 8)),
        Arrangement::Region(pair(2, 3)),
    ];
    let schedule = Plan::schedule(shifts.map(|plan| Shift::new(plan, 1.5)).to_vec());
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
        let shift = |index| Shift::new(Arrangement::Open(random_open_plan(&problem, seed + index)), 1.0);
        let plan = Plan::schedule((0..3).map(shift).collect());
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
