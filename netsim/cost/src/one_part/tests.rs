mod enumeration;

use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{Deployment, Link, Mode, Node, Resources, Routing, Scenario};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::score_open;

/// A strip of nodes under any routing, with unequal rates and source shares. Seeds vary whether the
/// tables are static, and whether links and memories are equal. No table has over `held` tuples.
fn random_instance(seed: u64, nodes: usize, held: u64) -> Instance {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    loop {
        let mut scenario = Scenario::default();
        let width = rng.random_range(0.2..0.5) * nodes as f64;
        let mut place = |_| Point::new(rng.random_range(0.0..width), rng.random_range(0.0..1.3));
        let positions: Vec<Point> = (0..nodes).map(&mut place).collect();
        let mut deployment = Deployment::numbered(positions.clone());
        let routings = [Routing::Shortest, Routing::Etx, Routing::Rpl, Routing::Gpsr];
        let (network, query) = (&mut scenario.network, &mut scenario.query);
        (network.radius, network.memory) = (1.0, rng.random_range(1..4));
        network.routing = routings[seed as usize % 4];
        if network.routing != Routing::Gpsr && rng.random() {
            let pairs = (0..nodes).flat_map(|a| (0..a).map(move |b| [a, b]));
            let near = pairs.filter(|&[a, b]| positions[a].distance(positions[b]) < 1.0);
            deployment.links = Some(
                near.map(|ends| Link::new(ends, rng.random_range(0.0..4f64).max(1.0))).collect(),
            );
        }
        if rng.random() {
            deployment.resources = vec![Resources::default(); nodes];
            for resources in &mut deployment.resources {
                resources.memory = [0, 1, 1, 2, 2, 3, 3, 5, 1 << 40].choose(&mut rng).copied();
            }
        }
        query.mode = if seed.is_multiple_of(3) { Mode::Static } else { Mode::Stream };
        query.selectivity = *[0.0, 0.03, 0.1, 0.3, 1.0].choose(&mut rng).unwrap();
        query.sink = Place::Point(*positions.choose(&mut rng).unwrap());
        for table in [&mut query.r, &mut query.s] {
            table.center = Place::Point(*positions.choose(&mut rng).unwrap());
            (table.radius, table.window) =
                (rng.random_range(0.0..1.5), Some(rng.random_range(1..=held)));
            table.tuples = rng.random_range(1..=if query.mode == Mode::Static { held } else { 30 });
        }
        let Ok(mut instance) = Instance::new(&scenario, deployment) else { continue };
        for site in &mut instance.tables {
            site.readings = site.nodes.iter().map(|&node| (node, rng.random_range(1..9))).collect();
        }
        if instance.network.node_count() + 1 >= nodes {
            return instance;
        }
    }
}

fn enumerated(instance: &Instance, router: &Router) -> f64 {
    let nodes = || instance.network.nodes();
    let routes: Vec<Vec<f64>> =
        nodes().map(|to| nodes().map(|from| router.to(to).cost(from).unwrap()).collect()).collect();
    enumeration::optimum(instance, &|a, b| instance.network.link_cost(a, b), &|a, b| routes[b][a])
}

/// The bounds of `crowding` and of `skeleton`.
fn relaxations(instance: &Instance, router: &Router, work: u64) -> [f64; 2] {
    let (stop, mut least) = (Stop::default(), [f64::INFINITY; 2]);
    let distances = Distances::new(instance, router, &stop).unwrap();
    for workload in instance.workloads() {
        let terms = Terms::new(instance, workload.stored, &distances);
        least[0] = least[0].min(crowding::bound(&terms, &mut Budget::new(work, &stop)).cost);
        least[1] =
            least[1].min(skeleton::bound(&terms, router, &mut Budget::new(work, &stop)).cost);
    }
    least
}

/// `JOINBENCH_CASES` multiplies the number of cases, for a longer hunt.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("JOINBENCH_CASES").map_or(1, |times| times.parse().unwrap())
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * b.max(1.0)
}

#[test]
fn the_search_finds_the_enumerated_optimum_and_no_relaxation_exceeds_it() {
    let mut met = [0; 2];
    for seed in seeds(300) {
        let instance = random_instance(seed, 4 + seed as usize % 5, 6);
        let (router, stop) = (Router::of(&instance), Stop::default());
        let (best, tables) =
            (enumerated(&instance, &router), CostTables::of(&instance, &router, &stop).unwrap());
        let found = OnePartSearch::new(&instance, &tables).run(&stop);
        let (plan, cost) = found.plan.unwrap();
        let scored = score_open(&instance, &router, &plan).unwrap().total();
        assert!(!found.bound.stopped_early, "seed {seed}");
        for value in [cost, scored, found.bound.cost, one_part_bound(&instance, &router)] {
            assert!(is_close(value, best), "seed {seed}: {value}, not {best}");
        }
        for (met, bound) in met.iter_mut().zip(relaxations(&instance, &router, 200_000)) {
            assert!(bound <= best + 1e-9 * best.max(1.0), "seed {seed}: {bound} exceeds {best}");
            *met += usize::from(bound >= 0.99 * best);
        }
    }
    assert!(met[0] > 60 && met[1] > 60, "the relaxations were tight only {met:?} times");
}

#[test]
fn no_relaxation_exceeds_the_optimum_where_trees_are_long() {
    let mut proofs = 0;
    for seed in seeds(60) {
        let instance = random_instance(seed, 22, 7);
        let (router, stop) = (Router::of(&instance), Stop::default());
        let tables = CostTables::of(&instance, &router, &stop).unwrap();
        let found = OnePartSearch::new(&instance, &tables).with_work_limit(10_000_000).run(&stop);
        let Some((plan, _)) = found.plan else { continue };
        let cost = score_open(&instance, &router, &plan).unwrap().total();
        for bound in relaxations(&instance, &router, 1_000_000) {
            assert!(bound <= cost + 1e-9 * cost.max(1.0), "seed {seed}: {bound} exceeds {cost}");
        }
        proofs += 1;
    }
    assert!(proofs > 30, "only {proofs} optima were found");
}

#[test]
fn the_search_is_exact_at_directed_prices_that_are_often_zero() {
    for seed in seeds(150) {
        let (instance, mut rng) = (random_instance(seed, 6, 5), ChaCha8Rng::seed_from_u64(!seed));
        let mut prices = || [0; 6].map(|_| [0; 6].map(|_| rng.random_range(-2.0..4f64).max(0.0)));
        let (links, routes) = (prices(), prices());
        let link = |a: Node, b: Node| instance.network.link_cost(a, b).map(|_| links[a][b]);
        let route = |a: Node, b: Node| if a == b { 0.0 } else { 2.0 * routes[a][b] };
        let best = enumeration::optimum(&instance, &link, &route);
        let tables = CostTables::new(&instance, |a, b, _| links[a][b], route);
        let search = OnePartSearch::new(&instance, &tables);
        let (plan, cost) = search.run(&Stop::default()).plan.unwrap();
        assert!(
            is_close(cost, best) && plan.validate(&instance).is_ok(),
            "seed {seed}: {cost}, not {best}"
        );
        let none = search.below(0.9 * best).run(&Stop::default());
        assert_eq!((none.plan, none.bound), (None, lower_bound(0.9 * best, false)), "seed {seed}");
    }
}

#[test]
fn a_stopped_bound_holds_and_says_so() {
    let cancelled = Stop::default();
    cancelled.cancel();
    for seed in 0..30 {
        let instance = random_instance(seed, 7, 5);
        let (router, stop) = (Router::of(&instance), Stop::default());
        let (best, tables) =
            (enumerated(&instance, &router), CostTables::of(&instance, &router, &stop).unwrap());
        for work in (6..18).map(|power| 1 << power) {
            let searched =
                OnePartSearch::new(&instance, &tables).with_work_limit(work).run(&stop).bound;
            let (relaxed, _) = relax_one_part(&instance, &router, work, &stop);
            assert!(searched.cost.max(relaxed.cost) <= best + 1e-9 * best.max(1.0), "seed {seed}");
            assert!(searched.stopped_early || is_close(searched.cost, best), "seed {seed}");
        }
        assert_eq!(one_part_bound_until(&instance, &router, &cancelled), lower_bound(0.0, true));
    }
}

/// Take a line of 200 links between the sources, with k stores for each table. The best plan has
/// S's stores just before R's, so that a pair of tuples crosses 200 + k links.
#[test]
fn on_a_line_it_meets_the_best_plan() {
    for stores in [1, 3, 20] {
        let mut scenario = Scenario::default();
        (scenario.network.radius, scenario.network.memory) = (1.0, 10);
        let (query, at) = (&mut scenario.query, |x: u32| Point::new(f64::from(x), 0.0));
        [query.r.center, query.s.center, query.sink] = [0, 200, 7].map(|x| Place::Point(at(x)));
        query.selectivity = 0.0;
        for table in [&mut query.r, &mut query.s] {
            (table.radius, table.tuples, table.window) = (0.0, 1, Some(10 * stores));
        }
        let line = Deployment::numbered((0..=200).map(at).collect());
        let instance = Instance::new(&scenario, line).unwrap();
        let (bound, _) =
            relax_one_part(&instance, &Router::of(&instance), RELAXATION_WORK, &Stop::default());
        let best = (200 + stores) as f64;
        assert!(bound.cost <= best && bound.cost > 0.998 * best, "{bound:?}, not {best}");
    }
}
