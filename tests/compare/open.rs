//! Open plans and their bounds, from the files to the printed table.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use joinbench::formats::read_scenario;
use joinbench::runner::{Options, RunError, Trials, compare_with, load};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{SMALL, document, joinbench, six_nodes, stdout};

const SAMPLE: &str = include_str!("../samples/v2/plan.json");

#[test]
fn format_2_opens_alone_and_in_a_schedule() {
    let (folder, plan) = (six_nodes(), serde_json::from_str::<Value>(SAMPLE).unwrap());
    let shifts = json!([
        { "rounds": 3, "parts": plan["parts"] },
        { "rounds": 1, "region": ["a", "b"], "entry_r": "a", "entry_s": "a" },
    ]);
    let schedule = json!({ "format": 2, "schedule": shifts }).to_string();
    // The tutorial works out that the two shifts cost 340 and 390.
    for (text, cost) in [(SAMPLE, 340.0), (&schedule, 352.5)] {
        fs::write(folder.path().join("plan.json"), text).unwrap();
        let words = ["score", "six-nodes.toml", "plan.json", "--json"];
        let run = &document(joinbench(folder.path()).args(words))["runs"][0];
        assert_eq!(run["cost"], cost);
        assert_eq!(run["simulated"]["results"], run["simulated"]["results_central"]);
    }
}

#[test]
fn the_table_ends_with_the_answer_and_only_a_plan_at_the_bound_is_optimal() {
    let words = ["compare", "examples/six-nodes.toml", "--planners", "graph-dp,split"];
    let text = stdout(joinbench(Path::new(".")).args(words));
    let expected = "The best region costs 350, and was found by graph-dp.\n\
                    The cheapest plan that fits the nodes' memory was found by split.\n\
                    It costs 340, 2.86% less than the cheapest region.\n\
                    No such plan can cost less";
    assert!(text.contains(expected) && text.ends_with("optimal.\n"), "{text}");
    let row = text.lines().find(|line| line.starts_with("graph-dp")).unwrap();
    assert!(row.ends_with("the best region") && !text.contains("less than 340,"), "{text}");
}

#[test]
fn a_plan_below_a_bound_that_holds_for_it_stops_the_comparison() {
    let scenario = read_scenario(Some(Path::new("examples/six-nodes.toml")), &[]).unwrap();
    let (loaded, registry) = (load(scenario).unwrap(), joinbench::registry());
    let split = registry.select(&["split".to_owned()]).unwrap().remove(0);
    // The floor is 270, which no plan of one part meets.
    for (cost, bound) in [(269.0, "no plan can"), (271.0, "no plan of one part can")] {
        let mut trial = Trials::new(&loaded.problem, &registry, None).run(&split);
        trial.run.cost = Some(cost);
        let error =
            compare_with(vec![trial], &loaded, &registry, &[], &Options::default(), &|_| ());
        let error = error.unwrap_err();
        assert!(matches!(&error, RunError::Contradiction(why) if why.contains(bound)), "{error}");
    }
}

#[test]
fn open_plans_made_on_estimates_are_grown_to_lose_nothing() {
    let mut were_too_small = 0;
    for seed in 1..4 {
        let mut command = joinbench(Path::new("."));
        command
            .args(["compare", "--json", "--planners", "split:moves=1,partition,ght"])
            .args(SMALL);
        let seed = format!("network.seed={seed}");
        for setting in
            ["query.mode=static", "query.predicate=equal", "catalogue.sample=0.02", &seed]
        {
            command.args(["--set", setting]);
        }
        for run in document(&mut command)["runs"].as_array().unwrap() {
            assert_eq!(run["status"], "feasible", "{}", run["reason"]);
            assert_eq!(run["simulated"]["results"], run["simulated"]["results_central"]);
            let stored = usize::from(run["stored"] == "s");
            let estimate = run["catalogue"]["estimates"]["tuples"][stored].as_u64().unwrap();
            were_too_small += usize::from(estimate < 8000);
        }
    }
    assert!(were_too_small > 0);
}

const TAGGED: &str = r#"
network = { nodes = 100, area = [10, 10], radius = 2.0, memory = 30 }
query.sink = { node = "3" }
query.selectivity = 0
query.mode = "stream"
query.r = { nodes = ["1"], tuples = 1, window = 100 }
query.s = { nodes = ["2"], tuples = 1, window = 100 }
readings = { file = "tags.csv", column = "tag", predicate = "equal" }
"#;

/// Tags from R and S in turn. One comes in a burst that no node can hold, and some are missing.
fn tags() -> Vec<String> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let tag = |place| match rng.random_range(0..40) {
        _ if (300..380).contains(&place) => "heavy".to_owned(),
        0 => String::new(),
        number => format!("tag{number}"),
    };
    (0..600).map(tag).collect()
}

#[test]
fn real_keys_are_shared_out_by_name_and_every_result_arrives() {
    let (folder, tags) = (tempfile::tempdir().unwrap(), tags());
    let mut rows = "time,node,tag\n".to_owned();
    for (place, tag) in tags.iter().enumerate() {
        writeln!(rows, "{place},{},{tag}", 1 + place % 2).unwrap();
    }
    fs::write(folder.path().join("tags.csv"), rows).unwrap();
    fs::write(folder.path().join("tags.toml"), TAGGED).unwrap();

    // The other table's tuples lie an odd number of places back, and a window holds 100 of them.
    for (mode, furthest) in [("query.mode=stream", 200), ("query.mode=static", 600)] {
        let partners =
            |at: usize| (1..furthest.min(at + 1)).step_by(2).map(move |back| (at, at - back));
        let pairs = (0..tags.len()).flat_map(partners);
        let central = pairs.filter(|&(a, b)| !tags[a].is_empty() && tags[a] == tags[b]).count();
        let runs = |words: &[&str]| {
            document(joinbench(folder.path()).args(words).args(["--set", mode, "--json"]))["runs"]
                .take()
        };
        let planned = runs(&["compare", "tags.toml", "--planners", "partition,ght"]);
        for planned in planned.as_array().unwrap() {
            fs::write(folder.path().join("plan.json"), planned.to_string()).unwrap();
            for run in [planned, &runs(&["score", "tags.toml", "plan.json"])[0]] {
                assert_eq!(run["simulated"]["results"], central, "{run}");
            }
            let parts = planned["parts"].as_array().unwrap();
            let has_heavy =
                |part: &&Value| part["keys"].as_array().unwrap().contains(&json!("heavy"));
            let heavy = parts.iter().find(has_heavy).unwrap();
            assert!(parts.len() > 1 && heavy["stores"].as_object().unwrap().len() > 1, "{planned}");
        }
    }
}
