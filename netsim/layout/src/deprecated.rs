//! Released names that better ones have replaced.

use joinbench_model::schedule::Shift;
use joinbench_model::{Instance, Plan, RouteFinder};

/// The former name of [`lay_out_shifts`](crate::lay_out_shifts).
#[deprecated(note = "use lay_out_shifts")]
pub fn lay_out_turns(
    instance: &Instance,
    routes: &dyn RouteFinder,
    plan: &Plan,
) -> Option<Vec<Shift>> {
    crate::lay_out_shifts(instance, routes, plan)
}
