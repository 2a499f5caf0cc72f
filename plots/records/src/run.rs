use serde::{Deserialize, Serialize};

use crate::{Catalogue, LowerBound, Part, RadioMeasures, Shift, Simulated};

/// How a planner's run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The planner's own bound proves that its plan is the best region on this network.
    Optimal,
    /// A valid plan, with no proof.
    Feasible,
    /// Stopped by the limit on time or work, with its best plan so far if it had one.
    TimeLimit,
    /// No plan of the planner's kind exists.
    Infeasible,
    /// The planner did not take on this instance.
    Skipped,
    /// It crashed, or gave no valid plan.
    #[default]
    Failed,
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// One planner on one instance, as the evaluator scored it. Costs are in tuple-hops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The planner's name, with any settings.
    pub planner: String,
    /// How the run ended.
    pub status: Status,
    /// Why there is no plan, or what else a reader should know about this run.
    pub reason: Option<String>,
    /// The planner's own time, with its warm starts and without the shared hop tables.
    pub seconds: f64,
    /// The planner's count of its unit of work. It does not depend on the machine.
    pub evaluations: u64,
    /// The cost in the geometric model, for plans that are shapes.
    pub model_cost: Option<f64>,
    /// The evaluator's score of the plan, if there is one.
    pub cost: Option<f64>,
    /// The parts of `cost`.
    pub terms: Option<CostTerms>,
    /// For a region, the part of each term that least-cost routes would save.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detours: Option<CostTerms>,
    /// The planner proved that no region on this instance costs less.
    pub lower_bound: Option<f64>,
    /// What the planner proved of a class of plans that is wider than the regions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_bound: Option<LowerBound>,
    /// The baseline whose plan stands in for the planner's, if the hop tables ran out of time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan_by: Option<String>,
    /// Whether the plan is one region that both tables enter, so that `lower_bound` holds for it.
    pub in_class: bool,
    /// The tables that the plan stores: `r`, `s` or `both`.
    pub stored: Option<String>,
    /// The ids of the nodes that join.
    pub region: Vec<String>,
    /// Where R enters the region. A table in place and an open plan have no such entry.
    pub entry_r: Option<String>,
    /// Where S enters the region.
    pub entry_s: Option<String>,
    /// Whether the sink joins alone, with unlimited memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub base_station: bool,
    /// Who stores what, and where each table goes, if the plan is open. `region` then lists the stores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// Every shift, if the plan is a schedule. The fields above describe its first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shifts: Vec<Shift>,
    /// The load of every link used, as a mean over the shifts. Only runs that are mapped have it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traffic: Vec<LinkLoad>,
    /// The plan's latency and airtime. A plan whose routes are too long to trace has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radio: Option<RadioMeasures>,
    /// The end of what an outside planner wrote on stderr.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The cheapest plan found so far, over time.
    pub trace: Vec<Improvement>,
    /// What happened in the simulator, if the plan was simulated.
    pub simulated: Option<Simulated>,
    /// The estimates that the plan was made on, if the scenario has a catalogue.
    pub catalogue: Option<Catalogue>,
}

impl Run {
    /// A run without a plan.
    pub fn unplanned(planner: &str, status: Status, reason: impl Into<String>) -> Run {
        Run { planner: planner.to_owned(), status, reason: Some(reason.into()), ..Run::default() }
    }

    /// Whether the plan is a baseline's, which stands in because the hop tables ran out of time.
    /// Nothing that was measured of such a plan may be credited to the run's planner.
    pub fn is_stand_in(&self) -> bool {
        // Older results say so only in the reason.
        let says_so = |reason: &String| reason.starts_with("the hop tables did not finish");
        self.plan_by.is_some() || (self.cost.is_some() && self.reason.as_ref().is_some_and(says_so))
    }

    /// The cost that statistics may credit to the planner: that of a plan that it made itself.
    pub fn own_cost(&self) -> Option<f64> {
        self.cost.filter(|_| !self.is_stand_in())
    }

    /// The plan, or the first of a schedule, without its rounds. `None` if there is no plan.
    pub fn first_shift(&self) -> Option<Shift> {
        let Run { region, entry_r, entry_s, parts, .. } = self;
        Some(Shift {
            rounds: 0.0,
            stored: self.stored.clone()?,
            region: region.clone(),
            entry_r: entry_r.clone(),
            entry_s: entry_s.clone(),
            base_station: self.base_station,
            parts: parts.clone(),
        })
    }
}

/// The terms of Eq. 1. They sum to the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CostTerms {
    /// The cost of routing R to its entry.
    pub route_r: f64,
    /// The cost of routing S to its entry.
    pub route_s: f64,
    /// The cost of crossing the region, or an open plan's trees and the ways to its homes.
    pub spread: f64,
    /// The cost of routing the results to the sink.
    pub results: f64,
    /// The cost of fetching the tuples that have a match, which only a semi-join pays.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub fetch: f64,
}

fn is_zero(cost: &f64) -> bool {
    *cost == 0.0
}

impl CostTerms {
    /// The sum of the terms, which is the plan's cost.
    pub fn total(&self) -> f64 {
        self.route_r + self.route_s + self.spread + self.results + self.fetch
    }
}

/// A link's two ends, as places in the map's list of nodes, and its transmissions a round both ways.
pub type LinkLoad = (usize, usize, f64);

/// The cost of the plan that a planner held at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Improvement {
    /// The time since the planner, or its first warm start, began.
    pub seconds: f64,
    /// The plan's cost, as the evaluator scored it.
    pub cost: f64,
}

impl Improvement {
    /// A plan of this cost, held at this time.
    pub fn new(seconds: f64, cost: f64) -> Self {
        Improvement { seconds, cost }
    }
}
