//! The paper's O(n^1.5) heuristic (§3.2.5).

#![deny(missing_docs)]

mod mirror;

use joinbench_cost::GeometricModel;
use joinbench_geometry::{Curve, Point, Segment};
use joinbench_model::{Node, Plan, Shape, Table, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use mirror::Mirror;

/// The entries tried between looks at the clock. The best plan is shared only between batches,
/// so the work done does not depend on the threads.
const BATCH: usize = 512;

/// Takes the least size and straight legs, and tries each node as R's entry. S's entry is its
/// mirror image, and the junction is one of √n points on the median from the sink.
///
/// If no such pair of legs fits in the region, both tables enter at the junction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heuristic;

impl Planner for Heuristic {
    fn name(&self) -> &str {
        "heuristic"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&Settings::default(), problem, search)
    }
}

/// What a user may set of [`Heuristic`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The points tried on the median. The paper takes √n.
    pub junctions: Option<u32>,
}

impl Tunable for Heuristic {
    type Settings = Settings;

    const SETTINGS: &[(&str, &str)] =
        &[("junctions", "the points tried on the median, in place of the paper's √n")];

    fn validate(settings: &Settings) -> Result<(), String> {
        settings.junctions.map_or(Ok(()), |count| require_within("junctions", count, 2..=100_000))
    }

    fn plan_with(&self, settings: &Settings, problem: &Problem, search: &Search) -> Outcome {
        let mut best: Option<Candidate> = None;
        for workload in problem.instance.workloads() {
            let scan = Scan::new(problem, workload, settings);
            let found = scan.over_nodes(search, |entry, cutoff| scan.mirrored(entry, cutoff));
            let found =
                found.or_else(|| scan.over_nodes(search, |entry, _| (scan.legless(entry), 1)));
            best = cheaper(best, found);
        }
        best.map_or_else(Outcome::no_room, |best| search.conclude(best.plan()))
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    cost: f64,
    entries: [Point; 2],
    junction: Point,
    workload: Workload,
}

impl Candidate {
    fn plan(&self) -> Plan {
        let legs = self.entries.map(|entry| Curve::Straight(Segment::new(entry, self.junction)));
        Plan::Shape {
            shape: Shape::Quartet { legs, size: self.workload.least_size },
            stored: self.workload.stored,
        }
    }
}

/// The first, among equals.
fn cheaper(first: Option<Candidate>, second: Option<Candidate>) -> Option<Candidate> {
    first.into_iter().chain(second).min_by(|a, b| a.cost.total_cmp(&b.cost))
}

/// The best candidate for one entry, if any, and the count of candidates costed to find it.
type Tried = (Option<Candidate>, u64);

struct Scan<'a> {
    problem: &'a Problem,
    model: &'a GeometricModel,
    workload: Workload,
    mirror: Mirror,
    junctions: u32,
}

impl<'a> Scan<'a> {
    fn new(problem: &'a Problem, workload: Workload, settings: &Settings) -> Self {
        let model = &problem.geometry;
        let mirror = Mirror::new(model.centre(Table::R), model.centre(Table::S));
        let root = (problem.network().node_count() as f64).sqrt().ceil() as u32;
        let junctions = settings.junctions.unwrap_or(root.max(2));
        Scan { problem, model, workload, mirror, junctions }
    }

    fn over_nodes(
        &self,
        search: &Search,
        try_entry: impl Fn(Point, f64) -> Tried + Sync,
    ) -> Option<Candidate> {
        let nodes: Vec<Node> = self.problem.network().nodes().collect();
        let mut best: Option<Candidate> = None;
        for batch in nodes.chunks(BATCH) {
            let cutoff = best.map_or(f64::INFINITY, |best| best.cost);
            let tried =
                batch.par_iter().map(|&node| try_entry(self.problem.instance.offset(node), cutoff));
            let (found, count) = tried.reduce(|| (None, 0), |a, b| (cheaper(a.0, b.0), a.1 + b.1));
            search.count(count);
            if let Some(found) = found.filter(|found| found.cost < cutoff) {
                search.improved(found.plan());
                best = Some(found);
            }
            if search.should_stop() {
                break;
            }
        }
        best
    }

    /// An entry is passed over only when none of its junctions can fit or beat `cutoff`.
    fn mirrored(&self, entry_r: Point, cutoff: f64) -> Tried {
        let [tuples_r, tuples_s] = self.workload.tuples;
        let entry_s = self
            .mirror
            .image(entry_r, self.model.distance(Table::R, entry_r) * tuples_r / tuples_s);
        if entry_r.distance(entry_s) > self.model.leg_allowance(self.workload.least_size) {
            return (None, 1);
        }
        let entries = [entry_r, entry_s];
        let entering = self.entering(entries);
        if entering + self.workload.per_link * (self.workload.least_size - 1) as f64 > cutoff {
            return (None, 1);
        }
        let middle = entry_r.lerp(entry_s, 0.5);
        let junctions = (0..self.junctions)
            .map(|step| middle * (f64::from(step) / f64::from(self.junctions - 1)));
        let best = junctions
            .map(|junction| self.candidate(entries, entering, junction))
            .fold(None, cheaper);
        (best, self.junctions.into())
    }

    fn legless(&self, entry: Point) -> Option<Candidate> {
        self.candidate([entry; 2], self.entering([entry; 2]), entry)
    }

    fn entering(&self, entries: [Point; 2]) -> f64 {
        Table::BOTH
            .iter()
            .zip(entries)
            .map(|(&table, entry)| self.model.entry_cost(&self.workload, table, entry))
            .sum()
    }

    fn candidate(&self, entries: [Point; 2], entering: f64, junction: Point) -> Option<Candidate> {
        let legs = entries.iter().map(|&entry| Segment::new(entry, junction).measure()).sum();
        let region = self.model.region_cost(
            &self.workload,
            legs,
            junction.norm(),
            self.workload.least_size,
        )?;
        Some(Candidate { cost: entering + region, entries, junction, workload: self.workload })
    }
}
