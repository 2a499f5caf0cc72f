//! What real readings tell of a query.

use std::sync::Arc;

use crate::{InputError, Instance, Mode, RecordedKeys, Table};

/// The counts of a recording, which take the place of a scenario's tuples and selectivity.
/// Pairs list R, then S.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Measurements {
    /// For each reading in order of arrival, the place of its source in [`Instance::sources`].
    pub origins: [Vec<u32>; 2],
    /// The size of the join of the readings.
    pub results: u64,
    /// How many readings have a match, if they were counted. Only a semi-join needs them.
    pub matched: Option<[u64; 2]>,
    /// The keys of the readings, if the join is an equality.
    pub keys: Option<Arc<RecordedKeys>>,
}

impl Instance {
    /// A second instance on the same network, whose query is that of real readings. Its selectivity
    /// makes J the real result, and each source counts in proportion to its readings.
    ///
    /// # Panics
    /// If an origin is not the place of a source.
    pub fn with_readings(&self, measured: Measurements) -> Result<Instance, InputError> {
        let tuples = measured.origins.each_ref().map(|origins| origins.len() as u64);
        if tuples.contains(&0) {
            return Err(InputError::new("readings", "each table needs at least one"));
        }
        let mut query = self.query;
        (query.tuples, query.matched, query.selectivity) = (tuples, measured.matched, 1.0);
        query.selectivity = measured.results as f64 / query.results();
        let mut tables = self.tables.clone();
        for (table, site) in Table::BOTH.into_iter().zip(&mut tables) {
            let (origins, all) = (&measured.origins[table.index()], tuples[table.index()]);
            let by_source = |window: u64| {
                let source = |tuple: usize| Some(origins[tuple] as usize);
                let counts = fullest(origins.len(), source, site.nodes.len(), window);
                site.nodes.iter().copied().zip(counts).collect()
            };
            let window =
                if query.mode == Mode::Stream { query.windows[table.index()] } else { all };
            (site.readings, site.most_in_window) = (by_source(all), by_source(window));
        }
        let instance = Instance { query, tables, keys: measured.keys, ..self.clone() };
        if instance.workloads().is_empty() {
            let [r, s] = tuples;
            let advice = format!(
                "the connected nodes have no room for R's {r} readings, nor for S's {s}; \
                 raise it, or join them as streams"
            );
            return Err(InputError::new("network.memory", advice));
        }
        Ok(instance)
    }
}

/// For each of some `groups`, the most of its tuples that lie among any `window` tuples in a row.
/// The table has `tuples` of them, and repeats from round to round.
pub(crate) fn fullest(
    tuples: usize,
    group_of: impl Fn(usize) -> Option<usize>,
    groups: usize,
    window: u64,
) -> Vec<u64> {
    let (rounds, rest) = (window / tuples.max(1) as u64, (window % tuples.max(1) as u64) as usize);
    let mut held = vec![0; groups];
    for tuple in 0..tuples {
        group_of(tuple).inspect(|&group| held[group] += rounds + u64::from(tuple < rest));
    }
    let mut most = held.clone();
    for leaving in (0..tuples).take_while(|_| rest > 0) {
        group_of(leaving).inspect(|&group| held[group] -= 1);
        if let Some(group) = group_of((leaving + rest) % tuples) {
            held[group] += 1;
            most[group] = most[group].max(held[group]);
        }
    }
    most
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_fullest_moment_is_that_of_counting_every_window(
            groups in prop::collection::vec(prop::option::weighted(0.9, 0..3usize), 1..12),
            window in 0..30usize,
        ) {
            let counted = |group: usize| {
                let from = |start| groups.iter().cycle().skip(start).take(window);
                let counts = (0..groups.len()).map(|start| from(start).filter(|&&of| of == Some(group)).count());
                counts.max().unwrap() as u64
            };
            let found = fullest(groups.len(), |tuple| groups[tuple], 3, window as u64);
            prop_assert_eq!(found, [0, 1, 2].map(counted));
        }
    }
}
