//! What `lifetime` says of deaths and of larger batteries, checked by running it again.

use serde_json::Value;

/// R and S each reach the sink along a chain of three relays.
const LINKS: &str = "r,a1 a1,a2 a2,a3 a3,sink s,b1 b1,b2 b2,b3 b3,sink sink,spare";
const SCENARIO: &str = r#"
[network]
links = "links.csv"
resources = "resources.csv"
symmetric = true
memory = 1000
[query]
sink = { node = "sink" }
selectivity = 0.001
r = { nodes = ["r"], tuples = 1000, window = 100 }
s = { nodes = ["s"], tuples = 1000, window = 100 }
[energy]
battery = 1000
"#;

/// The output of `lifetime` when these nodes have twice the battery.
fn lifetime(upgraded: &[&str], flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let links: String = LINKS.split(' ').map(|ends| format!("{ends},1\n")).collect();
    let batteries: String = upgraded.iter().map(|id| format!("{id},2000\n")).collect();
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write("links.csv", format!("src,dst,pdr\n{links}"));
    write("resources.csv", format!("id,battery\nr,5000\ns,5000\n{batteries}"));
    write("scenario.toml", SCENARIO.to_owned());
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.current_dir(folder.path()).args([
        "lifetime",
        "scenario.toml",
        "--planners",
        "rotation",
    ]);
    String::from_utf8(command.args(flags).assert().success().get_output().stdout.clone()).unwrap()
}

fn report(upgraded: &[&str]) -> Value {
    serde_json::from_str(&lifetime(upgraded, &["--json"])).unwrap()
}

fn first_death(report: &Value) -> f64 {
    report["runs"][0]["lifetime"]["first_death"].as_f64().unwrap()
}

#[test]
fn the_whole_tied_set_is_named_and_upgrading_it_gains_what_was_said() {
    let before = report(&[]);
    let named = before["bottleneck"].as_array().unwrap();
    let mut tied: Vec<&str> = named.iter().map(|id| id.as_str().unwrap()).collect();
    tied.sort_unstable();
    assert_eq!(tied, ["a1", "a2", "a3", "b1", "b2", "b3"]);

    let promised = before["upgrade"]["ceiling_within_memory"].as_f64().unwrap();
    let lasted = first_death(&report(&tied));
    assert!((lasted / promised - 1.0).abs() < 0.005, "{lasted} of {promised}");
    assert!((lasted / first_death(&before) - 2.0).abs() < 0.01);
    assert!(first_death(&report(&tied[..3])) < 1.01 * first_death(&before));
}

#[test]
fn the_dead_are_named_with_their_times() {
    // A relay receives and sends 1,000 frames of 45 bytes a round, so all six die together.
    let expected = 1000.0 / (1000.0 * 45.0 * (1.67e-6 + 1.80e-6));
    let report = report(&["a2"]);
    let deaths = report["runs"][0]["lifetime"]["deaths"].as_array().unwrap();
    let mut dead: Vec<&str> = deaths.iter().map(|death| death["node"].as_str().unwrap()).collect();
    dead.sort_unstable();
    assert_eq!(dead, ["a1", "a3", "b1", "b2", "b3"]);
    assert!(
        deaths.iter().all(|death| (death["round"].as_f64().unwrap() / expected - 1.0).abs() < 1e-3)
    );

    let printed = lifetime(&[], &[]);
    for words in ["node a1 at 6,404", "all 6 batteries 2 times as large", "rises by 100%"] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
    assert!(printed.trim_end().ends_with("can last more than 0.1% longer."), "{printed}");
}
