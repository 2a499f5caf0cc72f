//! The values of synthetic tuples, as functions of their numbers.

use joinbench_model::{Instance, Mode, Query, Table};
use rand::Rng;

use crate::predicate::Value;
use crate::random::{Purpose, random_stream};

/// A tuple's number in its table, in order of arrival.
pub(crate) type Id = u32;

/// α = 1/ρ and β = 1/ρ² in units of 2⁻⁶⁴, where ρ³ = ρ + 1.
const STRIDES: [u64; 2] = [0xC13F_A9A9_02A6_328F, 0x91E1_0DA5_C79E_7B1C];
const VALUE_BITS: u32 = 60;
/// Every value of an unshifted sequence lies below this.
pub(crate) const SPAN: u64 = 1 << VALUE_BITS;
/// 1/φ and √2 − 1. Steps of such a share of a circle cover it evenly at every stage.
const KEY_STRIDES: [f64; 2] = [0.618_033_988_749_895, 0.414_213_562_373_095];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Generator {
    /// Tuple i of R has the value a + i·α mod 1, and tuple j of S has b + j·β mod 1. With α and β
    /// from one cubic field, the pairs that lie within a band of each other are spread over (i, j)
    /// like a lattice, so every storing node gets its share of the results.
    Band([Sequence; 2]),
    /// A value is twice its key. Whole keys can only come near a selectivity, so those of S's
    /// tuples whose `lot` is not below `matching` get the odd value after it, which R never has.
    Equal { keys: EvenKeys, lot: Sequence, matching: u64 },
}

impl Generator {
    #[inline]
    pub(crate) fn value(&self, table: Table, id: Id) -> Value {
        match self {
            Generator::Band(sequences) => sequences[table.index()].at(id) as Value,
            Generator::Equal { keys, lot, matching } => {
                let is_odd = table == Table::S && lot.at(id) >= *matching;
                (2 * keys.key(table, id) + u64::from(is_odd)) as Value
            }
        }
    }
}

/// Numbers spread evenly over a [`SPAN`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequence {
    start: u64,
    stride: u64,
    pub(crate) shift: u64,
}

impl Sequence {
    /// R's and S's.
    pub(crate) fn pair(seed: u64) -> [Sequence; 2] {
        let mut rng = random_stream(seed, Purpose::Values);
        STRIDES.map(|stride| Sequence { start: rng.random(), stride, shift: 0 })
    }

    #[inline]
    fn at(self, id: Id) -> u64 {
        let turn = self.start.wrapping_add(self.stride.wrapping_mul(id.into()));
        (turn >> (64 - VALUE_BITS)) + self.shift
    }
}

/// Equally frequent keys, spread over each window as evenly as whole tuples allow.
///
/// Any W tuples in a row take each of W cells once, and the keys divide the cells in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EvenKeys {
    pub(crate) count: u64,
    /// W for each table, which is its window or else its size.
    pub(crate) periods: [u64; 2],
    strides: [u64; 2],
    offsets: [u64; 2],
}

impl EvenKeys {
    pub(crate) fn new(instance: &Instance) -> EvenKeys {
        let Query { mode, windows, tuples, .. } = instance.query;
        let periods = if mode == Mode::Stream { windows } else { tuples };
        let count = instance.query.key_count();
        let strides = [0, 1].map(|table| {
            let mut onward = (periods[table] as f64 * KEY_STRIDES[table]).round() as u64..;
            onward.find(|&stride| gcd(stride, periods[table]) == 1).unwrap_or(1)
        });
        let mut rng = random_stream(instance.seed, Purpose::Keys);
        EvenKeys { count, periods, strides, offsets: periods.map(|all| rng.random_range(0..all)) }
    }

    #[inline]
    pub(crate) fn key(&self, table: Table, id: Id) -> u64 {
        let (index, period) = (table.index(), self.periods[table.index()]);
        let cell = (u64::from(id) * self.strides[index] + self.offsets[index]) % period;
        cell * self.count / period
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
