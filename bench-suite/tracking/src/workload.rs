//! The commands whose time is tracked.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{Routing, Scenario};

use crate::Error;

pub(crate) const CONNECTED: &str = "network.radius=0.18";
pub(crate) const SHORTEST: &str = "network.radius=0.18 network.routing=shortest";
/// The paper's density and triangle on a quarter of its nodes.
const QUARTER: &str = "network.nodes=2500 network.area=[5,5] network.radius=0.18 \
                       query.s.center=[4.75,0] query.sink=[2.5,4.75]";

/// The paper's density, rates and triangle on a field of `nodes` nodes, at radius 0.18.
/// The triangle shrinks with a field smaller than the paper's, and stays put in a larger one.
pub fn paper_field(nodes: usize, routing: Routing) -> Scenario {
    let mut scenario = Scenario::default();
    let side = (nodes as f64).sqrt() / 10.0;
    let span = side.min(10.0);
    (scenario.network.nodes, scenario.network.area) = (Some(nodes), Some([side, side]));
    (scenario.network.radius, scenario.network.routing) = (0.18, routing);
    scenario.query.s.center = Place::Point(Point::new(0.95 * span, 0.0));
    scenario.query.sink = Place::Point(Point::new(0.5 * span, 0.95 * span));
    scenario
}

/// One command of the program, on a variation of the built-in scenario.
#[derive(Clone, Debug)]
pub struct Workload {
    /// The name of its row in the benchmarks.
    pub name: &'static str,
    pub(crate) arguments: Vec<String>,
}

impl Workload {
    /// `command` is a command line, and `overrides` has the scenario's keys. Spaces separate both.
    pub fn new(name: &'static str, command: &str, overrides: &str) -> Self {
        let words = command.split_whitespace().chain(["--json"]).map(str::to_owned);
        let settings = overrides.split_whitespace().map(|setting| format!("--set={setting}"));
        Workload { name, arguments: words.chain(settings).collect() }
    }

    /// Commands of a fraction of a second, so that many pairs of them can be run. Between them they
    /// have every stage and every planner that searches. This writes their readings into `folder`.
    pub fn short(folder: &Path) -> Result<Vec<Workload>, Error> {
        // The bound for an equality is quick, and a region's planners do the same work under it.
        let equal = |name, command: &str, overrides: &str| {
            Workload::new(name, command, &format!("{overrides} query.predicate=equal"))
        };
        let compare = |planners: &str| format!("compare --no-simulate --planners {planners}");
        let plan = |name, planners, overrides: &str| equal(name, &compare(planners), overrides);
        let tiny = "network.nodes=80 network.radius=2 network.memory=3000 network.routing=shortest";
        let wide = "network.nodes=50000 network.area=[22,22]";
        let lossy = "network.nodes=2500 network.shadowing.sigma=4 energy.metres_per_unit=300";
        let busy = format!("{QUARTER} query.r.tuples=50000 query.s.tuples=50000");
        let small = "network.nodes=450 network.radius=0.9 network.memory=2000";
        let measured = "network.links=suite:cooja.csv network.memory=3000 query.sink=random \
                        query.r.center=random query.r.sources=3 query.s.center=random query.s.sources=3";
        Ok(vec![
            plan("geometric", "heuristic,exhaustive,gradient,variational", SHORTEST),
            plan("barely connected", "graph-dp", "network.radius=0.13"),
            plan("50,000 nodes", "graph-dp", &format!("{SHORTEST} {wide}")),
            plan("lossy links", "graph-dp", lossy),
            plan("80 nodes", "brute-force,ilp", tiny),
            Workload::new("any predicate", &compare("split --work-limit 30000"), QUARTER),
            Workload::new(
                "measured links",
                &compare("split-exact --work-limit 100000000"),
                measured,
            ),
            plan("equality", "partition,ght", QUARTER),
            equal("simulator", "compare --planners centroid", &busy),
            equal("repairs", "lifetime --planners heuristic", QUARTER),
            equal("schedules", "lifetime --planners balanced:starts=3,rotation:batches=2", small),
            Workload::readings("readings", folder, 100_000)?,
        ])
    }

    /// Commands with a target of their own. This writes their readings into `folder`.
    pub fn with_targets(folder: &Path) -> Result<Vec<Workload>, Error> {
        let small = "network.nodes=500 network.seed=430 network.radius=0.96 query.selectivity=1e-6";
        Ok(vec![
            Workload::new("default compare", "compare", ""),
            Workload::new("default compare, 500 nodes", "compare", small),
            Workload::new("split", "compare --planners split", SHORTEST),
            Workload::new("rotation's lifetime", "lifetime --planners rotation", SHORTEST),
            Workload::readings("a million readings", folder, 1_000_000)?,
        ])
    }

    /// An equality join of 100 nodes' temperatures. A million rows take 19 MB.
    fn readings(name: &'static str, folder: &Path, rows: u64) -> Result<Workload, Error> {
        let path = folder.join("readings.csv");
        let mut file = BufWriter::new(File::create(&path)?);
        writeln!(file, "time,node,temperature")?;
        for row in 0..rows {
            let (time, node) = (1_000_000_000 + 30 * (row / 100), row % 100);
            let tenths = 100 + row * row % 887;
            writeln!(file, "{time},{node},{}.{}", tenths / 10, tenths % 10)?;
        }
        file.flush()?;
        let overrides = "network.nodes=100 network.radius=2.5 query.r.radius=5 query.s.radius=5 \
                         query.r.window=100 query.s.window=100 readings.predicate=equal";
        let mut workload = Workload::new(name, "compare --planners graph-dp", overrides);
        workload.arguments.push(format!("--set=readings.file={}", path.display()));
        Ok(workload)
    }
}
