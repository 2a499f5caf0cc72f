//! Random valid open plans, on random links and memories.

use std::collections::BTreeMap;

use joinbench::model::scenario::Predicate;
use joinbench::model::{LeastCosts, Node, OpenFlow, OpenPart, OpenPlan, Table};
use joinbench::planner::Problem;
use joinbench::planner::testing::any_problem;
use proptest::test_runner::{Config, RngSeed};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The same cases on every run. A seed has no simpler form, so nothing is shrunk.
pub fn cases(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// A problem with memory to spare, and enough tuples that whole numbers hardly matter.
pub fn open_problem(seed: u64) -> Problem {
    let mut problem = any_problem(seed, 24);
    let (room, query) =
        (problem.instance.room(problem.network().nodes()), &mut problem.instance.query);
    let held = (room / 8).min(600);
    query.tuples = query.tuples.map(|tuples| 2000 + tuples);
    query.windows = query.windows.map(|window| window.min(1) * held);
    query.memory = query.memory.max(2000);
    query.selectivity = query.selectivity.min(0.002);
    query.predicate = if seed.is_multiple_of(3) { Predicate::Any } else { Predicate::Equal };
    problem
}

/// Up to four parts, with homes on and off their trees, relays, and spare room or none.
pub fn random_open_plan(problem: &Problem, seed: u64) -> OpenPlan {
    let (instance, mut rng) = (&problem.instance, ChaCha8Rng::seed_from_u64(seed));
    let (query, nodes) = (&instance.query, instance.network.nodes());
    let stored = *query.choices().choose(&mut rng).unwrap();
    let count = if query.predicate == Predicate::Equal { rng.random_range(1..=4) } else { 1 };
    let weights: Vec<f64> = (0..count).map(|_| rng.random_range(1.0..4.0)).collect();
    // Keys are whole, so a part may get one more than its share.
    let key = if count > 1 { 1.0 / query.key_count() as f64 } else { 0.0 };
    let mut free: Vec<u64> = nodes.clone().map(|node| instance.memory(node)).collect();
    let part = |weight: &f64| {
        let share = weight / weights.iter().sum::<f64>();
        let mut stores: BTreeMap<Node, [u64; 2]> = BTreeMap::new();
        for (table, held) in query.held(stored).into_iter().enumerate() {
            let spare = *[1.0, 1.3].choose(&mut rng).unwrap();
            let room = ((share + key) * spare * held as f64).ceil() as u64;
            let mut lacking = room;
            while lacking > 0 {
                let node = rng.random_range(nodes.clone());
                let quota = rng.random_range(1..=room).min(lacking).min(free[node]);
                stores.entry(node).or_default()[table] += quota;
                (lacking, free[node]) = (lacking - quota, free[node] - quota);
            }
        }
        let mut part = OpenPart::new(share, stores, Default::default());
        part.flows = Table::BOTH.map(|table| random_flow(problem, &part, table, &mut rng));
        part
    };
    OpenPlan::new(stored, weights.iter().map(part).collect())
}

fn random_flow(problem: &Problem, part: &OpenPart, table: Table, rng: &mut ChaCha8Rng) -> OpenFlow {
    if part.room(table.other()) == 0 && rng.random() {
        return OpenFlow::default();
    }
    let [entry, relay] = [(); 2].map(|()| rng.random_range(problem.network().nodes()));
    let step = |_, _, _| rng.random_range(1.0..9.0);
    let mut search = LeastCosts::priced(problem.network(), [(entry, 0.0)], step);
    let mut tree = Vec::new();
    for end in part.homes(table.other()).map(|(home, _)| home).chain([relay]) {
        tree.extend(search.path_to(end).unwrap().windows(2).map(|link| [link[0], link[1]]));
    }
    tree.sort_unstable();
    tree.dedup();
    OpenFlow::new(entry, tree)
}
