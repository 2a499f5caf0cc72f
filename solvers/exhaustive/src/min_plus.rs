//! Products of lists in which minimum stands for sum, and sum for product.

use joinbench_planner::lesser;

/// `result[t]` is the least `a[i] + b[j]` with i + j = t.
pub(crate) fn convolve(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut result = vec![f64::INFINITY; a.len() + b.len() - 1];
    for (i, &cost) in a.iter().enumerate() {
        lower_to(&mut result[i..], b, cost);
    }
    result
}

/// `result[i]` is the least `sums[i + j] + b[j]`.
pub(crate) fn correlate(sums: &[f64], b: &[f64]) -> Vec<f64> {
    let mut result = vec![f64::INFINITY; sums.len() + 1 - b.len()];
    for (j, &cost) in b.iter().enumerate() {
        lower_to(&mut result, &sums[j..], cost);
    }
    result
}

#[inline]
fn lower_to(targets: &mut [f64], costs: &[f64], extra: f64) {
    if extra.is_finite() {
        targets
            .iter_mut()
            .zip(costs)
            .for_each(|(target, cost)| *target = lesser(*target, cost + extra));
    }
}

/// The counterpart of [`lesser`].
#[inline]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
