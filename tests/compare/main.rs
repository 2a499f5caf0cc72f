//! The `compare` and `route` commands, and the README, as a user meets them.

mod caveats;
mod embedding;
mod fairness;
mod folder;
mod open;
mod scoring;
mod sizes;

use std::path::Path;
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use joinbench::records::Comparison;
use serde_json::Value;

const SMALL: [&str; 4] = ["--set", "network.nodes=400", "--set", "network.radius=0.8"];

fn joinbench(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.current_dir(folder);
    command
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn document(command: &mut Command) -> Value {
    serde_json::from_str(&stdout(command)).unwrap()
}

fn refusal(command: &mut Command) -> String {
    String::from_utf8(command.assert().failure().get_output().stderr.clone()).unwrap()
}

/// A folder with the tutorial's files.
fn six_nodes() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["six-nodes.csv", "six-nodes.toml", "six-nodes-plan.json"] {
        std::fs::copy(Path::new("examples").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn the_table_says_what_was_left_out_skipped_and_proven() {
    let text = stdout(joinbench(Path::new(".")).arg("compare").args(SMALL));
    for expected in [
        "Query    join of streams",
        "left out",
        "the nearest to",
        "Skipped: brute-force,",
        "the best region",
    ] {
        assert!(text.contains(expected), "no {expected:?} in:\n{text}");
    }
    assert!(!text.contains('\u{1b}') && !text.contains("rotation"));
}

#[test]
fn an_id_with_a_line_break_stays_on_its_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("nodes.csv"), "id,x,y\n\"a\nb\",5,9.5\nc,0,0\nd,9.5,0\n")
        .unwrap();
    let settings = ["network.file=nodes.csv", "network.radius=20", "network.memory=16000"];
    let mut command = joinbench(folder.path());
    command.args(["compare", "--planners", "median", "--no-simulate"]);
    let text = stdout(command.args(settings.map(|setting| format!("--set={setting}"))));
    assert!(text.contains("\nSink     node a\\nb\nR        node c\n"), "{text}");
}

#[test]
fn saved_results_are_the_printed_ones_and_each_plan_has_a_map() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["compare", "--planners", "Naive,graph-dp", "--json", "--out", "out"];
    let printed: Value =
        serde_json::from_str(&stdout(joinbench(folder.path()).args(arguments).args(SMALL)))
            .unwrap();
    let saved: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("out/results.json")).unwrap())
            .unwrap();
    assert_eq!(printed, saved);
    let [naive, best] = [&printed["runs"][0], &printed["runs"][1]];
    assert_eq!((&best["status"], &best["gap_to_bound"]), (&"optimal".into(), &0.0.into()));
    assert!(naive["entry_r"].is_null() != naive["entry_s"].is_null());
    assert_eq!(best["simulated"]["results"], best["simulated"]["results_central"]);
    let figures = std::fs::read_dir(folder.path().join("out/figures")).unwrap();
    let names: Vec<String> =
        figures.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    for planner in ["naive", "graph-dp"] {
        assert!(
            names.iter().any(|name| name.contains("map") && name.contains(planner)),
            "{names:?}"
        );
    }
}

#[test]
fn a_comparison_of_format_1_opens_whole() {
    let sample: Value =
        serde_json::from_str(include_str!("../samples/v1/comparison.json")).unwrap();
    let comparison: Comparison = joinbench::formats::parse_record(&sample.to_string()).unwrap();
    assert_kept(&sample, &comparison.with_gaps());
}

/// Later formats may add keys, but must keep every value.
fn assert_kept(old: &Value, new: &Value) {
    match old {
        Value::Object(keys) => keys.iter().for_each(|(key, value)| assert_kept(value, &new[key])),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| assert_kept(item, &new[index]))
        }
        _ => assert_eq!(old, new),
    }
}

#[test]
fn bad_input_names_the_key_and_what_to_do() {
    for (arguments, expected) in [
        (["--planners", "heuristik"], ["unknown planner", "did you mean \"heuristic\""]),
        (["--set", "network.raduis=1"], ["raduis", "did you mean \"radius\""]),
        (["--set", "query.selectivity=1.5"], ["query.selectivity", "0 to 1"]),
        (["--set", "network.radius=0"], ["network.radius", "above zero"]),
        (["--set", "network.radius=nan"], ["network.radius", "finite"]),
        (["--set", "query.r.window=9000000"], ["query.r.window", "raise network.memory"]),
        (["--time-limit", "-1"], ["--time-limit", "zero or more"]),
    ] {
        let output = joinbench(Path::new(".")).arg("compare").args(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(expected.iter().all(|part| message.contains(part)), "{arguments:?}: {message}");
    }
}

#[test]
fn route_shows_the_mode_of_each_hop_and_says_when_there_is_none() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("nodes.txt"),
        "a 6 6\nb 6 4\nc 2 2\nd 2 4\ne 4 0\nfar 50 50\n",
    )
    .unwrap();
    let table = "{ center = [0, 0], tuples = 1, window = 1 }";
    let network = "[network]\nfile = 'nodes.txt'\nradius = 4\nmemory = 9";
    let scenario =
        format!("{network}\n[query]\nsink = [0, 0]\nselectivity = 1\nr = {table}\ns = {table}");
    std::fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let route: Value = serde_json::from_str(&stdout(
        joinbench(folder.path()).args(["route", "s.toml", "a", "e", "--json"]),
    ))
    .unwrap();
    assert_eq!(route["path"], serde_json::json!(["a", "b", "a", "b", "d", "c", "e"]));
    assert_eq!((&route["modes"][0], &route["modes"][1]), (&"greedy".into(), &"perimeter".into()));
    let output = joinbench(folder.path()).args(["route", "s.toml", "a", "far"]).output().unwrap();
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("unreachable")
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = joinbench(Path::new("."));
    command
        .args(["compare", "--planners", "centroid"])
        .args(SMALL)
        .stdout(writer)
        .stderr(Stdio::piped());
    command.assert().success().stderr("");
}

#[test]
fn the_readme_commands_run() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("examples")).unwrap();
    for entry in std::fs::read_dir("examples").unwrap() {
        let example = entry.unwrap().path();
        std::fs::copy(&example, folder.path().join(&example)).unwrap();
    }
    let blocks = include_str!("../../README.md").split("```").skip(1).step_by(2);
    let lines = blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("joinbench "));
    let commands: Vec<&str> = lines.map(|line| line.split(" #").next().unwrap()).collect();
    assert!(commands.len() >= 5);
    for command in commands {
        joinbench(folder.path()).args(command.split_whitespace()).assert().success();
    }
}
