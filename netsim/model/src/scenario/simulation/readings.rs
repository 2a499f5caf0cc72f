use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{require_range, texts};
use crate::InputError;

/// How a file of readings is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReadingsForm {
    /// A row for each reading: its time, its node and its values.
    #[default]
    Long,
    /// A row for each time, and a column for each node.
    Wide,
}

/// How R's value must compare with S's for the two to join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparator {
    #[default]
    #[serde(rename = "equal", alias = "=", alias = "==")]
    Equal,
    #[serde(rename = "band")]
    Band,
    #[serde(rename = "not-equal", alias = "!=")]
    NotEqual,
    #[serde(rename = "less", alias = "<")]
    Less,
    #[serde(rename = "less-or-equal", alias = "<=")]
    LessOrEqual,
    #[serde(rename = "greater", alias = ">")]
    Greater,
    #[serde(rename = "greater-or-equal", alias = ">=")]
    GreaterOrEqual,
}

/// The `[readings]` section: the tuples come from a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadingsSpec {
    pub file: PathBuf,
    #[serde(default)]
    pub form: ReadingsForm,
    /// The names of the columns, for a file without a header or in place of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    /// The column that is compared. It may be left out where there is only one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// S's column, where it is not R's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub s_column: Option<String>,
    pub predicate: Comparator,
    /// The largest difference that a band allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    /// Further spellings of a missing value, such as "-999".
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<String>>,
}

impl ReadingsSpec {
    pub(super) fn validate(&self) -> Result<(), InputError> {
        if self.form == ReadingsForm::Wide && self.s_column.is_some() {
            let advice = "the wide form has one value a reading; remove this key";
            return Err(InputError::new("readings.s_column", advice));
        }
        let advice = match (self.predicate, self.within) {
            (Comparator::Band, Some(within)) => {
                return require_range("readings.within", within, 0.0, 1e100);
            }
            (Comparator::Band, None) => "a band needs a width; give the largest difference allowed",
            (_, Some(_)) => "only a band has a width; set readings.predicate = \"band\"",
            (_, None) => return Ok(()),
        };
        Err(InputError::new("readings.within", advice))
    }
}
