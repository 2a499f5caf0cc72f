//! The sections of a scenario that only simulation reads. `docs/simulation.md` describes each key.

mod catalogue;
mod energy;
mod failures;
mod lifetime;
mod readings;

pub use catalogue::CatalogueSpec;
pub use energy::{EnergySpec, Radio};
pub use failures::{FailureEvent, FailuresSpec};
pub use lifetime::{Advance, LifetimeSpec};
pub use readings::{Comparator, ReadingsForm, ReadingsSpec};

use serde::{Deserialize, Deserializer};

use crate::{InputError, Scenario};

pub(super) fn validate(scenario: &Scenario) -> Result<(), InputError> {
    scenario.energy.validate()?;
    scenario.lifetime.validate()?;
    scenario.failures.validate()?;
    scenario.catalogue.as_ref().map_or(Ok(()), CatalogueSpec::validate)?;
    scenario.readings.as_ref().map_or(Ok(()), ReadingsSpec::validate)
}

fn require_range(key: &str, value: f64, least: f64, most: f64) -> Result<(), InputError> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let lower = if least == 0.0 { "0".to_owned() } else { format!("{least:e}") };
    Err(InputError::new(key, format!("{value} is not usable; give {lower} to {most:e}")))
}

/// Ids are text, but people write numeric ones without quotes.
fn node_ids<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = r#"expected a node id, such as "17""#)]
    enum Id {
        Text(String),
        Number(i64),
    }
    let text = |id| match id {
        Id::Text(text) => text,
        Id::Number(number) => number.to_string(),
    };
    Ok(Option::<Vec<Id>>::deserialize(input)?.map(|ids| ids.into_iter().map(text).collect()))
}
