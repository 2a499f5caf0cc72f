//! What the terminal adds where its answer alone would mislead.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{document, joinbench, stdout};

/// A folder whose scenario joins `query` on a line of lossless links, from the sink q over a and b to c.
fn on_a_line(memory: u64, query: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let network = format!("[network]\nlinks = 'links.csv'\nmemory = {memory}");
    let scenario = format!("{network}\n[query]\nsink = {{ node = 'q' }}\n{query}");
    fs::write(folder.path().join("links.csv"), "src,dst,pdr\nq,a,1\na,b,1\nb,c,1\n").unwrap();
    fs::write(folder.path().join("line.toml"), scenario).unwrap();
    folder
}

#[test]
fn optimal_says_which_plans_its_proof_leaves_out() {
    let compare = |sources: &str, planners: &str| {
        let table = format!("{{ nodes = {sources}, tuples = 100, window = 10 }}");
        let folder = on_a_line(10, &format!("selectivity = 0\nr = {table}\ns = {table}"));
        stdout(joinbench(folder.path()).args(["compare", "line.toml", "--planners", planners]))
    };
    // Each table pays half a hop to its entry and one hop across, but in place R saves its half.
    let (exact, both) =
        (compare("['a', 'b']", "split-exact"), compare("['a', 'b']", "split,naive"));
    assert!(exact.contains("It costs 300") && exact.contains("That proof leaves out"), "{exact}");
    assert!(both.contains("It costs 250") && !both.contains("it is optimal"), "{both}");
    // A table's only source can be its entry, so nothing is left out.
    assert!(compare("['a']", "split-exact").ends_with("so it is optimal.\n"));
}

#[test]
fn a_winner_that_the_simulator_overturns_is_marked() {
    let tables = "r = { nodes = ['q'], window = 10 }\ns = { nodes = ['a'], window = 10 }";
    let readings = "[readings]\nfile = 'readings.csv'\npredicate = 'equal'";
    let folder = on_a_line(20, &format!("{tables}\n{readings}"));
    // One key has a tenth of the tuples, but all of the 100 results.
    let key =
        |node: &str, time: u32| if time < 10 { "hot".into() } else { format!("{node}{time}") };
    let rows =
        (0..100).flat_map(|time| ["q", "a"].map(|at| format!("{time},{at},{}\n", key(at, time))));
    let rows: String = rows.collect();
    fs::write(folder.path().join("readings.csv"), format!("time,node,value\n{rows}")).unwrap();
    let part = |node: &str, share: f64, keys: Option<Vec<String>>| {
        let flow = json!({ "entry": node, "tree": [] });
        let stores = json!({ node: { "r": 10, "s": 10 } });
        json!({ "share": share, "keys": keys, "stores": stores, "r": flow, "s": flow })
    };
    let cold = (10..100).flat_map(|time| ["q", "a"].map(|at| key(at, time))).collect();
    let apart = [part("c", 0.1, Some(vec!["hot".into()])), part("q", 0.9, Some(cold))];
    for (name, parts) in [("apart", json!(apart)), ("together", json!([part("a", 1.0, None)]))] {
        let plan = json!({ "format": 2, "planner": name, "parts": parts });
        fs::write(folder.path().join(format!("{name}.json")), plan.to_string()).unwrap();
    }
    let words = ["score", "line.toml", "apart.json", "together.json"];
    let text = stdout(joinbench(folder.path()).args(words));
    // The tuples of `apart` take 90 + 50 hops. Its results take 300, of which the cost expects 30.
    assert!(text.contains("It costs 170"), "{text}");
    assert!(text.ends_with("it counted 440 for apart, but only 200 for together.\n"), "{text}");
}

#[test]
fn a_part_pays_for_the_whole_keys_that_it_gets_whatever_its_share() {
    let table = "{ nodes = ['q'], tuples = 100, window = 100 }";
    let query = format!("predicate = 'equal'\nselectivity = 1\nr = {table}\ns = {table}");
    let folder = on_a_line(200, &query);
    let part = |node: &str, share: f64, quota: u64| {
        let (flow, quotas) =
            (json!({ "entry": node, "tree": [] }), json!({ "r": quota, "s": quota }));
        json!({ "share": share, "stores": { node: quotas }, "r": flow, "s": flow })
    };
    // The only key does not fit on q, so 200 tuples and 20,000 results each take three hops.
    let plan = json!({ "format": 2, "parts": [part("q", 0.99, 99), part("c", 0.01, 100)] });
    fs::write(folder.path().join("plan.json"), plan.to_string()).unwrap();
    let report =
        document(joinbench(folder.path()).args(["score", "line.toml", "plan.json", "--json"]));
    let run = &report["runs"][0];
    assert_eq!(
        (&run["cost"], &run["simulated"]["transmissions"]),
        (&json!(60_600.0), &json!(60_600))
    );
}
