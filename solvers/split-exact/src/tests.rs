use joinbench_model::{Node, OpenFlow, PlanClass, Table};
use joinbench_planner::Ending;
use joinbench_planner::testing::any_problem;
use joinbench_split::{Split, best_quotas};

use super::*;

fn open_plan(outcome: &Outcome) -> &OpenPlan {
    let Some(Plan::Open(plan)) = &outcome.plan else { panic!("no open plan: {outcome:?}") };
    plan
}

fn cost(problem: &Problem, plan: &OpenPlan) -> f64 {
    score_open(&problem.instance, &problem.router, plan).expect("the plan is valid").total()
}

/// Gives every pair of connected sets its best quotas, and scores it with the evaluator.
fn enumerated(problem: &Problem) -> f64 {
    let network = problem.network();
    let [of_r, of_s] = Table::BOTH.map(|table| {
        let routes = &problem.hop_tables().from_table[table.index()];
        let flow = |set: u32| {
            let nodes: Vec<Node> = network.nodes().filter(|node| set >> node & 1 == 1).collect();
            let entry = *nodes.iter().min_by(|&&a, &&b| routes[a].total_cmp(&routes[b]))?;
            let tree: Vec<_> = network.spanning_tree(&nodes).iter().map(|link| link.ends).collect();
            (tree.len() + 1 == nodes.len()).then(|| OpenFlow::new(entry, tree))
        };
        (1..1 << network.node_count())
            .filter_map(flow)
            .chain([OpenFlow::default()])
            .collect::<Vec<_>>()
    });
    let mut least = f64::INFINITY;
    for &stored in problem.instance.query.choices() {
        for flows in of_r.iter().flat_map(|r| of_s.iter().map(move |s| [r.clone(), s.clone()])) {
            least = best_quotas(problem, stored, flows)
                .map_or(least, |plan| least.min(cost(problem, &plan)));
        }
    }
    least
}

#[test]
fn it_proves_the_enumerated_optimum() {
    for seed in 0..40 {
        let problem = any_problem(seed, 6);
        let (outcome, best) =
            (SplitExact.plan(&problem, &Search::unlimited()), enumerated(&problem));
        let bound = outcome.open_bound.unwrap();
        assert_eq!(
            (&outcome.ending, bound.class, bound.stopped_early),
            (&Ending::Finished, PlanClass::OnePart, false)
        );
        for value in [cost(&problem, open_plan(&outcome)), bound.cost] {
            assert!((value - best).abs() <= 1e-9 * best, "seed {seed}: {value}, not {best}");
        }
    }
}

#[test]
fn a_limit_leaves_the_warm_start_and_a_bound_below_the_optimum() {
    let mut stopped = 0;
    for seed in 0..12 {
        let problem = any_problem(seed, 14);
        let warm =
            open_plan(&Split.plan(&problem, &Search::unlimited().with_work_limit(Some(0)))).clone();
        let run = |limit| {
            let search = Search::unlimited().with_open_warm_starts(vec![warm.clone()]);
            SplitExact.plan(&problem, &search.with_work_limit(limit))
        };
        let best = cost(&problem, open_plan(&run(None)));
        for outcome in [0, 20_000, 200_000].map(|limit| run(Some(limit))) {
            let (found, bound) = (cost(&problem, open_plan(&outcome)), outcome.open_bound.unwrap());
            assert!(
                bound.cost <= best * (1.0 + 1e-9) && found <= cost(&problem, &warm),
                "seed {seed}"
            );
            assert_eq!(bound.stopped_early, outcome.ending == Ending::OutOfTime, "seed {seed}");
            stopped += usize::from(bound.stopped_early);
        }
    }
    assert!(stopped >= 12);
}

#[test]
fn on_a_large_network_it_runs_only_when_named_and_gives_a_bound() {
    let problem = any_problem(4, 800);
    assert!(
        SplitExact.declines(&problem, false).is_some()
            && SplitExact.declines(&problem, true).is_none()
    );
    let warm =
        open_plan(&Split.plan(&problem, &Search::unlimited().with_work_limit(Some(0)))).clone();
    let search = Search::unlimited().with_open_warm_starts(vec![warm.clone()]);
    let outcome = SplitExact.plan(&problem, &search.with_work_limit(Some(10_000_000)));
    let share = outcome.open_bound.unwrap().cost / cost(&problem, &warm);
    assert!(*open_plan(&outcome) == warm && 0.5 < share && share <= 1.0 + 1e-9, "{share}");
}
