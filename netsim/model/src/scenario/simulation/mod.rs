//! The sections of a scenario that only simulation reads. `docs/simulation.md` describes each key.

mod catalogue;
mod energy;
mod failures;
mod lifetime;
mod readings;

pub use catalogue::CatalogueSpec;
pub use energy::{EnergySpec, HopJoules, Radio};
pub use failures::{Delivery, FailureEvent, FailuresSpec};
pub use lifetime::{Advance, LifetimeSpec};
pub use readings::{Comparator, ReadingsForm, ReadingsSpec};

use super::values::{require_range, texts};
use crate::{InputError, Scenario};

pub(super) fn validate(scenario: &Scenario) -> Result<(), InputError> {
    scenario.energy.validate()?;
    scenario.lifetime.validate()?;
    scenario.failures.validate()?;
    scenario.catalogue.as_ref().map_or(Ok(()), CatalogueSpec::validate)?;
    scenario.readings.as_ref().map_or(Ok(()), ReadingsSpec::validate)
}
