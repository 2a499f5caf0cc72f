//! Exported flows against the evaluator's loads, and latency and airtime against sums by hand.

use std::collections::BTreeMap;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use joinbench::cost::traffic;
use joinbench::formats::{LinkQuality, measured_network};
use joinbench::model::{Dataflow, Deployment, Placement, Plan, Stored};
use joinbench::planner::testing::any_problem;
use joinbench::records::Run;
use joinbench::runner::{Inputs, Loaded, Options, Trials, compare, score_plan};
use serde_json::{Value, json};

use crate::open_plans::{open_problem, random_open_plan};
use crate::sizes::with_random_sizes;

/// R comes from node 0 and S from node 4, and the sink is node 3. A round has 15 results.
fn line(inputs: Inputs, change: impl FnOnce(&mut toml::Table)) -> Loaded {
    let mut keys = toml::toml! {
        network = { radius = 1.0, memory = 10 }
        [query]
        sink = { node = "3" }
        selectivity = 0.01
        r = { nodes = ["0"], tuples = 100, window = 10 }
        s = { nodes = ["4"], tuples = 50, window = 10 }
    };
    change(&mut keys);
    inputs.load(inputs.scenario(keys).unwrap()).unwrap()
}

fn five_nodes() -> Inputs {
    let positions = (0..5).map(|x| [f64::from(x), 0.0].into()).collect();
    Inputs::default().with_network(Deployment::numbered(positions))
}

fn exported(loaded: &Loaded, plan: Plan) -> Value {
    let trial = score_plan(&loaded.problem, "given", plan);
    serde_json::to_value(loaded.flows(&trial).unwrap()).unwrap()
}

fn on_nodes_1_and_2() -> Plan {
    Plan::Nodes(Placement::new(vec![1, 2], [1, 2], Stored::Both))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn is_close(found: &Value, expected: f64) -> bool {
    (found.as_f64().unwrap() - expected).abs() <= 1e-9 * expected
}

/// The tuple-hops on each directed link, summed from nothing but the file.
fn loads_in(file: &Value) -> BTreeMap<[usize; 2], f64> {
    let ends = |pair: &[Value]| [0, 1].map(|end| pair[end].as_u64().unwrap() as usize);
    let mut costs = BTreeMap::new();
    for link in list(&file["links"]) {
        let [a, b] = ends(list(&link["ends"]));
        costs.extend([[a, b], [b, a]].map(|hop| (hop, link["cost"].as_f64().unwrap())));
    }
    let mut loads = BTreeMap::new();
    for stage in list(&file["shifts"][0]["stages"]) {
        for flow in list(&stage["flows"]) {
            let hops: Vec<[usize; 2]> = match flow.get("route") {
                Some(route) => list(route).windows(2).map(ends).collect(),
                None => list(&flow["tree"]).iter().map(|link| ends(list(link))).collect(),
            };
            let tuples = flow["items"].as_f64().unwrap() * stage["weight"].as_f64().unwrap();
            hops.into_iter().for_each(|hop| *loads.entry(hop).or_default() += tuples * costs[&hop]);
        }
    }
    loads
}

fn assert_flows_are_the_loads(loaded: &Loaded, plan: Plan, seed: u64) {
    let (problem, file) = (&loaded.problem, exported(loaded, plan.clone()));
    let shifts = score_plan(problem, "given", plan).turns;
    let dataflow = Dataflow::new(&problem.instance, &shifts[0].arrangement);
    let mut loads = loads_in(&file);
    for link in traffic(&problem.instance, &problem.router, &dataflow) {
        let found = loads.remove(&[link.from, link.to]).unwrap_or(0.0);
        assert!(is_close(&json!(found), link.frames), "seed {seed}: {found} on {link:?}");
    }
    assert!(loads.is_empty(), "seed {seed}: the evaluator has no load on {loads:?}");
}

#[test]
fn exported_flows_are_the_evaluators_loads() {
    let (mut loaded, registry) = (line(five_nodes(), |_| ()), joinbench::registry());
    let regions = ["naive", "base-station", "sink-region"].map(String::from);
    for seed in 0..48 {
        loaded.problem = with_random_sizes(open_problem(seed), seed);
        let plan = random_open_plan(&loaded.problem, seed);
        assert_flows_are_the_loads(&loaded, Plan::Open(plan), seed);

        loaded.problem = any_problem(seed, 16);
        for planner in registry.select(&regions).unwrap() {
            let plan = Trials::new(&loaded.problem, &registry, None).run(&planner).plan;
            plan.into_iter().for_each(|plan| assert_flows_are_the_loads(&loaded, plan, seed));
        }
    }
}

#[test]
fn latency_and_airtime_are_those_worked_by_hand() {
    let measures = &exported(&line(five_nodes(), |_| ()), on_nodes_1_and_2())["measures"];
    // Only the 2.5 results that a new tuple of S finds on node 1 take 5 hops. The rest take 3.
    assert!(is_close(&measures["mean_hops"], (2.5 * 5.0 + 12.5 * 3.0) / 15.0), "{measures}");
    // Nodes 0 to 2 send 272.5 frames of 45 bytes and acknowledge 307.5, at 32 µs a byte.
    let airtime = (272.5 * 45.0 + 307.5 * 11.0) * 32e-6;
    assert!(is_close(&measures["airtime_seconds"], airtime), "{measures}");
    assert!(is_close(&measures["max_rate"], 150.0 / airtime), "{measures}");
    assert_eq!((&measures["worst_hops"], &measures["busiest_node"]), (&json!(5), &json!("1")));
}

#[test]
fn a_semi_joins_latency_includes_the_fetch() {
    let loaded = line(five_nodes(), |keys| {
        keys["query"].as_table_mut().unwrap().insert("ship".into(), "keys".into());
    });
    let measures = &exported(&loaded, on_nodes_1_and_2())["measures"];
    // The round trip to R's source takes 6 hops and that to S's takes 2, equally often.
    assert!(is_close(&measures["mean_hops"], 50.0 / 15.0 + 4.0), "{measures}");
    assert_eq!(measures["worst_hops"], 5 + 6);
}

#[test]
fn a_round_too_short_for_the_channel_is_remarked_on() {
    let run = |seconds: f64| -> Run {
        let loaded = line(five_nodes(), |keys| {
            keys.insert("energy".into(), toml::toml! { round_seconds = seconds }.into());
        });
        let registry = joinbench::registry();
        let planners = registry.select(&["base-station".to_owned()]).unwrap();
        let compared = compare(&loaded, &registry, &planners, &Options::default(), &|_| ());
        compared.unwrap().comparison.runs.remove(0)
    };
    // Nodes 0 to 2 send 300 frames and acknowledge 200, which takes 0.5024 s.
    let warning = run(1.0).reason.unwrap();
    assert!(warning.contains("node \"1\" would be busy 51%"), "{warning}");
    assert_eq!(run(60.0).reason, None);
}

#[test]
fn measured_links_keep_each_directions_ratio() {
    let chain = ["0", "1", "2", "3", "4"];
    let both_ways = chain.windows(2).flat_map(|ids| [(ids[0], ids[1], 0.5), (ids[1], ids[0], 0.8)]);
    let ratios = both_ways.chain([("2", "0", 0.1)]);
    let links = ratios.map(|(from, to, ratio)| (from, to, LinkQuality::Ratio(ratio)));
    let inputs = Inputs::default().with_network(measured_network(links, None, None).unwrap());
    let file = exported(&line(inputs, |_| ()), on_nodes_1_and_2());
    assert_eq!(file["links"][0], json!({ "ends": [0, 1], "cost": 2.5, "delivery": [0.5, 0.8] }));
    assert_eq!(file["links"][1], json!({ "ends": [0, 2], "cost": null, "delivery": [0.0, 0.1] }));
}

#[test]
fn score_writes_the_sample_of_the_format() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let written = folder.path().join("flows.json");
    let words = ["score", "examples/six-nodes.toml", "examples/six-nodes-plan.json", "--flows"];
    cargo_bin_cmd!("joinbench").current_dir(root).args(words).arg(&written).assert().success();
    let [written, sample] = [written, root.join("tests/samples/v1/flows.json")]
        .map(|path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap());
    assert_eq!(written, sample);
    assert!(is_close(&sample["cost"], loads_in(&sample).values().sum()));
}
