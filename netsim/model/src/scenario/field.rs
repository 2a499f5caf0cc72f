use serde::{Deserialize, Serialize};

use crate::InputError;

/// How generated nodes are spread over the area.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldSpec {}

impl FieldSpec {
    pub(crate) fn validate(&self) -> Result<(), InputError> {
        Ok(())
    }
}
