use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::scenario::{require_positive, require_share};

/// How a lifetime run moves through time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Advance {
    /// At the expected rates, from one event to the next.
    #[default]
    Steady,
    /// One tuple at a time, which only small batteries allow.
    Tuples,
}

/// The `[lifetime]` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LifetimeSpec {
    /// The yield is low when it is below this share of the central join.
    pub low_yield: f64,
    /// Stops a run that is still delivering.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rounds: Option<f64>,
    /// Whether the run stops at the first death, which saves simulating the repairs after it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stop_at_first_death: bool,
    /// How the run moves through time.
    pub advance: Advance,
}

impl Default for LifetimeSpec {
    fn default() -> Self {
        LifetimeSpec {
            low_yield: 0.5,
            max_rounds: None,
            stop_at_first_death: false,
            advance: Advance::default(),
        }
    }
}

impl LifetimeSpec {
    pub(super) fn validate(&self) -> Result<(), InputError> {
        require_share("lifetime.low_yield", self.low_yield)?;
        self.max_rounds.map_or(Ok(()), |rounds| require_positive("lifetime.max_rounds", rounds))
    }
}
