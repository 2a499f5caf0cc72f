use serde::Serialize;

use crate::experiment::Record;
use crate::{CostTerms, InstanceRecord, PlanClass, Run};

/// What a set of runs on one instance says about its optimum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestKnown {
    /// The best proven lower bound on every plan that fits the nodes' memory, under the scenario's
    /// routing and predicate.
    pub bound: Option<f64>,
    /// Whether a limit ended a proof early, so that `bound` holds but might be raised.
    pub bound_stopped_early: bool,
    /// The cost of the cheapest region.
    pub best_cost: Option<f64>,
    /// The highest lower bound on regions.
    pub lower_bound: Option<f64>,
    /// The cost of the cheapest plan of any kind that fits the nodes' memory.
    pub best_plan: Option<f64>,
    /// The [`Bounds::floor`](crate::Bounds::floor), if it is known.
    pub floor: Option<f64>,
    /// The terms of the cheapest region, and their detours.
    best_terms: Option<(CostTerms, CostTerms)>,
}

/// Why a region costs more than the best one, in tuple-hops. The three add up to the difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Causes {
    /// How much more this region loses to detours than the best region does.
    pub detours: f64,
    /// The difference in the cost of crossing the region.
    pub size: f64,
    /// The rest: where the region lies.
    pub position: f64,
}

impl BestKnown {
    /// Costs this close, relatively, are equal: sums in another order differ by rounding.
    pub const TOLERANCE: f64 = 1e-9;

    /// A valid plan's shares, and so its quotas, may fall a little short of the whole. Its cost may
    /// therefore be this far below a bound, relatively, and still count as meeting it.
    pub const QUOTA_ROUNDING: f64 = 1e-5;

    /// What an instance's own bounds and the runs on it say about its optimum.
    pub fn on<'a>(
        instance: &InstanceRecord,
        runs: impl IntoIterator<Item = &'a Run> + Clone,
    ) -> BestKnown {
        BestKnown::of(runs.clone()).with_bounds([instance], runs)
    }

    /// What a sweep's records of one instance say about its optimum. They may have been made at
    /// different times, so the bounds of each one count.
    pub fn of_records<'a>(records: impl IntoIterator<Item = &'a Record> + Clone) -> BestKnown {
        let records: Vec<&Record> = records.into_iter().collect();
        let runs = records.iter().map(|record| &record.run);
        BestKnown::of(runs.clone()).with_bounds(records.iter().map(|record| &record.setting), runs)
    }

    fn with_bounds<'a, 'b>(
        mut self,
        instances: impl IntoIterator<Item = &'b InstanceRecord>,
        runs: impl IntoIterator<Item = &'a Run>,
    ) -> BestKnown {
        let (mut bounds, mut widest) = (Vec::new(), PlanClass::OnePart);
        for instance in instances {
            bounds.extend(instance.bounds.on_cost());
            widest = widest.max(instance.widest_class());
            self.floor = self.floor.into_iter().chain(instance.bounds.floor).reduce(f64::max);
        }
        let runs: Vec<&Run> = runs.into_iter().collect();
        bounds.extend(runs.iter().filter_map(|run| run.open_bound));
        let measured = runs.iter().filter(|run| run.fits_memory() && !run.is_estimate());
        // Every proof but the floor's routes a table to an entry, and a table in place has none.
        // Such a plan is seldom cheap, but where it beats a bound, that bound does not cover all.
        let in_place = measured.clone().filter(|run| run.is_in_place()).filter_map(|run| run.cost);
        let in_place = in_place.fold(f64::INFINITY, f64::min) * (1.0 + Self::QUOTA_ROUNDING);
        bounds.retain(|bound| bound.class >= widest && bound.cost <= in_place);
        self.bound = bounds.iter().map(|bound| bound.cost).reduce(f64::max);
        self.bound_stopped_early = bounds.iter().any(|bound| bound.stopped_early)
            && !measured.clone().any(|run| self.is_optimal(run));
        self
    }

    /// The best costs among runs on one instance, and their bound on regions. It has no floor and no
    /// `bound`, which [`BestKnown::on`] adds.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run> + Clone) -> BestKnown {
        let in_class = runs.clone().into_iter().filter(|run| run.in_class);
        let within_memory = runs.clone().into_iter().filter(|run| run.fits_memory());
        // Among equals, the plan that came with a bound is the reference.
        let best =
            in_class.filter_map(|run| Some((run.cost?, run))).min_by(|(a, one), (b, other)| {
                a.total_cmp(b).then(one.lower_bound.is_none().cmp(&other.lower_bound.is_none()))
            });
        BestKnown {
            bound: None,
            bound_stopped_early: false,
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
        BestKnown { floor, bound: self.bound.into_iter().chain(floor).reduce(f64::max), ..self }
    }

    /// How far a run may be above the optimum: its cost ÷ [`bound`](Self::bound) − 1. It is `None`
    /// for a plan that needs the base station's memory, and for one whose cost is an estimate.
    pub fn gap(&self, run: &Run) -> Option<f64> {
        let cost = run.own_cost().filter(|_| run.fits_memory() && !run.is_estimate())?;
        let gap = gap(cost, self.bound?)?;
        Some(if (-Self::QUOTA_ROUNDING..0.0).contains(&gap) { 0.0 } else { gap })
    }

    /// Whether a run meets [`bound`](Self::bound), so that no plan within memory costs less.
    pub fn is_optimal(&self, run: &Run) -> bool {
        self.gap(run) == Some(0.0)
    }

    /// How far a run is above the floor.
    pub fn gap_to_floor(&self, run: &Run) -> Option<f64> {
        gap(run.own_cost()?, self.floor?)
    }

    /// How far a run is above the best region.
    pub fn gap_to_best(&self, run: &Run) -> Option<f64> {
        gap(run.own_cost()?, self.best_cost?)
    }

    /// How far a run is above the highest lower bound on regions.
    pub fn gap_to_bound(&self, run: &Run) -> Option<f64> {
        gap(run.own_cost()?, self.lower_bound?)
    }

    /// Why a run's region costs more than the best one. It is `None` for any other kind of plan.
    pub fn causes(&self, run: &Run) -> Option<Causes> {
        let (best, best_detours) = self.best_terms?;
        let detours = run.detours?.total() - best_detours.total();
        let size = run.terms?.spread - best.spread;
        Some(Causes { detours, size, position: run.own_cost()? - self.best_cost? - detours - size })
    }

    /// Adds what is derived for `run` to its JSON.
    pub fn annotate(&self, run: &Run, json: &mut serde_json::Value) {
        json["class"] = serde_json::json!(run.class());
        json["gap"] = self.gap(run).into();
        json["gap_to_best"] = self.gap_to_best(run).into();
        json["gap_to_bound"] = self.gap_to_bound(run).into();
        json["gap_to_floor"] = self.gap_to_floor(run).into();
        json["causes"] = serde_json::json!(self.causes(run));
    }

    /// The JSON of a comparison of `runs`, with all that is derived for it.
    pub(crate) fn annotated<'a>(
        &self,
        mut json: serde_json::Value,
        runs: impl IntoIterator<Item = &'a Run>,
    ) -> serde_json::Value {
        json["lower_bound"] = self.lower_bound.into();
        self.annotate_instance(&mut json);
        for (index, run) in runs.into_iter().enumerate() {
            self.annotate(run, &mut json["runs"][index]);
        }
        json
    }

    /// Adds what is derived for the whole instance to its JSON.
    pub fn annotate_instance(&self, json: &mut serde_json::Value) {
        json["bound"] = self.bound.into();
        json["bound_stopped_early"] = self.bound_stopped_early.into();
        json["proven_optimal"] = self.is_proven().into();
    }

    /// How far the cheapest region found may be above the best region that exists. It is negative
    /// only if a bound is wrong.
    pub fn open_gap(&self) -> Option<f64> {
        gap(self.best_cost?, self.lower_bound?)
    }

    /// Whether the cheapest region found meets the bound on regions.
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
mod tests;
