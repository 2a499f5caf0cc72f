//! Energy, deaths, failures and schedules, against closed forms and the tuple-by-tuple run.

mod ceiling;
mod failures;
mod fields;
mod measured;
mod moves;
#[path = "../open_plans/mod.rs"]
mod open_plans;
mod upgrade;
mod wear;

use std::path::Path;

use joinbench::records::LifetimeComparison;

use crate::fields::{RECEIVE, SEND, assert_near};

#[test]
fn the_command_saves_records_that_read_back_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/readings/line.toml");
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.args(["lifetime", scenario, "--planners", "base-station", "--set", "energy.battery=1"]);
    command.arg("--out").arg(folder.path()).assert().success();
    assert!(folder.path().join("report.html").exists());

    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1/lifetime.json");
    for file in [folder.path().join("lifetime.json"), kept] {
        let record: LifetimeComparison = joinbench::formats::read_record(&file).unwrap();
        let lifetime = record.runs[0].lifetime.as_ref().unwrap();
        // Node 6 relays all seven readings.
        assert_near(lifetime.first_death.unwrap(), 1.0 / (7.0 * (SEND + RECEIVE)), 1e-9);
        assert_eq!((lifetime.load.len(), lifetime.load[5]), (7, 1.0));
    }
}
