//! Whole commands on which a user once waited. `make bench` times them in the process, and
//! `make bench-targets` through the binary.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use joinbench_formats::read_scenario;
use joinbench_runner::lifetime::lifetime;
use joinbench_runner::{Options, Registry, compare, load};

use crate::Error;

const CONNECTED: &str = "network.radius=0.18";
/// The same field and degree with ten times the nodes, and so ten times the sources.
const CROWDED: &str = "network.nodes=100000 network.radius=0.057";

/// One run of `compare` or `lifetime` on the built-in scenario.
#[derive(Clone, Debug)]
pub struct Workload {
    /// Its row in the benchmarks.
    pub name: &'static str,
    is_lifetime: bool,
    /// The default planners, if empty.
    planners: Vec<String>,
    overrides: Vec<String>,
    time_limit: Option<f64>,
}

impl Workload {
    fn compare(name: &'static str, planners: &str, overrides: &str) -> Self {
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let (planners, overrides) = (words(planners), words(overrides));
        Workload { name, is_lifetime: false, planners, overrides, time_limit: None }
    }

    fn lifetime(name: &'static str, planners: &str, overrides: &str) -> Self {
        Workload { is_lifetime: true, ..Workload::compare(name, planners, overrides) }
    }

    /// Pairs of an ordinary run, and a harder one whose time is a target in terms of the first's.
    pub fn cliffs() -> Vec<[Workload; 2]> {
        let ordinary = Workload::compare("graph-dp", "graph-dp", CONNECTED);
        let crowded = Workload::compare("graph-dp, crowded", "graph-dp", CROWDED);
        let limited =
            Workload { name: "graph-dp, crowded, 0.1 s", time_limit: Some(0.1), ..crowded.clone() };
        let shortest = |field| format!("{field} network.routing=shortest");
        vec![
            [ordinary.clone(), crowded],
            [ordinary, limited],
            [
                Workload::lifetime("heuristic's lifetime", "heuristic", &shortest(CONNECTED)),
                Workload::lifetime(
                    "heuristic's lifetime, crowded",
                    "heuristic",
                    &shortest(CROWDED),
                ),
            ],
            [
                Workload::lifetime("graph-dp's lifetime", "graph-dp", CONNECTED),
                Workload::lifetime("graph-dp's lifetime, dense", "graph-dp", "network.radius=0.5"),
            ],
        ]
    }

    /// Runs with a target of their own. One reads a file, which this writes into `folder`.
    pub fn singles(folder: &Path) -> Result<Vec<Workload>, Error> {
        let small = "network.nodes=500 network.seed=430 network.radius=0.96 query.selectivity=1e-6";
        let shortest = format!("{CONNECTED} network.routing=shortest");
        let mut readings = Workload::compare(
            "a million readings",
            "graph-dp",
            "network.nodes=100 network.radius=2.5 query.r.radius=5 query.s.radius=5 \
             query.r.window=100 query.s.window=100 readings.predicate=equal",
        );
        let file = folder.join("readings.csv");
        std::fs::write(&file, million_readings())?;
        readings.overrides.push(format!("readings.file={}", file.display()));
        Ok(vec![
            Workload::compare("default compare", "", ""),
            Workload::compare("default compare, 500 nodes", "", small),
            Workload::compare("graph-dp, barely connected", "graph-dp", "network.radius=0.13"),
            Workload::compare("split", "split", &shortest),
            Workload::lifetime("rotation's lifetime", "rotation", &shortest),
            readings,
        ])
    }

    /// The command line of the binary.
    pub fn arguments(&self) -> Vec<String> {
        let command = if self.is_lifetime { "lifetime" } else { "compare" };
        let mut arguments = vec![command.to_owned()];
        arguments.extend(self.planners.iter().map(|name| format!("--planners={name}")));
        arguments.extend(self.overrides.iter().map(|setting| format!("--set={setting}")));
        arguments.extend(self.time_limit.map(|seconds| format!("--time-limit={seconds}")));
        arguments
    }

    /// Does the command's work, without its output.
    pub fn run(&self, registry: &Registry) -> Result<(), Error> {
        let loaded = load(read_scenario(None, &self.overrides)?)?;
        let planners = registry.select(&self.planners)?;
        let mut options = Options::default();
        options.time_limit = self.time_limit.map(Duration::from_secs_f64);
        if self.is_lifetime {
            lifetime(&loaded, registry, &planners, &options, &|_| ())?;
        } else {
            compare(&loaded, registry, &planners, &options, &|_| ())?;
        }
        Ok(())
    }
}

/// 100 nodes' temperatures at 10,000 times, in 19 MB.
fn million_readings() -> String {
    let mut text = String::from("time,node,temperature\n");
    for row in 0..1_000_000_u64 {
        let (time, node) = (1_000_000_000 + 30 * (row / 100), row % 100);
        let tenths = 100 + row * row % 887;
        writeln!(text, "{time},{node},{}.{}", tenths / 10, tenths % 10).expect("a string grows");
    }
    text
}
