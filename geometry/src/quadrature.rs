/// The positive half of the 12-point Gauss-Legendre rule on [−1, 1], as (abscissa, weight).
const RULE: [(f64, f64); 6] = [
    (0.125_233_408_511_468_9, 0.249_147_045_813_402_8),
    (0.367_831_498_998_180_2, 0.233_492_536_538_354_8),
    (0.587_317_954_286_617_5, 0.203_167_426_723_065_9),
    (0.769_902_674_194_304_7, 0.160_078_328_543_346_2),
    (0.904_117_256_370_474_9, 0.106_939_325_995_318_4),
    (0.981_560_634_246_719_2, 0.047_175_336_386_511_8),
];

/// ∫ f from `start` to `end`, by the 12-point Gauss-Legendre rule on each of `panels` equal parts.
///
/// Exact for polynomials up to degree 23. A kink inside a panel costs most of that accuracy.
///
/// ```
/// let area = joinbench_geometry::integrate(f64::sin, 0.0, std::f64::consts::PI, 1);
/// assert!((area - 2.0).abs() < 1e-14);
/// ```
#[inline]
pub fn integrate(f: impl Fn(f64) -> f64, start: f64, end: f64, panels: usize) -> f64 {
    let half = (end - start) / (2 * panels) as f64;
    let panel = |index: usize| {
        let middle = start + half * (2 * index + 1) as f64;
        let terms = RULE.map(|(x, weight)| weight * (f(middle - half * x) + f(middle + half * x)));
        terms.iter().sum::<f64>()
    };
    half * (0..panels).map(panel).sum::<f64>()
}
