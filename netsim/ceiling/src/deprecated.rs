//! Released names that better ones have replaced.

use joinbench_model::{Instance, Scenario, Stop};
use joinbench_routing::Router;

use crate::prepared::Prepared;
use crate::{Ceiling, NoCeiling};

/// The ceiling of an instance under the scenario's radio, batteries and idle draw.
///
/// `output` gives the tuples a round of each source of R and of S, in place of the instance's own.
///
/// # Panics
/// If `output` has fewer values than a table has sources.
#[deprecated(note = "use Ceiling::find; the instance knows how busy each source is")]
pub fn ceiling(
    scenario: &Scenario,
    instance: &Instance,
    router: &Router,
    output: Option<&[Vec<f64>; 2]>,
) -> Result<Ceiling, NoCeiling> {
    Ceiling::of(&Prepared::new(scenario, instance, router, output, &Stop::default())?)
}
