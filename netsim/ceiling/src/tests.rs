//! The ceiling against closed forms, and against its linear program written out link by link.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, Variable, microlp, variable};
use joinbench_model::scenario::{Advance, FailureEvent, Place, Predicate, Radio};
use joinbench_model::{Deployment, Instance, Node, Resources, Routing, Scenario, Stop, Table};
use joinbench_planner::testing::{any_problem, random_problem};
use joinbench_routing::Router;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::prepared::Prepared;
use crate::relaxation::Relaxation;

fn ceiling_of(
    scenario: &Scenario,
    instance: &Instance,
    output: Option<&[Vec<f64>; 2]>,
) -> Result<Ceiling, NoCeiling> {
    Ceiling::of(&Prepared::new(
        scenario,
        instance,
        &Router::of(instance),
        output,
        &Stop::default(),
    )?)
}

/// The ceiling by the bounds that a large network has.
fn without_routes(scenario: &Scenario, instance: &Instance) -> Result<Ceiling, NoCeiling> {
    let (router, stop) = (Router::of(instance), Stop::default());
    let mut prepared = Prepared::new(scenario, instance, &router, None, &stop)?;
    prepared.routes_between = None;
    Ceiling::of(&prepared)
}

/// The longest life of any flows. If `by_source`, every source serves the meeting nodes in the same
/// shares; otherwise only each table as a whole must.
fn flow_program(scenario: &Scenario, instance: &Instance, by_source: bool) -> f64 {
    let (network, query, energy) = (&instance.network, &instance.query, &scenario.energy);
    let mut variables = ProblemVariables::new();
    let peak = variables.add(variable().min(0));
    let meetings: Vec<Variable> = variables.add_vector(variable().min(0), network.node_count());
    // Each commodity's ends, its tuples a round, and whether it flows toward the meeting nodes.
    let results = query.workload(query.choices()[0]).results;
    let mut commodities = vec![(std::slice::from_ref(&instance.sink), results, false)];
    for table in Table::BOTH {
        let sources = instance.sources(table);
        let each = query.tuples[table.index()] as f64 / sources.len() as f64;
        let sets = sources.chunks(if by_source { 1 } else { sources.len() });
        commodities.extend(sets.map(|set| (set, each * set.len() as f64, true)));
    }
    let mut rows = vec![meetings.iter().sum::<Expression>().eq(1)];
    let mut joules = vec![Expression::from(energy.idle_joules()); network.node_count()];
    for (ends, tuples, is_inbound) in commodities {
        let mut surplus: Vec<Expression> = meetings.iter().map(|&share| -share).collect();
        ends.iter().for_each(|&end| surplus[end] += 1.0 / ends.len() as f64);
        for a in network.nodes() {
            for (b, cost) in network.links(a) {
                let share = variables.add(variable().min(0));
                surplus[a] -= share;
                surplus[b] += share;
                let (from, to) = if is_inbound { (a, b) } else { (b, a) };
                let hop = energy.hop_joules(network.position(a).distance(network.position(b)));
                joules[from].add_mul(tuples * cost * hop.sender, share);
                for hearer in network.neighbours(from) {
                    let paid = if hearer == to { hop.receiver } else { hop.bystander };
                    joules[hearer].add_mul(tuples * cost * paid, share);
                }
            }
        }
        rows.extend(surplus.into_iter().map(|surplus| surplus.eq(0)));
    }
    for (node, joules) in joules.into_iter().enumerate() {
        rows.push((joules * (energy.battery / energy.battery_of(instance, node))).leq(peak));
    }
    let solution = variables.minimise(peak).using(microlp).with_all(rows).solve().unwrap();
    energy.battery / solution.value(peak)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_is_the_value_of_the_flow_program(seed in 0..1000u64, options in any::<[bool; 5]>()) {
        let problem = any_problem(seed, 12);
        let (mut scenario, instance) = (problem.scenario, problem.instance);
        let energy = &mut scenario.energy;
        [energy.overhearing, energy.sink_on_mains, energy.acknowledgements, _, _] = options;
        if options[3] {
            (energy.idle_watts, energy.round_seconds) = (1e-3, Some(50.0));
        }
        if options[4] && instance.network.has_positions() {
            (energy.radio, energy.metres_per_unit) = (Radio::FirstOrder, Some(100.0));
        }
        let exact = flow_program(&scenario, &instance, true);
        let Ok(found) = without_routes(&scenario, &instance) else {
            prop_assert!(exact > 1e15);
            return Ok(());
        };
        let [attained, proven] = found.flow_program;
        prop_assert!(attained <= exact * 1.000_001, "{found:?} {exact}");
        prop_assert!((0.999_999..1.005).contains(&(proven / exact)), "{found:?} {exact}");
        prop_assert!(proven <= 1.005 * flow_program(&scenario, &instance, false));
        prop_assert!(found.within_memory <= found.rounds && found.rounds <= proven);
    }
}

/// R's sources and S's each reach only three relays, and so does the sink. No pair matches.
fn three_relays(batteries: [f64; 3], memory: u64) -> (Scenario, Instance) {
    let positions = [[0.0, 0.0], [0.0, 0.01], [0.0, 0.02], [-0.9, 0.0], [0.9, 0.0], [0.0, 0.9]];
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.routing) = (1.0, Routing::Shortest);
    (scenario.network.memory, scenario.energy.battery) = (memory, 1e6);
    (scenario.query.sink, scenario.query.selectivity) = (Place::Point(positions[5].into()), 0.0);
    for (table, at) in [(&mut scenario.query.r, 3), (&mut scenario.query.s, 4)] {
        table.center = Place::Point(positions[at].into());
        (table.radius, table.tuples, table.window) = (0.0, 1000, Some(100));
    }
    let mut nodes = Deployment::numbered(positions.map(Into::into).to_vec());
    nodes.resources = vec![Resources::default(); positions.len()];
    (0..3).for_each(|relay| nodes.resources[relay].battery = Some(batteries[relay]));
    (3..6).for_each(|other| nodes.resources[other].memory = Some(0));
    let instance = Instance::new(&scenario, nodes).unwrap();
    (scenario, instance)
}

fn assert_near(value: f64, expected: f64) {
    assert!((0.999_999..1.003).contains(&(value / expected)), "{value} is not {expected}");
}

#[test]
fn the_relays_of_a_cut_pool_their_batteries() {
    let (scenario, instance) = three_relays([1.0, 2.0, 4.0], 200);
    let (found, hop) =
        (ceiling_of(&scenario, &instance, None).unwrap(), scenario.energy.hop_joules(1.0));
    // The relays can pass R on to S's source, but that has no memory, so they must receive both.
    assert_near(found.flow_program[1], 7.0 / (1000.0 * (hop.sender + hop.receiver)));
    assert_near(found.rounds, 7.0 / (2000.0 * hop.receiver));
    assert_eq!(found.bottleneck.iter().map(|&(node, _)| node).collect::<Vec<_>>(), [2, 1, 0]);
}

#[test]
fn each_store_hears_the_whole_of_the_other_table() {
    // The windows take 200/80 = 2.5 relays, each of which hears 1,000 tuples.
    let (scenario, mut instance) = three_relays([1.0; 3], 80);
    let heard = scenario.energy.hop_joules(1.0).receiver;
    assert_near(
        without_routes(&scenario, &instance).unwrap().within_memory,
        3.0 / (2500.0 * heard),
    );
    // In truth each table needs two whole relays, and 60% of it must then go on to the third.
    let exact = ceiling_of(&scenario, &instance, None).unwrap();
    assert_near(exact.within_memory, 3.0 / (5200.0 * heard));
    // With an equality, a relay hears only its own keys.
    instance.query.predicate = Predicate::Equal;
    assert_near(
        ceiling_of(&scenario, &instance, None).unwrap().within_memory,
        3.0 / (2000.0 * heard),
    );
}

#[test]
fn a_weak_relay_must_take_the_keys_that_the_others_have_no_room_for() {
    let (scenario, mut instance) = three_relays([0.01, 1.0, 1.0], 80);
    instance.query.predicate = Predicate::Equal;
    let heard = scenario.energy.hop_joules(1.0).receiver;
    assert_near(
        ceiling_of(&scenario, &instance, None).unwrap().within_memory,
        0.01 / (400.0 * heard),
    );
}

#[test]
fn uneven_sources_send_their_own_output() {
    let (scenario, mut instance) = three_relays([1e9; 3], 200);
    instance.tables[0].nodes = vec![3, 4];
    let found =
        ceiling_of(&scenario, &instance, Some(&[vec![100.0, 900.0], vec![1000.0]])).unwrap();
    // Node 4 can host a share of the join, and then receives node 3's 100 instead of sending 1,900.
    let hop = scenario.energy.hop_joules(1.0);
    assert_near(found.flow_program[1], 1e6 / (100.0 * hop.receiver));
}

#[test]
fn it_is_left_out_where_it_may_not_hold() {
    let (scenario, instance) = three_relays([1.0; 3], 200);
    let refusal = |change: fn(&mut Scenario)| {
        let mut scenario = scenario.clone();
        change(&mut scenario);
        ceiling_of(&scenario, &instance, None).unwrap_err()
    };
    assert_eq!(refusal(|s| s.failures.link_loss = 0.01), NoCeiling::LostFrames);
    assert_eq!(refusal(|s| s.failures.events.push(FailureEvent::default())), NoCeiling::LostNodes);
    assert_eq!(refusal(|s| s.lifetime.advance = Advance::Tuples), NoCeiling::Sampled);
}

#[test]
fn results_cannot_share_relays_that_the_routing_does_not_use() {
    // Only the sources have memory. Each pair matches, and every result is routed by relay 0.
    let (scenario, mut instance) = three_relays([1.0; 3], 200);
    let mut nodes = Deployment::numbered(instance.network.positions().to_vec());
    nodes.resources = vec![Resources::default(); 6];
    [0, 1, 2, 5].into_iter().for_each(|node| nodes.resources[node].memory = Some(0));
    (0..3).for_each(|relay| nodes.resources[relay].battery = Some(1.0));
    instance.network = joinbench_model::Network::of(&scenario, nodes).unwrap().into();
    instance.query.selectivity = 1.0;
    let (found, hop) =
        (ceiling_of(&scenario, &instance, None).unwrap(), scenario.energy.hop_joules(1.0));
    let relay = hop.sender + hop.receiver;
    assert_near(found.within_memory, 1.0 / (200_000.0 * relay));
    // The base station's 2,000 tuples take that route too, where free flows would take all three.
    assert_near(found.rounds, 1.0 / (2000.0 * relay));
    assert_near(found.flow_program[1], 3.0 / (2000.0 * relay));
}

#[test]
fn along_a_line_the_tree_makes_every_store_equally_dear() {
    // A line, with 3 nodes on one side of the sink and 200 on the other, where the tables are.
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.routing) = (1.0, Routing::Shortest);
    (scenario.network.memory, scenario.query.selectivity) = (100, 0.0001);
    scenario.query.sink = Place::Point([3.0, 0.0].into());
    for table in [&mut scenario.query.r, &mut scenario.query.s] {
        table.center = Place::Point([203.0, 0.0].into());
        (table.radius, table.tuples, table.window) = (0.0, 1000, Some(1000));
    }
    let line = (0..204).map(|x| [f64::from(x), 0.0].into()).collect();
    let instance = Instance::new(&scenario, Deployment::numbered(line)).unwrap();
    let (router, stop) = (Router::of(&instance), Stop::default());
    let prepared = Prepared::new(&scenario, &instance, &router, None, &stop).unwrap();
    let model = prepared.wear_model();
    let flows = prepared.flows(&model);
    let prices =
        tree::prices(&flows, &Relaxation::Probing.heard_per_pair(&flows).unwrap(), 1e9).unwrap();
    let price = |node| prices.iter().find(|(priced, _)| *priced == node).unwrap().1;
    // A store pays for finding its share of 200 results, and those nearer the sink for relaying it.
    let hop = scenario.energy.hop_joules(1.0);
    let relaying = 200.0 * (hop.sender + hop.receiver);
    let finding = 200.0 * hop.sender + 20_000.0 * hop.receiver;
    for (store, relays) in [(1, 2..3), (0, 1..3), (4, 4..4), (50, 4..50)] {
        let paid = price(store) * finding + relays.map(price).sum::<f64>() * relaying;
        assert_near(paid, price(2) * finding);
    }
}

#[test]
fn stored_routes_are_the_real_ones() {
    let step = |from: Node, to: Node, cost: f64| ((from * from + 3 * to) % 17) as f64 * cost;
    for problem in (0..8).flat_map(|seed| [random_problem(seed, 150), any_problem(seed, 60)]) {
        let (network, routes) =
            (problem.network(), SinkRoutes::new(&problem.instance, &problem.router));
        for (node, price) in routes.prices(step).into_iter().enumerate() {
            let path = problem.router.to(problem.instance.sink).path(node).unwrap();
            let paid =
                |hop: &[Node]| step(hop[0], hop[1], network.link_cost(hop[0], hop[1]).unwrap());
            assert_eq!(price, path.windows(2).map(paid).sum::<f64>());
            assert_eq!(routes.path(node), path);
        }
    }
}

#[test]
fn a_stopped_search_gives_a_higher_ceiling_or_none() {
    let problem = random_problem(4, 450);
    let within = |micros: Option<u64>| {
        let stop = Stop::default().after(micros.map(std::time::Duration::from_micros));
        Ceiling::find(&problem.scenario, &problem.instance, &problem.router, &stop)
    };
    let whole = within(None).unwrap();
    assert_eq!((whole.stopped_early, within(Some(0))), (false, Err(NoCeiling::Stopped)));
    for found in (6..16).filter_map(|power| within(Some(1 << power)).ok()) {
        assert!(found.rounds >= 0.99 * whole.rounds, "{found:?}");
        assert!(found.within_memory >= 0.99 * whole.within_memory, "{found:?}");
        assert!(found.stopped_early || found == whole);
    }
}
