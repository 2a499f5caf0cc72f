//! Numbers as a reader wants them.

use crate::statistics::Estimate;

/// Writes three significant digits, or all the whole ones, with thousands grouped.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e12).contains(&size) => format!("{value:.2e}").replace('-', "−"),
        size => fixed(value, decimals(size)),
    }
}

/// Writes a value as [`rounded`] does, with k, M or G for large values.
pub fn short(value: f64) -> String {
    let (unit, suffix) = prefix(value.abs());
    rounded(value / unit) + suffix
}

/// An estimate and its interval, all to one decimal place: `12.3 [10.1, 15.0]`.
pub fn with_interval(estimate: Estimate) -> String {
    let limit = if estimate.at_least { "≥ " } else { "" };
    let Some([low, high]) = estimate.interval().filter(|[low, high]| low < high) else {
        return format!("{limit}{}", rounded(estimate.mean));
    };
    let size = estimate.mean.abs().max((high - low) / 2.0);
    let (unit, suffix) = prefix(size);
    let show = |value: f64| {
        if !(1e-4..1e12).contains(&size) {
            return rounded(value);
        }
        // Up to two more digits tell the ends of a narrow interval apart.
        let usual = decimals(size / unit);
        let places = decimals((high - low) / unit).saturating_sub(1).clamp(usual, usual + 2);
        fixed(value / unit, places) + suffix
    };
    format!("{limit}{} [{}, {}]", show(estimate.mean), show(low), show(high))
}

/// An estimate that is in percent, for a sentence.
pub fn percent(estimate: Option<Estimate>) -> String {
    estimate.map_or("unknown".to_owned(), |estimate| format!("{}%", with_interval(estimate)))
}

/// Items as a sentence lists them: `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

fn decimals(size: f64) -> usize {
    (2 - size.log10().floor() as i32).max(0) as usize
}

pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut text = String::from(if value < 0.0 { "−" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && index < whole && (whole - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

fn prefix(size: f64) -> (f64, &'static str) {
    match size {
        1e12.. => (1.0, ""),
        1e9.. => (1e9, "G"),
        1e6.. => (1e6, "M"),
        1e4.. => (1e3, "k"),
        _ => (1.0, ""),
    }
}

/// A multiple of `step`, on an axis that reaches `largest`.
pub fn tick(value: f64, step: f64, largest: f64) -> String {
    let decimals = |step: f64| (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    if value == 0.0 {
        return "0".to_owned();
    }
    if !(1e-3..1e12).contains(&largest) {
        let power = value.abs().log10().floor();
        let digits = decimals(step / 10f64.powf(power));
        return format!("{value:.digits$e}").replace('-', "−");
    }
    match prefix(largest) {
        (unit, suffix) if step >= unit / 100.0 => {
            fixed(value / unit, decimals(step / unit)) + suffix
        }
        _ => fixed(value, decimals(step)),
    }
}

/// `multiple` × 10^`power` and its label, in plain digits or with an exponent.
pub fn decade(multiple: u8, power: i32, plain: bool) -> (f64, String) {
    let value = f64::from(multiple) * 10f64.powi(power);
    if plain {
        let (unit, suffix) = prefix(value);
        return (value, fixed(value / unit, (-power).max(0) as usize) + suffix);
    }
    let raise = |c: char| c.to_digit(10).and_then(|d| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(d as usize));
    let exponent: String = power.to_string().chars().map(|c| raise(c).unwrap_or('⁻')).collect();
    let factor = if multiple == 1 { String::new() } else { format!("{multiple}×") };
    (value, format!("{factor}10{exponent}"))
}

/// The value of a swept key, as the user might have typed it.
pub fn setting(value: &serde_json::Value) -> String {
    match (value.as_str(), value.as_f64()) {
        (Some(text), _) => text.to_owned(),
        (_, Some(small)) if small != 0.0 && small.abs() < 1e-3 => format!("{small:e}"),
        _ => value.to_string(),
    }
}

/// The values of a swept key along an axis. Small round ones all get exponents, as on a log axis.
pub fn settings(values: &[&serde_json::Value]) -> Vec<String> {
    let round = |value: &&serde_json::Value| {
        let text = format!("{:e}", value.as_f64()?);
        let (multiple, power) = text.split_once('e')?;
        Some(decade(multiple.parse().ok().filter(|&m| m > 0)?, power.parse().ok()?, false))
    };
    match values.iter().map(round).collect::<Option<Vec<_>>>() {
        Some(all) if all.iter().any(|&(value, _)| value < 1e-3) => {
            all.into_iter().map(|(_, label)| label).collect()
        }
        _ => values.iter().map(|value| setting(value)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let values = [0.0, 0.012345, -12.345, 1234567.8, 1e-7];
        assert_eq!(values.map(rounded), ["0", "0.0123", "−12.3", "1,234,568", "1.00e−7"]);
        assert_eq!([999.0, 12345.0, 2.5e6].map(short), ["999", "12.3k", "2.50M"]);
    }

    #[test]
    fn an_interval_shares_its_estimates_unit_and_digits() {
        let shown = |values: &[f64]| with_interval(Estimate::of(values).unwrap());
        assert_eq!(shown(&[1e6, 2e6]), "1.50M [1.00M, 2.00M]");
        assert_eq!(shown(&[1.001, 1.003]), "1.0020 [1.0010, 1.0030]");
        assert_eq!(shown(&[-4.0, 30.0]), "13.0 [−4.0, 30.0]");
        assert_eq!(shown(&[7.0, 7.0]), "7.00");
    }

    #[test]
    fn the_settings_of_one_axis_share_a_notation() {
        let shown = |values: [f64; 2]| settings(&values.map(serde_json::Value::from).each_ref());
        assert_eq!(shown([3e-5, 0.01]), ["3×10⁻⁵", "10⁻²"]);
        assert_eq!(shown([0.1, 0.2]), ["0.1", "0.2"]);
        assert_eq!(shown([1.5e-5, 0.01]), ["1.5e-5", "0.01"]);
    }

    #[test]
    fn ticks_keep_the_digits_that_tell_them_apart() {
        assert_eq!(tick(1.5e6, 5e5, 2e6), "1.5M");
        assert_eq!(tick(4_000_010.0, 10.0, 4_000_030.0), "4,000,010");
        assert_eq!(tick(0.1 + 0.2, 0.1, 1.0), "0.3");
    }
}
