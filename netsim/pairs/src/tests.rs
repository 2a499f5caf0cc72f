use std::collections::BTreeMap;

use good_lp::{Expression, ProblemVariables, Solution as _, SolverModel, microlp, variable};
use joinbench_cost::{floor, score_open};
use joinbench_model::scenario::Predicate;
use joinbench_model::{
    Instance, Measurements, Mode, Node, OpenFlow, OpenPart, OpenPlan, Scenario, Stop, Stored,
    Table, generate,
};
use joinbench_planner::Problem;
use joinbench_planner::testing::{any_problem, enumerated_optimum};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Costs, Program, Solution, pair_bound};

/// A problem of any kind, whose rates differ more, and whose windows differ too.
fn lopsided(seed: u64, nodes: usize) -> Problem {
    let (mut problem, mut rng) = (any_problem(seed, nodes), ChaCha8Rng::seed_from_u64(seed));
    let query = &mut problem.instance.query;
    query.predicate = Predicate::Equal;
    if query.mode == Mode::Stream {
        query.tuples[rng.random_range(0..2)] *= rng.random_range(1..6);
        query.selectivity = 10f64.powf(rng.random_range(-2.5..-0.5));
        let r = [200, rng.random_range(10..390)][rng.random_range(0..2)];
        query.windows = [r, 400 - r];
    }
    problem
}

fn memories(instance: &Instance) -> Vec<f64> {
    instance.network.nodes().map(|node| instance.memory(node) as f64).collect()
}

fn solve(instance: &Instance, costs: &Costs, stored: Stored, work: u64) -> Solution {
    Program::new(costs, &instance.query, stored, memories(instance)).solve(work, &Stop::default())
}

/// m_T(u, v) by its definition, on distances from Floyd and Warshall's method.
fn forks(costs: &Costs, table: Table) -> Vec<Vec<f64>> {
    let (network, nodes) = (costs.network(), || costs.network().nodes());
    let hop = |a, b| network.link_cost(a, b).map_or(f64::INFINITY, |link| costs.hop(a, b, link));
    let mut d: Vec<Vec<f64>> =
        nodes().map(|a| nodes().map(|b| if a == b { 0.0 } else { hop(a, b) }).collect()).collect();
    for (via, a) in nodes().flat_map(|via| nodes().map(move |a| (via, a))) {
        nodes().for_each(|b| d[a][b] = d[a][b].min(d[a][via] + d[via][b]));
    }
    let least = |cost: &dyn Fn(Node) -> f64| nodes().map(cost).fold(f64::INFINITY, f64::min);
    let g: Vec<f64> = nodes().map(|w| least(&|e| costs.entries(table)[e] + d[e][w])).collect();
    nodes().map(|u| nodes().map(|v| least(&|w| g[w] + d[w][u] + d[w][v])).collect()).collect()
}

/// The program with every pair written out.
fn dense(instance: &Instance, costs: &Costs, stored: Stored) -> f64 {
    let (query, nodes) = (&instance.query, || instance.network.nodes());
    let (sent, found, held) = (query.sent(), query.found(stored), query.held(stored));
    let [r, s] = Table::BOTH.map(|table| forks(costs, table));
    let mut variables = ProblemVariables::new();
    let [mut cost, mut all] = [(); 2].map(|()| Expression::default());
    let mut used = vec![Expression::default(); nodes().len()];
    for (u, v) in nodes().flat_map(|u| nodes().map(move |v| (u, v))) {
        let share = variables.add(variable().min(0));
        let results = found[0] * costs.to_sink()[u] + found[1] * costs.to_sink()[v];
        cost += (sent[0] * r[u][v] + sent[1] * s[u][v] + results) * share;
        all += share;
        used[u] += held[0] as f64 * share;
        used[v] += held[1] as f64 * share;
    }
    let limits = used.into_iter().zip(memories(instance)).map(|(used, memory)| used.leq(memory));
    let model = variables.minimise(&cost).using(microlp).with(all.eq(1)).with_all(limits);
    model.solve().unwrap().eval(cost)
}

/// Checks a solution against the dense program, and tells whether it has a part of two nodes.
fn agrees_with_the_dense_program(instance: &Instance, costs: &Costs, stored: Stored) -> bool {
    let (value, whole) = (dense(instance, costs, stored), solve(instance, costs, stored, u64::MAX));
    let is_value = |cost: f64| (cost - value).abs() <= 1e-6 * value + 1e-9;
    assert!(is_value(whole.bound) && is_value(whole.cost), "{whole:?}, not {value}");
    assert!(!whole.stopped_early);
    for work in [0, 2000, 10_000, 50_000] {
        let cut = solve(instance, costs, stored, work);
        assert!(cut.bound <= value * (1.0 + 1e-9) + 1e-9, "{cut:?} is above {value}");
        assert!(cut.stopped_early || is_value(cut.bound));
    }
    whole.pairs.iter().any(|pair| pair.stores[0] != pair.stores[1])
}

#[test]
fn it_equals_the_dense_program_and_stays_below_it_when_cut_short() {
    let mut with_pairs = 0;
    for problem in (0..160).map(|seed| lopsided(seed, 5 + seed as usize % 24)) {
        let (instance, costs) =
            (&problem.instance, Costs::of(problem.network(), problem.hop_tables()));
        for workload in instance.workloads() {
            with_pairs +=
                u32::from(agrees_with_the_dense_program(instance, &costs, workload.stored));
        }
    }
    assert!(with_pairs >= 15, "only {with_pairs} solutions had parts of two nodes");
}

#[test]
fn it_does_so_where_hops_are_free_or_dearer_one_way_and_entries_are_few() {
    let mut with_pairs = 0;
    for seed in 0..120 {
        let (problem, mut rng) = (lopsided(seed, 14), ChaCha8Rng::seed_from_u64(seed));
        let (instance, network) = (&problem.instance, problem.network());
        let mut draw = |usual: f64| -> Vec<f64> {
            let mut value = || if rng.random() { usual } else { rng.random_range(0.0..5.0) };
            std::iter::once(1.0).chain(network.nodes().skip(1).map(|_| value())).collect()
        };
        let (prices, entries) = (draw(0.0), [(); 2].map(|()| draw(f64::INFINITY)));
        let hop = |from: Node, to: Node, link: f64| link * (prices[from] + 0.2 * prices[to]);
        let costs = Costs::priced(network, entries, draw(3.0), &hop);
        for workload in instance.workloads() {
            with_pairs +=
                u32::from(agrees_with_the_dense_program(instance, &costs, workload.stored));
        }
        let least = forks(&costs, Table::S);
        for (u, v) in network.nodes().flat_map(|u| network.nodes().map(move |v| (u, v))) {
            let flow = costs.flow(Table::S, [u, v]);
            let links = flow.tree.iter().map(|&[a, b]| hop(a, b, network.link_cost(a, b).unwrap()));
            let cost = costs.entries(Table::S)[flow.entry.unwrap()] + links.sum::<f64>();
            let nodes = flow.nodes();
            assert!(nodes.contains(&u) && nodes.contains(&v) && nodes.len() == flow.tree.len() + 1);
            assert!(
                (cost - least[u][v]).abs() < 1e-9,
                "{flow:?} costs {cost}, not {}",
                least[u][v]
            );
        }
    }
    assert!(with_pairs >= 15, "only {with_pairs} solutions had parts of two nodes");
}

/// Every entry with every tree, and the flow that has neither.
fn all_flows(instance: &Instance) -> Vec<OpenFlow> {
    let links: Vec<[Node; 2]> = instance.network.all_links().map(|link| link.ends).collect();
    let trees = (0..1u32 << links.len()).map(|set| -> Vec<_> {
        (0..).zip(&links).filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, &link)| link).collect()
    });
    let flows = trees.flat_map(|tree| {
        instance.network.nodes().map(move |entry| OpenFlow::new(entry, tree.clone()))
    });
    flows
        .filter(|flow| flow.nodes().len() == flow.tree.len() + 1)
        .chain([Default::default()])
        .collect()
}

/// The cheapest mix of parts that keep each table in halves on any one or two nodes, with any flows,
/// as the evaluator scores them. No node of the problem may have a memory of its own.
fn cheapest_mix_of_parts(problem: &Problem, stored: Stored, memories: &[f64]) -> f64 {
    let (mut roomy, nodes) = (problem.instance.clone(), || problem.network().nodes());
    roomy.query.memory = u64::MAX;
    let (flows, held) = (all_flows(&roomy), roomy.query.held(stored));
    let links = roomy.network.spanning_tree(&nodes().collect::<Vec<_>>());
    let spanning = OpenFlow::new(0, links.iter().map(|link| link.ends).collect());
    let halves = |table: usize| -> Vec<[Node; 2]> {
        let all = nodes().flat_map(|a| (0..=a).map(move |b| [a, b]));
        all.take(if held[table] == 0 { 1 } else { usize::MAX }).collect()
    };
    let mut variables = ProblemVariables::new();
    let [mut cost, mut all] = [(); 2].map(|()| Expression::default());
    let mut used = vec![Expression::default(); nodes().len()];
    for homes in halves(0).into_iter().flat_map(|r| halves(1).into_iter().map(move |s| [r, s])) {
        let (share, mut stores) = (variables.add(variable().min(0)), BTreeMap::new());
        for (table, home) in [0, 1].into_iter().flat_map(|t| homes[t].map(|home| (t, home))) {
            stores.entry(home).or_insert([0; 2])[table] += held[table] / 2;
            used[home] += (held[table] / 2) as f64 * share;
        }
        let part = OpenPart::new(1.0, stores, [spanning.clone(), spanning.clone()]);
        let (mut plan, mut least) = (OpenPlan::new(stored, vec![part]), f64::INFINITY);
        // The two flows' costs add up, so each is chosen by itself.
        for (table, flow) in [0, 1].into_iter().flat_map(|t| flows.iter().map(move |f| (t, f))) {
            let kept = std::mem::replace(&mut plan.parts[0].flows[table], flow.clone());
            match score_open(&roomy, &problem.router, &plan) {
                Ok(score) if score.total() < least => least = score.total(),
                _ => plan.parts[0].flows[table] = kept,
            }
        }
        cost += least * share;
        all += share;
    }
    let limits = used.into_iter().zip(memories).map(|(used, &memory)| used.leq(memory));
    let model = variables.minimise(&cost).using(microlp).with(all.eq(1)).with_all(limits);
    model.solve().unwrap().eval(cost)
}

/// The same problem, where the first source of each table produces most of its tuples.
fn with_a_busy_source(problem: Problem) -> Problem {
    let (instance, mut readings) = (&problem.instance, Measurements::default());
    readings.origins = Table::BOTH.map(|table| {
        let (tuples, sources) = (instance.query.tuples[table.index()], instance.sources(table));
        (0..tuples as u32)
            .map(|at| if at % 5 > 0 { 0 } else { at / 5 % sources.len() as u32 })
            .collect()
    });
    readings.results = instance.query.results() as u64;
    let instance = instance.with_readings(readings).unwrap();
    Problem::new(problem.scenario, instance)
}

#[test]
fn it_equals_the_cheapest_mix_of_enumerated_parts() {
    let is_plain = |problem: &Problem| !problem.network().has_resources();
    for (seed, mut problem) in
        (0..).map(|seed| lopsided(seed, 4)).filter(is_plain).take(20).enumerate()
    {
        if seed % 3 > 0 {
            problem = with_a_busy_source(problem);
        }
        let query = &mut problem.instance.query;
        query.windows = query.windows.map(|window| window.next_multiple_of(2));
        let (query, mut rng) = (*query, ChaCha8Rng::seed_from_u64(seed as u64));
        let stored = query.choices()[seed % query.choices().len()];
        let held = query.held(stored).iter().sum::<u64>() as f64;
        let memories: Vec<f64> =
            problem.network().nodes().map(|_| held * rng.random_range(0.34..0.7)).collect();
        let value = cheapest_mix_of_parts(&problem, stored, &memories);
        let costs = Costs::of(problem.network(), problem.hop_tables());
        let solution =
            Program::new(&costs, &query, stored, memories).solve(u64::MAX, &Stop::default());
        assert!((solution.bound - value).abs() <= 1e-6 * value, "{solution:?}, not {value}");
    }
}

#[test]
fn it_lies_between_the_floor_and_the_best_region() {
    for problem in (0..60).map(|seed| lopsided(seed, 10)) {
        let bound = pair_bound(&problem.instance, problem.hop_tables(), &Stop::default()).cost;
        assert!(floor(&problem.instance).cost <= bound * (1.0 + 1e-6));
        if problem.instance.query.mode == Mode::Stream {
            assert!(bound <= enumerated_optimum(&problem) * (1.0 + 1e-9));
        }
    }
}

#[test]
fn on_a_field_it_obeys_a_stop_and_gives_one_answer_on_any_threads() {
    let mut scenario = Scenario::default();
    (scenario.network.nodes, scenario.network.radius) = (Some(900), 0.6);
    let query = &mut scenario.query;
    (query.selectivity, query.s.tuples, query.r.window) = (0.01, 1000, Some(2000));
    let instance = Instance::new(&scenario, generate(&scenario.network).unwrap()).unwrap();
    let (problem, stop) = (Problem::new(scenario, instance), Stop::default());
    let bound = || pair_bound(&problem.instance, problem.hop_tables(), &stop);
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, three] = [1, 3].map(|threads| on(threads).install(bound));
    assert!(one == three && !one.stopped_early);
    stop.cancel();
    assert!(bound().stopped_early && 0.5 * one.cost < bound().cost && bound().cost < one.cost);
}
