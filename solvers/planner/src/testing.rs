//! Seeded problems and an independent answer, for testing a planner.

use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{Instance, Mode, Node, Routing, Scenario, Table, generate};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Problem;

/// A random problem on at most `nodes` nodes. Seeds cycle through both modes and both routings,
/// and vary the field's shape, the density, the rates, the selectivity and the least size.
pub fn random_problem(seed: u64, nodes: usize) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    loop {
        let scenario = random_scenario(&mut rng, seed, nodes);
        let instance =
            generate(&scenario.network).and_then(|field| Instance::new(&scenario, field));
        if let Some(instance) =
            instance.ok().filter(|instance| 3 * instance.network.node_count() >= 2 * nodes)
        {
            return Problem::new(scenario, instance);
        }
    }
}

fn random_scenario(rng: &mut ChaCha8Rng, seed: u64, nodes: usize) -> Scenario {
    let mut scenario = Scenario::default();
    let (network, query) = (&mut scenario.network, &mut scenario.query);
    let width = rng.random_range(1.0..2.0);
    network.seed = rng.random::<u32>().into();
    network.nodes = Some(nodes);
    network.area = Some([width, 1.0 / width]);
    network.radius = (rng.random_range(1.5..3.5) / nodes as f64).sqrt();
    network.routing = if seed.is_multiple_of(2) { Routing::Shortest } else { Routing::Gpsr };
    query.mode = if seed % 4 < 2 { Mode::Stream } else { Mode::Static };

    let place = |rng: &mut ChaCha8Rng| {
        Place::Point(Point::new(rng.random::<f64>() * width, rng.random::<f64>() / width))
    };
    query.sink = place(rng);
    for table in [&mut query.r, &mut query.s] {
        table.center = place(rng);
        table.radius = network.radius * f64::from(rng.random_range(0..2));
        table.tuples = *[100, 300, 1000].choose(rng).unwrap_or(&100);
        table.window = Some(200);
    }
    let held = if query.mode == Mode::Stream { 400 } else { query.r.tuples.min(query.s.tuples) };
    network.memory = held.div_ceil(rng.random_range(1..=(1.8 * (nodes as f64).sqrt()) as u64));
    query.selectivity = 10f64.powf(rng.random_range(-4.0..-1.0));
    scenario
}

/// The least cost of any in-class placement, by trying every set of nodes. It shares no code with
/// the evaluator or the hop tables.
///
/// # Panics
/// If the network has more than 24 nodes.
pub fn enumerated_optimum(problem: &Problem) -> f64 {
    let (instance, network) = (&problem.instance, problem.network());
    assert!(network.node_count() <= 24, "enumeration is for tiny networks");
    let hops = |from: Node, to: Node| {
        problem.router.to(to).route(from).map_or(f64::NAN, |route| route.len() as f64)
    };
    let to_sink: Vec<f64> = network.nodes().map(|node| hops(node, instance.sink)).collect();
    let to_entry: [Vec<f64>; 2] = Table::BOTH.map(|table| {
        let sources = instance.sources(table);
        let mean = |node| {
            sources.iter().map(|&source| hops(source, node)).sum::<f64>() / sources.len() as f64
        };
        network.nodes().map(mean).collect()
    });
    let links: Vec<u32> = network
        .nodes()
        .map(|node| network.neighbours(node).map(|other| 1 << other).sum())
        .collect();

    let workloads = instance.workloads();
    let mut best = f64::INFINITY;
    for set in (1..1u32 << network.node_count()).filter(|&set| is_connected(set, &links)) {
        let members = network.nodes().filter(|node| set >> node & 1 == 1);
        let size = set.count_ones() as usize;
        let mean_to_sink = members.clone().map(|node| to_sink[node]).sum::<f64>() / size as f64;
        let [r, s] = to_entry
            .each_ref()
            .map(|hops| members.clone().map(|node| hops[node]).fold(f64::INFINITY, f64::min));
        for workload in workloads.iter().filter(|workload| size >= workload.least_size) {
            let routes = workload.tuples[0] * r + workload.tuples[1] * s;
            best = best.min(
                routes + workload.per_link * (size - 1) as f64 + workload.results * mean_to_sink,
            );
        }
    }
    best
}

fn is_connected(set: u32, links: &[u32]) -> bool {
    let (mut reached, mut expanded) = (1u32 << set.trailing_zeros(), 0);
    while reached != expanded {
        let node = (reached & !expanded).trailing_zeros();
        expanded |= 1 << node;
        reached |= links[node as usize] & set;
    }
    reached == set
}
