//! Sweeps through the binary: resuming, growing, sharding, and what is refused.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_joinbench");
const SWEEP: &str = "sweep e.toml --out out --no-plot --json";
const SCENARIO: &str = "
[network]
nodes = 80
area = [4, 4]
radius = 1.0
memory = 20
[query]
sink = [2, 4]
selectivity = 0.01
r = { center = [0, 0], radius = 1, tuples = 50, window = 50 }
s = { center = [4, 0], radius = 1, tuples = 50, window = 50 }
";

/// A folder with a small scenario, and an experiment over it.
struct Lab {
    folder: TempDir,
}

impl Lab {
    /// The folder's name is one that a careless shell script would trip on.
    fn new(experiment: &str) -> Lab {
        let lab = Lab { folder: TempDir::with_prefix("it's $HOME ").unwrap() };
        lab.write("base.toml", SCENARIO);
        lab.describe(experiment);
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn describe(&self, experiment: &str) {
        self.write("e.toml", &format!("scenario = 'base.toml'\n{experiment}"));
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.folder).args(words.split(' '));
        command
    }

    /// `$0` in the script is the program.
    fn shell(&self, script: &str) -> Output {
        Command::new("sh").current_dir(&self.folder).args(["-c", script, PROGRAM]).output().unwrap()
    }

    fn run(&self, words: &str) -> Value {
        document(self.command(words).output().unwrap())
    }

    /// How many runs the sweep made, and how many it reused.
    fn sweep(&self) -> Value {
        let counts = self.run(SWEEP);
        json!([counts["ran"], counts["reused"]])
    }

    fn error(&self, words: &str) -> String {
        complaint(self.command(words).output().unwrap())
    }

    fn saved(&self) -> usize {
        let files = fs::read_dir(self.path("out/runs")).into_iter().flatten().flatten();
        files.filter(|file| file.path().extension().is_some_and(|end| end == "json")).count()
    }

    /// The results, timings aside.
    fn results(&self, out: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(out).join("results.jsonl")).unwrap();
        text.lines().map(|line| untimed(serde_json::from_str(line).unwrap())).collect()
    }

    fn assert_equals_a_fresh_run(&self) {
        self.run("sweep e.toml --out fresh --no-plot --json");
        assert_eq!(self.results("out"), self.results("fresh"));
    }
}

fn document(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn complaint(output: Output) -> String {
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

fn untimed(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(untimed).collect(),
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(key, _)| key != "seconds");
            Value::Object(kept.map(|(key, value)| (key, untimed(value))).collect())
        }
        other => other,
    }
}

#[test]
fn a_case_with_its_own_scenario_keeps_its_seed_unless_seeds_are_given() {
    let cases = "[[case]]\nname = 'own'\nscenario = 'own.toml'\n[[case]]\nname = 'shared'";
    let lab = Lab::new(&format!("planners = ['centroid']\n{cases}"));
    lab.write("own.toml", &SCENARIO.replace("nodes = 80", "nodes = 90\nseed = 7"));
    let instances = || {
        lab.sweep();
        let results = lab.results("out");
        Value::from_iter(results.iter().map(|run| json!([run["network"]["nodes"], run["seed"]])))
    };
    assert_eq!(instances(), json!([[90, 7], [80, 1]]));
    assert!(lab.path("out/example-network.json").exists());
    lab.describe(&format!("planners = ['centroid']\nseeds = [3]\n{cases}"));
    assert_eq!(instances(), json!([[90, 3], [80, 3]]));
}

#[test]
fn a_killed_sweep_resumes_and_loses_no_run() {
    let lab = Lab::new(
        "planners = ['naive', 'centroid']\nseeds = 3\ncommands.slow = 'sleep ${PAUSE:-0}'",
    );
    let mut command = lab.command(&format!("{SWEEP} --jobs 1"));
    let mut sweep =
        command.env("PAUSE", "20").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while lab.saved() < 2 && sweep.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    sweep.kill().unwrap();
    assert_eq!(sweep.wait().unwrap().code(), None);

    assert_eq!(lab.sweep(), json!([7, 2]));
    lab.assert_equals_a_fresh_run();
}

#[test]
fn a_full_disk_or_a_damaged_file_costs_only_the_runs_not_saved() {
    let lab = Lab::new("planners = ['naive', 'centroid']");
    lab.sweep();
    lab.describe("planners = ['naive', 'centroid']\nseeds = 2");
    let message = complaint(lab.shell(&format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {SWEEP}")));
    assert!(
        message.contains("with 2 runs saved") && message.contains("cannot be written"),
        "{message}"
    );
    assert_eq!(lab.sweep(), json!([2, 2]));

    let file = fs::read_dir(lab.path("out/runs")).unwrap().next().unwrap().unwrap();
    fs::write(file.path(), "{\"format\": 1, \"finger").unwrap();
    assert_eq!(lab.sweep(), json!([1, 3]));
    lab.assert_equals_a_fresh_run();
}

#[test]
fn only_what_is_new_runs_again() {
    let lab = Lab::new(
        "planners = ['naive', 'heuristic']\nseeds = [4, 2]\nsweep.network.radius = [1, 1.5]",
    );
    assert_eq!(lab.sweep(), json!([8, 0]));
    lab.describe(
        "planners = ['heuristic', 'naive']\nseeds = [2, 4]\n[sweep]\n'network.radius' = [1.5, 1.0]",
    );
    assert_eq!(lab.sweep(), json!([0, 8]));
    lab.describe("planners = ['graph-dp', 'heuristic', 'naive']\nseeds = [2, 3, 4]\nsweep.network.radius = [1, 1.5]");
    assert_eq!(lab.sweep(), json!([10, 8]));
    // The old runs' gaps are now against the new planner's bound.
    assert!(lab.results("out").iter().all(|run| run["gap_to_bound"].is_number()));
    lab.assert_equals_a_fresh_run();
}

#[test]
fn a_changed_file_or_build_is_never_served_from_old_results() {
    let lab = Lab::new(
        "planners = ['naive']\nset.network.file = 'nodes.txt'\ncommands.mine = 'sh mine.sh >> log'",
    );
    let line = |rise: u8| {
        (0..9).map(|node| format!("{node} {} {}\n", 0.5 * node as f64, rise)).collect::<String>()
    };
    lab.write("nodes.txt", &line(0));
    lab.write("mine.sh", "echo 1");
    assert_eq!([lab.sweep(), lab.sweep()], [json!([2, 0]), json!([0, 2])]);
    lab.write("mine.sh", "echo 2");
    assert_eq!(lab.sweep(), json!([1, 1]));
    lab.write("nodes.txt", &line(1));
    assert_eq!(lab.sweep(), json!([2, 0]));
    lab.write("base.toml", &SCENARIO.replace("0.01", "0.02"));
    assert_eq!(lab.sweep(), json!([2, 0]));
    let rebuilt = lab.shell(&format!("cp \"$0\" other && echo >> other && ./other {SWEEP}"));
    assert_eq!(document(rebuilt)["reused"], 0);
}

#[test]
fn a_run_equals_that_of_compare_and_lifetime() {
    let lab = Lab::new(
        "planners = ['heuristic', 'graph-dp']\nseeds = [7]\nrun = ['simulation', 'lifetime']\nsweep.query.selectivity = [0.02]",
    );
    lab.sweep();
    let alone = "base.toml --planners heuristic,graph-dp --set network.seed=7 --set query.selectivity=0.02 --json";
    let [compared, lived] =
        ["compare", "lifetime"].map(|verb| untimed(lab.run(&format!("{verb} {alone}"))));
    for (index, run) in lab.results("out").iter().enumerate() {
        for key in ["cost", "region", "simulated", "gap_to_bound"] {
            assert!(!run[key].is_null() && run[key] == compared["runs"][index][key], "{key}");
        }
        assert_eq!(
            run["lifetime"]["first_death"].as_f64().unwrap(),
            lived["runs"][index]["lifetime"]["first_death"]
        );
        assert_eq!(run["provenance"]["threads"], 1);
    }
}

#[test]
fn failures_are_rows() {
    let lab = Lab::new(
        "planners = ['centroid']\ncommands.broken = 'exit 3'\nsweep.network.radius = [0.01, 1]",
    );
    assert_eq!(lab.run("sweep e.toml --out out --json --dpi 36")["failed"], 3);
    let statuses: Vec<Value> = lab.results("out").iter().map(|run| run["status"].clone()).collect();
    assert_eq!(statuses, ["failed", "failed", "feasible", "failed"]);
    let told = String::from_utf8(lab.command(SWEEP).output().unwrap().stderr).unwrap();
    assert!(told.contains("3 of the saved runs had failed; --retry-failed"), "{told}");
    assert!(told.contains("broken failed in 1 of its runs: the command failed (exit status: 3)"));
    assert_eq!(lab.run(&format!("{SWEEP} --retry-failed"))["ran"], 3);
    assert_eq!(
        csv::Reader::from_path(lab.path("out/results.csv")).unwrap().records().flatten().count(),
        4
    );
}

#[test]
fn the_tasks_of_a_job_array_merge_to_a_local_run() {
    let lab = Lab::new(
        "planners = ['naive', 'median']\nseeds = 2\nsweep.network.field.holes = [0, 1, 2]",
    );
    lab.run(&format!("{SWEEP} --slurm 4"));
    let task =
        |number: u8| lab.shell(&format!("SLURM_ARRAY_TASK_ID={number} sh out/slurm/array.sbatch"));
    assert!([3, 1, 4].into_iter().all(|number| task(number).status.success()));
    assert!(
        complaint(lab.shell("sh out/slurm/merge.sbatch")).contains("4 of 12 runs are not saved")
    );
    assert!(task(2).status.success() && lab.shell("sh out/slurm/merge.sbatch").status.success());
    lab.assert_equals_a_fresh_run();
}

#[test]
fn the_merge_waits_for_every_array_on_its_cluster() {
    let lab = Lab::new("planners = ['naive']\nseeds = 1200");
    lab.run(&format!("{SWEEP} --slurm 1100"));
    lab.write("sbatch", "#!/bin/sh\necho \"$*\" >> calls\necho \"$(grep -c '' calls);east\"");
    let submit = "chmod +x sbatch; PATH=$PWD:$PATH sh out/slurm/submit.sh -a 1-9%2 -p short --dependency=afterok:7";
    assert!(lab.shell(submit).status.success());
    assert_eq!(
        fs::read_to_string(lab.path("out/slurm/calls")).unwrap(),
        "--parsable -a 1-9%2 -p short --dependency=afterok:7 array.sbatch 0\n\
         --parsable -a 1-9%2 -p short --dependency=afterok:7 --clusters=east array.sbatch 1000\n\
         --dependency=afterany:1:2 -p short --clusters=east merge.sbatch\n"
    );
    assert!(
        fs::read_to_string(lab.path("out/slurm/array.sbatch"))
            .unwrap()
            .contains("--array=1-1000\n")
    );
    // Shard 1,100 has one instance, and there is no shard 1,101.
    let tasks = "for task in 100 101; do SLURM_ARRAY_TASK_ID=$task sh out/slurm/array.sbatch 1000 || exit; done";
    assert!(lab.shell(tasks).status.success() && lab.saved() == 1);
}

#[test]
fn a_full_disk_leaves_the_gathered_results_whole() {
    let lab = Lab::new("planners = ['naive']");
    lab.sweep();
    let gathered = || {
        ["outline.json", "results.jsonl"].map(|name| fs::read(lab.path("out").join(name)).unwrap())
    };
    let before = gathered();
    let message =
        complaint(lab.shell(&format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {SWEEP} --merge")));
    assert!(message.contains("cannot be written") && gathered() == before, "{message}");
    let merges = format!("for i in 1 2 3 4; do \"$0\" {SWEEP} --merge || echo lost & done; wait");
    assert!(
        !String::from_utf8(lab.shell(&merges).stdout).unwrap().contains("lost")
            && gathered() == before
    );
}

#[test]
fn a_sweep_spares_results_that_it_did_not_write() {
    let lab = Lab::new("planners = ['naive']");
    fs::create_dir(lab.path("out")).unwrap();
    lab.write("out/results.csv", "mine");
    assert!(lab.error(SWEEP).contains("results.csv was not written by joinbench"));
    assert_eq!(lab.run(&format!("{SWEEP} --force"))["ran"], 1);
}

#[test]
fn a_planner_s_setting_and_a_work_limit_apply_as_in_compare() {
    let lab = Lab::new(
        "planners = ['gradient', 'median']\nwork_limit = 900\nsweep.planners.gradient.starts = [1, 60]",
    );
    lab.sweep();
    let alone = lab.run(
        "compare base.toml --planners gradient:starts=1,gradient:starts=60 --work-limit 900 --json",
    );
    let swept = lab.results("out");
    for (run, expected) in [&swept[0], &swept[2]].into_iter().zip(alone["runs"].as_array().unwrap())
    {
        assert_eq!(run["planner"], "gradient");
        assert!(["cost", "evaluations", "status"].iter().all(|key| run[key] == expected[key]));
    }
    assert_eq!(
        (&swept[2]["planners.gradient.starts"], &swept[2]["status"]),
        (&json!(60), &json!("time-limit"))
    );
    assert_ne!(swept[0]["evaluations"], swept[2]["evaluations"]);
}

#[test]
fn a_faulty_experiment_is_refused_before_any_run() {
    let faults = [
        ("seed = 3", "line 3: seed: unknown key \"seed\"; did you mean \"seeds\"?"),
        ("seeds = [1, -2]", "line 3: seeds: give a count"),
        ("run = ['simulate']", "did you mean \"simulation\"?"),
        ("sweep.network.radus = [1]", "line 3: sweep.network.radus: unknown key"),
        ("sweep.query.selectivity = [0.5, 2]", "sweep.query.selectivity: 2 is not usable"),
        ("sweep.radius = [1]", "as network.radius"),
        ("sweep.network.radius = 1", "a single value belongs in [set]"),
        ("sweep.network.radius = { log = [0, 1], steps = 3 }", "above zero"),
        ("sweep.network.seed = [1, 2]", "top-level key `seeds`"),
        ("[[case]]\nname = 'a'\nnetwork.memory = 0", "case[0].network.memory: 0 is not usable"),
        ("seeds = 1000\nsweep.network.radius = { log = [1, 2], steps = 1000 }", "limit of 250000"),
        ("sweep.planners.gradient.starts = [1]", "unknown listed planner"),
        ("set.planners.naive.starts = 1", "set.planners.naive.starts: planner"),
        ("sweep.network.radius = [1]\nexample.network.radius = 1e300", "300 is not among"),
        ("format = 2", "install a newer joinbench"),
    ];
    for (keys, expected) in faults {
        let lab = Lab::new(&format!("planners = ['naive']\n{keys}"));
        let message = lab.error(SWEEP);
        assert!(message.contains("e.toml") && message.contains(expected), "{message}");
        assert!(!lab.path("out").exists());
    }
}

fn copy_sample(to: &Path) {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1/sweep");
    fs::create_dir_all(to).unwrap();
    for file in fs::read_dir(sample).unwrap().flatten() {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

#[test]
fn results_of_format_1_are_redrawn_and_stale_figures_go() {
    let lab = Lab::new("");
    copy_sample(&lab.path("old"));
    lab.run("plot old --dpi 36 --json");
    lab.write("old/figures/mine.txt", "the user's own");
    let exists = |name: &str| lab.path("old/figures").join(name).exists();
    assert!(exists("map-naive.pdf") && exists("cost-vs-selectivity.csv"));

    lab.run("plot old --dpi 36 --json --planners heuristic --label heuristic=Theirs --page acm");
    assert!(!exists("map-naive.pdf") && exists("mine.txt"));
    let figure = fs::read_to_string(lab.path("old/figures/gap-by-planner.svg")).unwrap();
    assert!(
        figure.contains("Theirs")
            && figure.contains("width=\"240.264pt\"")
            && !figure.contains("naive")
    );
    assert!(lab.error("plot old --planners heurstic").contains("did you mean \"heuristic\"?"));
    assert_eq!(
        lab.run("sweep old/experiment.toml --out new --no-plot --json")["runs"],
        lab.results("old").len()
    );

    lab.write("old/results.jsonl", "{\"format\": 2}");
    assert!(lab.error("plot old").contains("install a newer joinbench"));
}

#[test]
fn a_style_file_and_a_list_of_figures_redraw_only_those() {
    let lab = Lab::new("");
    copy_sample(&lab.path("old"));
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/style.toml"), lab.path("s.toml"))
        .unwrap();
    let read = |name: &str| fs::read_to_string(lab.path("old").join(name)).unwrap();
    lab.run("plot old --dpi 36 --json --figures maps,cost-by-term,Gap-By-Planner");
    assert_eq!(fs::read_dir(lab.path("old/figures")).unwrap().count(), 3 * 4);

    let before = ["report.html", "figures/cost-by-term.svg"].map(read);
    let drawn = lab.run("plot old --dpi 36 --json --figures maps --style s.toml");
    assert_eq!(drawn["files"].as_array().unwrap().len(), 4);
    assert!(read("figures/maps.svg").contains("DejaVu Serif"));
    assert!(before == ["report.html", "figures/cost-by-term.svg"].map(read));
    assert!(lab.error("plot old --figures map").contains("they give gap-by-planner"));

    for (text, fault) in [
        ("\nhieght = 90", "did you mean \"height\""),
        ("[planners.split]\ncolour = 'reddish'", "planners.split.colour"),
        ("\nfont = 'base.toml'", "not a TrueType"),
        ("\nfont_size = 5", "7 to 14 points"),
        ("\nformat = 2", "format 1"),
    ] {
        lab.write("s.toml", text);
        let told = lab.command("plot old --style s.toml").output().unwrap().stderr;
        let told = String::from_utf8(told).unwrap();
        assert!(told.contains(fault) && told.contains("s.toml, line 2"), "{told}");
    }
}
