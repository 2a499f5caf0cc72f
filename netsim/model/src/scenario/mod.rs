//! What a user writes in a scenario file. `docs/scenario.md` describes each key.

mod field;
mod network;
mod query;
mod simulation;

use serde::{Deserialize, Serialize};

pub use field::*;
pub use network::{NetworkSpec, Routing};
pub use query::{Mode, Place, QuerySpec, TableSpec};
pub use simulation::*;

use crate::InputError;
use crate::limits::{MAX_LENGTH, MIN_RADIUS};

/// A network and a join over it. The default is the paper's (§5.1).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scenario {
    pub network: NetworkSpec,
    pub query: QuerySpec,
    #[serde(default)]
    pub model: ModelSpec,
    #[serde(default)]
    pub energy: EnergySpec,
    #[serde(default)]
    pub lifetime: LifetimeSpec,
    #[serde(default)]
    pub failures: FailuresSpec,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalogue: Option<CatalogueSpec>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub readings: Option<ReadingsSpec>,
}

impl Scenario {
    /// Checks every value that can be judged without the nodes' positions.
    pub fn validate(&self) -> Result<(), InputError> {
        self.network.validate()?;
        self.query.validate()?;
        self.model.validate()?;
        simulation::validate(self)
    }
}

/// The geometric model's constants. Those left out are measured on the network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hop_length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density: Option<f64>,
}

impl ModelSpec {
    fn validate(&self) -> Result<(), InputError> {
        self.hop_length.map_or(Ok(()), |length| require_length("model.hop_length", length))?;
        self.density.map_or(Ok(()), |density| require_positive("model.density", density))
    }
}

pub(crate) fn require_positive(key: &str, value: f64) -> Result<(), InputError> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(InputError::new(key, format!("{value} is not usable; give a finite number above zero")))
}

pub(crate) fn require_length(key: &str, value: f64) -> Result<(), InputError> {
    require_positive(key, value)?;
    if (MIN_RADIUS..=MAX_LENGTH).contains(&value) {
        return Ok(());
    }
    let range = format!("{MIN_RADIUS:e} to {MAX_LENGTH:e}");
    Err(InputError::new(key, format!("{value:e} is outside {range}; use another unit of length")))
}

pub(crate) fn require_share(key: &str, value: f64) -> Result<(), InputError> {
    if (0.0..=1.0).contains(&value) {
        return Ok(());
    }
    Err(InputError::new(key, format!("{value} is not usable; give a number from 0 to 1")))
}

pub(crate) fn require_count(key: &str, value: u64, limit: u64) -> Result<(), InputError> {
    if (1..=limit).contains(&value) {
        return Ok(());
    }
    Err(InputError::new(
        key,
        format!("{value} is not usable; give a whole number from 1 to {limit}"),
    ))
}
