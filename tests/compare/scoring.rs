//! The tutorial's numbers, and the commands for developing a planner.

use serde_json::{Value, json};

use crate::{SMALL, document, joinbench, refusal, six_nodes, stdout};

fn column(report: &Value, key: &str) -> Value {
    report["runs"].as_array().unwrap().iter().map(|run| run[key].clone()).collect()
}

#[test]
fn the_tutorial_s_plans_cost_what_it_works_out() {
    let folder = six_nodes();
    let plans =
        [("a", "b", "a", "a"), ("a", "s", "a", "s"), ("r", "q", "r", "q"), ("b", "q", "b", "b")]
            .map(|(one, other, r, s)| {
                json!({ "region": [one, other], "entry_r": r, "entry_s": s }).to_string()
            });
    let words =
        "score six-nodes.toml - six-nodes-plan.json --planners graph-dp,base-station --json";
    let mut command = assert_cmd::Command::from_std(joinbench(folder.path()));
    let output = command.args(words.split(' ')).write_stdin(plans.join("\n")).assert().success();
    let report: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
    assert_eq!(column(&report, "cost"), json!([390.0, 400.0, null, 480.0, 340.0, 350.0, 450.0]));
    assert_eq!((&report["floor"], &report["lower_bound"]), (&json!(270.0), &json!(350.0)));
    assert!(report["runs"][2]["reason"].as_str().unwrap().contains("line 3"));
    assert_eq!(
        report["runs"][1]["causes"],
        json!({ "detours": 0.0, "size": 0.0, "position": 50.0 })
    );
    let open = &report["runs"][4];
    assert_eq!(open["gap_to_floor"], 340.0 / 270.0 - 1.0);
    assert_eq!(open["simulated"]["results"], open["simulated"]["results_central"]);
}

#[test]
fn saved_traffic_adds_up_to_the_cost_and_a_run_is_a_plan() {
    let folder = six_nodes();
    let words = ["score", "six-nodes.toml", "six-nodes-plan.json", "--no-simulate", "--json"];
    let run = &document(joinbench(folder.path()).args(words).args(["--out", "out"]))["runs"][0];
    // r–a carries R, S and S's results; then a–b, a–s and b–q.
    assert_eq!(run["traffic"], json!([[0, 1, 170.0], [1, 2, 60.0], [1, 4, 50.0], [2, 3, 60.0]]));
    std::fs::write(folder.path().join("six-nodes-plan.json"), run.to_string()).unwrap();
    assert_eq!(document(joinbench(folder.path()).args(words))["runs"][0]["cost"], 340.0);
}

#[cfg(unix)]
#[test]
fn an_outside_planner_reads_the_exported_instance_and_its_stderr_is_kept() {
    let folder = six_nodes();
    let command = "mine=cat > seen.json; echo thinking >&2; cat six-nodes-plan.json";
    let words = ["compare", "six-nodes.toml", "--planners", "median", "--command", command];
    assert!(stdout(joinbench(folder.path()).args(words)).contains("| thinking"));
    let mut seen: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("seen.json")).unwrap()).unwrap();
    seen["seconds"] = 60.0.into();
    assert_eq!(document(joinbench(folder.path()).args(["instance", "six-nodes.toml"])), seen);
    assert_eq!(
        (&seen["link_costs"], &seen["nodes"][0]["memory"]),
        (&json!(vec![1.0; 6]), &json!(10))
    );
    assert_eq!(seen["nodes"][0]["battery"], seen["energy"]["battery"]);
}

#[test]
fn only_a_unit_disk_is_exported_with_a_radius() {
    let folder = six_nodes();
    let radius =
        |scenario| document(joinbench(folder.path()).args(["instance", scenario]))["radius"].take();
    assert_eq!(radius("suite:any-uniform-n250-gpsr-s53"), 0.18);
    assert_eq!(radius("suite:any-cooja-n25-shortest-s60"), 0.0);
    assert_eq!(radius("suite:any-lossy-n100-etx-s59"), 0.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_in_a_group_of_its_own_ends_with_its_planner() {
    let folder = six_nodes();
    let command = "mine=timeout 50 sh -c 'echo $$ > pid; exec sleep 50' & \
                   until [ -s pid ]; do sleep 0.01; done; cat six-nodes-plan.json";
    let words = ["plan", "six-nodes.toml", "--command", command];
    assert_eq!(document(joinbench(folder.path()).args(words))["cost"], 340.0);
    let pid = std::fs::read_to_string(folder.path().join("pid")).unwrap();
    // A process that has died has no environment, even before it is reaped.
    assert_eq!(std::fs::read(format!("/proc/{}/environ", pid.trim())).unwrap_or_default(), b"");
}

#[test]
fn variants_run_side_by_side_and_bad_settings_are_named() {
    let here = std::path::Path::new(".");
    let words = ["compare", "--no-simulate", "--json", "--planners"];
    let listed = "gradient:starts=2,gradient,Gradient:Starts=23,gradient:starts=40";
    let report = document(joinbench(here).args(words).arg(listed).args(SMALL));
    assert_eq!(report["runs"][2]["planner"], "gradient:starts=23");
    let work: Vec<u64> = serde_json::from_value(column(&report, "evaluations")).unwrap();
    assert!(work[0] < work[1] && work[1] == work[2] && work[2] < work[3], "{work:?}");
    for (listed, cause) in [
        ("gradient:strats=2", "did you mean \"starts\""),
        ("gradient:starts=0", "starts: give 1 to"),
        ("gradient:starts=2:starts=3", "twice"),
        ("gradient:starts=2,finalists=3", "after a colon"),
        ("median:starts=2", "has no settings"),
    ] {
        let message = refusal(joinbench(here).args(words).arg(listed));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn every_listed_setting_takes_its_own_default() {
    let listed = document(joinbench(std::path::Path::new(".")).args(["planners", "--json"]));
    let registry = joinbench::registry();
    for planner in listed["planners"].as_array().unwrap() {
        for setting in
            planner["settings"].as_array().unwrap().iter().filter(|one| !one["default"].is_null())
        {
            let [planner, name] = [planner, setting].map(|item| item["name"].as_str().unwrap());
            registry.get(&format!("{planner}:{name}={}", setting["default"])).unwrap();
        }
    }
    assert_eq!(listed["planners"].as_array().unwrap().len(), registry.names().count());
}

const REGION: &str = r#"{"region": ["a", "b"], "entry_r": "a", "entry_s": "a"}"#;

#[test]
fn rows_are_named_after_their_files_and_standard_input_is_read() {
    let folder = six_nodes();
    std::fs::write(folder.path().join("mine.json"), REGION.replace('{', r#"{"planner": " ", "#))
        .unwrap();
    std::fs::write(folder.path().join("many.jsonl"), [REGION; 2].join("\n")).unwrap();
    let mut command = joinbench(folder.path());
    command.args(["score", "six-nodes.toml", "mine.json", "many.jsonl", "-", "--json"]);
    let runs = document(
        command.stdin(std::fs::File::open(folder.path().join("mine.json")).unwrap()),
    )["runs"]
        .take();
    let names: Vec<_> = runs.as_array().unwrap().iter().map(|run| &run["planner"]).collect();
    assert_eq!(names, ["mine", "many-2", "many-3", "plan-4"]);
}

#[test]
fn a_stream_is_answered_before_its_next_line_is_written() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut child = Command::new(env!("CARGO_BIN_EXE_joinbench"))
        .args(["score", "examples/six-nodes.toml", "-", "--stream"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: &str| -> serde_json::Value {
        writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
        serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
    };
    assert!(ask("{").to_string().contains("not valid JSON"));
    assert!(ask(&REGION.replace("\"b\"", "\"nowhere\"")).to_string().contains("nowhere"));
    assert_eq!(ask(REGION)["cost"], 390.0);
    assert!(child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn an_outside_planner_gets_its_settings_and_reports_its_work() {
    let folder = six_nodes();
    let script = r#"steps=$(sed 's/.*"settings":{"steps":\([0-9]*\).*/\1/')
echo '{"region": ["a", "b"], "entry_r": "a", "entry_s": "a", "evaluations": '$steps'}'"#;
    std::fs::write(folder.path().join("mine.sh"), script).unwrap();
    let words = ["compare", "six-nodes.toml", "--json", "--command", "mine=sh mine.sh"];
    let runs = document(
        joinbench(folder.path()).args(words).args(["--planners", "mine:steps=500"]),
    )["runs"]
        .take();
    assert_eq!(runs.as_array().unwrap().len(), 1);
    assert!(runs[0]["planner"] == "mine:steps=500" && runs[0]["evaluations"] == 500, "{runs}");

    let experiment = "scenario = 'six-nodes.toml'\ncommands.mine = 'sh mine.sh'\n\
                      [sweep]\nplanners.mine.steps = [3, 40]";
    std::fs::write(folder.path().join("steps.toml"), experiment).unwrap();
    stdout(joinbench(folder.path()).args(["sweep", "steps.toml", "--out", "out", "--no-plot"]));
    let results = joinbench::runner::sweep::read_results(&folder.path().join("out")).unwrap();
    let counts: Vec<u64> = results.records.iter().map(|record| record.run.evaluations).collect();
    assert_eq!(counts, [3, 40]);
}
