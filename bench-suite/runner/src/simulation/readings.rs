//! Tuples from a file of real readings.

use std::sync::Arc;

use joinbench_formats::readings::{Recording, parse_recording, read_recording};
use joinbench_model::scenario::{Comparator, Predicate as Assumed, ReadingsSpec, Ship};
use joinbench_model::{InputError, Instance, RecordedKeys, Scenario, Table};
use joinbench_sim::{MISSING, Pair, Predicate, Reading, Tuples};

use crate::RunError;

/// A scenario's real readings.
#[derive(Clone, Debug)]
pub struct Readings {
    file: Arc<Recording>,
    /// For each table and tuple, its place among the file's readings.
    places: [Vec<usize>; 2],
    tuples: Tuples,
    keys: Option<Arc<RecordedKeys>>,
}

impl Readings {
    /// A node in both tables' disks gives each of its readings to R, and then to S.
    pub(super) fn read(
        spec: &ReadingsSpec,
        instance: &Instance,
        in_memory: Option<&str>,
    ) -> Result<Readings, RunError> {
        let file = Arc::new(match in_memory {
            Some(text) => parse_recording(text, spec, instance)?,
            None => read_recording(spec, instance)?,
        });
        let (mut arrivals, mut places) = (Vec::new(), [Vec::new(), Vec::new()]);
        for place in 0..file.len() {
            let source = file.node(place);
            let is_source = |&table: &Table| instance.sources(table).binary_search(&source).is_ok();
            for table in Table::BOTH.into_iter().filter(is_source) {
                let value = file.key(place, table).unwrap_or(MISSING);
                arrivals.push(Reading { table, source, value });
                places[table.index()].push(place);
            }
        }
        let predicate = match spec.predicate {
            Comparator::Equal | Comparator::Band => Predicate::Within(file.band),
            Comparator::NotEqual => Predicate::NotEqual,
            Comparator::Less => Predicate::Less,
            Comparator::LessOrEqual => Predicate::LessOrEqual,
            Comparator::Greater => Predicate::Greater,
            Comparator::GreaterOrEqual => Predicate::GreaterOrEqual,
        };
        let mut tuples = Tuples::recorded(instance, &arrivals, predicate)?;
        let keys = (instance.query.predicate == Assumed::Equal).then(|| {
            let of_tuples = Table::BOTH.map(|table| {
                let rank = |&place: &usize| file.key(place, table).map(|rank| rank as u32);
                places[table.index()].iter().map(rank).collect()
            });
            let names = file.key_names();
            tuples.name_keys(names.iter().cloned().zip(0..));
            Arc::new(RecordedKeys::new(names, of_tuples))
        });
        Ok(Readings { file, places, tuples, keys })
    }

    /// Both tables' readings, as the simulator plays them.
    pub fn tuples(&self) -> &Tuples {
        &self.tuples
    }

    /// The rows of these results, as CSV in order of R's reading and then of S's.
    pub fn joined_rows(&self, mut pairs: Vec<Pair>) -> Result<Vec<u8>, RunError> {
        pairs.sort_unstable();
        let place = |table: usize, id: u32| self.places[table][id as usize];
        Ok(self.file.joined_csv(pairs.iter().map(|&[r, s]| [place(0, r), place(1, s)]))?)
    }

    /// The instance whose query is that of these readings.
    pub(super) fn instance(
        &self,
        scenario: &Scenario,
        unread: &Instance,
    ) -> Result<Instance, InputError> {
        let mut measured = self.tuples.measurements().expect("the tuples are recorded");
        let may_fetch = scenario.query.ship == Ship::Keys || scenario.query.key_bytes.is_some();
        measured.matched = may_fetch.then(|| self.tuples.matched());
        measured.keys = self.keys.clone();
        unread.with_readings(measured)
    }

    pub(super) fn notices(&self, instance: &Instance) -> impl Iterator<Item = String> {
        let (results, pairs) = (self.tuples.central_results(), self.tuples.pairs_compared());
        let ([r, s], planned) = (instance.query.tuples, instance.query.selectivity);
        let measured = results as f64 / pairs.max(1) as f64;
        let mut summary = format!(
            "R has {r} and S has {s}; {results} of the {pairs} pairs compared match, \
             a selectivity of {measured:.3e}"
        );
        if planned != measured {
            summary += &format!(" ({planned:.3e} for the planners, who assume full windows)");
        }
        self.file
            .notices
            .iter()
            .cloned()
            .chain([summary])
            .map(|notice| format!("readings: {notice}"))
    }
}
