use serde::{Deserialize, Serialize};

use super::require_range;
use crate::InputError;

/// The `[catalogue]` section: the sink plans on estimates from a sample (§2.1.3).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CatalogueSpec {
    /// The chance that a tuple of one round is sent to the sink.
    pub sample: f64,
}

impl Default for CatalogueSpec {
    fn default() -> Self {
        CatalogueSpec { sample: 0.05 }
    }
}

impl CatalogueSpec {
    pub(super) fn validate(&self) -> Result<(), InputError> {
        require_range("catalogue.sample", self.sample, 1e-6, 1.0)
    }
}
