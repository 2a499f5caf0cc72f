//! A cost that no plan of one part goes below, and so none that serves any predicate.
//!
//! Three arguments each give such a bound, and each is the best somewhere. `crowding` suits stores
//! that compete for the room near one point, `skeleton` suits stores that lie along the tables'
//! ways, and `exact` searches all plans where the stores are few.

mod budget;
mod crowding;
mod exact;
mod skeleton;
mod terms;
#[cfg(test)]
mod tests;

use joinbench_model::{Instance, LowerBound, PlanClass, Stop};
use joinbench_routing::Router;

use self::budget::Budget;
pub use self::exact::{CostTables, OnePartOptimum, OnePartSearch};
use self::terms::{Distances, Terms};

/// The steps that the two relaxations may take together, which is about a second's work.
const RELAXATION_WORK: u64 = 250_000_000;
/// One of so many of their steps goes to `crowding`, whose steps are slower.
const CROWDING_DIVISOR: u64 = 5;
/// The steps that the exact search may take, which is a fraction of a second's work.
const SEARCH_WORK: u64 = 300_000_000;

/// No open plan of one part costs less, under this routing. Nor does a stream's region.
///
/// This is the cost of [`one_part_bound_until`] with no deadline.
pub fn one_part_bound(instance: &Instance, router: &Router) -> f64 {
    one_part_bound_until(instance, router, &Stop::default()).cost
}

/// Proves a bound on every open plan of one part, and on every region of a stream.
///
/// The floor lets each pair of tuples meet at a node of its own. Without an equality, a tuple must
/// visit every store of the other table and then reach its home, and this bound counts both.
///
/// It has a fixed amount of work. If that runs out or `stop` comes due, the bound still holds and
/// says that it stopped early. It can then lie below the floor.
pub fn one_part_bound_until(instance: &Instance, router: &Router, stop: &Stop) -> LowerBound {
    let (relaxed, _) = relax_one_part(instance, router, RELAXATION_WORK, stop);
    if !OnePartSearch::suits(instance) {
        return relaxed;
    }
    let Some(tables) = CostTables::of(instance, router, stop) else {
        return lower_bound(relaxed.cost, true);
    };
    let search = OnePartSearch::new(instance, &tables).at_least(relaxed.cost);
    search.with_work_limit(SEARCH_WORK).run(stop).bound
}

/// Proves the part of [`one_part_bound_until`] that suits networks of any size, in about
/// `work_limit` steps at most. It also gives the number of steps that it took.
pub fn relax_one_part(
    instance: &Instance,
    router: &Router,
    work_limit: u64,
    stop: &Stop,
) -> (LowerBound, u64) {
    let Some(distances) = Distances::new(instance, router, stop) else {
        return (lower_bound(0.0, true), 0);
    };
    let (workloads, mut least, mut work) =
        (instance.workloads(), lower_bound(f64::INFINITY, false), 0);
    for workload in &workloads {
        let terms = Terms::new(instance, workload.stored, &distances);
        let share = work_limit / workloads.len() as u64;
        let [mut for_crowding, mut for_skeleton] =
            [share / CROWDING_DIVISOR, share - share / CROWDING_DIVISOR]
                .map(|limit| Budget::new(limit, stop));
        let (crowded, spread) = rayon::join(
            || crowding::bound(&terms, &mut for_crowding),
            || skeleton::bound(&terms, router, &mut for_skeleton),
        );
        let best = if crowded.cost > spread.cost { crowded } else { spread };
        least = if best.cost < least.cost { best } else { least };
        work += for_crowding.spent + for_skeleton.spent;
    }
    (lower_bound(least.cost.max(0.0), least.stopped_early || stop.is_due()), work)
}

fn lower_bound(cost: f64, stopped_early: bool) -> LowerBound {
    let mut bound = LowerBound::new(PlanClass::OnePart, cost);
    bound.stopped_early = stopped_early;
    bound
}
