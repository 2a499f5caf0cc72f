//! Tuples that give a requested selectivity, with almost no sampling noise.
//!
//! Their values are spread evenly rather than at random, and have one parameter, which is set by
//! counting the results.

use joinbench_model::scenario::Predicate as Assumed;
use joinbench_model::{Instance, Table};

use crate::SimError;
use crate::central::CentralJoin;
use crate::limits::MAX_TUPLES;
use crate::predicate::Predicate;
use crate::tuples::{Origins, Tuples, windows};
use crate::values::{EvenKeys, Generator, Id, SPAN, Sequence};

/// The search stops this close to the wanted size, so it is exact below 1,000 results.
const TOLERANCE: f64 = 1e-3;

impl Tuples {
    /// Seeded tuples for the instance's query. They join within a band, or by keys if the query is
    /// an equality. The central join has the expected size J, to 0.1% or as near as whole tuples
    /// allow, and is never empty unless the selectivity is zero.
    pub fn synthetic(instance: &Instance) -> Result<Tuples, SimError> {
        let query = &instance.query;
        let windows = windows(instance, query.tuples[0] + query.tuples[1])?;
        let mut tuples = Tuples {
            predicate: Predicate::Within(0),
            values: [0, 1]
                .map(|table| vec![0; (query.windows[table] + query.tuples[table]) as usize]),
            generator: None,
            names: None,
            preloaded: windows.unwrap_or_default(),
            windows,
            order: interleave(query.tuples),
            origins: Origins::InTurn(Table::BOTH.map(|table| instance.sources(table).len())),
            results: 0,
        };
        let sequences = Sequence::pair(instance.seed);
        if query.predicate == Assumed::Equal {
            tuples.fit_keys(EvenKeys::new(instance), sequences[1], query.selectivity);
        } else {
            tuples.fit_band(sequences, query.selectivity);
        }
        Ok(tuples)
    }

    fn generate(&mut self, generator: Generator) {
        for (table, values) in Table::BOTH.into_iter().zip(&mut self.values) {
            let ids = values.iter_mut().enumerate();
            ids.for_each(|(id, value)| *value = generator.value(table, id as Id));
        }
        self.generator = Some(generator);
    }

    fn fit_band(&mut self, mut sequences: [Sequence; 2], selectivity: f64) {
        if selectivity == 0.0 {
            // S's values lie beyond R's.
            sequences[1].shift = SPAN;
            return self.generate(Generator::Band(sequences));
        }
        self.generate(Generator::Band(sequences));
        let (wanted, pairs) = self.wanted(selectivity);
        // Uniform values lie within w of each other with chance f = 2w − w².
        let share = wanted / pairs;
        let (join, guess) = (CentralJoin::new(self), share / (1.0 + (1.0 - share).sqrt()));
        let (width, results) =
            search(wanted, guess, self.steps(), |width| join.count(Predicate::Within(width)));
        (self.predicate, self.results) = (Predicate::Within(width), results);
    }

    fn fit_keys(&mut self, keys: EvenKeys, lot: Sequence, selectivity: f64) {
        if selectivity == 0.0 {
            return self.generate(Generator::Equal { keys, lot, matching: 0 });
        }
        let (wanted, pairs) = self.wanted(selectivity);
        let guess = (wanted / pairs * keys.count as f64).min(1.0);
        (_, self.results) = search(wanted, guess, self.steps(), |matching| {
            self.generate(Generator::Equal { keys, lot, matching });
            CentralJoin::new(self).count(self.predicate)
        });
    }

    /// The results wanted, and the pairs that they are among.
    fn wanted(&self, selectivity: f64) -> (f64, f64) {
        let pairs = self.pairs_compared() as f64;
        ((selectivity * pairs).round().max(1.0), pairs)
    }
}

/// Spreads the two tables' arrivals evenly through each other.
fn interleave([r, s]: [u64; 2]) -> Vec<Table> {
    let of_r = |steps: u64| (2 * steps * r + r + s) / (2 * (r + s));
    (0..r + s).map(|step| if of_r(step + 1) > of_r(step) { Table::R } else { Table::S }).collect()
}

/// A parameter up to [`SPAN`] that gives the `wanted` results, and those that it gives. `count` must
/// grow with it, and was last called with it. The `guess` is a share of the span.
fn search(wanted: f64, guess: f64, steps: usize, mut count: impl FnMut(u64) -> u64) -> (u64, u64) {
    // Counting is slow for millions of tuples, and a few results more or less then cost nothing.
    let patience = (MAX_TUPLES as usize / steps).min(128);
    let (mut low, mut high, mut tried) = (0, SPAN, (guess * SPAN as f64) as u64);
    let mut attempts = 0;
    loop {
        let results = count(tried);
        attempts += 1;
        let is_close = (results as f64 - wanted).abs() <= TOLERANCE * wanted;
        let is_settled = tried == high && (low + 1 >= high || (results as f64) < wanted);
        if is_close || is_settled || (attempts >= patience && results > 0) {
            return (tried, results);
        }
        *(if (results as f64) < wanted { &mut low } else { &mut high }) = tried;
        let scaled = (tried.max(1) as f64 * wanted / (results as f64).max(0.5)) as u64;
        let is_bracketed = low > 0 && high < SPAN;
        let may_scale = !is_bracketed && low < scaled && scaled < high;
        tried = if may_scale { scaled } else { low + (high - low).div_ceil(2) };
    }
}
