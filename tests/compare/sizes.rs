//! The tutorial's semi-join, and what the command line says of sizes.

use assert_cmd::Command;
use serde_json::{Value, json};

/// What `compare` prints on the six nodes of the tutorial, or its error.
fn compare(settings: &[&str], flags: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_joinbench"));
    let scenario = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/six-nodes.toml");
    command.args(["compare", scenario, "--planners", "graph-dp"]).args(flags);
    let output =
        command.args(settings.iter().flat_map(|setting| ["--set", setting])).output().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

fn report(settings: &[&str]) -> Value {
    serde_json::from_str(&compare(settings, &["--json"]).unwrap()).unwrap()
}

fn assert_bytes(cost: &Value, bytes: f64) {
    assert!((45.0 * cost.as_f64().unwrap() - bytes).abs() < 1e-6, "{cost} is not {bytes} bytes");
}

#[test]
fn the_tutorials_semi_join_costs_what_is_worked_by_hand() {
    let report = report(&["query.ship=keys", "query.selectivity=0.002"]);
    let run = &report["runs"][0];
    for cost in [&run["cost"], &run["lower_bound"], &report["floor"], &report["bound"]] {
        assert_bytes(cost, 3913.0);
    }
    assert_bytes(&run["terms"]["fetch"], 378.0 + 810.0);
    assert_eq!((&run["region"], &run["status"]), (&json!(["r"]), &json!("optimal")));
    assert_eq!([&run["simulated"]["transmissions"], &run["simulated"]["results"]], [87, 3]);
    assert_eq!(report["sizes"]["slots"], 35);
    assert_eq!(report["sizes"]["kept_bytes"], json!({ "r": 280, "s": 280 }));
}

#[test]
fn with_a_size_for_keys_the_cheaper_way_of_shipping_is_named() {
    let other = |ship: &str, selectivity: &str| {
        report(&["query.key_bytes=4", ship, selectivity])["other_shipping"][0].clone()
    };
    let [few, many] = ["query.selectivity=0.002", "query.selectivity=0.04"];
    assert_bytes(&other("query.ship=tuples", few)["cost"], 3913.0);
    assert_eq!(other("query.ship=keys", many)["cost"], 350.0);
    assert!(other("query.ship=keys", few).is_null() && other("query.ship=tuples", many).is_null());
    let printed = compare(&["query.key_bytes=4", "query.ship=keys"], &[]).unwrap();
    assert!(printed.contains("Shipping whole tuples would cost 44.8% less"), "{printed}");
}

#[test]
fn standard_sizes_leave_no_trace_in_a_result() {
    let printed = compare(&["query.ship=tuples", "energy.items_per_frame=1"], &["--json"]).unwrap();
    assert!(["ship", "sizes", "fetch", "items_per_frame"].iter().all(|key| !printed.contains(key)));
}

#[test]
fn a_size_that_is_unusable_or_ignored_is_refused_by_its_key() {
    let cases: [(&[&str], &str); 6] = [
        (&["query.r.bytes=0"], "query.r.bytes: 0 is not usable"),
        (&["query.key_bytes=1000001"], "query.key_bytes: 1000001 is not usable"),
        (&["query.result_bytes=0"], "query.result_bytes: 0 is not usable"),
        (&["energy.items_per_frame=0"], "energy.items_per_frame: 0 is not usable"),
        (&["query.ship=keys", "query.result_bytes=8"], "query.result_bytes: a semi-join"),
        (&["query.s.bytes=281"], "too small for one item of 281 bytes"),
    ];
    for (settings, expected) in cases {
        let error = compare(settings, &[]).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
