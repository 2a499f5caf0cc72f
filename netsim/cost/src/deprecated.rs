//! Released names that better ones have replaced.

use joinbench_model::{Dataflow, Instance, Placement};
use joinbench_routing::Router;

use crate::{Traffic, traffic};

/// The [`traffic`] of a valid placement.
#[deprecated(note = "use traffic with Dataflow::of_region")]
pub fn expected_traffic(
    instance: &Instance,
    router: &Router,
    placement: &Placement,
) -> Vec<Traffic> {
    traffic(instance, router, &Dataflow::of_region(instance, placement))
}
