//! Means with intervals, and fitted exponents. The unit of replication is always the seed.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A mean with its two-sided 95% Student-t interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// Half the interval's width. One value gives none.
    pub margin: Option<f64>,
    pub count: usize,
}

impl Estimate {
    pub fn exact(value: f64) -> Estimate {
        Estimate { mean: value, margin: None, count: 1 }
    }

    /// mean ± t(0.975, n − 1) · s / √n
    pub fn of(values: &[f64]) -> Option<Estimate> {
        let (count, n) = (values.len(), values.len() as f64);
        let mean = mean(values)?;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let student = StudentsT::new(0.0, 1.0, n - 1.0).ok();
        let margin = student.map(|t| t.inverse_cdf(0.975) * (squares / (n - 1.0) / n).sqrt());
        Some(Estimate { mean, margin, count })
    }

    /// Runs of one seed share a network, so they are averaged first and count as one value.
    pub fn over_seeds(values: impl IntoIterator<Item = (u64, f64)>) -> Option<Estimate> {
        let means: Vec<f64> = by_seed(values).iter().filter_map(|values| mean(values)).collect();
        Estimate::of(&means)
    }

    pub fn interval(&self) -> Option<[f64; 2]> {
        self.margin.map(|margin| [self.mean - margin, self.mean + margin])
    }
}

pub fn by_seed<T>(values: impl IntoIterator<Item = (u64, T)>) -> Vec<Vec<T>> {
    let mut groups: BTreeMap<u64, Vec<T>> = BTreeMap::new();
    values.into_iter().for_each(|(seed, value)| groups.entry(seed).or_default().push(value));
    groups.into_values().collect()
}

pub fn mean(values: &[f64]) -> Option<f64> {
    // Measured from the first value, so that equal values give exactly that value.
    let first = values.first()?;
    Some(first + values.iter().map(|value| value - first).sum::<f64>() / values.len() as f64)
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
    fn intervals_match_the_t_table() {
        // s = √2.5 and t(0.975, 4) = 2.776445; s = √2 and t(0.975, 1) = 12.706205.
        let five = Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert_eq!(five.mean, 3.0);
        assert!((five.margin.unwrap() - 2.776445 * 0.5f64.sqrt()).abs() < 1e-5);
        assert!((Estimate::of(&[0.0, 2.0]).unwrap().margin.unwrap() - 12.706205).abs() < 1e-5);
    }

    #[test]
    fn one_value_has_no_interval_and_none_has_no_mean() {
        assert_eq!(Estimate::of(&[4.0]), Some(Estimate::exact(4.0)));
        assert_eq!(Estimate::of(&[]), None);
    }

    #[test]
    fn repeats_within_a_seed_do_not_narrow_the_interval() {
        let pooled = Estimate::over_seeds([(1, 0.0), (2, 1.0), (1, 0.0), (2, 3.0)]);
        assert_eq!(pooled, Estimate::of(&[0.0, 2.0]));
    }

    #[test]
    fn a_power_law_gives_its_exponent() {
        let points = [10.0, 100.0, 5000.0].map(|x: f64| (x, 3.0 * x.powf(1.5)));
        assert!((exponent(&points).unwrap() - 1.5).abs() < 1e-12);
        assert_eq!(exponent(&[(7.0, 1.0), (7.0, 2.0), (7.0, 3.0)]), None);
    }
}
