use std::time::Duration;

use joinbench_model::{Placement, Plan};
use joinbench_planner::testing::{any_problem, enumerated_optimum, random_problem};
use joinbench_planner::{Ending, Outcome, Planner, Problem, Search};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::block::Block;
use crate::costs::{Costs, rank};
use crate::patch::Patch;
use crate::sizes::sizes;
use crate::warm_start::warm_start;
use crate::{Ilp, lp_file, reduction, solver};

fn placement(outcome: &Outcome) -> &Placement {
    match &outcome.plan {
        Some(Plan::Nodes(placement)) => placement,
        other => panic!("expected nodes, got {other:?}"),
    }
}

fn assert_close(got: f64, expected: f64, seed: u64) {
    assert!((got - expected).abs() <= 1e-9 * expected, "seed {seed}: {got}, not {expected}");
}

/// A block's best region by the integer program alone, with no node removed.
fn unreduced_optimum(costs: Costs, anchor: usize) -> Option<Placement> {
    let follows =
        |node| rank(costs.problem, node) > rank(costs.problem, anchor) && costs.admits(node);
    let patch = Patch::around(costs.network(), anchor, costs.size - 1, follows);
    let ceiling = 20.0 * (costs.workload.results + 160.0 * costs.workload.per_link);
    solver::solve(&Block { costs, patch }, ceiling, &Search::unlimited()).unwrap().placement
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn proves_the_enumerated_optimum(
        seed: u64,
        nodes in 6..14usize,
        selectivity in prop::option::weighted(0.2, prop::sample::select(vec![0.0, 1e-9, 1.0])),
    ) {
        let mut problem = any_problem(seed, nodes);
        let query = &mut problem.instance.query;
        query.selectivity = selectivity.unwrap_or(query.selectivity);
        let outcome = Ilp.plan(&problem, &Search::unlimited());
        placement(&outcome).validate(&problem.instance).unwrap();
        let cost = problem.cost(placement(&outcome));
        prop_assert_eq!((outcome.ending, outcome.lower_bound), (Ending::Finished, Some(cost)));
        assert_close(cost, enumerated_optimum(&problem), seed);
    }

    #[test]
    fn a_work_limit_leaves_a_plan_and_a_valid_bound(seed: u64, work in 0..50_000u64) {
        let problem = any_problem(seed, 11);
        let outcome = Ilp.plan(&problem, &Search::unlimited().with_work_limit(Some(work)));
        placement(&outcome).validate(&problem.instance).unwrap();
        prop_assert!(outcome.lower_bound.unwrap() <= enumerated_optimum(&problem) * (1.0 + 1e-9));
        prop_assert!(matches!(outcome.ending, Ending::Finished | Ending::OutOfTime));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_program_alone_is_exact_and_no_bound_exceeds_a_block_s_optimum(seed: u64) {
        let (problem, search) = (any_problem(seed, 8), Search::unlimited());
        let mut best = f64::INFINITY;
        for (costs, size_bound) in sizes(&problem, f64::INFINITY) {
            let anchors = reduction::anchors(costs, f64::INFINITY, &search).unwrap();
            for anchor in problem.network().nodes().filter(|&node| costs.admits(node)) {
                let Some(optimum) = unreduced_optimum(costs, anchor) else { continue };
                optimum.validate(&problem.instance).unwrap();
                best = best.min(problem.cost(&optimum));
                let cutoff = problem.cost(&optimum) * (1.0 + 1e-9) + 1e-9;
                prop_assert!(size_bound < cutoff);
                prop_assert!(anchors.iter().any(|&(node, bound)| node == anchor && bound < cutoff));
                let members = reduction::members(costs, anchor, cutoff, &search).unwrap();
                let is_kept = |node: &usize| members.iter().any(|(member, _)| member == node);
                prop_assert!(optimum.region().iter().all(is_kept));
            }
        }
        assert_close(best, enumerated_optimum(&problem), seed);
    }

    #[test]
    fn the_lp_file_has_the_enumerated_optimum(seed: u64) {
        let problem = any_problem(seed, 9);
        let best = placement(&Ilp.plan(&problem, &Search::unlimited())).clone();
        for known in [vec![], vec![best]] {
            let optimum = optimum_of_file(&lp_file(&problem, &known).unwrap());
            assert_close(optimum, enumerated_optimum(&problem), seed);
        }
    }
}

/// Without results, a great many regions tie, and the solver alone is slow to find one.
#[test]
fn ties_are_settled_without_the_solver() {
    for seed in [1, 5, 9] {
        let mut problem = random_problem(seed, 300);
        problem.instance.query.selectivity = 0.0;
        let costs = sizes(&problem, f64::INFINITY)[0].0;
        let search = Search::unlimited();
        let anchors = reduction::anchors(costs, f64::INFINITY, &search).unwrap();
        let (anchor, bound) = anchors.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let start =
            warm_start(&Block::on(costs, anchor, problem.network().nodes()), &search).unwrap();
        start.validate(&problem.instance).unwrap();
        assert_close(problem.cost(&start), bound, seed);
    }
}

#[test]
fn without_time_it_returns_a_plan_and_a_valid_bound() {
    let mut cut_short = 0;
    for seed in 0..20 {
        let problem = random_problem(seed, 14);
        let outcome = Ilp.plan(&problem, &Search::new(Some(Duration::ZERO), Vec::new()));
        placement(&outcome).validate(&problem.instance).unwrap();
        assert!(outcome.lower_bound.unwrap() <= enumerated_optimum(&problem) * (1.0 + 1e-9));
        cut_short += usize::from(outcome.ending == Ending::OutOfTime);
    }
    assert!(cut_short > 10);
}

#[test]
fn repeats_exactly() {
    let run = |problem: &Problem| {
        let search = Search::unlimited();
        (Ilp.plan(problem, &search), search.evaluations())
    };
    for seed in 0..8 {
        let problem = random_problem(seed, 50);
        assert_eq!(run(&problem), run(&problem));
    }
}

#[test]
fn a_large_network_is_declined_unless_requested() {
    let problem = random_problem(0, 3000);
    assert!(Ilp.declines(&problem, false).unwrap().contains("--planners"));
    assert_eq!(Ilp.declines(&problem, true), None);
    assert_eq!(Ilp.declines(&random_problem(0, 40), false), None);
}

/// Reads back the subset of the LP format that is written, and solves it as one program.
fn optimum_of_file(text: &str) -> f64 {
    use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};

    let (_, rest) = text.split_once("Minimize\n cost:").unwrap();
    let (objective, rest) = rest.split_once("Subject To\n").unwrap();
    let (rows, binaries) = rest.split_once("Binary\n").unwrap();
    let (mut problem, mut variables) = (ProblemVariables::new(), std::collections::HashMap::new());
    for name in binaries.strip_suffix("End\n").unwrap().split_whitespace() {
        variables.insert(name.to_owned(), problem.add(variable().binary()));
    }
    let mut sum = |words: &[&str]| -> Expression {
        let term = |pair: &[&str]| {
            let known = variables.entry(pair[1].to_owned());
            pair[0].parse::<f64>().unwrap()
                * *known.or_insert_with(|| problem.add(variable().min(0)))
        };
        words.chunks(2).map(term).sum()
    };
    let objective = sum(&objective.split_whitespace().collect::<Vec<_>>());
    let words: Vec<&str> = rows.split_whitespace().collect();
    let constraint = |row: &[&str]| match row {
        [terms @ .., "=", right] => sum(terms).eq(right.parse::<f64>().unwrap()),
        [terms @ .., "<=", right] => sum(terms).leq(right.parse::<f64>().unwrap()),
        _ => panic!("not a row: {row:?}"),
    };
    let rows: Vec<_> = words.split(|word| word.ends_with(':')).skip(1).map(constraint).collect();
    problem.minimise(&objective).using(microlp).with_all(rows).solve().unwrap().eval(objective)
}
