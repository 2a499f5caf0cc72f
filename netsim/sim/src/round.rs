use joinbench_layout::lay_out;
use joinbench_model::{Instance, Placement, PlacementError, Plan, Scenario, Table};
use joinbench_routing::Router;

use crate::central::Audit;
use crate::courses::{Courses, Way};
use crate::join::Join;
use crate::limits::{MAX_HOPS, MAX_RESULTS, require_within};
use crate::medium::{Lossy, Medium, Perfect};
use crate::topology::Topology;
use crate::{Frames, Pair, SimError, Tuples};

/// Runs plans on one instance.
#[derive(Clone, Copy, Debug)]
pub struct Simulator<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) instance: &'a Instance,
    pub(crate) router: &'a Router,
}

/// What one round of a join did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// By node.
    pub frames: Vec<Frames>,
    /// The results that reached the sink. Each was checked against the central join.
    pub results: u64,
    /// The frames that were given up after their last retry.
    pub dropped: u64,
    /// The nodes that failed.
    pub failed: usize,
}

impl Round {
    pub fn transmissions(&self) -> u64 {
        self.frames.iter().map(|frames| frames.sent).sum()
    }
}

impl<'a> Simulator<'a> {
    /// `router` must be the instance's.
    pub fn new(scenario: &'a Scenario, instance: &'a Instance, router: &'a Router) -> Self {
        Simulator { scenario, instance, router }
    }

    /// Plays one round, tuple by tuple and hop by hop. `observe` sees each result at the sink.
    ///
    /// It is an error if the sink gets a pair that the central join lacks, or if it misses one
    /// although nothing was lost.
    pub fn round(
        &self,
        tuples: &Tuples,
        placement: &Placement,
        observe: impl FnMut(Pair),
    ) -> Result<Round, SimError> {
        self.round_of_plan(tuples, &Plan::Nodes(placement.clone()), observe)
    }

    /// As [`round`](Self::round), but a shape is laid out again if nodes fail during the round.
    pub fn round_of_plan(
        &self,
        tuples: &Tuples,
        plan: &Plan,
        mut observe: impl FnMut(Pair),
    ) -> Result<Round, SimError> {
        let placement = lay_out(self.instance, self.router, plan).ok_or(PlacementError::Empty)?;
        placement.validate(self.instance)?;
        require_within(tuples.results as f64, MAX_RESULTS, "results")?;
        let mut courses = Courses::new(self.instance, self.intact(), &placement)?;
        let failures = &self.scenario.failures;
        require_within(hops(tuples, &courses) * failures.mean_attempts(), MAX_HOPS, "hops")?;

        let mut audit = Audit::new(tuples);
        let mut sink = |prober, pair| {
            audit.receive(prober, pair);
            observe(pair);
        };
        let mut links = Perfect(vec![Frames::default(); self.instance.network.node_count()]);
        let round = if failures.events.iter().any(|event| event.at < 1.0) {
            self.round_with_failures(tuples, plan, sink)?
        } else if failures.link_loss > 0.0 {
            let mut links = Lossy::new(links, failures, self.instance.seed);
            self.play(tuples, &placement, &mut courses, &mut links, &mut sink)?;
            Round { frames: links.inner.0, results: 0, dropped: links.dropped, failed: 0 }
        } else {
            self.play(tuples, &placement, &mut courses, &mut links, &mut sink)?;
            Round { frames: links.0, results: 0, dropped: 0, failed: 0 }
        };
        Ok(Round { results: audit.finish(round.dropped > 0 || round.failed > 0)?, ..round })
    }

    pub(crate) fn intact(&self) -> Topology<'a> {
        Topology { instance: self.instance, router: self.router, kept: None }
    }

    fn play(
        &self,
        tuples: &Tuples,
        placement: &Placement,
        courses: &mut Courses,
        medium: &mut impl Medium,
        sink: &mut impl FnMut(Table, Pair),
    ) -> Result<(), SimError> {
        let mut join = Join::new(self.instance, tuples, placement)?;
        (0..tuples.steps()).try_for_each(|step| {
            join.arrive(tuples.table_at(step, placement.stored()), courses, medium, sink)
        })
    }
}

/// About how many hops a round takes.
fn hops(tuples: &Tuples, courses: &Courses) -> f64 {
    fn mean<'a>(ways: impl ExactSizeIterator<Item = &'a Way>) -> f64 {
        let count = ways.len();
        ways.map(Vec::len).sum::<usize>() as f64 / count as f64
    }
    let of_table = |table: Table| {
        let inbound = mean(courses.inbound[table.index()].iter().map(|(way, _)| way));
        f64::from(tuples.arrivals(table)) * (inbound + courses.members.len() as f64)
    };
    of_table(Table::R) + of_table(Table::S) + tuples.results as f64 * mean(courses.outbound.iter())
}
