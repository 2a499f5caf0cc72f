//! The commands that take a user's own deployment, plan or planner.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Sixteen poles astride the antimeridian, and the files that the first format gave for them.
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/v1/plans");

fn samples() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(SAMPLES).unwrap().flatten() {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

fn joinbench(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn printed(command: &mut Command) -> Value {
    serde_json::from_slice(&command.arg("--json").assert().success().get_output().stdout).unwrap()
}

fn refusal(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

fn saved(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn inspect_measures_the_deployment() {
    let folder = samples();
    fs::write(folder.path().join("n.txt"), "0 0 9 9\n3 4 9 9\n3 4 9 9\n3 16 9 9\n").unwrap();
    assert!(refusal(&mut joinbench(folder.path(), "inspect n.txt")).contains("x,y,_,_"));
    let words = "inspect n.txt --set network.columns=x,y,_,_ --radius 5";
    let found = printed(&mut joinbench(folder.path(), words));
    assert_eq!([&found["nodes"], &found["stacked"]], [4, 1]);
    assert_eq!(found["connecting_radius"], 12.0);
    assert_eq!(found["extent"], json!({ "min": [0.0, 0.0], "max": [3.0, 16.0] }));
    let linking = &found["at_radius"];
    assert_eq!([&linking["links"], &linking["components"], &linking["max_degree"]], [3, 2, 2]);
}

#[test]
fn init_writes_a_scenario_that_runs_and_can_move_with_its_positions() {
    let root = tempfile::tempdir().unwrap();
    let (first, moved) = (root.path().join("first"), root.path().join("moved"));
    fs::create_dir_all(first.join("data")).unwrap();
    fs::copy(Path::new(SAMPLES).join("poles.csv"), first.join("data/poles.csv")).unwrap();
    joinbench(&first, "init data/poles.csv --out runs/a/s.toml").assert().success();
    fs::rename(&first, &moved).unwrap();
    let compared =
        printed(&mut joinbench(root.path(), "compare moved/runs/a/s.toml --planners median"));
    assert_eq!(compared["network"]["connected"], 16);
    assert!(compared["runs"][0]["simulated"]["results"].as_u64() > Some(0));
}

/// A line a-b-c-d with a poor last link. e is beside a, and only hears it; d hears b across c.
const LINKS: &str = "a b 1\nb a 1\nb c 0.9\nc b 1\nc d 0.5\nd c 0.6\na e 0.9\nb d 0.2\nd b 1\n";

#[test]
fn inspect_measures_links_and_fits_a_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("l.txt"), LINKS).unwrap();
    fs::write(folder.path().join("n.txt"), "a 0 0\nb 2 0\nc 4 0\nd 9 0\ne 0 1\n").unwrap();
    let found = printed(&mut joinbench(folder.path(), "inspect l.txt"));
    assert_eq!(
        [&found["nodes"], &found["links"]["two_way"], &found["links"]["one_way"]],
        [5, 4, 1]
    );
    let levels = found["links"]["at_max_etx"].as_array().unwrap();
    let column = |key: &str| Value::from_iter(levels.iter().map(|level| level[key].clone()));
    assert_eq!(column("components"), json!([3, 3, 2, 2, 2]));
    assert_eq!(column("depth"), json!([2, 2, 3, 2, 2]));
    for words in ["inspect n.txt --links l.txt", "inspect l.txt --set network.file=n.txt"] {
        let fit = &printed(&mut joinbench(folder.path(), words))["links"]["best_disk"];
        assert_eq!(*fit, json!({ "radius": 2.0, "invented": 1, "missed": 1 }));
    }
    let both = refusal(&mut joinbench(folder.path(), "inspect n.txt --links l.txt --radius 2"));
    assert!(both.contains("no radius"), "{both}");
}

#[test]
fn init_fits_a_scenario_to_links() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("l.txt"), LINKS).unwrap();
    let run = |words| joinbench(folder.path(), words);
    assert!(refusal(&mut run("init l.txt --out l.txt --force")).contains("link file"));
    run("init l.txt --set network.max_etx=2 --out runs/s.toml").assert().success();
    let compared = printed(&mut run("compare runs/s.toml --planners median"));
    assert_eq!([&compared["network"]["connected"], &compared["network"]["links"]], [3, 2]);
    assert!(compared["runs"][0]["simulated"]["results"].as_u64() > Some(0));
}

#[test]
fn compare_warns_of_a_network_that_is_mostly_lost_and_refuses_one_with_no_link() {
    let folder = tempfile::tempdir().unwrap();
    let links = folder.path().join("l.csv");
    let run = |words| joinbench(folder.path(), words);
    fs::write(&links, "src,dst,pdr\na,b,1\nb,a,1\nb,c,1\nc,d,1\nd,e,1\n").unwrap();
    run("init l.csv").assert().success();
    let stderr = |words| String::from_utf8(run(words).unwrap().stderr).unwrap();
    let warned = stderr("compare scenario.toml --planners median");
    for warning in ["warning: most pairs of nodes, 3 of 4", "warning: most nodes, 3 of 5"] {
        assert!(warned.contains(warning), "{warned}");
    }
    assert_eq!(stderr("compare scenario.toml --planners median --set network.symmetric=true"), "");
    fs::write(&links, "src,dst,etx\na,b,178\n").unwrap();
    for words in ["compare scenario.toml", "init l.csv --force"] {
        assert!(refusal(&mut run(words)).contains("network.max_etx: no link costs 4 or less"));
    }
}

#[test]
fn the_best_region_has_no_relay_that_it_can_do_without() {
    let folder = tempfile::tempdir().unwrap();
    // Both tables must pass b and c to reach d, so adding them to the region costs the same.
    let scenario = "[network]\nlinks = 'l'\nresources = 'own'\nmemory = 1\n\
        [query]\nsink = { node = 'e' }\nselectivity = 1e-4\n\
        r = { nodes = ['a'], tuples = 100, window = 20 }\n\
        s = { nodes = ['b'], tuples = 100, window = 20 }\n";
    let own = "id,memory\na,0\nb,0\nc,0\nd,40\ne,0\n";
    for (name, text) in [("s.toml", scenario), ("l", "a b\nb c\nc d\nd e\n"), ("own", own)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let compared = printed(&mut joinbench(folder.path(), "compare s.toml --planners graph-dp"));
    assert_eq!(compared["runs"][0]["region"], json!(["d"]));
}

#[test]
fn nothing_is_overwritten_unasked() {
    let folder = samples();
    let run = |words| joinbench(folder.path(), words);
    fs::write(folder.path().join("mine.toml"), "# precious").unwrap();
    assert!(refusal(&mut run("init poles.csv --out mine.toml")).contains("--force"));
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), "# precious");
    assert!(refusal(&mut run("init poles.csv --out poles.csv --force")).contains("position file"));
    assert!(
        refusal(&mut run("plan scenario.toml --planner median -o poles.csv")).contains("input")
    );
    run("init poles.csv --out mine.toml --force").assert().success();
}

#[test]
fn a_saved_plan_scores_what_compare_gave_it() {
    let folder = samples();
    for mode in ["stream", "static"] {
        let scenario = format!("scenario.toml --set query.mode={mode} --set network.memory=3000");
        for planner in ["naive", "base-station", "heuristic"] {
            let run = |words: String| printed(&mut joinbench(folder.path(), &words));
            run(format!("plan {scenario} --planner {planner} --out new.json"));
            let compared = &run(format!("compare {scenario} --planners {planner}"))["runs"][0];
            let scored = &run(format!("score {scenario} new.json"))["runs"][0];
            for key in ["planner", "cost", "terms", "region", "in_class"] {
                assert_eq!(scored[key], compared[key], "{mode} {planner} {key}");
            }
            let hops = |run: &Value| run["simulated"]["transmissions"].as_u64().unwrap();
            assert_eq!(hops(scored), hops(compared));
        }
    }
}

#[test]
fn the_first_format_still_opens_and_its_region_goes_back_to_degrees() {
    let folder = samples();
    let words = "score scenario.toml plan.json --geojson new.geojson";
    let scored = printed(&mut joinbench(folder.path(), words));
    assert_eq!(scored["runs"][0]["cost"], saved(folder.path().join("plan.json"))["cost"]);
    assert_eq!(printed(&mut joinbench(folder.path(), "inspect region.geojson"))["nodes"], 2);

    let poles = fs::read_to_string(folder.path().join("poles.csv")).unwrap();
    let features = saved(folder.path().join("new.geojson"))["features"].clone();
    assert_eq!(features.as_array().unwrap().len(), 2);
    for feature in features.as_array().unwrap() {
        let [lon, lat] =
            [0, 1].map(|axis| feature["geometry"]["coordinates"][axis].as_f64().unwrap());
        assert!(
            poles.contains(&format!("{},{lat:.4},{lon:.4}\n", feature["id"].as_str().unwrap()))
        );
    }
}

#[test]
fn score_and_plan_refuse_with_the_cause() {
    let folder = samples();
    let plan = r#"{"region": ["p0", "p15"], "entry_r": "p0", "entry_s": "p0"}"#;
    fs::write(folder.path().join("bad.json"), plan).unwrap();
    let message = refusal(&mut joinbench(folder.path(), "score scenario.toml bad.json"));
    assert!(message.contains("bad.json") && message.contains("p0 cannot reach node p15"));
    let words = "plan scenario.toml --set network.columns=id,x,y --geojson r.json --planner median";
    assert!(refusal(&mut joinbench(folder.path(), words)).contains("latitude and longitude"));
}

#[test]
fn plan_writes_the_integer_program() {
    let folder = samples();
    joinbench(folder.path(), "plan scenario.toml --planner median --lp m.lp").assert().success();
    let program = fs::read_to_string(folder.path().join("m.lp")).unwrap();
    assert!(program.contains("Minimize") && program.contains("Subject To"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        let output = joinbench(Path::new("."), "completions").arg(shell).unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains("time-limit"));
    }
}

#[cfg(unix)]
mod outside {
    use std::io::Read;
    use std::process::{self, Stdio};
    use std::sync::mpsc::{Receiver, channel};
    use std::thread;
    use std::time::Duration;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(120);

    /// The runs of a built-in planner and of the command.
    fn compare(folder: &Path, command: &str, seconds: u32) -> Value {
        let words = format!("compare scenario.toml --planners median --time-limit {seconds}");
        let compared =
            printed(joinbench(folder, &words).arg("--command").arg(format!("mine={command}")));
        assert_eq!(compared["runs"][0]["status"], "feasible");
        compared
    }

    #[test]
    fn its_plan_is_scored_and_its_claims_are_not_believed() {
        let folder = samples();
        let mut plan = saved(folder.path().join("plan.json"));
        let cost = plan["cost"].clone();
        (plan["cost"], plan["lower_bound"], plan["status"]) =
            (json!(1), cost.clone(), json!("optimal"));
        let compared = compare(folder.path(), &format!("cat > got.json; echo '{plan}'"), 100);
        let run = &compared["runs"][1];
        assert_eq!((&run["status"], &run["cost"]), (&json!("feasible"), &cost));
        assert!(compared["lower_bound"].is_null());
        assert_eq!(run["simulated"]["results"], run["simulated"]["results_central"]);

        let [got, first] =
            ["got.json", "instance.json"].map(|name| saved(folder.path().join(name)));
        for key in ["format", "radius", "routing", "links", "hop_tables"] {
            assert_eq!(got[key], first[key], "{key}");
        }
        // Later releases may add keys.
        for key in ["mode", "sink", "selectivity", "memory"] {
            assert_eq!(got["query"][key], first["query"][key], "{key}");
        }
        for key in ["sources", "tuples", "window"] {
            for table in ["r", "s"] {
                assert_eq!(got["query"][table][key], first["query"][table][key], "{table}.{key}");
            }
        }
        for (key, value) in first["query"]["workloads"][0].as_object().unwrap() {
            assert_eq!(got["query"]["workloads"][0][key], *value, "{key}");
        }
        assert_eq!(got["nodes"][15]["id"], "p15");
        assert_eq!(got["links"].as_array().unwrap().len(), 24);
    }

    #[test]
    fn a_crash_or_nonsense_is_a_failed_row() {
        let folder = samples();
        for (command, cause) in [
            ("echo oh dear >&2; exit 3", "exit status: 3); its last message: oh dear"),
            ("cat plan.json; exit 1", "the command failed"),
            ("kill -s SEGV $$", "signal"),
            ("./no-such-program", "exit status: 127"),
            ("true", "printed no plan"),
            ("yes", "is not JSON"),
            ("yes ''", "over 128 MiB"),
            ("head -c 30 plan.json", "in the middle of a plan"),
            ("echo 42", "invalid plan"),
            ("sed s/p[0-9]*\\\"/x\\\"/ plan.json", "unknown node \"x\""),
        ] {
            let run = &compare(folder.path(), command, 100)["runs"][1];
            assert_eq!(run["status"], "failed", "{command}");
            assert!(
                run["reason"].as_str().unwrap().contains(cause),
                "{command}: {}",
                run["reason"]
            );
        }
    }

    /// Makes the pipe `alive`. Signals when it is opened, and again when its last writer is gone.
    fn watch_pipe(folder: &Path) -> Receiver<()> {
        let path = folder.join("alive");
        assert!(process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        let (sender, receiver) = channel();
        thread::spawn(move || {
            let mut pipe = fs::File::open(path).unwrap();
            sender.send(()).unwrap();
            pipe.read_to_end(&mut Vec::new()).unwrap();
            sender.send(()).unwrap();
        });
        receiver
    }

    const HANG: &str = "trap '' TERM; exec 3> alive; sleep 300 & sleep 300";

    #[test]
    fn a_hang_is_stopped_with_all_that_it_started() {
        let folder = samples();
        let pipe = watch_pipe(folder.path());
        let run = &compare(folder.path(), HANG, 2)["runs"][1];
        assert_eq!(run["status"], "failed");
        assert!(run["reason"].as_str().unwrap().contains("time limit"));
        (0..2).for_each(|_| pipe.recv_timeout(PATIENCE).unwrap());
    }

    #[test]
    fn its_last_plan_counts_when_time_runs_out() {
        let folder = samples();
        let run =
            &compare(folder.path(), "cat plan.json; printf '{\"reg'; sleep 300", 2)["runs"][1];
        assert_eq!(run["status"], "time-limit");
        assert_eq!(run["cost"], saved(folder.path().join("plan.json"))["cost"]);
    }

    #[test]
    fn it_does_not_outlive_joinbench() {
        let folder = samples();
        let pipe = watch_pipe(folder.path());
        let mut command = process::Command::new(env!("CARGO_BIN_EXE_joinbench"));
        command.args(["plan", "scenario.toml", "--command", &format!("mine={HANG}")]);
        let mut child = command.current_dir(folder.path()).stderr(Stdio::null()).spawn().unwrap();
        pipe.recv_timeout(PATIENCE).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        pipe.recv_timeout(PATIENCE).unwrap();
    }
}
