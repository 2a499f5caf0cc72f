//! The values of a style file. Each is checked as it is read, so that an error can name its key.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::planners::{DASHED, DOTTED, LONG, SHORT, SOLID};
use crate::MAX_LABEL_LENGTH;
use crate::draw::{Colour, Dash};

/// The version of the style file's format. There has been only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "u32")]
pub struct Format;

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Format),
            _ => Err(format!("this release reads style files of format 1, and not {version}")),
        }
    }
}

/// A length in points, between two limits.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points<const LEAST: u16, const MOST: u16>(pub f64);

impl<const LEAST: u16, const MOST: u16> TryFrom<f64> for Points<LEAST, MOST> {
    type Error = String;

    fn try_from(points: f64) -> Result<Self, String> {
        match (f64::from(LEAST)..=f64::from(MOST)).contains(&points) {
            true => Ok(Points(points)),
            false => Err(format!("give {LEAST} to {MOST} points (72 to an inch), not {points}")),
        }
    }
}

/// A colour as CSS writes it, with six hexadecimal digits or three.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hex(pub Colour);

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16));
        let value = match digits.collect::<Option<Vec<u32>>>() {
            Some(digits) if digits.len() == 6 => digits.iter().fold(0, |sum, d| 16 * sum + d),
            Some(digits) if digits.len() == 3 => digits.iter().fold(0, |sum, d| 256 * sum + 17 * d),
            _ => return Err(format!("give a colour such as \"#0072b2\", not {text:?}")),
        };
        Ok(Hex(Colour(value)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Line {
    Solid,
    LongDashed,
    Dashed,
    ShortDashed,
    Dotted,
}

impl Line {
    pub fn dash(self) -> Dash {
        match self {
            Line::Solid => SOLID,
            Line::LongDashed => LONG,
            Line::Dashed => DASHED,
            Line::ShortDashed => SHORT,
            Line::Dotted => DOTTED,
        }
    }
}

/// The reference lines that a style can hide.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferenceLine {
    Bound,
    Floor,
    #[serde(alias = "best region")]
    BestRegion,
    #[serde(alias = "best plan")]
    BestPlan,
    Ceiling,
}

/// The text to show for each name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub struct Labels(pub BTreeMap<String, String>);

impl TryFrom<BTreeMap<String, Value>> for Labels {
    type Error = String;

    /// TOML reads `network.radius = "r"` as a table within a table, so dotted names are put together
    /// again here.
    fn try_from(table: BTreeMap<String, Value>) -> Result<Self, String> {
        let (mut labels, mut pending) = (BTreeMap::new(), Vec::from_iter(table));
        while let Some((name, value)) = pending.pop() {
            match value {
                Value::Object(inner) => {
                    pending
                        .extend(inner.into_iter().map(|(key, it)| (format!("{name}.{key}"), it)));
                }
                Value::String(text) if (1..=MAX_LABEL_LENGTH).contains(&text.chars().count()) => {
                    labels.insert(name, text);
                }
                _ => {
                    return Err(format!(
                        "the label of {name:?} must be 1 to {MAX_LABEL_LENGTH} characters in quotes"
                    ));
                }
            }
        }
        Ok(Labels(labels))
    }
}
