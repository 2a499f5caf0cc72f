use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize};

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
    /// The same number or text.
    #[default]
    #[serde(rename = "equal", alias = "=", alias = "==")]
    Equal,
    /// At most `within` apart.
    #[serde(rename = "band")]
    Band,
    /// R ≠ S.
    #[serde(rename = "not-equal", alias = "!=")]
    NotEqual,
    /// R < S.
    #[serde(rename = "less", alias = "<")]
    Less,
    /// R ≤ S.
    #[serde(rename = "less-or-equal", alias = "<=")]
    LessOrEqual,
    /// R > S.
    #[serde(rename = "greater", alias = ">")]
    Greater,
    /// R ≥ S.
    #[serde(rename = "greater-or-equal", alias = ">=")]
    GreaterOrEqual,
}

/// The `[readings]` section: the tuples come from a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadingsSpec {
    /// A table of readings.
    pub file: PathBuf,
    /// Whether a row is one reading or one time.
    #[serde(default)]
    pub form: ReadingsForm,
    /// The names of the columns, for a file without a header or in place of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    /// The column that names the node, where its ids leave that unclear.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The column of the time, or several with the largest unit first. `_` keeps the rows' order.
    #[serde(default, deserialize_with = "one_or_more", skip_serializing_if = "Option::is_none")]
    pub time: Option<Vec<String>>,
    /// How the times are written, in the notation of `strptime`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_format: Option<String>,
    /// The column that is compared. It may be left out where there is only one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// S's column, where it is not R's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub s_column: Option<String>,
    /// When two readings join.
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
        if self.form == ReadingsForm::Wide && self.node.is_some() {
            let advice = "in the wide form each node has its own column; remove this key";
            return Err(InputError::new("readings.node", advice));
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

fn one_or_more<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = r#"expected a column's name, or a list such as ["date", "hour"]"#
    )]
    enum Names {
        One(String),
        More(Vec<String>),
    }
    Ok(Option::deserialize(input)?.map(|names| match names {
        Names::One(name) => vec![name],
        Names::More(names) => names,
    }))
}
