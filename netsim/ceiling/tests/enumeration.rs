//! The ceiling against the best schedule of all plans, found by listing every plan of a tiny network.

use std::collections::BTreeMap;
use std::rc::Rc;

use joinbench_ceiling::{Ceiling, Column, Mix, WearModel};
use joinbench_cost::{Cargo, expected_load};
use joinbench_model::scenario::Place;
use joinbench_model::{
    Arrangement, Deployment, Instance, Link, Mode, Node, OpenFlow, OpenPart, OpenPlan, Placement,
    Resources, Routing, Scenario, Stop, Stored, Table,
};
use joinbench_planner::Problem;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NODES: usize = 5;

/// Links, rates, sizes, memories and batteries are all unequal.
fn tiny_problem(seed: u64) -> Option<Problem> {
    let (mut rng, mut scenario) = (ChaCha8Rng::seed_from_u64(seed), Scenario::default());
    let mut nodes = Deployment::unplaced((0..NODES).map(|node| node.to_string()).collect());
    let mut pairs: Vec<[Node; 2]> = (1..NODES).map(|b| [rng.random_range(0..b), b]).collect();
    pairs.extend((2..NODES).map(|b| [rng.random_range(0..b), b]));
    nodes.links =
        Some(pairs.into_iter().map(|ends| Link::new(ends, rng.random_range(1.0..3.0))).collect());
    nodes.resources = vec![Resources::default(); NODES];
    for resources in &mut nodes.resources {
        resources.memory = Some(rng.random_range(0..=2));
        resources.battery = Some(rng.random_range(1.0..5.0));
    }
    scenario.network.routing = [Routing::Etx, Routing::Rpl, Routing::Shortest][seed as usize % 3];
    let (query, energy) = (&mut scenario.query, &mut scenario.energy);
    query.mode = if seed % 4 == 3 { Mode::Static } else { Mode::Stream };
    (query.sink, query.selectivity) =
        (Place::Node { node: "0".into() }, rng.random_range(0.0..1.0f64).powi(2));
    for table in [&mut query.r, &mut query.s] {
        let first = rng.random_range(0..NODES);
        let sources =
            (first..first + rng.random_range(1..=3)).map(|node| (node % NODES).to_string());
        (table.nodes, table.center, table.radius) = (Some(sources.collect()), Place::Absent, 0.0);
        table.tuples = if query.mode == Mode::Static {
            rng.random_range(2..4)
        } else {
            rng.random_range(10..80)
        };
        table.window = Some(rng.random_range(1..=2));
        table.bytes = Some(rng.random_range(10..=28));
    }
    (energy.overhearing, energy.sink_on_mains) = (rng.random_bool(0.3), rng.random());
    let instance = Instance::new(&scenario, nodes).ok()?;
    Some(Problem::new(scenario, instance))
}

/// Every list of `NODES` digits below `base`.
fn digits(base: usize) -> impl Iterator<Item = [usize; NODES]> {
    let number =
        move |value: usize| std::array::from_fn(|place| value / base.pow(place as u32) % base);
    (0..base.pow(NODES as u32)).map(number)
}

/// Every tree with every entry, and the flow that has neither. A node's digit is its parent.
fn all_flows(instance: &Instance) -> Vec<OpenFlow> {
    let flow = |parents: [usize; NODES]| {
        let members = (0..NODES).filter(|&node| parents[node] < NODES);
        let entry = members.clone().find(|&node| parents[node] == node)?;
        let climb = |node: Node| (0..NODES).try_fold(node, |at, _| parents.get(at).copied());
        let tree: Vec<_> =
            members.filter(|&node| node != entry).map(|node| [parents[node], node]).collect();
        let is_sound =
            |&[a, b]: &[Node; 2]| instance.network.are_linked(a, b) && climb(b) == Some(entry);
        tree.iter().all(is_sound).then(|| OpenFlow::new(entry, tree))
    };
    digits(NODES + 1).filter_map(flow).chain([OpenFlow::default()]).collect()
}

fn all_regions(stored: Stored) -> Vec<Placement> {
    let mut all = Vec::new();
    for chosen in digits(2) {
        let region: Vec<Node> = (0..NODES).filter(|&node| chosen[node] == 1).collect();
        for &entry in &region {
            all.extend(
                region.iter().map(|&other| Placement::new(region.clone(), [entry, other], stored)),
            );
            let sent = Table::BOTH.into_iter().filter(|table| stored.holds(table.other()));
            all.extend(sent.map(|table| Placement::in_place(region.clone(), table, entry, stored)));
        }
    }
    all
}

/// The wear of a valid plan's tuples of one table, and of the results found where it is stored.
fn wear(problem: &Problem, model: &WearModel, plan: Arrangement, table: Table) -> Option<Vec<f64>> {
    plan.validate(&problem.instance).ok()?;
    let (dataflow, mut wear) = (WearModel::dataflow(&problem.instance, &plan), vec![0.0; NODES]);
    expected_load(&problem.instance, &problem.router, &dataflow, |cargo, hop, tuples| {
        let is_own = [Cargo::Tuples(table), Cargo::Results(table)].contains(&cargo);
        model.charge(hop, if is_own { tuples } else { 0.0 }, &mut wear)
    });
    Some(wear)
}

/// For each region and each choice of quotas, the wear of every way for each table to travel.
fn all_plans(problem: &Problem, model: &WearModel) -> Vec<[Vec<Vec<f64>>; 2]> {
    let (instance, mut all) = (&problem.instance, Vec::new());
    let flows = all_flows(instance);
    let spanning = flows.iter().find(|flow| flow.tree.len() == NODES - 1).unwrap();
    for &stored in instance.query.choices() {
        let [of_r, of_s] = instance.query.held(stored).map(|held| -> Vec<_> {
            digits(held as usize + 1)
                .filter(|quotas| quotas.iter().sum::<usize>() == held as usize)
                .collect()
        });
        for (r, s) in of_r.iter().flat_map(|r| of_s.iter().map(move |s| (r, s))) {
            let stores: BTreeMap<_, _> =
                (0..NODES).map(|n| (n, [r[n] as u64, s[n] as u64])).collect();
            if stores.iter().any(|(&node, [r, s])| r + s > instance.memory(node)) {
                continue;
            }
            all.push(Table::BOTH.map(|table| {
                let plan = |flow: &OpenFlow| {
                    let flows =
                        Table::BOTH.map(|each| if each == table { flow } else { spanning }.clone());
                    Arrangement::Open(OpenPlan::new(
                        stored,
                        vec![OpenPart::new(1.0, stores.clone(), flows)],
                    ))
                };
                flows.iter().filter_map(|flow| wear(problem, model, plan(flow), table)).collect()
            }));
        }
        all.extend(all_regions(stored).into_iter().map(Arrangement::Region).map(|region| {
            Table::BOTH.map(|table| Vec::from_iter(wear(problem, model, region.clone(), table)))
        }));
    }
    all.retain(|[r, s]| !r.is_empty() && !s.is_empty());
    all
}

/// The life of the best schedule of all those plans, with free moves.
fn longest_life(problem: &Problem) -> f64 {
    let model = WearModel::new(&problem.scenario, &problem.instance);
    let plans = all_plans(problem, &model);
    let cheapest = |prices: &[(Node, f64)]| {
        let price =
            |wear: &[f64]| prices.iter().map(|&(node, price)| price * wear[node]).sum::<f64>();
        let rounds = plans.iter().map(|ways| {
            let [r, s] = ways
                .each_ref()
                .map(|ways| ways.iter().min_by(|a, b| price(a).total_cmp(&price(b))).unwrap());
            r.iter().zip(s).map(|(r, s)| r + s).collect::<Vec<f64>>()
        });
        Rc::new(Column::new(
            (),
            &rounds.min_by(|a, b| price(a).total_cmp(&price(b))).unwrap(),
            Vec::new(),
        ))
    };
    let mut columns = vec![cheapest(&[0, 1, 2, 3, 4].map(|node| (node, 1.0)))];
    let mut mix = Mix::of(Rc::clone(&columns[0]), model.idle());
    while mix.peak > 0.0 {
        let next = cheapest(&mix.prices);
        if columns.iter().any(|known| known.wear == next.wear) {
            break;
        }
        columns.push(next);
        mix = mix.best_of(&columns, model.idle(), || false).unwrap();
    }
    1.0 / mix.peak
}

#[test]
fn the_ceiling_is_never_below_the_best_schedule_and_seldom_above_it() {
    let mut shares = Vec::new();
    for (seed, problem) in (0..40).filter_map(|seed| Some((seed, tiny_problem(seed)?))) {
        let Problem { scenario, instance, router, .. } = &problem;
        let found = Ceiling::find(scenario, instance, router, &Stop::default());
        let (longest, ceiling) =
            (longest_life(&problem), found.map_or(f64::INFINITY, |c| c.within_memory));
        assert!(longest <= ceiling, "seed {seed}: a schedule lasts {longest}, past {ceiling}");
        shares.extend(longest.is_finite().then(|| longest / ceiling));
    }
    let tight = shares.iter().filter(|&&share| share > 0.99).count();
    assert!(shares.len() >= 25 && 10 * tight >= 8 * shares.len(), "{shares:?}");
}
