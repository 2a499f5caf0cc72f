//! The standard suite: its records hold, only ever improve, and score any planner.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use joinbench::records::experiment::Results;
use joinbench::results::ResultSet;
use joinbench::runner::Registry;
use joinbench::runner::sweep::{Shard, Sweep};
use joinbench::suite::{Contest, Entry, Records, Track};
use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_joinbench");

fn smallest(track: Track) -> &'static Entry {
    Records::built_in().of_track(track).next().unwrap()
}

/// Runs a shell script in which `$0` is the program, and gives what it printed.
fn shell(folder: &Path, script: &str) -> String {
    let output =
        Command::new("sh").current_dir(folder).args(["-ec", script, PROGRAM]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn results_of(planner: &str, entry: &Entry) -> Results {
    let mut contest = Contest::new(entry.track, Records::built_in());
    (contest.instances, contest.planners) = (vec![entry.clone()], vec![planner.to_owned()]);
    let experiment = contest.experiment(joinbench::registry()).unwrap();
    let sweep = Sweep::in_memory(&experiment, joinbench::provenance()).unwrap();
    sweep.run(&sweep.pending(Shard::WHOLE, false), 1, &|_| ()).unwrap();
    sweep.collect().unwrap()
}

#[test]
fn every_instance_has_a_record_and_those_of_small_networks_hold() {
    let records = Records::built_in();
    assert_eq!(joinbench::formats::suite_names().count(), records.instances.len());
    assert!(Track::ALL.iter().all(|&track| records.of_track(track).count() >= 15));
    for entry in records.instances.iter().filter(|entry| entry.nodes <= 500) {
        records.verify(entry).unwrap_or_else(|fault| panic!("{}: {fault}", entry.name));
    }
}

#[test]
fn a_wrong_digest_value_or_bound_is_found() {
    let fault = |track, change: fn(&mut Entry)| {
        let mut entry = smallest(track).clone();
        change(&mut entry);
        Records::built_in().verify(&entry).unwrap_err().to_string()
    };
    assert!(fault(Track::Any, |entry| entry.digest.clear()).contains("another instance"));
    assert!(fault(Track::Equal, |entry| entry.best *= 1.0001).contains("not the recorded"));
    assert!(
        fault(Track::Region, |entry| entry.bound = 1.01 * entry.best).contains("beats the bound")
    );
    assert!(
        fault(Track::Lifetime, |entry| entry.bound = 0.99 * entry.best).contains("beats the bound")
    );
}

#[test]
fn records_improve_and_never_worsen() {
    let (entry, trusted) = (smallest(Track::Region), joinbench::registry());
    let [poor, best] = ["sink-region", "graph-dp"].map(|planner| results_of(planner, entry));
    // The poor plan comes first, with a weak bound.
    let mut weak = poor.clone();
    weak.records[0].run.lower_bound = Some(1.0);
    let mut records = Records::default();
    records.adopt(&weak, &trusted).unwrap();
    assert!(records.instances[0].best > entry.best && records.beaten_by(&poor).is_empty());
    assert_eq!(records.beaten_by(&best)[0].value, entry.best);

    let changed = records.adopt(&best, &Registry::default()).unwrap();
    assert_eq!((changed[0].best, changed[0].bound), (entry.best, 1.0), "a stranger's bound");
    assert_eq!(records.adopt(&best, &trusted).unwrap()[0].gap(), 0.0);
    weak.records[0].run.cost = Some(2.0);
    assert_eq!(records.adopt(&weak, &trusted).unwrap(), [], "a claimed cost is not believed");

    let folder = tempfile::tempdir().unwrap();
    records.write(folder.path()).unwrap();
    let read = Records::read(folder.path()).unwrap();
    assert_eq!((read.version, &read.instances), (3, &records.instances));
    read.verify(&read.instances[0]).unwrap();
}

#[test]
fn a_late_or_inadmissible_plan_does_not_count_and_the_scoreboard_says_why() {
    let entry = smallest(Track::Region);
    let mut contest = Contest::new(entry.track, Records::built_in());
    contest.instances = vec![entry.clone()];
    let score = |results: &Results| contest.scoreboard(results).planners.remove(0);
    let open = score(&results_of("split", entry));
    assert!(open.solved == 0 && open.remarks[0].ends_with("admits only regions."), "{open:?}");

    let mut late = results_of("graph-dp", entry);
    let run = &mut late.records[0].run;
    run.seconds = 12.0;
    run.trace.truncate(1);
    (run.trace[0].seconds, run.trace[0].cost) = (9.0, 2.0 * entry.best);
    let held = score(&late);
    assert_eq!((held.solved, held.best, held.proven, held.worst_gap), (1, 0, 0, Some(1.0)));
    assert!(held.remarks[0].starts_with("graph-dp overran the time limit on region-"));
    late.records[0].run.trace.clear();
    assert_eq!(score(&late).solved, 0);
}

#[test]
fn an_outside_planner_is_scored_on_a_cluster_and_its_runs_are_reused() {
    let (folder, name) = (tempfile::tempdir().unwrap(), &smallest(Track::Any).name);
    let run = format!(
        "\"$0\" suite run --instances {name} --planners base-station --command copy='cat plan.json' \
         --out out --no-plot"
    );
    let on_a_cluster = format!(
        "\"$0\" suite plan {name} > plan.json; \"$0\" score suite:{name} plan.json; {run} --slurm 1
         cd out/slurm; SLURM_ARRAY_TASK_ID=1 sh array.sbatch; sh merge.sbatch"
    );
    assert!(shell(folder.path(), &on_a_cluster).contains("primal integral"));
    let printed: Value =
        serde_json::from_str(&shell(folder.path(), &format!("{run} --json"))).unwrap();
    let track = &printed["tracks"][0];
    let row = |index: usize| {
        let score = &track["scoreboard"]["planners"][index];
        json!([score["planner"], score["solved"], score["best"], score["worst_gap"]])
    };
    assert_eq!(track["reused"], 2);
    assert_eq!([row(0), row(1)], [json!(["copy", 1, 1, 0.0]), json!(["base-station", 0, 0, null])]);
}

#[test]
fn a_saved_run_of_the_suite_opens_with_its_scoreboard() {
    let sets = ResultSet::read(Path::new("tests/samples/v1/suite")).unwrap();
    let document = sets[0].document();
    let scores = &document["scoreboard"]["planners"];
    assert_eq!((sets[0].command(), &scores[0]["planner"]), ("suite", &json!("graph-dp")));
    assert_eq!((&scores[0]["best"], &scores[1]["solved"]), (&json!(1), &json!(0)));
}
