//! The keys of an equality, which decide the part that a tuple goes to.

use std::collections::HashMap;

use super::OpenPlanError;
use crate::Table;

/// 2⁶⁴: the length of the circle that turns lie on.
const CIRCLE: f64 = (1u128 << 64) as f64;

/// Synthetic keys: ⌊1/f⌋ equal arcs of a circle, round which each table steps by a fixed stride.
///
/// Any run of tuples is thus spread almost evenly over the keys. Parts take consecutive keys, in
/// the plan's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EvenKeys {
    count: u64,
}

impl EvenKeys {
    /// R's and S's steps: 1/ρ and 1/ρ² of the circle in units of 2⁻⁶⁴, where ρ³ = ρ + 1.
    pub const STRIDES: [u64; 2] = [0xC13F_A9A9_02A6_328F, 0x91E1_0DA5_C79E_7B1C];
    /// Sums of shares are exact enough to tell this many keys apart.
    const MOST: f64 = (1u64 << 32) as f64;

    /// The most keys with which a pair matches at least as often as `selectivity` asks.
    pub fn new(selectivity: f64) -> Self {
        EvenKeys { count: ((1.0 + 1e-12) / selectivity).clamp(1.0, Self::MOST) as u64 }
    }

    /// How many keys there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The key at a place on the circle, in units of 2⁻⁶⁴.
    #[inline]
    pub fn key_at(self, turn: u64) -> u64 {
        ((u128::from(turn) * u128::from(self.count)) >> 64) as u64
    }

    /// For parts of these shares, the first key past each. The last part takes all that are left.
    pub fn ends(self, shares: impl IntoIterator<Item = f64>) -> Vec<u64> {
        let mut sum = 0.0;
        let end = |share: f64| {
            sum += share;
            ((sum * self.count as f64).round() as u64).min(self.count)
        };
        let mut ends: Vec<u64> = shares.into_iter().map(end).collect();
        ends.iter_mut().rev().take(1).for_each(|last| *last = self.count);
        ends
    }

    /// For a number of consecutive keys, the most of any `window` consecutive tuples of `table`
    /// that can have one of them, wherever the table starts. Making the function takes O(`window`).
    pub fn most_in(self, table: Table, window: u64) -> impl Fn(u64) -> u64 + Copy {
        let excess = discrepancy(Self::STRIDES[table.index()], window);
        move |keys| {
            let mean = window as f64 * keys as f64 / self.count as f64;
            ((mean + excess + 1e-6) as u64).min(window)
        }
    }
}

/// The most by which the points 0, `stride`, 2·`stride`, … in an arc outnumber its share of them.
///
/// With x the points in ascending order, that is 1 plus the range of i − `points`·x_i. The
/// three-distance theorem gives each point's successor, so nothing is sorted or stored.
fn discrepancy(stride: u64, points: u64) -> f64 {
    let turn = |point: &u64| stride.wrapping_mul(*point);
    let first = (1..points).min_by_key(turn).unwrap_or(0);
    let last = (1..points).max_by_key(turn).unwrap_or(0);
    let (mut point, mut low, mut high) = (0, 0.0f64, 0.0f64);
    for rank in 0..points {
        let lead = rank as f64 - points as f64 * (turn(&point) as f64 / CIRCLE);
        (low, high) = (low.min(lead), high.max(lead));
        point = match point {
            _ if point + first < points => point + first,
            _ if point >= last => point - last,
            _ => point + first - last,
        };
    }
    1.0 + high - low
}

/// The keys of real readings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedKeys {
    /// The distinct values, as the readings spell them. A missing value is the empty text.
    pub names: Vec<String>,
    /// R's tuples, then S's, in order of arrival: the place of each one's key in `names`.
    pub of_tuples: [Vec<u32>; 2],
}

impl RecordedKeys {
    /// Each of `of_tuples` must be a place in `names`.
    pub fn new(names: Vec<String>, of_tuples: [Vec<u32>; 2]) -> Self {
        RecordedKeys { names, of_tuples }
    }

    /// The part of each of `names`, given the keys that each part names. A lone part that names
    /// none takes them all.
    pub fn parts_of_keys<'a>(
        &self,
        named: impl IntoIterator<Item = Option<&'a [String]>>,
    ) -> Result<Vec<usize>, OpenPlanError> {
        let named: Vec<_> = named.into_iter().collect();
        if named == [None] {
            return Ok(vec![0; self.names.len()]);
        }
        let mut parts = HashMap::new();
        for (part, keys) in named.into_iter().enumerate() {
            let keys = keys.ok_or_else(|| {
                let fault = "with real readings, each of several parts must name its keys";
                OpenPlanError::new(format!("parts[{part}].keys"), fault)
            })?;
            parts.extend(keys.iter().map(|key| (key, part)));
        }
        let unnamed = |name: &String| {
            let what = if name.is_empty() { ", which stands for a missing value" } else { "" };
            let fault =
                format!("no part names the key {name:?}{what}, so its tuples would be lost");
            OpenPlanError::new("parts", fault)
        };
        self.names
            .iter()
            .map(|name| parts.get(name).copied().ok_or_else(|| unnamed(name)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn parts_take_consecutive_keys_by_their_shares() {
        let counts = [1.0, 0.3, 1e-3, 1e-5, 0.0].map(|f| EvenKeys::new(f).count());
        assert_eq!(counts, [1, 3, 1000, 100_000, 1 << 32]);
        assert_eq!(EvenKeys::new(0.1).ends([0.24, 0.02, 0.7]), [2, 3, 10]);
    }

    #[test]
    fn every_recorded_key_needs_a_part() {
        let names = ["", "a", "b"].map(String::from);
        let keys = RecordedKeys::new(names.to_vec(), Default::default());
        let fault = |named: &[_]| keys.parts_of_keys(named.to_vec()).unwrap_err().to_string();
        assert_eq!(keys.parts_of_keys([None]), Ok(vec![0; 3]));
        assert_eq!(keys.parts_of_keys([Some(&names[2..]), Some(&names[..2])]), Ok(vec![1, 1, 0]));
        assert!(fault(&[Some(&names[..2])]).contains("no part names the key \"b\""));
        assert!(fault(&[Some(&names[1..])]).contains("a missing value"));
        assert!(fault(&[Some(&names[..]), None]).starts_with("parts[1].keys: "));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_discrepancy_is_that_of_the_fullest_arc(points in 1..80u64, table in 0..2usize) {
            let turns = || (0..points).map(|point| EvenKeys::STRIDES[table].wrapping_mul(point));
            let excess = |from: u64, to: u64| {
                let arc = to.wrapping_sub(from);
                let inside = turns().filter(|turn| turn.wrapping_sub(from) <= arc).count();
                inside as f64 - points as f64 * arc as f64 / CIRCLE
            };
            let most = turns().flat_map(|from| turns().map(move |to| excess(from, to))).fold(0.0, f64::max);
            prop_assert!((discrepancy(EvenKeys::STRIDES[table], points) - most).abs() < 1e-9);
        }

        #[test]
        fn no_window_has_more_of_some_keys_than_is_allowed_for(
            start: u64, window in 0..500u64, count in 1..300u64, from in 0.0..1.0f64, span in 0.0..=1.0f64,
        ) {
            let keys = EvenKeys { count };
            let first = (from * count as f64) as u64;
            let taken = (span * (count - first) as f64) as u64;
            for table in Table::BOTH {
                let turn = |id: u64| start.wrapping_add(EvenKeys::STRIDES[table.index()].wrapping_mul(id));
                let inside = (0..window).filter(|&id| (first..first + taken).contains(&keys.key_at(turn(id))));
                prop_assert!(inside.count() as u64 <= keys.most_in(table, window)(taken));
            }
        }
    }
}
