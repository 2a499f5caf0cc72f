use serde::Serialize;

use crate::{CostTerms, Run};

/// What a set of runs on one instance says about its optimum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestKnown {
    /// The cost of the cheapest in-class plan.
    pub best_cost: Option<f64>,
    /// The highest lower bound.
    pub lower_bound: Option<f64>,
    /// The cost of the cheapest plan of any kind that fits the nodes' memory.
    pub best_plan: Option<f64>,
    /// The [`Bounds::floor`](crate::Bounds::floor), if [`with_floor`](Self::with_floor) gave it.
    pub floor: Option<f64>,
    /// The terms of the cheapest in-class plan, and their detours.
    best_terms: Option<(CostTerms, CostTerms)>,
}

/// Why a region costs more than the best one, in tuple-hops. The three add up to the difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Causes {
    /// Routes that cost more than the least, less the same for the best region.
    pub detours: f64,
    /// The difference in the cost of crossing the region.
    pub size: f64,
    /// The rest: where the region lies.
    pub position: f64,
}

impl BestKnown {
    /// Costs this close, relatively, are equal: sums in another order differ by rounding.
    pub const TOLERANCE: f64 = 1e-9;

    /// The best costs and bounds among runs on one instance, without a floor.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run> + Clone) -> BestKnown {
        let in_class = runs.clone().into_iter().filter(|run| run.in_class);
        let within_memory = runs.clone().into_iter().filter(|run| !run.base_station);
        // Among equals, the plan that came with a bound is the reference.
        let best =
            in_class.filter_map(|run| Some((run.cost?, run))).min_by(|(a, one), (b, other)| {
                a.total_cmp(b).then(one.lower_bound.is_none().cmp(&other.lower_bound.is_none()))
            });
        BestKnown {
            best_cost: best.map(|(cost, _)| cost),
            best_plan: within_memory.filter_map(|run| run.cost).reduce(f64::min),
            floor: None,
            best_terms: best.and_then(|(_, run)| run.terms.zip(run.detours)),
            lower_bound: runs.into_iter().filter_map(|run| run.lower_bound).reduce(f64::max),
        }
    }

    /// The same values, on an instance with this floor.
    #[must_use]
    pub fn with_floor(self, floor: Option<f64>) -> BestKnown {
        BestKnown { floor, ..self }
    }

    /// How far a run is above the floor.
    pub fn gap_to_floor(&self, run: &Run) -> Option<f64> {
        gap(run.cost?, self.floor?)
    }

    /// How far a run is above the best region.
    pub fn gap_to_best(&self, run: &Run) -> Option<f64> {
        gap(run.cost?, self.best_cost?)
    }

    /// How far a run is above the highest lower bound on regions.
    pub fn gap_to_bound(&self, run: &Run) -> Option<f64> {
        gap(run.cost?, self.lower_bound?)
    }

    /// `None` unless the run is a region's, and there is a best region to compare it with.
    pub fn causes(&self, run: &Run) -> Option<Causes> {
        let (best, best_detours) = self.best_terms?;
        let detours = run.detours?.total() - best_detours.total();
        let size = run.terms?.spread - best.spread;
        Some(Causes { detours, size, position: run.cost? - self.best_cost? - detours - size })
    }

    /// Adds what is derived for `run` to its JSON.
    pub fn annotate(&self, run: &Run, json: &mut serde_json::Value) {
        json["gap_to_best"] = self.gap_to_best(run).into();
        json["gap_to_bound"] = self.gap_to_bound(run).into();
        json["gap_to_floor"] = self.gap_to_floor(run).into();
        json["causes"] = serde_json::json!(self.causes(run));
    }

    /// How far the best plan may be above the optimum. Negative means that a bound is wrong.
    pub fn open_gap(&self) -> Option<f64> {
        gap(self.best_cost?, self.lower_bound?)
    }

    /// Whether the best region meets the bound.
    pub fn is_proven(&self) -> bool {
        self.open_gap() == Some(0.0)
    }
}

/// cost ÷ reference − 1, or `None` where a positive cost meets a reference of zero.
fn gap(cost: f64, reference: f64) -> Option<f64> {
    if (cost - reference).abs() <= BestKnown::TOLERANCE * reference {
        return Some(0.0);
    }
    (reference > 0.0).then(|| cost / reference - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(cost: f64, in_class: bool, lower_bound: Option<f64>) -> Run {
        Run { cost: Some(cost), in_class, lower_bound, ..Run::default() }
    }

    #[test]
    fn plans_outside_the_class_get_gaps_but_set_no_reference() {
        let runs = [run(50.0, false, None), run(100.0, true, Some(80.0)), run(120.0, true, None)];
        let best_known = BestKnown::of(&runs);
        assert_eq!(best_known.gap_to_best(&runs[0]), Some(-0.5));
        assert_eq!(best_known.gap_to_bound(&runs[2]), Some(0.5));
        assert_eq!((best_known.open_gap(), best_known.is_proven()), (Some(0.25), false));
    }

    #[test]
    fn the_best_plan_fits_the_nodes_memory() {
        let base_station = Run { base_station: true, ..run(10.0, false, None) };
        let runs = [base_station, run(50.0, false, None), run(100.0, true, None)];
        assert_eq!(BestKnown::of(&runs).best_plan, Some(50.0));
    }

    #[test]
    fn a_free_optimum_is_proven_and_gives_no_ratio() {
        let runs = [run(0.0, true, Some(0.0)), run(3.0, true, None)];
        let best_known = BestKnown::of(&runs);
        assert!(best_known.is_proven());
        assert_eq!(best_known.gap_to_best(&runs[1]), None);
    }
}
