//! Wilcoxon's signed-rank test, and Holm's correction for making several.

use joinbench_records::BestKnown;
use statrs::distribution::{ContinuousCDF, Normal};

/// The most differences for which the p-value is exact, and the most where some are zero or tied.
/// These are SciPy's limits, so that `scipy.stats.wilcoxon` gives a reader the same numbers.
const MAX_EXACT: [usize; 2] = [50, 13];

/// Whether two logarithms of ratios differ by no more than rounding. Without this, the last bit of
/// a division would decide whether 2/1 ties with 6/3, and so move a p-value.
pub fn is_tie(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= BestKnown::TOLERANCE
}

/// The two-sided p-value of the hypothesis that these logarithms of ratios are symmetric about
/// zero. Zeros are dropped, and equal sizes share their ranks. A single value gives no test.
pub fn signed_rank(differences: &[f64]) -> Option<f64> {
    differences.get(1)?;
    let mut signed: Vec<f64> = differences.iter().copied().filter(|&d| !is_tie(d, 0.0)).collect();
    signed.sort_by(|a, b| a.abs().total_cmp(&b.abs()));

    // Ranks are doubled, so that shared ones are whole too.
    let (mut ranks, mut positive, mut distinct) = (Vec::new(), 0, 0);
    for tied in signed.chunk_by(|a, b| is_tie(a.abs(), b.abs())) {
        let rank = 2 * ranks.len() + tied.len() + 1;
        ranks.extend(tied.iter().map(|_| rank));
        positive += rank * tied.iter().filter(|&&difference| difference > 0.0).count();
        distinct += 1;
    }
    let smaller = positive.min(ranks.iter().sum::<usize>() - positive);
    let has_ties = distinct < differences.len();
    let is_exact = differences.len() <= MAX_EXACT[usize::from(has_ties)] || ranks.is_empty();
    let tail = if is_exact { exact_tail(&ranks, smaller) } else { normal_tail(&ranks, smaller) };
    Some((2.0 * tail).min(1.0))
}

/// The chance that the ranks that win a coin toss add up to `sum` or less.
fn exact_tail(ranks: &[usize], sum: usize) -> f64 {
    let mut chances = vec![0.0; sum + 1];
    chances[0] = 1.0;
    for &rank in ranks {
        for total in (0..=sum).rev() {
            let with_rank = total.checked_sub(rank).map_or(0.0, |rest| chances[rest]);
            chances[total] = (chances[total] + with_rank) / 2.0;
        }
    }
    chances.iter().sum()
}

/// The same chance, from the sum's mean Σr/2 and variance Σr²/4.
fn normal_tail(ranks: &[usize], sum: usize) -> f64 {
    let mean = ranks.iter().sum::<usize>() as f64 / 2.0;
    let variance = ranks.iter().map(|&rank| (rank as f64).powi(2)).sum::<f64>() / 4.0;
    Normal::standard().cdf((sum as f64 - mean) / variance.sqrt())
}

/// The p-values, raised so that the chance of any false rejection among them keeps to the level:
/// the kth least of m is multiplied by m − k + 1, and none falls below an earlier one.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut tests: Vec<(usize, f64)> =
        p_values.iter().enumerate().filter_map(|(place, p)| Some((place, (*p)?))).collect();
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut adjusted, mut highest) = (vec![None; p_values.len()], 0.0f64);
    for (earlier, &(place, p)) in tests.iter().enumerate() {
        highest = highest.max(p * (tests.len() - earlier) as f64);
        adjusted[place] = Some(highest.min(1.0));
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `scipy.stats.wilcoxon` 1.17, with its defaults.
    #[test]
    fn p_values_match_scipy() {
        let whole = |values: &[i32]| values.iter().map(|&value| f64::from(value)).collect();
        let cases: [(Vec<f64>, f64); 6] = [
            (whole(&[1, 2, 3, 4, 5, 6, 7, 8]), 0.0078125),
            (whole(&[6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75]), 0.041259765625),
            (whole(&[1, -1, 2, 2, 0, 3, -4, 5, 5, 5]), 0.07421875),
            (whole(&[1, -1]), 1.0),
            ((0..20).map(|i| f64::from(i * 7 % 11 - 3)).collect(), 0.024445369306417008),
            ((0..60).map(|i| f64::from(i * 37 % 101) - 40.25).collect(), 0.02620204006469242),
        ];
        for (differences, expected) in cases {
            let found = signed_rank(&differences).unwrap();
            assert!((found - expected).abs() < 1e-9, "{found} for {differences:?}");
        }
    }

    #[test]
    fn rounding_neither_breaks_a_tie_nor_makes_a_difference() {
        let exact = [1.0, -1.0, 2.0, 2.0, 0.0, 3.0, -4.0, 5.0, 5.0, 5.0];
        let rounded: Vec<f64> = exact.iter().zip(1..).map(|(d, n)| d + n as f64 * 1e-15).collect();
        assert_eq!(signed_rank(&rounded), Some(0.07421875));
    }

    #[test]
    fn no_difference_is_no_evidence() {
        assert_eq!([signed_rank(&[0.0; 3]), signed_rank(&[0.0; 99])], [Some(1.0); 2]);
        assert_eq!(signed_rank(&[5.0]), None);
    }

    #[test]
    fn holm_steps_down_and_passes_over_missing_tests() {
        let raw = [Some(0.01), Some(0.04), None, Some(0.03), Some(0.005)];
        assert_eq!(holm(&raw), [Some(0.03), Some(0.06), None, Some(0.06), Some(0.02)]);
        assert_eq!(holm(&[Some(0.7), Some(0.6)]), [Some(1.0); 2]);
    }
}
