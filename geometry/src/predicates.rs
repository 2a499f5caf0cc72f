//! Exact tests, so that rounding cannot leave crossing links in a planar graph.

use std::cmp::Ordering;

use robust::{Coord, orient2d};

use crate::Point;

/// Whether (u − w)·(v − w) ≤ 0, exactly: w is in or on the circle with diameter uv.
#[inline]
pub fn within_diameter_circle(u: Point, v: Point, w: Point) -> bool {
    let (along_x, along_y) = ((u.x - w.x) * (v.x - w.x), (u.y - w.y) * (v.y - w.y));
    let rounding = 4.0 * f64::EPSILON * (along_x.abs() + along_y.abs());
    if (along_x + along_y).abs() >= rounding {
        return along_x + along_y <= 0.0;
    }
    let expanded = |u: f64, v: f64, w: f64| [(u, v), (-u, w), (-v, w), (w, w)];
    sum_of_products(expanded(u.x, v.x, w.x).into_iter().chain(expanded(u.y, v.y, w.y))) <= 0.0
}

/// A number with the exact sign of Σ a·b, by Shewchuk's expansion arithmetic.
/// The `robust` crate offers determinants only, and a dot product is not one of them.
#[cold]
fn sum_of_products(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut expansion: Vec<f64> = Vec::with_capacity(16);
    for mut carry in pairs.flat_map(|(a, b)| [a.mul_add(b, -(a * b)), a * b]) {
        for part in &mut expansion {
            let sum = carry + *part;
            let absorbed = sum - carry;
            *part = (carry - (sum - absorbed)) + (*part - absorbed);
            carry = sum;
        }
        expansion.push(carry);
    }
    expansion.into_iter().rfind(|&part| part != 0.0).unwrap_or(0.0)
}

/// Orders `a` and `b` by their angle about `centre`, counterclockwise from the x axis.
#[inline]
pub fn compare_bearings(centre: Point, a: Point, b: Point) -> Ordering {
    let in_lower_half = |p: Point| p.y < centre.y || (p.y == centre.y && p.x < centre.x);
    let coord = |p: Point| Coord { x: p.x, y: p.y };
    in_lower_half(a).cmp(&in_lower_half(b)).then_with(|| {
        let turn = orient2d(coord(centre), coord(b), coord(a));
        turn.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn nearly_right_angles_agree_with_integer_arithmetic() {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        for _ in 0..2000 {
            let mut large = || rng.random_range(1i64 << 40..1 << 41);
            let (w, step) = ([large(), large()], large());
            let mut small = || rng.random_range(-1i64..=1);
            let u = [w[0] + step + small(), w[1] + step + small()];
            let v = [w[0] - step + small(), w[1] + step + small()];
            let dot: i128 = (0..2).map(|i| i128::from(u[i] - w[i]) * i128::from(v[i] - w[i])).sum();
            let point = |p: [i64; 2]| Point::new(p[0] as f64, p[1] as f64);
            assert_eq!(within_diameter_circle(point(u), point(v), point(w)), dot <= 0);
        }
    }

    #[test]
    fn bearings_run_counterclockwise_from_east() {
        let compass = [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 0.0], [-1.0, -1.0], [1.0, -1.0]];
        for pair in compass.windows(2) {
            assert!(compare_bearings(Point::ORIGIN, pair[0].into(), pair[1].into()).is_lt());
        }
    }
}
