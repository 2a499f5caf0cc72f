use std::collections::HashMap;

use joinbench_plots::{Options, Section, report};
use joinbench_records::experiment::Results;
use joinbench_records::{Run, Status};

use crate::results::{At, costing, sweep};

type Row = HashMap<String, String>;

fn table(results: &Results, options: &Options, name: &str) -> Vec<Row> {
    let mut section = Section::new(results, options, "").unwrap();
    section.figures.clear();
    let files = report("", &[section], options).unwrap();
    let file = files.iter().find(|file| file.name == format!("tables/{name}.csv")).unwrap();
    csv::Reader::from_reader(&file.bytes[..]).deserialize().map(Result::unwrap).collect()
}

fn assert_near(row: &Row, column: &str, expected: f64) {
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
    assert_near(&summary[0], "cost_high", 200.0 + 4.302653 * 100.0 / 3f64.sqrt());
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
