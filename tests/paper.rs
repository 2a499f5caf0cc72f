//! The paper's report through the binary, on made-up costs whose verdicts are known.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use joinbench::records::experiment::{Record, Results};
use joinbench::records::{InstanceRecord, Run, Status};
use joinbench::runner::{paper, sweep};
use tempfile::TempDir;

/// Saves a built-in experiment at its least and greatest selectivity, as if it had been run.
/// `costs` gets the radius, whether the selectivity is the greatest, and the seed, and gives the
/// costs of the paper's four planners.
fn save(folder: &Path, name: &str, costs: impl Fn(f64, bool, u64) -> [f64; 4]) {
    let experiments = paper::experiments_with_seeds(false, Some(3), &joinbench::registry());
    let built_in = experiments.unwrap().into_iter().find(|built_in| built_in.name == name).unwrap();
    let mut outline = built_in.experiment.outline;
    outline.planners = ["naive", "centroid", "heuristic", "exhaustive"].map(String::from).to_vec();
    outline.swept[1].values.retain(|value| *value == 1e-6 || *value == 1e-2);
    let [radii, selectivities] = [0, 1].map(|key| &outline.swept[key]);
    let mut records = Vec::new();
    for (radius, &seed) in
        radii.values.iter().flat_map(|r| outline.seeds.iter().map(move |s| (r, s)))
    {
        for selectivity in &selectivities.values {
            let costs = costs(radius.as_f64().unwrap(), *selectivity == 1e-2, seed);
            for (planner, cost) in outline.planners.iter().zip(costs) {
                let mut run = Run::default();
                (run.planner, run.status) = (planner.clone(), Status::Feasible);
                (run.cost, run.in_class) = (Some(cost), true);
                let mut record = Record::new(InstanceRecord::default(), run, None);
                record.seed = seed;
                record.point.insert(radii.key.clone(), radius.clone());
                record.point.insert(selectivities.key.clone(), selectivity.clone());
                records.push(record);
            }
        }
    }
    sweep::write_results(&folder.join(name), &Results::new(outline, records, None)).unwrap();
}

fn as_claimed(radius: f64, is_selective: bool, _seed: u64) -> [f64; 4] {
    let step = f64::from(u8::from(is_selective));
    [120.0 + 300.0 * step, 200.0 - 300.0 * radius - 20.0 * step, 100.0, 99.0]
}

/// Redraws a folder that has only the experiments that claims are judged on.
fn verdicts(folder: &Path) -> Vec<String> {
    fs::write(folder.join("paper.json"), r#"{ "format": 1, "quick": false }"#).unwrap();
    let mut plot = Command::new(env!("CARGO_BIN_EXE_joinbench"));
    plot.arg("plot")
        .arg(folder)
        .args(["--dpi", "36", "--planners", "heuristic"])
        .assert()
        .success();
    let report = fs::read_to_string(folder.join("report.html")).unwrap();
    let tags = report.split("class=\"verdict\" data-verdict=\"").skip(1);
    tags.map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

#[test]
fn each_experiment_gets_its_own_verdicts() {
    let folder = TempDir::new().unwrap();
    save(folder.path(), paper::TRIANGLE, as_claimed);
    save(folder.path(), paper::SHORTEST, |_, _, _| [90.0, 90.0, 100.0, 50.0]);
    save(folder.path(), paper::LITERAL, |radius, is_selective, seed| {
        let [naive, centroid, heuristic, _] = as_claimed(radius, is_selective, seed);
        [naive, centroid, heuristic, if seed == 2 { 80.0 } else { 99.0 }]
    });
    let literal = ["inconclusive", "reproduced", "reproduced", "reproduced"];
    assert_eq!(
        verdicts(folder.path()),
        [["reproduced"; 4], ["not reproduced"; 4], literal].concat()
    );
}

#[test]
fn plot_refuses_a_saved_number_that_no_run_gives() {
    let folder = TempDir::new().unwrap();
    save(folder.path(), paper::TRIANGLE, |_, _, _| [1.0, 1e308, 1.0, 1.0]);
    let mut plot = Command::new(env!("CARGO_BIN_EXE_joinbench"));
    let refusal = plot.arg("plot").arg(folder.path().join(paper::TRIANGLE)).assert().failure();
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert!(message.contains("cost of \"centroid\" with seed 1 holds 1e308"), "{message}");
}

#[test]
fn the_built_in_experiments_are_valid_and_take_any_count_of_seeds() {
    let seeds = |quick, seeds| {
        let experiments = paper::experiments_with_seeds(quick, seeds, &joinbench::registry());
        experiments.unwrap().into_iter().map(|built_in| built_in.experiment.outline.seeds)
    };
    assert!(seeds(true, None).all(|seeds| seeds == [1]));
    assert!(seeds(true, Some(2)).chain(seeds(false, Some(2))).all(|seeds| seeds == [1, 2]));
    assert!(seeds(false, None).all(|seeds| seeds.len() >= 3));
}
