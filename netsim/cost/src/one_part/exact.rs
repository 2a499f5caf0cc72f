//! The best plan of one part, by branch and bound over its stores.
//!
//! Once the stores and their quotas are chosen, the two trees are independent, and `steiner` prices
//! each exactly. `choice` holds the stores chosen so far, `lookahead` bounds the rest, and
//! `branching` explores every choice whose bound is within a ceiling. The ceiling is raised from
//! pass to pass, so that a search which is stopped has still proven the last one.

mod branching;
mod choice;
mod lookahead;
mod steiner;
mod tables;

use joinbench_model::{Instance, LowerBound, OpenPlan, Stop, Workload};

use self::branching::{Branching, Pass};
use self::choice::Choice;
pub use self::tables::CostTables;
use super::{Budget, lower_bound};

/// The tables of the trees double with each store, and the time to fill them triples.
const MAX_STORES: usize = 14;
/// With the most stores, the tables for so many nodes take 260 MB.
const MAX_NODES: usize = 500;
/// A plan must save this share of the cost to count as cheaper, so that rounding breaks no tie.
const TOLERANCE: f64 = 1e-10;
/// The first ceiling lies this share above the first bound.
const FIRST_STEP: f64 = 0.005;
/// The step is adjusted to make each pass take between these multiples of the last one's work.
const GROWTH: [u64; 2] = [2, 5];

/// An exact search among the open plans of one part, for joins that need few stores.
///
/// Its time grows exponentially with the number of stores.
#[derive(Clone, Copy, Debug)]
pub struct OnePartSearch<'a> {
    instance: &'a Instance,
    tables: &'a CostTables,
    known: f64,
    cutoff: f64,
    work_limit: u64,
}

/// What a [`OnePartSearch`] found and proved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OnePartOptimum {
    /// The cheapest plan that was found below the cutoff, with its cost.
    pub plan: Option<(OpenPlan, f64)>,
    /// No plan of one part costs less. Unless the search stopped early, this is the cost of `plan`,
    /// or the cutoff if there is no cheaper plan.
    pub bound: LowerBound,
    /// The steps that were taken. A step is about one addition and one comparison.
    pub work: u64,
}

impl<'a> OnePartSearch<'a> {
    /// Whether the search can hope for a proof: the network has at most 500 nodes, and 14 stores
    /// have room for the join. A node that stores both tables counts twice.
    ///
    /// The search never enters a plan with more stores. If its bounds cannot rule out all of those,
    /// it stops early.
    pub fn suits(instance: &Instance) -> bool {
        let has_few_stores = |workload: &Workload| workload.least_size <= MAX_STORES;
        instance.network.node_count() <= MAX_NODES
            && instance.workloads().iter().any(has_few_stores)
    }

    /// Prepares a search without limits, at the costs in `tables`, which must be of this instance.
    ///
    /// A way home is priced from the node of the tree that `tables` makes cheapest.
    pub fn new(instance: &'a Instance, tables: &'a CostTables) -> Self {
        OnePartSearch { instance, tables, known: 0.0, cutoff: f64::INFINITY, work_limit: u64::MAX }
    }

    /// Looks only for plans that cost less than `cutoff`, such as the cost of a known plan.
    #[must_use]
    pub fn below(self, cutoff: f64) -> Self {
        OnePartSearch { cutoff, ..self }
    }

    /// Starts from a bound that is already proven, which saves the passes below it.
    #[must_use]
    pub fn at_least(self, known: f64) -> Self {
        OnePartSearch { known, ..self }
    }

    /// Stops after about this many steps.
    #[must_use]
    pub fn with_work_limit(self, work_limit: u64) -> Self {
        OnePartSearch { work_limit, ..self }
    }

    /// Searches until it has a proof, its work runs out or `stop` is due.
    pub fn run(&self, stop: &Stop) -> OnePartOptimum {
        let mut budget = Budget::new(self.work_limit, stop);
        let (mut proven, mut step, mut last_work) = (self.known, FIRST_STEP, 0u64);
        let (mut plan, mut least) = (None, self.cutoff);
        while proven <= just_below(least) {
            let ceiling = (proven * (1.0 + step)).min(just_below(least));
            let mut pass =
                Pass { ceiling, least_cut: f64::INFINITY, least_left: f64::INFINITY, best: None };
            let before = budget.spent;
            let is_complete = self.pass(&mut pass, &mut budget).is_some();
            plan = pass.best;
            least = plan.as_ref().map_or(least, |(_, cost)| *cost);
            if is_complete {
                proven = proven.max(pass.least_cut.min(pass.least_left).min(least));
            }
            if !is_complete || pass.least_left.is_finite() {
                break;
            }
            let work = budget.spent - before;
            if work < last_work.saturating_mul(GROWTH[0]) {
                step *= 2.0;
            } else if work > last_work.saturating_mul(GROWTH[1]) && last_work > 0 {
                step /= 2.0;
            }
            last_work = work;
        }
        let is_proof = proven > just_below(least);
        let bound = lower_bound(if is_proof { least } else { proven }, !is_proof);
        OnePartOptimum { plan, bound, work: budget.spent }
    }

    fn pass(&self, pass: &mut Pass, budget: &mut Budget) -> Option<()> {
        let nodes = self.instance.network.nodes();
        let (zones, is_open) =
            ([0; 2].map(|_| nodes.clone().collect()), [0; 2].map(|_| vec![true; nodes.len()]));
        self.instance.workloads().iter().try_for_each(|workload| {
            let choice = Choice::new(self.instance, self.tables, workload.stored);
            Branching { choice, pass, budget }.explore(&zones, &is_open)
        })
    }
}

/// The highest cost that counts as less than `cost`.
fn just_below(cost: f64) -> f64 {
    (cost * (1.0 - TOLERANCE)).next_down()
}
