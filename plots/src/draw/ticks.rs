//! Round values for an axis, from plotters' key points, with their labels.

use plotters::coord::types::RangedCoordi64;
use plotters::prelude::{IntoLogRange, LogCoord, Ranged};

use crate::number;

/// More ticks than this are clutter.
const MOST: usize = 8;

/// Values with their labels, in rising order.
pub type Ticks = Vec<(f64, String)>;

/// Sets of evenly spaced values, from dense to sparse.
pub fn linear(low: f64, high: f64) -> Vec<Ticks> {
    let largest = high.abs().max(low.abs());
    if high - low <= 1e-12 * largest {
        return Vec::new();
    }
    // plotters' key points are exact for whole numbers only, so count in a small unit.
    let unit = 10f64.powf((high - low).log10().floor() - 2.0);
    let range = RangedCoordi64::from((low / unit).ceil() as i64..(high / unit).floor() as i64);
    let set = |most: usize| {
        let points = range.key_points(most + 1);
        let step = points.get(1).map_or(100, |second| second - points[0]) as f64 * unit;
        let values = points.into_iter().map(|point| point as f64 * unit);
        values.map(|value| (value, number::tick(value, step, largest))).collect()
    };
    (1..=MOST).rev().map(set).collect()
}

/// Sets of powers of ten, from dense to sparse. A narrow range also gets small multiples of them.
pub fn log(low: f64, high: f64) -> Vec<Ticks> {
    let powers = low.log10().floor() as i32..=high.log10().ceil() as i32;
    let plain = is_plain(low, high);
    let multiples = |of: &[u8]| -> Ticks {
        let decade = |power| of.iter().map(move |&m| number::decade(m, power, plain));
        powers.clone().flat_map(decade).collect()
    };
    let narrow: [(f64, &[u8]); 3] =
        [(10.0, &[1, 2, 3, 4, 6]), (101.0, &[1, 2, 5]), (101.0, &[1, 3])];
    let narrow = narrow.into_iter().filter(|(ratio, _)| high < ratio * low);
    narrow.map(|(_, of)| multiples(of)).chain(decades(low, high, plain)).collect()
}

/// Zero, and the powers of ten from `knee` to `largest` on both sides of it.
pub fn symlog(knee: f64, largest: f64) -> Vec<Ticks> {
    let mirrored = |above: Ticks| {
        let below = above.iter().rev().map(|(value, label)| (-value, format!("−{label}")));
        below.chain([(0.0, "0".to_owned())]).chain(above.iter().cloned()).collect()
    };
    // The first decade lies close to zero, so each set is also offered without it.
    let [all, later] =
        [0.9, 9.0].map(|start| decades(start * knee, largest, is_plain(knee, largest)));
    // A short axis may have room only for zero and the last decade.
    let last: Ticks = all[0].last().cloned().into_iter().collect();
    let sparsest = [(0.0, "0".to_owned())].into_iter().chain(last.clone()).collect();
    let sets = all.into_iter().zip(later).flat_map(|(all, later)| [all, later]).chain([last]);
    sets.map(mirrored).chain([sparsest]).collect()
}

fn decades(low: f64, high: f64, plain: bool) -> Vec<Ticks> {
    let range = LogCoord::from((low..high.max(low)).log_scale());
    let label = |value: f64| number::decade(1, value.log10().round() as i32, plain);
    (1..=MOST).rev().map(|most| range.key_points(most).into_iter().map(label).collect()).collect()
}

/// Whether digits, with k, M or G, are shorter than exponents.
fn is_plain(low: f64, high: f64) -> bool {
    (low > 1e-4 && high <= 1e5) || (low >= 10.0 && high <= 1e11)
}
