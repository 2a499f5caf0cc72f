//! What no plan can beat, and the checks that no plan does.

use joinbench_model::{Instance, LowerBound, PlanClass, Stop};
use joinbench_planner::Problem;
use joinbench_records::{BestKnown, Bounds, Run};

use crate::RunError;

/// The bounds that need no planner: the floor, and the bound that suits the predicate.
pub(crate) fn of(problem: &Problem, widest: PlanClass, stop: &Stop) -> Bounds {
    let mut bounds = Bounds::default();
    let floor = joinbench_cost::floor_until(&problem.instance, stop);
    let mut bound = LowerBound::new(PlanClass::Unlimited, floor.cost);
    bound.stopped_early = floor.stopped_early;
    bounds.floor = Some(add(&mut bounds, problem, bound));
    if floor.is_weakened {
        let note = "the floor takes nearby sources in groups to save time, so it is lower than it could be";
        bounds.bound_notes.push(note.to_owned());
    }
    if widest == PlanClass::OnePart {
        add_one_part_bound(&mut bounds, problem, stop);
    } else {
        add(&mut bounds, problem, over_pairs(problem, stop));
    }
    bounds
}

/// The bound on plans of any number of parts. Without time for the hop tables it is zero.
fn over_pairs(problem: &Problem, stop: &Stop) -> LowerBound {
    let Some(hops) = problem.watched_hop_tables(|_| !stop.is_due()) else {
        let mut none = LowerBound::new(PlanClass::WithinMemory, 0.0);
        none.stopped_early = true;
        return none;
    };
    joinbench_pairs::pair_bound(&problem.instance, hops, stop)
}

/// Adds the bound on plans of one part.
pub(crate) fn add_one_part_bound(bounds: &mut Bounds, problem: &Problem, stop: &Stop) {
    let bound = joinbench_cost::one_part_bound_until(&problem.instance, &problem.router, stop);
    let cost = add(bounds, problem, bound);
    bounds.one_part_bound = Some(cost.max(bounds.floor.unwrap_or(0.0)));
}

/// Records a bound on the terms that a plan can change, and returns it with any fetch added.
fn add(bounds: &mut Bounds, problem: &Problem, mut bound: LowerBound) -> f64 {
    bound.cost += problem.fetch();
    bounds.lower_bounds.push(bound);
    bound.cost
}

/// Fails if a run costs less than the floor, where the floor holds for it.
///
/// A static region's cost takes the stored table to cross half of the tree. That is too little for
/// a table in place, and can be too little where links or memories are unequal.
pub(crate) fn check_floor(instance: &Instance, bounds: &Bounds, run: &Run) -> Result<(), RunError> {
    let is_even = instance.network.has_unit_costs() && instance.has_equal_memories();
    let holds = !run.is_estimate() || (is_even && !run.is_in_place());
    match run.cost.zip(bounds.floor) {
        Some((cost, floor)) if holds && cost < floor * (1.0 - BestKnown::TOLERANCE) => {
            Err(contradiction(LowerBound::new(PlanClass::Unlimited, floor), None, run))
        }
        _ => Ok(()),
    }
}

/// Fails if one of an instance's runs costs less than a bound on its class, be that the instance's
/// own bound or a planner's.
pub(crate) fn check<'a>(
    bounds: &Bounds,
    runs: impl Iterator<Item = &'a Run> + Clone,
) -> Result<(), RunError> {
    let proven = runs.clone().flat_map(|run| {
        let on_regions = run.lower_bound.map(|cost| LowerBound::new(PlanClass::Region, cost));
        on_regions.into_iter().chain(run.open_bound).map(|bound| (bound, Some(&*run.planner)))
    });
    for (bound, prover) in bounds.on_cost().map(|bound| (bound, None)).chain(proven) {
        if let Some(run) = runs.clone().find(|run| beats(run, bound)) {
            return Err(contradiction(bound, prover, run));
        }
    }
    Ok(())
}

fn beats(run: &Run, bound: LowerBound) -> bool {
    let (is_covered, slack) = match bound.class {
        PlanClass::Region => (run.in_class, BestKnown::TOLERANCE),
        // The other proofs count the true hops of tuples that are routed to an entry.
        class => (
            run.class() <= Some(class) && !run.is_estimate() && !run.is_in_place(),
            BestKnown::QUOTA_ROUNDING,
        ),
    };
    run.cost.is_some_and(|cost| is_covered && cost < bound.cost * (1.0 - slack))
}

fn contradiction(bound: LowerBound, prover: Option<&str>, run: &Run) -> RunError {
    let plans = match bound.class {
        PlanClass::Region => "region",
        PlanClass::OnePart => "plan of one part",
        PlanClass::WithinMemory => "plan that fits memory",
        _ => "plan",
    };
    let (limit, cost) = (bound.cost, run.cost.unwrap_or_default());
    let claim = match prover {
        Some(planner) => format!("{planner} gave a lower bound of {limit} on every {plans}"),
        None => format!("no {plans} can cost less than {limit}"),
    };
    RunError::Contradiction(format!("{claim}, but the plan of {} costs only {cost}", run.planner))
}
