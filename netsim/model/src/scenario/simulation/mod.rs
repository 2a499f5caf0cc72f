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

/// A list of texts, such as ids. People write the numeric ones without quotes.
fn texts<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = r#"expected a number, or a text such as "17""#)]
    enum Item {
        Text(String),
        Whole(i64),
        Number(f64),
    }
    let text = |item| match item {
        Item::Text(text) => text,
        Item::Whole(number) => number.to_string(),
        Item::Number(number) => number.to_string(),
    };
    Ok(Option::<Vec<Item>>::deserialize(input)?.map(|all| all.into_iter().map(text).collect()))
}
