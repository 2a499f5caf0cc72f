use std::time::Duration;

use joinbench_cost::{floor, one_part_bound, relax_one_part, score, score_open};
use joinbench_model::{Mode, Node, OpenPlan, Placement, Plan, Stop, Stored};
use joinbench_planner::testing::{any_problem, enumerated_optimum};
use joinbench_planner::{Ending, Outcome, Planner, Problem, Search};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Split;
use crate::demand::Demand;
use crate::trees::Trees;

fn cost_of(problem: &Problem, plan: &OpenPlan) -> f64 {
    score_open(&problem.instance, &problem.router, plan).expect("the plan is valid").total()
}

fn cost(problem: &Problem, outcome: &Outcome) -> f64 {
    let Some(Plan::Open(plan)) = &outcome.plan else { panic!("no open plan: {outcome:?}") };
    cost_of(problem, plan)
}

fn connected_sets(problem: &Problem) -> Vec<Vec<Node>> {
    let network = problem.network();
    let members =
        |set: u32| network.nodes().filter(|node| set >> node & 1 == 1).collect::<Vec<_>>();
    let sets = (1..1 << network.node_count()).map(members);
    sets.filter(|nodes| network.spanning_tree(nodes).len() + 1 == nodes.len()).collect()
}

/// The least cost of any plan of one part, by trying every pair of connected sets.
fn best_of_one_part(problem: &Problem) -> f64 {
    let mut sets = connected_sets(problem);
    sets.push(Vec::new());
    let mut least = f64::INFINITY;
    for workload in problem.instance.workloads() {
        let demand = Demand::new(&problem.instance.query, workload.stored);
        let with_room =
            |held: u64| sets.iter().filter(move |&set| problem.instance.room(set.clone()) >= held);
        for r in with_room(demand.held[1]) {
            for s in with_room(demand.held[0]) {
                let candidate = Trees::new(demand, [r.clone(), s.clone()]).evaluate(problem);
                least = candidate.map_or(least, |candidate| least.min(candidate.cost));
            }
        }
    }
    least
}

#[test]
fn on_tiny_networks_it_finds_the_best_plan_of_one_part() {
    for seed in 0..24 {
        let problem = any_problem(seed, 7);
        let (found, best) = (
            cost(&problem, &Split.plan(&problem, &Search::unlimited())),
            best_of_one_part(&problem),
        );
        assert!((found - best).abs() <= 1e-9 * best, "seed {seed}: {found}, not {best}");
        assert!(
            one_part_bound(&problem.instance, &problem.router) <= best * (1.0 + 1e-9),
            "seed {seed}"
        );
        if problem.instance.query.mode == Mode::Stream {
            assert!(best <= enumerated_optimum(&problem) * (1.0 + 1e-9), "seed {seed}");
        }
    }
}

#[test]
fn a_work_limit_stops_it_at_the_same_plan_on_any_number_of_threads() {
    let problem = any_problem(1, 200);
    let [one, three] = [1, 3].map(|threads| {
        let search = Search::unlimited().with_work_limit(Some(3000));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        (pool.install(|| Split.plan(&problem, &search)), search.evaluations())
    });
    assert_eq!((&one.0.ending, one.1), (&Ending::OutOfTime, 3000));
    assert_eq!(one, three);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_trees_cost_what_the_evaluator_says_and_no_less_than_the_floor(seed: u64, picks: [prop::sample::Index; 2]) {
        let problem = any_problem(seed, 8);
        let sets = connected_sets(&problem);
        let demand = Demand::new(&problem.instance.query, problem.instance.workloads()[0].stored);
        let trees = Trees::new(demand, picks.map(|pick| pick.get(&sets).clone()));
        if let Some(candidate) = trees.evaluate(&problem) {
            prop_assert!((cost_of(&problem, &candidate.plan) - candidate.cost).abs() <= 1e-9 * candidate.cost);
            prop_assert!(floor(&problem.instance).cost <= candidate.cost * (1.0 + 1e-9));
        }
    }

    #[test]
    fn even_with_no_time_it_is_no_worse_than_a_streams_warm_start(seed: u64) {
        let problem = any_problem(seed / 4 * 4, 10);
        let regions = connected_sets(&problem).into_iter().map(|set| Placement::new(set.clone(), [set[0]; 2], Stored::Both));
        let scored = regions.filter_map(|region| Some((score(&problem.instance, &problem.router, &region).ok()?.total(), region)));
        let (least, region) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let outcome = Split.plan(&problem, &Search::new(Some(Duration::ZERO), vec![region]));
        prop_assert!(cost(&problem, &outcome) <= least * (1.0 + 1e-9));
    }

    #[test]
    fn every_problem_with_room_gets_a_valid_start(seed: u64, fill in 0.0..=1.0f64) {
        let Problem { scenario, mut instance, .. } = any_problem(seed, 40);
        let room = instance.room(instance.network.nodes()).min(100_000);
        let r = ((fill * room as f64) as u64).clamp(1, room - 1);
        (instance.query.windows, instance.query.tuples) = ([r, room - r], [room, room]);
        let problem = Problem::new(scenario, instance);
        let outcome = Split.plan(&problem, &Search::new(Some(Duration::ZERO), Vec::new()));
        let (bound, _) = relax_one_part(&problem.instance, &problem.router, 1_000_000, &Stop::default());
        prop_assert!(cost(&problem, &outcome) >= bound.cost * (1.0 - 1e-9));
    }
}
