//! Cliffs: commands that are much slower on a hard field than on an ordinary one.
//!
//! Both runs are made within a minute, so their ratio holds on a machine whose speed drifts.

use std::path::Path;

use crate::workload::{CONNECTED, SHORTEST};
use crate::{Error, Pairs, Usage, Workload};

/// The same area and degree with ten times the nodes, and so ten times the sources.
const CROWDED: &str = "network.nodes=100000 network.radius=0.057";

/// An ordinary command, and a harder one whose CPU time has a target in terms of the first's.
#[derive(Clone, Debug)]
pub struct Cliff {
    ordinary: Workload,
    hard: Workload,
    /// The highest ratio that meets the target. Under a time limit, the seconds matter instead.
    target: Option<f64>,
    /// Whether it takes too long for `make bench`, so that only `make bench-targets` runs it.
    pub is_long: bool,
}

impl Cliff {
    /// Every cliff that `docs/performance.md` lists.
    pub fn all() -> Vec<Cliff> {
        let cliff = |name, command: &str, ordinary: &str, hard: &str, target| Cliff {
            ordinary: Workload::new(name, command, ordinary),
            hard: Workload::new(name, command, hard),
            target,
            is_long: false,
        };
        let long = |cliff| Cliff { is_long: true, ..cliff };
        let crowded = format!("{CROWDED} network.routing=shortest");
        let one_round = |field: &str| format!("{field} lifetime.max_rounds=1");
        let lossy = |nodes, metres| {
            format!(
                "network.nodes={nodes} network.shadowing.sigma=4 energy.metres_per_unit={metres}"
            )
        };
        let (graph_dp, heuristic) =
            ("compare --planners graph-dp", "lifetime --planners heuristic");
        let mut hurried =
            cliff("graph-dp, crowded, in 0.1 s", graph_dp, CONNECTED, CROWDED, Some(5.0));
        hurried.hard.arguments.push("--time-limit=0.1".to_owned());
        let dense = "network.radius=0.57 network.routing=shortest";
        let (ceiling, split) = ("lifetime --planners base-station", "compare --planners split");
        let limited = |command| format!("{command} --time-limit 1");
        vec![
            cliff(
                "the ceiling, crowded",
                ceiling,
                &one_round(SHORTEST),
                &one_round(&crowded),
                Some(15.0),
            ),
            cliff("split, ten times the degree", split, SHORTEST, dense, Some(10.0)),
            cliff(
                "lifetime, crowded, in 1 s",
                &limited(heuristic),
                &one_round(SHORTEST),
                &one_round(&crowded),
                None,
            ),
            cliff(
                "lossy links, crowded, in 1 s",
                &limited(graph_dp),
                &lossy(10_000, 600),
                &lossy(100_000, 1900),
                None,
            ),
            hurried,
            long(cliff("graph-dp, crowded", graph_dp, CONNECTED, CROWDED, Some(30.0))),
            long(cliff("heuristic's lifetime, crowded", heuristic, SHORTEST, &crowded, Some(30.0))),
            long(cliff(
                "graph-dp's lifetime, radius 0.5",
                "lifetime --planners graph-dp",
                CONNECTED,
                "network.radius=0.5",
                Some(8.0),
            )),
        ]
    }

    /// Runs the ordinary command three times and the hard one `repeats` times, and describes their medians.
    pub fn measure(&self, program: &Path, repeats: usize) -> Result<String, Error> {
        let ordinary = Usage::median_of(program, &self.ordinary, 3)?;
        let hard = Usage::median_of(program, &self.hard, repeats)?;
        let ratio = hard.cpu_seconds / ordinary.cpu_seconds;
        let verdict = match self.target {
            Some(target) if ratio > target => format!(", which MISSES the target of {target}x"),
            Some(target) => format!(", within the target of {target}x"),
            None => String::new(),
        };
        let (name, usual) = (self.hard.name, ordinary.cpu_seconds);
        let mut text =
            format!("{name}: {hard}. That is {ratio:.1}x the ordinary {usual:.2} CPU-s{verdict}.");
        // The bounds take much the same time in both commands, which can hide a stage's own cliff.
        let before = ordinary.times(&self.ordinary);
        for (stage, seconds) in hard.times(&self.hard) {
            let usual = before.get(&stage).filter(|&&usual| usual >= Pairs::SHORTEST);
            if let Some(usual) = usual.filter(|_| !stage.ends_with("CPU time")) {
                text += &format!("\n    {stage}: {seconds:.2} s, {:.1}x", seconds / usual);
            }
        }
        Ok(text)
    }
}
