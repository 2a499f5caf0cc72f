//! One run, and what can be derived from it.

use std::sync::LazyLock;

use joinbench_records::experiment::Record;
use joinbench_records::{BestKnown, Ending, InstanceRecord, Lifetime, PlaceSummary, Run, Status};

/// The built-in planner that sends every tuple to the sink.
pub const BASE_STATION: &str = "base-station";

const SECONDS_A_DAY: f64 = 86_400.0;

/// Takes the place of a run whose plan is a baseline's, so that no statistic can credit that plan.
static WITHOUT_OWN_PLAN: LazyLock<Run> = LazyLock::new(|| {
    let reason = "the hop tables did not finish within the time limit, so the planner made no plan \
                  of its own";
    Run::unplanned("", Status::TimeLimit, reason)
});

/// A run, with what all the runs on its instance say about the optimum.
pub struct Sample<'a> {
    /// The run as it was saved. Statistics read `run` and `lifetime` instead of its fields.
    pub record: &'a Record,
    /// The planner's own result. It has no plan if a baseline's plan stood in for one.
    pub run: &'a Run,
    /// How long the planner's own plan lasted.
    pub lifetime: Option<&'a Lifetime>,
    /// An index into [`View::planners`](super::View::planners).
    pub planner: usize,
    pub instance: usize,
    /// The runs that share this number count as one observation. It is the seed, or the case where
    /// each case keeps a seed of its own.
    pub unit: u64,
    /// For each swept key, the index of its value.
    pub point: Vec<usize>,
    pub best_known: BestKnown,
}

/// An event that ends a network's life, by one definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    FirstDeath,
    LowYield,
    CutOff,
}

impl Milestone {
    pub const ALL: [Milestone; 3] = [Milestone::FirstDeath, Milestone::LowYield, Milestone::CutOff];

    fn time(self, lifetime: &Lifetime) -> Option<f64> {
        match self {
            Milestone::FirstDeath => lifetime.first_death,
            Milestone::LowYield => lifetime.low_yield,
            Milestone::CutOff => lifetime.cut_off,
        }
    }
}

impl<'a> Sample<'a> {
    pub fn new(
        record: &'a Record,
        planner: usize,
        instance: usize,
        unit: u64,
        point: Vec<usize>,
        best_known: BestKnown,
    ) -> Self {
        let (run, lifetime) = match record.run.is_stand_in() {
            true => (&*WITHOUT_OWN_PLAN, None),
            false => (&record.run, record.lifetime.as_ref()),
        };
        Sample { record, run, lifetime, planner, instance, unit, point, best_known }
    }

    /// The runtime, for runs that gave a plan. A quick failure is not a quick planner.
    pub fn seconds(&self) -> Option<f64> {
        self.run.cost.map(|_| self.run.seconds)
    }

    /// How much more this plan costs than the other. Rounding alone is no difference.
    pub fn excess(&self, other: &Sample) -> Option<f64> {
        let (own, others) = (self.run.cost?, other.run.cost?);
        let is_tie = (own - others).abs() <= BestKnown::TOLERANCE * own.min(others);
        Some(if is_tie { 0.0 } else { own - others })
    }

    /// The excess, in percent of the other's cost. Nothing is a percentage of a free plan.
    pub fn percent_above(&self, other: &Sample) -> Option<f64> {
        match self.excess(other)? {
            0.0 => Some(0.0),
            excess => Some(100.0 * (excess / other.run.cost?)).filter(|p| p.is_finite()),
        }
    }

    /// How far the plan is above the bound on every plan that fits the nodes' memory, in percent.
    pub fn gap(&self) -> Option<f64> {
        self.best_known.gap(self.run).map(|gap| 100.0 * gap)
    }

    /// How far the plan is above the floor, in percent.
    pub fn gap_to_floor(&self) -> Option<f64> {
        self.best_known.gap_to_floor(self.run).map(|gap| 100.0 * gap)
    }

    /// Detours, size and position, each in percent of the best region's cost.
    pub fn cause_percents(&self) -> Option<[f64; 3]> {
        let causes = self.best_known.causes(self.run)?;
        let best = self.best_known.best_cost.filter(|&best| best > 0.0)?;
        // The three are differences of sums, so rounding alone leaves them a little off zero.
        let share = |cause: f64| Some(cause / best).filter(|s| s.abs() > BestKnown::TOLERANCE);
        Some(
            [causes.detours, causes.size, causes.position].map(|c| 100.0 * share(c).unwrap_or(0.0)),
        )
    }

    pub fn lost_results(&self) -> bool {
        self.run.simulated.as_ref().is_some_and(|round| round.results < round.results_central)
    }

    /// Whether both tables' disks and the sink reach the largest component.
    pub fn is_connected(&self) -> bool {
        let InstanceRecord { places, network, scenario, .. } = &self.record.setting;
        // Results without a digest do not say. There, a place that had to move out of radio range
        // to reach a node was cut off.
        let range = scenario["network"]["radius"].as_f64().filter(|_| network.digest.is_none());
        let is_off = |place: &PlaceSummary| place.cut_off || range.is_some_and(|r| place.moved > r);
        ![&places.r, &places.s, &places.sink].into_iter().any(is_off)
    }

    pub fn first_death(&self) -> Option<f64> {
        self.reached(Milestone::FirstDeath)
    }

    /// The round of the milestone, or of the run's end if `max_rounds` came first.
    pub fn reached(&self, milestone: Milestone) -> Option<f64> {
        let lifetime = self.lifetime?;
        let stopped = (lifetime.ending == Ending::MaxRounds).then_some(lifetime.rounds);
        milestone.time(lifetime).or(stopped)
    }

    /// Whether the run ended, for any reason, without the milestone.
    pub fn missed(&self, milestone: Milestone) -> bool {
        self.lifetime.is_some_and(|lifetime| milestone.time(lifetime).is_none())
    }

    /// Whether the network still delivered when the run ended, with the milestone yet to come.
    pub fn outlasted(&self, milestone: Milestone) -> bool {
        let ending = self.lifetime.map(|lifetime| lifetime.ending);
        self.missed(milestone) && matches!(ending, Some(Ending::MaxRounds | Ending::Never))
    }

    /// The round that no plan's first death can pass.
    pub fn ceiling(&self) -> Option<f64> {
        self.record.setting.bounds.ceiling
    }

    /// These rounds in days, if the scenario says how long one takes.
    pub fn days(&self, rounds: f64) -> Option<f64> {
        let seconds = self.record.setting.scenario["energy"]["round_seconds"].as_f64()?;
        Some(rounds * seconds / SECONDS_A_DAY)
    }

    /// Whether both runs had the same setting, nodes, links, sources and sink, whatever their seeds.
    /// The measured hop length and density are left out, since they come from a seeded sample.
    /// Results without a digest go by the network's counts alone.
    pub fn has_same_problem(&self, other: &Sample) -> bool {
        let [own, others] = [self, other].map(|sample| {
            let InstanceRecord { network, places, .. } = &sample.record.setting;
            let nodes = [&places.sink.nodes, &places.r.nodes, &places.s.nodes];
            (&sample.point, &network.digest, [network.connected, network.links], nodes)
        });
        self.record.setting.network.connected > 0 && own == others
    }
}
