use std::sync::Arc;

use joinbench_geometry::{Curve, Geodesic, Point};
use joinbench_layout::lay_out;
use joinbench_model::scenario::{Layout, Place};
use joinbench_model::{
    Deployment, Instance, Link, Network, Node, Plan, RouteFinder, Routing, Scenario, Shape, Stored,
    Table, generate,
};
use joinbench_routing::{HopMode, HopTables, Router};
use proptest::prelude::{
    Just, ProptestConfig, Strategy, prop, prop_assert_eq, prop_oneof, proptest,
};
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn router(points: impl IntoIterator<Item = [f64; 2]>, radius: f64, routing: Routing) -> Router {
    let deployment = Deployment::numbered(points.into_iter().map(Point::from).collect());
    Router::new(Arc::new(Network::new(deployment, radius).unwrap()), routing)
}

fn field(seed: u64, routing: Routing) -> Instance {
    let mut scenario = Scenario::default();
    (scenario.network.nodes, scenario.network.seed) = (Some(500), seed);
    (scenario.network.radius, scenario.network.routing) = (0.62, routing);
    scenario.query.r.center = Place::Point(Point::new(4.0, 4.0));
    // Over 64 sources, so that they take several passes.
    scenario.query.r.radius = 3.5;
    Instance::new(&scenario, generate(&scenario.network).unwrap()).unwrap()
}

#[test]
fn a_route_may_cross_a_link_twice_wherever_the_field_lies() {
    let points = [[6.0, 6.0], [6.0, 4.0], [2.0, 2.0], [2.0, 4.0], [4.0, 0.0]];
    for [east, north] in [[0.0, 0.0], [500_000.0, 4_000_000.0]] {
        let router = router(points.map(|[x, y]| [x + east, y + north]), 4.0, Routing::Gpsr);
        assert_eq!(router.to(4).path(0).unwrap(), [0, 1, 0, 1, 3, 2, 4]);
        let modes: Vec<_> = router.to(4).route(0).unwrap().iter().map(|hop| hop.mode).collect();
        assert_eq!(modes[..2], [HopMode::Greedy, HopMode::Perimeter]);
    }
}

#[test]
fn perimeter_mode_turns_counterclockwise() {
    let points = [[1.0, 3.0], [5.0, 6.0], [0.0, 4.0], [4.0, 1.0], [7.0, 7.0], [9.0, 6.0]];
    assert_eq!(router(points, 5.0, Routing::Gpsr).to(4).path(2).unwrap(), [2, 3, 0, 1, 4]);
}

#[test]
fn twins_reach_each_other_and_their_neighbour_in_one_hop() {
    let router = router([[0.0, 0.0], [0.0, 0.0], [1.0, 0.0]], 1.0, Routing::Gpsr);
    for (from, to) in [(0, 1), (1, 0), (0, 2), (1, 2), (2, 1)] {
        assert_eq!(router.to(to).path(from).unwrap(), [from, to]);
    }
}

#[test]
fn an_unreachable_destination_ends_the_route() {
    for routing in [Routing::Gpsr, Routing::Shortest, Routing::Etx, Routing::Rpl] {
        let router = router([[0.0, 0.0], [-1.0, 0.0], [5.0, 0.0]], 1.0, routing);
        assert_eq!(
            (router.to(2).path(0), router.to(2).hops(0), router.to(0).path(2)),
            (None, None, None)
        );
    }
}

#[test]
fn shortest_paths_break_ties_for_the_earlier_node() {
    let router = router([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], 1.0, Routing::Shortest);
    assert_eq!(router.to(3).path(0).unwrap(), [0, 1, 3]);
}

/// GPSR straight from its definition, with floating-point angles and no shared work.
fn walk(network: &Network, mut node: Node, goal: Node) -> Vec<Node> {
    let at = |node| network.position(node);
    let far = |node| at(node).distance(at(goal));
    let turn = |node: Node, reference: Node| {
        let blocks = |end: Node, other: Node| {
            other != end && (at(node) - at(other)).dot(at(end) - at(other)) <= 0.0
        };
        let planar = network
            .neighbours(node)
            .filter(|&end| !network.neighbours(node).any(|other| blocks(end, other)));
        let angle = |end: Node| {
            let angle = (at(reference) - at(node)).angle_to(at(end) - at(node));
            if end == reference { 7.0 } else { angle.rem_euclid(std::f64::consts::TAU) }
        };
        planar.min_by(|&a, &b| angle(a).total_cmp(&angle(b))).unwrap()
    };
    let (mut path, mut stuck) = (vec![node], f64::INFINITY);
    while node != goal {
        let closest = network.neighbours(node).min_by(|&a, &b| far(a).total_cmp(&far(b))).unwrap();
        (node, stuck) = match () {
            () if far(node) >= stuck => (turn(node, path[path.len() - 2]), stuck),
            () if far(closest) < far(node) => (closest, f64::INFINITY),
            () => (turn(node, goal), far(node)),
        };
        path.push(node);
    }
    path
}

#[test]
fn gpsr_matches_its_definition_on_sparse_fields() {
    for seed in 0..4 {
        let instance = field(seed, Routing::Gpsr);
        let router = Router::of(&instance);
        for goal in instance.network.nodes().step_by(41) {
            let mut routes = router.to(goal);
            for start in instance.network.nodes().step_by(17) {
                let expected = walk(&instance.network, start, goal);
                assert_eq!(routes.hops(start), Some(expected.len() as u32 - 1));
                assert_eq!(routes.path(start), Some(expected));
            }
        }
    }
}

#[test]
fn gpsr_delivers_on_turned_stacked_lattices_with_holes() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for case in 0..60 {
        let turn = Point::from_angle(f64::from(case % 6) * std::f64::consts::PI / 12.0) * 0.1;
        let cell =
            |_| Point::new(f64::from(rng.random_range(0..9)), f64::from(rng.random_range(0..9)));
        let points: Vec<[f64; 2]> =
            (0..70).map(cell).map(|point| point.times(turn).into()).collect();
        let radius = [0.1, 0.15, 0.2, 0.23][case as usize % 4];
        let [gpsr, shortest] = [Routing::Gpsr, Routing::Shortest]
            .map(|routing| router(points.clone(), radius, routing));
        for goal in 0..points.len() {
            let (mut routes, mut least) = (gpsr.to(goal), shortest.to(goal));
            for start in 0..points.len() {
                assert_eq!(
                    routes.hops(start).is_some(),
                    least.hops(start).is_some(),
                    "case {case}"
                );
                assert!(routes.hops(start) >= least.hops(start));
            }
        }
    }
}

#[test]
fn hop_tables_equal_the_routes_walked_one_by_one() {
    for routing in [Routing::Gpsr, Routing::Shortest, Routing::Etx, Routing::Rpl] {
        let instance = field(2, routing);
        assert!(instance.sources(Table::R).len() > 64);
        let router = Router::of(&instance);
        let tables = HopTables::new(&instance, &router);
        for node in instance.network.nodes().step_by(5) {
            let mut routes = router.to(node);
            for table in Table::BOTH {
                let sources = instance.sources(table);
                let total: usize =
                    sources.iter().map(|&source| routes.route(source).unwrap().len()).sum();
                assert_eq!(
                    tables.from_table[table.index()][node],
                    total as f64 / sources.len() as f64
                );
            }
            assert_eq!(
                tables.to_sink[node] as usize,
                router.to(instance.sink).route(node).unwrap().len()
            );
        }
    }
}

#[test]
fn targets_that_share_strides_get_the_counts_of_their_own_routes() {
    // A long strip, so that most strides are far from their target. Snapping makes ties and twins.
    for (seed, grid, east) in [(0, 1e-9, 0.0), (1, 0.25, 0.0), (2, 0.5, 4e6), (3, 1e-3, 4e6)] {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut along = |most: f64| (rng.random_range(0.0..most) / grid).round() * grid;
        let points: Vec<_> = (0..900).map(|_| [east + along(60.0), along(5.0)]).collect();
        let router = router(points, 1.0, Routing::Gpsr);
        let reached = |origin: Node| -> Vec<Node> {
            let mut routes = router.to(origin);
            router.network().nodes().filter(|&node| routes.hops(node).is_some()).collect()
        };
        let targets = (0..5).map(reached).max_by_key(Vec::len).unwrap();
        assert!(targets.len() > 300, "seed {seed}");
        let sources = &targets[..8];
        for (&target, mean) in targets.iter().zip(router.mean_costs(sources, &targets)) {
            assert_eq!(Some(mean), router.to(target).mean_hops(sources), "seed {seed}");
        }
    }
}

/// A connected network: each node has a link to an earlier one, and some have more. Costs often tie.
fn measured_network() -> impl Strategy<Value = Network> {
    let etx = || prop_oneof![Just(1.0), Just(2.0), 1.0..4.0];
    let tree = prop::collection::vec((0..100usize, etx()), 1..14);
    let more = prop::collection::vec((0..100usize, 0..100usize, etx()), 0..25);
    (tree, more).prop_map(|(tree, more)| {
        let nodes = tree.len() + 1;
        let tree =
            tree.into_iter().zip(1..).map(|((earlier, etx), node)| (earlier % node, node, etx));
        let ends = tree.chain(more.into_iter().map(|(a, b, etx)| (a % nodes, b % nodes, etx)));
        let links = ends.filter(|(a, b, _)| a != b).map(|(a, b, etx)| Link::new([a, b], etx));
        let mut deployment = Deployment::unplaced((0..nodes).map(|id| id.to_string()).collect());
        deployment.links = Some(links.collect());
        Network::measured(deployment, 4.0).unwrap()
    })
}

/// Floyd and Warshall's distances, where a link's length is a function of its cost.
fn distances(network: &Network, length: fn(f64) -> f64) -> Vec<Vec<f64>> {
    let direct = |a, b| if a == b { 0.0 } else { network.link_cost(a, b).map_or(1e9, length) };
    let row = |a| network.nodes().map(|b| direct(a, b)).collect();
    let mut between: Vec<Vec<f64>> = network.nodes().map(row).collect();
    for via in network.nodes() {
        for (a, b) in network.nodes().flat_map(|a| network.nodes().map(move |b| (a, b))) {
            between[a][b] = between[a][b].min(between[a][via] + between[via][b]);
        }
    }
    between
}

/// A route straight from its definition.
fn defined_path(
    network: &Network,
    routing: Routing,
    sink: Node,
    [from, to]: [Node; 2],
) -> Vec<Node> {
    let length: fn(f64) -> f64 = if routing == Routing::Shortest { |_| 1.0 } else { |cost| cost };
    let between = distances(network, length);
    let descend = |start: Node, goal: Node| -> Vec<Node> {
        let next = |&at: &Node| {
            let is_best =
                |&(by, cost): &(Node, f64)| length(cost) + between[by][goal] == between[at][goal];
            network.links(at).filter(is_best).map(|(by, _)| by).min()
        };
        std::iter::successors(Some(start), next).collect()
    };
    if routing != Routing::Rpl {
        return descend(from, to);
    }
    let (mut up, down) = (descend(from, sink), descend(to, sink));
    up.truncate(up.iter().position(|node| down.contains(node)).unwrap() + 1);
    let below = down.iter().position(|node| Some(node) == up.last()).unwrap();
    up.extend(down[..below].iter().rev());
    up
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn routes_on_measured_links_match_their_definitions(network in measured_network(), sink in 0..100usize) {
        let (sink, nodes) = (sink % network.node_count(), Vec::from_iter(network.nodes()));
        let network = Arc::new(network);
        for routing in [Routing::Etx, Routing::Rpl, Routing::Shortest] {
            let router = Router::rooted(Arc::clone(&network), routing, sink);
            let mut means = Vec::new();
            for &to in &nodes {
                let (mut routes, mut costs) = (router.to(to), Vec::new());
                for &from in &nodes {
                    let path = defined_path(&network, routing, sink, [from, to]);
                    let links = path.windows(2).map(|hop| network.link_cost(hop[0], hop[1]).unwrap());
                    costs.push(links.sum::<f64>());
                    prop_assert_eq!(routes.cost(from), Some(costs[from]));
                    prop_assert_eq!(routes.hops(from), Some(path.len() as u32 - 1));
                    prop_assert_eq!(routes.path(from), Some(path));
                }
                means.push(costs[1..].iter().sum::<f64>() / (nodes.len() - 1) as f64);
            }
            // With fewer targets than sources, the searches start from the other end.
            prop_assert_eq!(router.mean_costs(&nodes[1..], &nodes[..1]), &means[..1]);
            prop_assert_eq!(router.mean_costs(&nodes[1..], &nodes), means);
        }
    }
}

fn lay_out_legs(
    instance: &Instance,
    legs: [Geodesic; 2],
    size: usize,
) -> joinbench_model::Placement {
    let shape = Shape::Quartet { legs: legs.map(Curve::Geodesic), size };
    lay_out(instance, &Router::of(instance), &Plan::Shape { shape, stored: Stored::Both }).unwrap()
}

#[test]
fn a_literal_curved_leg_is_kept_whole_and_stays_near_its_curve() {
    let mut scenario = Scenario::default();
    (scenario.network.nodes, scenario.network.radius) = (Some(4000), 0.4);
    scenario.model.layout = Layout::Literal;
    let instance = Instance::new(&scenario, generate(&scenario.network).unwrap()).unwrap();
    let junction = Point::new(4.5, -5.0);
    let leg = Geodesic::new(Point::new(-4.0, -6.0), junction);
    let placement = lay_out_legs(&instance, [leg, Geodesic::new(junction, junction)], 1);

    let course = Curve::Geodesic(leg).sample(0.01);
    assert!(placement.region().len() as f64 >= leg.length() / 0.4 - 2.0);
    let deviation = |&node: &Node| {
        course
            .iter()
            .map(|point| point.distance(instance.offset(node)))
            .fold(f64::INFINITY, f64::min)
    };
    // The chord is over 1 from the middle of this curve.
    let deviations: Vec<f64> = placement.region().iter().map(deviation).collect();
    assert!(deviations.iter().all(|&deviation| deviation < 0.4), "{deviations:?}");
    assert!(deviations.iter().sum::<f64>() < 0.07 * deviations.len() as f64, "{deviations:?}");
}

#[test]
fn every_quartet_becomes_a_valid_placement_even_across_voids() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for seed in 0..20 {
        let instance = field(seed, [Routing::Gpsr, Routing::Shortest][seed as usize % 2]);
        for _ in 0..10 {
            let [r, s, junction] = [(); 3]
                .map(|()| Point::new(rng.random_range(-6.0..6.0), rng.random_range(-11.0..2.0)));
            let placement =
                lay_out_legs(&instance, [r, s].map(|entry| Geodesic::new(entry, junction)), 54);
            assert_eq!(placement.validate(&instance), Ok(()));
        }
    }
}
