//! Averages, intervals, tests and fits. The unit of replication is always the seed.

mod estimate;
mod signed_rank;

use std::collections::BTreeMap;

pub use estimate::Estimate;
pub use signed_rank::{holm, is_tie, signed_rank};

/// The values of each seed, from the lowest seed up.
pub fn by_seed<T>(values: impl IntoIterator<Item = (u64, T)>) -> Vec<Vec<T>> {
    let mut groups: BTreeMap<u64, Vec<T>> = BTreeMap::new();
    values.into_iter().for_each(|(seed, value)| groups.entry(seed).or_default().push(value));
    groups.into_values().collect()
}

/// The arithmetic mean. The mean of equal values is exactly that value.
pub fn mean(values: &[f64]) -> Option<f64> {
    let first = *values.first()?;
    let is_constant = values.iter().all(|&value| value == first);
    Some(if is_constant { first } else { values.iter().sum::<f64>() / values.len() as f64 })
}

/// The value below which this share of the sorted values lies, interpolated as NumPy and R do.
pub fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + place.fract() * (above - below))
}

/// The b of y = a·x^b, by least squares on the logarithms. It needs two different x.
pub fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    let positive = points.iter().filter(|&&(x, y)| x > 0.0 && y > 0.0);
    slope(&positive.map(|(x, y)| (x.ln(), y.ln())).collect::<Vec<_>>())
}

/// The slope of the least-squares line.
pub fn slope(points: &[(f64, f64)]) -> Option<f64> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let (x_mean, y_mean) = (mean(&xs)?, mean(&ys)?);
    let spread: f64 = xs.iter().map(|x| (x - x_mean).powi(2)).sum();
    let joint: f64 = xs.iter().zip(&ys).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum();
    (spread > 0.0).then(|| joint / spread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate() {
        let at = |share| quantile(&[1.0, 2.0, 4.0, 8.0], share);
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(at), [1.0, 1.75, 3.0, 8.0].map(Some));
        assert_eq!(quantile(&[], 0.5), None);
    }

    #[test]
    fn a_power_law_gives_its_exponent() {
        let points = [10.0, 100.0, 5000.0].map(|x: f64| (x, 3.0 * x.powf(1.5)));
        assert!((exponent(&points).unwrap() - 1.5).abs() < 1e-12);
        assert_eq!(exponent(&[(7.0, 1.0), (7.0, 2.0), (7.0, 3.0)]), None);
    }
}
