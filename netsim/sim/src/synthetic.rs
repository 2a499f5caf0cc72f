//! Values that give a requested selectivity, with almost no sampling noise.
//!
//! Tuple i of R has the value a + i·α mod 1, and tuple j of S has b + j·β mod 1. With α and β from
//! one cubic field, the pairs that lie within a band of each other are spread over (i, j) like a
//! lattice rather than at random, so every storing node gets its share of the results. The band's
//! width is then set by counting.

use joinbench_model::{Instance, Table};
use rand::Rng;

use crate::central::CentralJoin;
use crate::limits::MAX_TUPLES;
use crate::medium::{Purpose, random_stream};
use crate::tuples::{Id, Origins, windows};
use crate::{Predicate, SimError, Tuples, Value};

/// α = 1/ρ and β = 1/ρ² in units of 2⁻⁶⁴, where ρ³ = ρ + 1.
const STRIDES: [u64; 2] = [0xC13F_A9A9_02A6_328F, 0x91E1_0DA5_C79E_7B1C];
const VALUE_BITS: u32 = 60;
/// Every value lies below this.
const SPAN: u64 = 1 << VALUE_BITS;
/// The search stops this close to the wanted size, so it is exact below 1,000 results.
const TOLERANCE: f64 = 1e-3;

/// The values of one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequence {
    start: u64,
    stride: u64,
    shift: u64,
}

impl Sequence {
    pub(crate) fn value(self, id: Id) -> Value {
        let turn = self.start.wrapping_add(self.stride.wrapping_mul(id.into()));
        ((turn >> (64 - VALUE_BITS)) + self.shift) as Value
    }
}

impl Tuples {
    /// Seeded tuples for the instance's query. The central join has the expected size J, to the
    /// nearest result or 0.1%, and is never empty unless the selectivity is zero.
    pub fn synthetic(instance: &Instance) -> Result<Tuples, SimError> {
        let query = &instance.query;
        let windows = windows(instance, query.tuples[0] + query.tuples[1])?;
        let mut rng = random_stream(instance.seed, Purpose::Values);
        let sequences = [0, 1].map(|table| Sequence {
            start: rng.random(),
            stride: STRIDES[table],
            // S's values lie beyond R's when nothing may match.
            shift: if query.selectivity == 0.0 { table as u64 * SPAN } else { 0 },
        });
        let values = [0, 1].map(|table| {
            let ids = 0..(query.windows[table] + query.tuples[table]) as Id;
            ids.map(|id| sequences[table].value(id)).collect()
        });
        let mut tuples = Tuples {
            predicate: Predicate::Within(0),
            values,
            sequences: Some(sequences),
            preloaded: windows.unwrap_or_default(),
            windows,
            order: interleave(query.tuples),
            origins: Origins::InTurn(Table::BOTH.map(|table| instance.sources(table).len())),
            results: 0,
        };
        if query.selectivity > 0.0 {
            let (width, results) = fit_band(&tuples, query.selectivity);
            (tuples.predicate, tuples.results) = (Predicate::Within(width), results);
        }
        Ok(tuples)
    }
}

/// Spreads the two tables' arrivals evenly through each other.
fn interleave([r, s]: [u64; 2]) -> Vec<Table> {
    let of_r = |steps: u64| (2 * steps * r + r + s) / (2 * (r + s));
    (0..r + s).map(|step| if of_r(step + 1) > of_r(step) { Table::R } else { Table::S }).collect()
}

/// The width that gives the wanted share of the pairs, and the number of results that it gives.
fn fit_band(tuples: &Tuples, selectivity: f64) -> (u64, u64) {
    let join = CentralJoin::new(tuples);
    let wanted = (selectivity * join.pairs() as f64).round().max(1.0);
    // Uniform values lie within w of each other with chance f = 2w − w².
    let share = wanted / join.pairs() as f64;
    let mut width = (share / (1.0 + (1.0 - share).sqrt()) * SPAN as f64) as u64;
    // Counting is slow for millions of tuples, and a few results more or less then cost nothing.
    let patience = (MAX_TUPLES as usize / tuples.steps()).min(128);
    let (mut narrow, mut wide) = (0, SPAN);
    for attempt in 1.. {
        let results = join.count(Predicate::Within(width));
        let is_close = (results as f64 - wanted).abs() <= TOLERANCE * wanted;
        if is_close || (attempt >= patience && results > 0) {
            return (width, results);
        }
        *(if (results as f64) < wanted { &mut narrow } else { &mut wide }) = width;
        let scaled = (width.max(1) as f64 * wanted / (results as f64).max(0.5)) as u64;
        let is_bracketed = narrow > 0 && wide < SPAN;
        let may_scale = !is_bracketed && narrow < scaled && scaled < wide;
        width = if may_scale { scaled } else { narrow + (wide - narrow).div_ceil(2) };
    }
    unreachable!("a band as wide as the values matches every pair")
}
