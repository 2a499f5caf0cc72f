//! What no plan can beat, and the checks that no plan does.

use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Class, Instance, Mode};
use joinbench_planner::Problem;
use joinbench_records::{BestKnown, Bounds, Run};

use crate::{Loaded, RunError, Trial};

/// A valid plan's share, and so its quotas, may fall a little short of the whole.
const QUOTA_ROUNDING: f64 = 1e-5;

/// The bounds that hold for plans of every kind.
pub(crate) fn of(loaded: &Loaded) -> Bounds {
    let floor = joinbench_cost::floor(&loaded.problem.instance);
    let mut bounds = Bounds::default();
    bounds.floor = Some(floor.cost);
    if floor.is_weakened {
        let note = "the floor takes nearby sources in groups to save time, so it is lower than it could be";
        bounds.bound_notes.push(note.to_owned());
    }
    bounds
}

/// Fails if a plan costs less than a floor that holds for it.
pub(crate) fn check_floor(
    instance: &Instance,
    bounds: &Bounds,
    trial: &Trial,
) -> Result<(), RunError> {
    let (run, best_known) = (&trial.run, BestKnown::of([]).with_floor(bounds.floor));
    let is_below = best_known.gap_to_floor(run).is_some_and(|gap| gap < 0.0);
    match run.cost.zip(bounds.floor) {
        Some((cost, floor)) if is_below && floor_holds(instance, &trial.turns) => {
            Err(RunError::Contradiction(format!(
                "no plan can cost less than {floor}, but that of {} costs {cost}",
                run.planner
            )))
        }
        _ => Ok(()),
    }
}

/// A static region's cost takes the stored table to cross half of the tree. That is too little for
/// a table in place, and can be where links or memories are unequal.
fn floor_holds(instance: &Instance, shifts: &[Shift]) -> bool {
    let is_even = instance.network.has_unit_costs() && instance.has_equal_memories();
    let mut regions = shifts.iter().filter_map(|shift| shift.arrangement.placement());
    instance.query.mode == Mode::Stream
        || regions.all(|region| {
            region.class() == Class::BaseStation || (region.class() == Class::InNetwork && is_even)
        })
}

/// Adds the bound on plans of one part, if there is an open one to measure by it, and fails if a
/// plan of that class costs less.
pub(crate) fn add_one_part_bound(
    Problem { instance, router, .. }: &Problem,
    bounds: &mut Bounds,
    trials: &[Trial],
) -> Result<(), RunError> {
    let is_covered = |shift: &Shift| match &shift.arrangement {
        Arrangement::Open(plan) => plan.parts.len() == 1,
        Arrangement::Region(region) => {
            instance.query.mode == Mode::Stream && region.class() == Class::InNetwork
        }
    };
    let covered = || trials.iter().filter(|trial| trial.turns.iter().all(is_covered));
    if covered().flat_map(|trial| &trial.turns).all(|shift| shift.arrangement.placement().is_some())
    {
        return Ok(());
    }
    let bound = joinbench_cost::one_part_bound(instance, router).max(bounds.floor.unwrap_or(0.0));
    bounds.one_part_bound = Some(bound);
    let mut costs = covered().filter_map(|trial| Some((&trial.run.planner, trial.run.cost?)));
    match costs.find(|&(_, cost)| cost < bound * (1.0 - QUOTA_ROUNDING)) {
        Some((planner, cost)) => Err(RunError::Contradiction(format!(
            "no plan of one part can cost less than {bound}, but that of {planner} costs {cost}"
        ))),
        None => Ok(()),
    }
}

/// Fails if any lower bound exceeds the cost of an in-class plan on the same instance.
pub(crate) fn check_lower_bounds<'a>(
    runs: impl Iterator<Item = &'a Run> + Clone,
) -> Result<(), RunError> {
    let best_known = BestKnown::of(runs.clone());
    let (Some(bound), Some(cost)) = (best_known.lower_bound, best_known.best_cost) else {
        return Ok(());
    };
    if best_known.open_gap().is_none_or(|gap| gap >= 0.0) {
        return Ok(());
    }
    let who = |did: &dyn Fn(&Run) -> bool| {
        runs.clone().find(|run| did(run)).map_or("", |run| &run.planner)
    };
    Err(RunError::Contradiction(format!(
        "{} gave a lower bound of {bound}, but the plan of {} costs only {cost}",
        who(&|run| run.lower_bound == Some(bound)),
        who(&|run| run.in_class && run.cost == Some(cost)),
    )))
}
