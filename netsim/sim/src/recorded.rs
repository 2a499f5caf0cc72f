//! Tuples that real nodes produced.

use joinbench_model::{InputError, Instance, Measurements, Node, Table};

use crate::SimError;
use crate::central::CentralJoin;
use crate::predicate::{Predicate, Value};
use crate::tuples::{Origins, Tuples, windows};

/// A tuple that a real node produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The table that it belongs to.
    pub table: Table,
    /// The node that produced it.
    pub source: Node,
    /// What it is joined on.
    pub value: Value,
}

impl Tuples {
    /// Real readings, in order of arrival. Windows start empty, so that no pair is left out.
    /// The instance's counts of tuples and its selectivity are not read.
    pub fn recorded(
        instance: &Instance,
        readings: &[Reading],
        predicate: Predicate,
    ) -> Result<Tuples, SimError> {
        let windows = windows(instance, readings.len() as u64)?;
        let (mut values, mut origins) = ([vec![], vec![]], [vec![], vec![]]);
        for &Reading { table, source, value } in readings {
            let origin = instance.sources(table).binary_search(&source).map_err(|_| {
                InputError::new("readings", format!("node {source} is no source of {table}"))
            })?;
            values[table.index()].push(value);
            origins[table.index()].push(origin as u32);
        }
        if values.iter().any(Vec::is_empty) {
            return Err(InputError::new("readings", "each table needs at least one").into());
        }
        let order = readings.iter().map(|reading| reading.table).collect();
        let origins = Origins::Listed(origins);
        let mut tuples = Tuples {
            predicate,
            values,
            generator: None,
            names: None,
            preloaded: [0; 2],
            windows,
            order,
            origins,
            results: 0,
        };
        tuples.results = CentralJoin::new(&tuples).count(predicate);
        Ok(tuples)
    }

    /// Where each reading came from and how many results they give, for [`Instance::with_readings`].
    /// It is `None` for synthetic tuples.
    pub fn measurements(&self) -> Option<Measurements> {
        let Origins::Listed(origins) = &self.origins else { return None };
        let mut measured = Measurements::default();
        (measured.origins, measured.results) = (origins.clone(), self.results);
        Some(measured)
    }

    /// Tells which value each key stands for, as the parts of a plan spell it. Without this, a key
    /// is its value in decimal.
    pub fn name_keys(&mut self, names: impl IntoIterator<Item = (String, Value)>) {
        self.names = Some(names.into_iter().collect());
    }
}
