//! From the file's values to whole numbers that compare in the same way.
//!
//! In binary floating point 19.5 − 19.4 is more than 0.1. As decimals it is not.

use std::cmp::Ordering;

/// Keys stay below 10 to this power, so that they fit in 64 bits.
const KEY_DIGITS: i32 = 18;
/// If values must be rounded to fit, the band keeps at least this many digits.
const BAND_DIGITS: i32 = 6;
/// Below this, a float holds any whole number exactly.
const EXACT_FLOATS: f64 = 1e15;

/// A value that is not missing.
#[derive(Clone, Debug, PartialEq)]
enum Cell<'a> {
    /// With its whole part apart, since long identifiers do not fit in a float.
    Number(f64, i128),
    Text(&'a str),
}

impl<'a> Cell<'a> {
    /// Takes a number with a decimal point, or any other text.
    fn of(text: &'a str) -> Self {
        match text.parse::<f64>() {
            // Adding zero makes −0 equal to 0.
            Ok(value) if value.is_finite() => {
                Cell::Number(value + 0.0, text.parse().unwrap_or(value as i128))
            }
            _ => Cell::Text(text),
        }
    }

    fn compare(&self, other: &Cell) -> Ordering {
        match (self, other) {
            (Cell::Number(a, whole_a), Cell::Number(b, whole_b)) => {
                a.total_cmp(b).then(whole_a.cmp(whole_b))
            }
            (Cell::Text(a), Cell::Text(b)) => a.cmp(b),
            (Cell::Number(..), Cell::Text(_)) => Ordering::Less,
            (Cell::Text(_), Cell::Number(..)) => Ordering::Greater,
        }
    }

    fn decimal(&self) -> Decimal {
        match *self {
            Cell::Number(value, whole) if (EXACT_FLOATS..1e30).contains(&value.abs()) => {
                Decimal { digits: whole, exponent: 0 }
            }
            Cell::Number(value, _) => Decimal::of(value),
            Cell::Text(_) => Decimal::of(0.0),
        }
    }
}

/// The rank of each of `count` values among the distinct ones.
pub(super) fn ranks<'a>(count: usize, text: impl Fn(usize) -> &'a str) -> Vec<i64> {
    // Floats settle all but texts and long identifiers, in a quarter of a cell's memory.
    let float = |place| match Cell::of(text(place)) {
        Cell::Number(value, _) => value,
        Cell::Text(_) => f64::INFINITY,
    };
    let floats: Vec<f64> = (0..count).map(float).collect();
    let compare = |&a: &u32, &b: &u32| {
        let [a, b] = [a as usize, b as usize];
        floats[a].total_cmp(&floats[b]).then_with(|| match floats[a].abs() < EXACT_FLOATS {
            true => Ordering::Equal,
            false => Cell::of(text(a)).compare(&Cell::of(text(b))),
        })
    };
    let mut places: Vec<u32> = (0..count as u32).collect();
    places.sort_unstable_by(compare);
    let mut ranks = vec![0; count];
    for (rank, equal) in (0..).zip(places.chunk_by(|a, b| compare(a, b).is_eq())) {
        equal.iter().for_each(|&place| ranks[place as usize] = rank);
    }
    ranks
}

/// The numbers and the band's `width`, all times one power of ten. An error is the place of a
/// number so large that the others would lose the digits that the band needs.
pub(super) fn scaled<'a>(
    count: usize,
    text: impl Fn(usize) -> &'a str,
    width: f64,
) -> Result<(Vec<i64>, u64), usize> {
    let decimals = || (0..count).map(|place| Cell::of(text(place)).decimal());
    let width = Decimal::of(width);
    let mut finest = width.exponent;
    let sizes = decimals().inspect(|value| finest = finest.min(value.exponent));
    let sizes = sizes.map(Decimal::magnitude).enumerate();
    let Some((largest, magnitude)) = sizes.max_by_key(|&(_, magnitude)| magnitude) else {
        return Ok((Vec::new(), 0));
    };
    let unit = finest.max(magnitude - KEY_DIGITS);
    if unit > finest && width.magnitude() - unit < BAND_DIGITS {
        return Err(largest);
    }
    let keys = decimals().map(|value| value.in_units(unit) as i64).collect();
    Ok((keys, width.in_units(unit).try_into().unwrap_or(u64::MAX)))
}

/// digits × 10^exponent.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    /// The shortest decimal that reads back as `value`, which is what the file said.
    fn of(value: f64) -> Decimal {
        let text = format!("{value:e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        Decimal {
            digits: format!("{whole}{fraction}").parse().unwrap_or(0),
            exponent: exponent.parse().unwrap_or(0) - fraction.len() as i32,
        }
    }

    /// The power of ten that the value is below.
    fn magnitude(self) -> i32 {
        let length = self.digits.unsigned_abs().checked_ilog10();
        length.map_or(f64::MIN_10_EXP, |length| length as i32 + 1 + self.exponent)
    }

    /// Rounded to a multiple of 10^`unit`.
    fn in_units(self, unit: i32) -> i128 {
        let factor = 10i128.saturating_pow(self.exponent.abs_diff(unit));
        if self.exponent >= unit {
            return self.digits.saturating_mul(factor);
        }
        (self.digits + self.digits.signum() * (factor / 2)) / factor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaled(texts: &[&str], width: f64) -> Result<(Vec<i64>, u64), usize> {
        super::scaled(texts.len(), |place| texts[place], width)
    }

    #[test]
    fn a_band_is_exact_in_decimal() {
        let values = ["19.5", "19.4", "-0.25", "0", "1e3"];
        assert_eq!(scaled(&values, 0.1), Ok((vec![1950, 1940, -25, 0, 100_000], 10)));
    }

    #[test]
    fn a_huge_value_cannot_blur_the_others() {
        assert_eq!(scaled(&["19.5", "9.97e36", "19.4"], 0.1), Err(1));
        assert!(scaled(&["1e-300", "1000.5"], 0.1).is_ok());
    }

    #[test]
    fn equal_numbers_share_a_rank_and_long_identifiers_do_not() {
        let values = ["9007199254740993", "9007199254740992", "-0", "0.0", "2.50", "2.5", "b", "a"];
        assert_eq!(ranks(values.len(), |place| values[place]), [3, 2, 0, 0, 1, 1, 5, 4]);
    }
}
