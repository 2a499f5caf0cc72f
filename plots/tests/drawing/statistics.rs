//! Results that once gave a false p-value or a false credit.

use joinbench_plots::{Options, runs_csv};
use joinbench_records::Status;
use joinbench_records::experiment::{CASE, Results};
use serde_json::Value;

use crate::figures::rekeyed;
use crate::results::{At, costing, sweep};
use crate::tables::{assert_near, rows, table};

/// A sweep whose seeds give the networks that `network` numbers. As in real runs, the measured hop
/// length differs with the seed even where the network does not.
fn on_networks(cost: fn(At) -> f64, network: fn(usize, u64) -> u64) -> Results {
    let mut results = sweep(&["a", "b"], |at| costing(cost(at)));
    for record in &mut results.records {
        let summary = &mut record.setting.network;
        (summary.connected, summary.hop_length) = (9, record.seed as f64);
        summary.digest = Some(network(summary.nodes, record.seed).to_string());
    }
    results
}

fn wins_and_p(results: &Results) -> [String; 2] {
    let row = &table(results, &Options::default(), "paired")[0];
    ["cheaper", "p_value"].map(|column| row[column].clone())
}

#[test]
fn a_fixed_network_is_one_observation_whatever_was_measured_on_it() {
    let mut results = on_networks(|at| 1.0 + at.planner as f64, |_, _| 0);
    assert_eq!(wins_and_p(&results), ["9", ""]);

    // One run that failed makes its seed no different from the others.
    results.records[13].run.cost = None;
    assert_eq!(wins_and_p(&results), ["9", ""]);
    assert_eq!(table(&results, &Options::default(), "summary")[0]["cost_seeds"], "1");

    results.records.iter_mut().for_each(|record| record.setting.network.digest = None);
    assert_eq!(wins_and_p(&results), ["9", ""]);
}

#[test]
fn a_fixed_network_among_generated_ones_is_counted_once() {
    // The planners differ only at the first radius, whose network is a file.
    let cost = |at: At| if at.radius == 0 { 1.0 + at.planner as f64 } else { at.seed as f64 };
    let results = on_networks(cost, |nodes, seed| if nodes == 100 { 0 } else { seed });
    assert_eq!(wins_and_p(&results), ["3", "1.0"]);
}

#[test]
fn seeds_that_move_the_sink_are_observations_of_their_own() {
    let mut results = on_networks(|at| 1.0 + at.planner as f64, |_, _| 0);
    for record in &mut results.records {
        record.setting.places.sink.nodes = vec![record.seed.to_string()];
    }
    assert_eq!(wins_and_p(&results), ["27", "0.25"]);
}

#[test]
fn swapping_the_planners_keeps_the_p_value_and_inverts_the_ratio() {
    for (low, high) in [(9300.0, 9700.0), (3.0, 7.0), (0.1, 0.3), (0.0, 1.0)] {
        // The ratios are r, 1/r and r, so all three ranks are shared and p is 1.
        let costs = [[low, 3.0 * high, 7.0 * low], [high, 3.0 * low, 7.0 * high]];
        let results = sweep(&["a", "b"], |at| costing(costs[at.planner][at.seed as usize - 1]));
        let [first, second] = ["a", "b"].map(|name| {
            let mut options = Options::default();
            options.highlight = Some(name.to_owned());
            table(&results, &options, "paired").remove(0)
        });
        assert_eq!([&first["p_value"], &second["p_value"]], ["1.0"; 2], "{low} and {high}");
        match first["cost_ratio"].parse::<f64>() {
            Ok(ratio) => assert_near(&second, "cost_ratio", ratio.recip()),
            Err(_) => assert_eq!(second["cost_ratio"], ""),
        }
    }
}

#[test]
fn a_baselines_plan_is_not_credited_to_the_planner_that_ran_out_of_time() {
    let results = sweep(&["graph-dp", "naive"], |at| {
        let mut run = costing([100.0, 200.0][at.planner]);
        if at.planner == 0 && at.seed == 1 {
            (run.status, run.plan_by) = (Status::TimeLimit, Some("centroid".into()));
            run.cost = Some(900.0);
        }
        run
    });
    let options = Options::default();
    let summary = &table(&results, &options, "summary")[0];
    assert_eq!(["cost", "timed_out"].map(|column| &summary[column]), ["100.0", "9"]);
    assert_eq!(table(&results, &options, "paired")[0]["dearer"], "0");
    assert_eq!(table(&results, &options, "lifetime")[0]["first_death_seeds"], "2");
    let run = &rows(&runs_csv(&results).unwrap())[0];
    let columns = ["planner", "cost", "first_death", "stand_in_cost"];
    assert_eq!(columns.map(|column| &run[column]), ["graph-dp", "", "", "900.0"]);
}

#[test]
fn each_claim_of_optimality_in_the_runs_says_what_it_is_about() {
    let mut results = sweep(&["graph-dp", "naive"], |at| {
        let mut run = costing([100.0, 200.0][at.planner]);
        run.lower_bound = Some(100.0).filter(|_| at.planner == 0);
        run
    });
    for record in &mut results.records {
        record.setting.bounds.floor = Some(if record.seed == 1 { 80.0 } else { 100.0 });
    }
    let runs = rows(&runs_csv(&results).unwrap());
    let columns = ["proven_optimal", "this_plan_is_best_region", "this_plan_is_optimal", "gap"];
    assert_eq!(columns.map(|column| &runs[0][column]), ["TRUE", "TRUE", "FALSE", "0.25"]);
    assert_eq!(columns.map(|column| &runs[1][column]), ["TRUE", "FALSE", "FALSE", "1.5"]);
    assert_eq!(columns.map(|column| &runs[2][column]), ["TRUE", "TRUE", "TRUE", "0.0"]);
}

#[test]
fn cases_with_seeds_of_their_own_weigh_the_same_even_if_two_share_a_seed() {
    let results = sweep(&["a"], |at| costing([10.0, 20.0, 90.0][at.radius]));
    let mut results = rekeyed(results, CASE, ["x", "y", "z"].map(Value::from));
    results.records.retain(|record| record.seed == if record.point[CASE] == "z" { 2 } else { 1 });
    (results.outline.seeds, results.outline.example_seed) = (vec![1, 2], Some(1));
    let summary = &table(&results, &Options::default(), "summary")[0];
    assert_eq!(["cost", "cost_seeds"].map(|column| &summary[column]), ["40.0", "3"]);
}
