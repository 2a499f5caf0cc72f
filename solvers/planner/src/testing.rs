//! Seeded problems and an independent answer, for testing a planner.

use std::sync::Arc;

use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{
    Deployment, Instance, Link, Mode, Network, Node, Resources, Routing, Scenario, Table, generate,
};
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

/// As [`random_problem`], with links of random costs and no positions. Seeds cycle through `etx`,
/// `rpl` and `shortest`. A tenth of the nodes get a further link, to anywhere.
pub fn random_measured_problem(seed: u64, nodes: usize) -> Problem {
    let Problem { mut scenario, mut instance, .. } = random_problem(seed, nodes);
    let (mut rng, network) = (ChaCha8Rng::seed_from_u64(!seed), &instance.network);
    let mut pairs: Vec<[Node; 2]> = network.all_links().map(|link| link.ends).collect();
    let far = network.nodes().step_by(10).map(|node| [node, rng.random_range(network.nodes())]);
    pairs.extend(far.filter(|[a, b]| a != b));
    let lossy_share = rng.random_range(0.2..1.0);
    let link = |ends| {
        Link::new(ends, if rng.random_bool(lossy_share) { rng.random_range(1.0..4.0) } else { 1.0 })
    };
    let mut deployment = Deployment::unplaced(deployment_of(network).ids);
    deployment.links = Some(pairs.into_iter().map(link).collect());
    instance.network = Arc::new(Network::of(&scenario, deployment).expect("the links are sound"));
    instance.routing = [Routing::Etx, Routing::Rpl, Routing::Shortest][seed as usize % 3];
    scenario.network.routing = instance.routing;
    Problem::new(scenario, instance)
}

/// The same problem with random memories. Some are zero, and under one seed in five, one is vast.
pub fn with_random_memories(problem: &Problem, seed: u64) -> Problem {
    let (mut rng, usual) = (ChaCha8Rng::seed_from_u64(seed), problem.instance.query.memory);
    loop {
        let mut deployment = deployment_of(problem.network());
        deployment.resources = vec![Resources::default(); deployment.ids.len()];
        for resources in &mut deployment.resources {
            let any = rng.random_range(0..=3 * usual);
            resources.memory = [Some(0), None, Some(any), Some(any)][rng.random_range(0..4)];
        }
        if seed.is_multiple_of(5) {
            deployment.resources[rng.random_range(problem.network().nodes())].memory =
                Some(1 << 30);
        }
        let network = Network::of(&problem.scenario, deployment).expect("the links are the same");
        let mut instance = problem.instance.clone();
        instance.network = Arc::new(network);
        if !instance.workloads().is_empty() {
            return Problem::new(problem.scenario.clone(), instance);
        }
    }
}

/// A problem of any kind: a unit disk under any routing or measured links, with equal memories or not.
pub fn any_problem(seed: u64, nodes: usize) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed.rotate_left(32));
    let problem = match rng.random_range(0..6) {
        0 => {
            let Problem { mut scenario, mut instance, .. } = random_problem(seed, nodes);
            let routing = if rng.random() { Routing::Rpl } else { Routing::Etx };
            (scenario.network.routing, instance.routing) = (routing, routing);
            Problem::new(scenario, instance)
        }
        1 => random_problem(seed, nodes),
        _ => random_measured_problem(seed, nodes),
    };
    if rng.random() { with_random_memories(&problem, seed) } else { problem }
}

fn deployment_of(network: &Network) -> Deployment {
    let ids = network.nodes().map(|node| network.id(node).to_owned()).collect();
    let mut deployment = Deployment::new(ids, network.positions().to_vec());
    deployment.lacks_positions = !network.has_positions();
    deployment.links = (!network.is_unit_disk()).then(|| network.all_links().collect());
    deployment
}

/// The least cost of any in-class placement, by trying every set of nodes. It shares the router
/// with the planners, and no code with the evaluator or the hop tables.
///
/// # Panics
/// If the network has more than 24 nodes.
pub fn enumerated_optimum(problem: &Problem) -> f64 {
    let (instance, network) = (&problem.instance, problem.network());
    assert!(network.node_count() <= 24, "enumeration is for tiny networks");
    let route = |from: Node, to: Node| -> f64 {
        let path = problem.router.to(to).path(from).expect("the network is connected");
        path.windows(2).map(|hop| network.link_cost(hop[0], hop[1]).expect("a hop is a link")).sum()
    };
    let to_sink: Vec<f64> = network.nodes().map(|node| route(node, instance.sink)).collect();
    let to_entry: [Vec<f64>; 2] = Table::BOTH.map(|table| {
        let mean = |node| -> f64 {
            instance.source_shares(table).map(|(source, share)| share * route(source, node)).sum()
        };
        network.nodes().map(mean).collect()
    });
    let mut links: Vec<Link> = network.all_links().collect();
    links.sort_by(|a, b| a.cost.total_cmp(&b.cost));

    let workloads = instance.workloads();
    let mut best = f64::INFINITY;
    for set in 1..1u32 << network.node_count() {
        let Some(tree) = spanning_cost(set, &links) else { continue };
        let members = network.nodes().filter(|node| set >> node & 1 == 1);
        let room = instance.room(members.clone());
        let load: f64 = members.clone().map(|at| instance.memory(at) as f64 * to_sink[at]).sum();
        let [r, s] = to_entry
            .each_ref()
            .map(|costs| members.clone().map(|node| costs[node]).fold(f64::INFINITY, f64::min));
        for workload in workloads.iter().filter(|workload| room >= workload.held) {
            let routes = workload.tuples[0] * r + workload.tuples[1] * s;
            let results = workload.results * load / room as f64;
            best = best.min(routes + workload.per_link * tree + results);
        }
    }
    best
}

/// Kruskal's method on the nodes of `set`, or `None` if they are not connected. `links` ascend.
fn spanning_cost(set: u32, links: &[Link]) -> Option<f64> {
    let mut component: [u8; 24] = std::array::from_fn(|node| node as u8);
    let (mut cost, mut joined) = (0.0, 1);
    for link in links.iter().filter(|link| link.ends.iter().all(|end| set >> end & 1 == 1)) {
        let [a, b] = link.ends.map(|end| component[end]);
        if a != b {
            component = component.map(|label| if label == a { b } else { label });
            (cost, joined) = (cost + link.cost, joined + 1);
        }
    }
    (joined == set.count_ones()).then_some(cost)
}
