use std::collections::HashMap;

use joinbench_plots::{Options, Section, report};
use joinbench_records::experiment::Results;
use joinbench_records::{CostTerms, Ending, Run, Status};

use crate::results::{At, costing, doubling_costs, sweep};

type Row = HashMap<String, String>;

fn file(results: &Results, options: &Options, name: &str) -> String {
    let mut section = Section::new(results, options, "").unwrap();
    section.figures.clear();
    let files = report("", &[section], options).unwrap();
    String::from_utf8(files.into_iter().find(|file| file.name == name).unwrap().bytes).unwrap()
}

pub fn table(results: &Results, options: &Options, name: &str) -> Vec<Row> {
    rows(&joinbench_plots::table(results, options, name).unwrap().csv().unwrap())
}

pub fn rows(csv: &[u8]) -> Vec<Row> {
    csv::Reader::from_reader(csv).deserialize().map(Result::unwrap).collect()
}

pub fn assert_near(row: &Row, column: &str, expected: f64) {
    let found: f64 = row[column].parse().unwrap();
    assert!((found - expected).abs() < 1e-3, "{column} is {found}, not {expected}");
}

/// The first planner costs 100 × seed, and the second 10 more.
fn ten_apart(at: At) -> Run {
    costing(100.0 * at.seed as f64 + 10.0 * at.planner as f64)
}

#[test]
fn pairing_removes_what_the_seeds_share() {
    let (results, options) = (sweep(&["a", "b"], ten_apart), Options::default());
    let summary = table(&results, &options, "summary");
    assert_near(&summary[0], "cost", 200.0);
    assert_near(&summary[0], "cost_high", 300.0);
    let paired = table(&results, &options, "paired");
    for column in ["cost_difference", "cost_difference_low", "cost_difference_high"] {
        assert_near(&paired[0], column, -10.0);
    }
    assert_eq!([&paired[0]["cheaper"], &paired[0]["dearer"]], ["27", "0"]);
}

#[test]
fn a_gap_names_its_reference_which_a_hidden_planner_still_sets() {
    let mut options = Options::default();
    options.planners = vec!["b".into()];
    let cases = [
        (None, "best plan found", 10.0),
        (Some(50.0), "lower bound", 120.0),
        (Some(100.0), "proven optimum", 10.0),
    ];
    for (bound, reference, gap) in cases {
        let results = sweep(&["a", "b"], |at| {
            let mut run = ten_apart(At { seed: 1, ..at });
            run.lower_bound = bound.filter(|_| at.planner == 0);
            run
        });
        let [row] = &table(&results, &options, "summary")[..] else {
            panic!("one planner is shown")
        };
        assert_eq!(row["gap_against"], reference);
        assert_near(row, "gap_percent", gap);
    }
}

#[test]
fn failed_and_timed_out_runs_are_counted() {
    let results = sweep(&["a"], |at| match (at.seed, at.radius) {
        (1, _) => Run::unplanned("", Status::Failed, "crashed"),
        (2, 0) => Run::unplanned("", Status::TimeLimit, "no plan"),
        _ => costing(7.0),
    });
    let row = &table(&results, &Options::default(), "summary")[0];
    assert_eq!(
        ["runs", "failed", "timed_out", "cost_seeds"].map(|column| &row[column]),
        ["27", "9", "3", "2"]
    );
    assert_near(row, "seconds", 0.5);
}

#[test]
fn quadratic_runtime_has_exponent_two() {
    let results = sweep(&["a"], |at| {
        let mut run = costing(1.0);
        run.seconds = at.seed as f64 * 4f64.powi(at.radius as i32);
        run
    });
    assert_near(&table(&results, &Options::default(), "exponents")[0], "exponent_low", 2.0);
}

#[test]
fn planners_that_take_turns_to_be_dear_are_level() {
    let costs = [[1.0, 9.0, 5.0], [9.0, 1.0, 5.0]];
    let results = sweep(&["a", "b"], |at| costing(costs[at.planner][at.seed as usize - 1]));
    assert_near(&table(&results, &Options::default(), "paired")[0], "cost_difference_percent", 0.0);
}

#[test]
fn gaps_are_geometric_means_with_the_median_beside_them() {
    let results = sweep(&["a", "b"], |at| {
        costing(if at.planner == 0 { 1.0 } else { [1.0, 2.0, 32.0][at.seed as usize - 1] })
    });
    let row = &table(&results, &Options::default(), "summary")[1];
    assert_near(row, "gap_percent", 300.0);
    assert_near(row, "gap_median_percent", 100.0);
    assert_near(row, "gap_percent_low", 0.0);
}

#[test]
fn a_percent_difference_has_the_differences_sign_and_stays_above_minus_100() {
    // The first saves much where costs are high, and loses a little where they are low.
    let results = sweep(&["a", "b"], |at| match (at.planner, at.radius) {
        (0, 0) => costing(10.0),
        (_, 0) => costing([20.0, 100.0, 9000.0][at.seed as usize - 1]),
        (0, _) => costing(3.0),
        _ => costing(1.0),
    });
    let row = &table(&results, &Options::default(), "paired")[0];
    assert_near(row, "cost_difference", (16.0 - 3042.0) / 3.0);
    assert_near(row, "cost_difference_percent", 100.0 * (16.0 / 3042.0 - 1.0));
    assert_near(row, "cost_difference_percent_low", 100.0 * (16.0 / 9002.0 - 1.0));
    assert_near(row, "cost_difference_percent_high", 100.0 * (16.0 / 22.0 - 1.0));
}

#[test]
fn pairs_have_wins_a_ratio_and_corrected_p_values() {
    let results = sweep(&["a", "b", "c"], |at| {
        let is_level = at.planner == 1 && at.radius == 0;
        costing(at.seed as f64 * if is_level { 1.0 } else { [1.0, 8.0, 16.0][at.planner] })
    });
    let row = &table(&results, &Options::default(), "paired")[0];
    assert_eq!(["cheaper", "ties", "dearer"].map(|column| &row[column]), ["18", "9", "0"]);
    assert_near(row, "cost_ratio", 0.25);
    // Three seeds agree by chance one time in four, and there are three pairs.
    assert_near(row, "p_value", 0.25);
    assert_near(row, "p_holm", 0.75);
}

#[test]
fn seeds_that_change_nothing_are_one_observation() {
    let on_networks = |digest: fn(u64) -> u64| {
        let mut results = sweep(&["a", "b"], |at| ten_apart(At { seed: 1, ..at }));
        for record in &mut results.records {
            record.setting.network.connected = 9;
            record.setting.network.digest = Some(digest(record.seed).to_string());
        }
        results
    };
    let (fixed, options) = (on_networks(|_| 0), Options::default());
    let row = &table(&fixed, &options, "paired")[0];
    let columns = ["cost_ratio_seeds", "cost_ratio_low", "p_value", "cheaper"];
    assert_eq!(columns.map(|column| &row[column]), ["1", "", "", "9"]);
    assert!(file(&fixed, &options, "tables/summary.md").contains("they are one observation"));
    assert_eq!(table(&on_networks(|seed| seed), &options, "paired")[0]["cost_ratio_seeds"], "3");
}

#[test]
fn a_lifetime_stopped_by_max_rounds_is_a_lower_limit() {
    let mut results = sweep(&["a"], |_| costing(1.0));
    for record in &mut results.records {
        record.setting.bounds.ceiling = Some(800.0);
        record.setting.scenario = serde_json::json!({ "energy": { "round_seconds": 43_200 } });
        let lifetime = record.lifetime.as_mut().unwrap();
        (lifetime.ending, lifetime.rounds) = (Ending::MaxRounds, 400.0);
        lifetime.first_death = [Some(100.0), Some(200.0), None][record.seed as usize - 1];
    }
    let row = &table(&results, &Options::default(), "lifetime")[0];
    assert_near(row, "first_death", 700.0 / 3.0);
    assert_near(row, "first_death_days", 350.0 / 3.0);
    assert_near(row, "share_of_ceiling_percent", 25.0);
    assert_eq!(row["first_death_at_least"], "TRUE");
    assert!(file(&results, &Options::default(), "report.html").contains("It lasts ≥ 233"));
}

/// A base station at 80, a best region at 100, and one at 150 with 30 of detours, over a floor of 50.
fn with_references() -> Results {
    let mut results = sweep(&["base-station", "graph-dp", "heuristic"], |at| {
        let (mut run, mut detours) =
            (costing([80.0, 100.0, 150.0][at.planner]), CostTerms::default());
        detours.route_r = if at.planner == 2 { 30.0 } else { 0.0 };
        (run.in_class, run.detours) = (at.planner > 0, (at.planner > 0).then_some(detours));
        run.base_station = at.planner == 0;
        run
    });
    results.records.iter_mut().for_each(|record| record.setting.bounds.floor = Some(50.0));
    results
}

#[test]
fn the_three_references_and_the_causes_are_tabled() {
    let (results, options) = (with_references(), Options::default());
    let row = &table(&results, &options, "references")[0];
    let columns = ["best_region", "best_plan", "floor", "cheapest"];
    assert_eq!(columns.map(|column| &row[column]), ["100.0", "100.0", "50.0", "base-station"]);
    assert_near(&table(&results, &options, "summary")[2], "gap_to_floor_percent", 200.0);
    let row = &table(&results, &options, "causes")[1];
    assert_near(row, "detours_percent", 30.0);
    assert_near(row, "size_percent", 37.5);
    assert_near(row, "position_percent", -17.5);
}

#[test]
fn the_tabled_causes_add_up_to_the_geometric_mean_gap() {
    let row = &table(&doubling_costs(), &Options::default(), "causes")[1];
    assert_near(row, "detours_percent", 25.0);
    assert_near(row, "size_percent", 75.0);
    assert_near(row, "position_percent", 0.0);
}

#[test]
fn a_reader_gets_the_columns_that_vary_or_those_chosen() {
    let (results, mut options) = (with_references(), Options::default());
    let markdown = file(&results, &options, "tables/summary.md");
    let header = markdown.lines().next().unwrap();
    assert!(header.contains("Gap (%)") && !header.contains("Failed"));
    assert!(markdown.contains("Runs: 27.") && markdown.contains("| base-station† |"));

    options.columns = vec!["failed".into(), "cost".into()];
    options.highlight = Some("Heuristic".into());
    let markdown = file(&results, &options, "tables/summary.md");
    assert!(markdown.starts_with("| Planner | Failed | Cost (tuple-hops) |\n"));
    assert!(markdown.contains("| graph-dp | 0 | 100 |\n| **heuristic** | **0** | **150** |"));
    assert_eq!(table(&results, &options, "summary")[0]["runs"], "27");
    assert_eq!(table(&results, &options, "paired")[0]["planner"], "heuristic");

    options.columns = vec!["gap".into()];
    assert!(report("", &[], &options).unwrap_err().to_string().contains("column gap"));
}

#[test]
fn a_p_value_keeps_its_column_when_it_is_the_same_in_every_row() {
    let results = sweep(&["a", "b", "c"], ten_apart);
    let markdown = file(&results, &Options::default(), "tables/paired.md");
    assert!(markdown.lines().next().unwrap().contains("| p | p (Holm) |"));
}

#[test]
fn the_findings_name_the_winner_within_memory_and_the_largest_cause() {
    let page = file(&with_references(), &Options::default(), "report.html");
    let parts = [
        "most often comes from base-station (with unlimited memory).",
        "Within the nodes&#39; memory, graph-dp is cheapest at 9 of 9 settings.",
        "On average the best plan is within 100% of optimal.",
        "those of heuristic, lose most through the region&#39;s size",
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}
