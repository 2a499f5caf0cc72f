//! Tells the binary which commit it was built from, for the provenance of results.

use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=Cargo.toml");
    // A packaged copy may lie inside some other project's checkout.
    if !Path::new(".git").exists() {
        return;
    }
    let head_log = git(&["rev-parse", "--git-path", "logs/HEAD"]).unwrap_or_default();
    let sources =
        ["geometry", "netsim", "solvers", "bench-suite", "plots", "Cargo.lock", &head_log];
    for path in sources.into_iter().filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    if let Some(commit) = git(&["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]) {
        println!("cargo::rustc-env=JOINBENCH_COMMIT={commit}");
    }
}
