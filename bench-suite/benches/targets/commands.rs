//! Whole commands, through the binary.

use std::path::Path;

use joinbench_tracking::{Cliff, Usage, Workload};

const PROGRAM: &str = env!("CARGO_BIN_EXE_joinbench");

pub fn singles() {
    let folder = tempfile::tempdir().expect("there is room");
    Workload::with_targets(folder.path())
        .expect("the readings can be written")
        .iter()
        .for_each(report);
}

pub fn cliffs() {
    for cliff in Cliff::all() {
        println!("  {}", cliff.measure(Path::new(PROGRAM), 3).expect("the commands succeed"));
    }
}

pub fn million_nodes() {
    let command = "compare --planners heuristic,graph-dp";
    let million =
        "network.nodes=1000000 network.area=[100,100] network.radius=0.18 network.routing=shortest";
    let spread_out = format!("{million} query.s.center=[95,0] query.sink=[50,95]");
    report(&Workload::new("the paper's triangle", command, million));
    report(&Workload::new("ten times as large", command, &spread_out));
}

fn report(workload: &Workload) {
    let usage = Usage::of(Path::new(PROGRAM), workload, 0).expect("the command succeeds");
    println!("  {}: {usage}", workload.name);
}
