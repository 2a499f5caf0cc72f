//! Reading and checking single values.

use serde::{Deserialize, Deserializer};

use crate::InputError;
use crate::limits::{MAX_LENGTH, MIN_RADIUS};

/// A number for a message: plain where that is short, and with an exponent elsewhere.
pub(crate) fn brief(value: f64) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

fn unusable(key: &str, value: f64, wanted: &str) -> InputError {
    InputError::new(key, format!("{} is not usable; give {wanted}", brief(value)))
}

pub(crate) fn require_range(
    key: &str,
    value: f64,
    least: f64,
    most: f64,
) -> Result<(), InputError> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err(unusable(key, value, &format!("{} to {}", brief(least), brief(most))))
}

pub(crate) fn require_positive(key: &str, value: f64) -> Result<(), InputError> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(unusable(key, value, "a finite number above zero"))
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
    Err(unusable(key, value, "a number from 0 to 1"))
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

/// A list of texts, such as ids. People write the numeric ones without quotes.
pub(crate) fn texts<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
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
