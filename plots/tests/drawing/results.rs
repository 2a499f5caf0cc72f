//! Made-up results, whose right statistics and verdicts are known.

use joinbench_geometry::Point;
use joinbench_records::experiment::{Outline, Record, Results, SweptKey};
use joinbench_records::{
    CostTerms, Improvement, InstanceRecord, Lifetime, NetworkMap, NetworkState, Run, Simulated,
    Status,
};
use serde_json::json;

pub const RADII: [f64; 3] = [0.13, 0.15, 0.18];
pub const SELECTIVITIES: [f64; 3] = [1e-6, 1e-4, 1e-2];

/// Which run of the sweep this is. All but the seed are indices.
#[derive(Clone, Copy)]
pub struct At {
    pub planner: usize,
    pub radius: usize,
    pub selectivity: usize,
    pub seed: u64,
}

pub fn costing(cost: f64) -> Run {
    let (mut run, mut terms, mut simulated) =
        (Run::default(), CostTerms::default(), Simulated::default());
    (terms.route_r, terms.spread) = (0.25 * cost, 0.75 * cost);
    simulated.transmissions = cost as u64;
    (run.status, run.in_class, run.seconds) = (Status::Feasible, true, 0.5);
    (run.cost, run.terms, run.simulated) = (Some(cost), Some(terms), Some(simulated));
    run.trace = vec![Improvement::new(0.01, 2.0 * cost), Improvement::new(0.5, cost)];
    run.region = vec!["1".into(), "2".into()];
    run
}

/// Three radii by three selectivities by three seeds. Each radius has its own number of nodes.
pub fn sweep(planners: &[&str], run: impl Fn(At) -> Run) -> Results {
    let mut outline = Outline::default();
    outline.swept = vec![
        SweptKey::new("network.radius", RADII.map(|value| json!(value)).to_vec()),
        SweptKey::new("query.selectivity", SELECTIVITIES.map(|value| json!(value)).to_vec()),
    ];
    outline.seeds = vec![1, 2, 3];
    outline.planners = planners.iter().map(|&name| name.to_owned()).collect();
    outline.example =
        outline.swept.iter().map(|key| (key.key.clone(), key.values[1].clone())).collect();
    let record = |index: usize| {
        let (radius, selectivity, seed) = (index % 3, index / 3 % 3, index as u64 / 9 % 3 + 1);
        let at = At { planner: index / 27, radius, selectivity, seed };
        let (mut setting, mut run) = (InstanceRecord::default(), run(at));
        setting.network.nodes = 100 << radius;
        setting.places.sink.nodes = vec!["0".into()];
        run.planner = planners[at.planner].to_owned();
        let mut record = Record::new(setting, run.clone(), run.cost.map(lifetime));
        record.seed = seed;
        record.point.insert("network.radius".into(), json!(RADII[radius]));
        record.point.insert("query.selectivity".into(), json!(SELECTIVITIES[selectivity]));
        record
    };
    let records = (0..27 * planners.len()).map(record).collect();
    Results::new(outline, records, Some(map(9)))
}

fn lifetime(cost: f64) -> Lifetime {
    let (mut lifetime, mut start, mut end) =
        (Lifetime::default(), NetworkState::default(), NetworkState::default());
    (start.live_nodes, start.result_yield) = (9, 1.0);
    (end.round, end.live_nodes) = (1e9 / (1.0 + cost), 4);
    (lifetime.first_death, lifetime.low_yield) = (Some(end.round / 2.0), Some(end.round));
    (lifetime.timeline, lifetime.load) = (vec![start, end], vec![0.0, 5.0, 18_720.0]);
    lifetime
}

/// A square of nodes, at survey-sized coordinates.
pub fn map(nodes: usize) -> NetworkMap {
    let (mut map, side) = (NetworkMap::default(), nodes.isqrt());
    map.ids = (0..nodes).map(|node| node.to_string()).collect();
    let place = |node: usize| Point::new(5e5 + (node % side) as f64, 4e6 + (node / side) as f64);
    map.positions = (0..nodes).map(place).collect();
    map
}

/// `centroid` costs 1, 2 and 4 times the best, and a quarter of each excess is from detours.
pub fn doubling_costs() -> Results {
    sweep(&["graph-dp", "centroid"], |at| {
        let mut run = costing(100.0 * (1 << (at.planner * at.radius)) as f64);
        let mut detours = CostTerms::default();
        detours.route_r = 0.25 * (run.cost.unwrap() - 100.0);
        run.detours = Some(detours);
        run
    })
}
