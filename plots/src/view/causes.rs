//! The causes of a gap, averaged so that they add up to its geometric mean.
//!
//! A run's causes add up to its gap g, but a geometric mean averages ln(1 + g). So each run's causes
//! are scaled to add up to that logarithm, averaged, and scaled back together.

use std::array;

use super::Group;
use crate::statistics::Estimate;

impl Group<'_> {
    /// Detours, size and position, each in percent of the best region's cost.
    pub fn causes(&self) -> Option<[Estimate; 3]> {
        let scaled = self.observations(|sample| {
            let percents = sample.cause_percents()?;
            Some(percents.map(|percent| percent * log_share(percents.iter().sum())))
        });
        let seeds: Vec<[f64; 3]> = scaled.iter().map(|runs| means(runs)).collect();
        let [detours, size, position] = array::from_fn(|cause| {
            Estimate::bootstrap(&seeds, |seeds| {
                let parts = means(seeds);
                parts[cause] / log_share(100.0 * (parts.iter().sum::<f64>() / 100.0).exp_m1())
            })
        });
        Some([detours?, size?, position?])
    }
}

fn means(rows: &[[f64; 3]]) -> [f64; 3] {
    array::from_fn(|cause| rows.iter().map(|row| row[cause]).sum::<f64>() / rows.len() as f64)
}

/// ln(1 + g) ÷ g for a gap in percent, which tends to 1 at zero.
fn log_share(percent: f64) -> f64 {
    if percent == 0.0 { 1.0 } else { (percent / 100.0).ln_1p() / (percent / 100.0) }
}
