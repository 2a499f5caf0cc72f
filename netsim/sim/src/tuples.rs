use joinbench_model::{InputError, Instance, Mode, Node, Stored, Table};

use crate::central::CentralJoin;
use crate::limits::{MAX_TUPLES, require_within};
use crate::synthetic::Sequence;
use crate::{Predicate, SimError, Value};

/// A tuple's number in its table, in order of arrival.
pub(crate) type Id = u32;

/// One result: the numbers of R's tuple and of S's, each from 0 in order of arrival.
pub type Pair = [u32; 2];

/// A tuple that a real node produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub table: Table,
    pub source: Node,
    pub value: Value,
}

/// The tuples of one round, and the size of their central join. Every planner gets the same.
#[derive(Clone, Debug)]
pub struct Tuples {
    pub(crate) predicate: Predicate,
    /// By id. The first `preloaded` are in the window before the round starts.
    pub(crate) values: [Vec<Value>; 2],
    /// What the values follow, if they are synthetic.
    pub(crate) sequences: Option<[Sequence; 2]>,
    pub(crate) preloaded: [Id; 2],
    /// The sizes of the windows, or `None` for static tables.
    pub(crate) windows: Option<[Id; 2]>,
    /// The table of each arrival of a stream.
    pub(crate) order: Vec<Table>,
    pub(crate) origins: Origins,
    pub(crate) results: u64,
}

/// Where tuples start, as places in their table's list of sources.
#[derive(Clone, Debug)]
pub(crate) enum Origins {
    /// This many sources take turns.
    InTurn([usize; 2]),
    Listed([Vec<u32>; 2]),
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
            sequences: None,
            preloaded: [0; 2],
            windows,
            order,
            origins,
            results: 0,
        };
        tuples.results = CentralJoin::new(&tuples).count(predicate);
        Ok(tuples)
    }

    /// The size of the central join.
    pub fn central_results(&self) -> u64 {
        self.results
    }

    /// The pairs that the join compares: the size of the result if everything matched.
    pub fn pairs_compared(&self) -> u64 {
        CentralJoin::new(self).pairs()
    }

    /// The tuples of `table` that arrive in a round.
    pub fn arrivals(&self, table: Table) -> u32 {
        self.values[table.index()].len() as Id - self.preloaded[table.index()]
    }

    /// The value of a tuple. In later rounds, synthetic values carry on and readings repeat.
    #[inline]
    pub fn value(&self, table: Table, id: u32) -> Value {
        let values = &self.values[table.index()];
        values.get(id as usize).copied().unwrap_or_else(|| match self.sequences {
            Some(sequences) => sequences[table.index()].value(id),
            None => values[id as usize % values.len()],
        })
    }

    /// The place of an arriving tuple's source among the sources of its table.
    #[inline]
    pub(crate) fn origin(&self, table: Table, id: Id) -> usize {
        let arrival = (id - self.preloaded[table.index()]) as usize;
        match &self.origins {
            Origins::InTurn(sources) => arrival % sources[table.index()],
            Origins::Listed(lists) => {
                lists[table.index()][arrival % lists[table.index()].len()] as usize
            }
        }
    }

    /// The tuples that each of a table's `sources` produces in a round, unless they take turns.
    pub(crate) fn listed_output(&self, table: Table, sources: usize) -> Option<Vec<f64>> {
        let Origins::Listed(lists) = &self.origins else { return None };
        let mut output = vec![0.0; sources];
        lists[table.index()].iter().for_each(|&source| output[source as usize] += 1.0);
        Some(output)
    }

    /// The table of a round's arrival number `step`. A stored static table comes first, whole.
    #[inline]
    pub(crate) fn table_at(&self, step: usize, stored: Stored) -> Table {
        let first = match stored {
            Stored::Both => return self.order[step],
            Stored::R => Table::R,
            Stored::S => Table::S,
        };
        if step < self.arrivals(first) as usize { first } else { first.other() }
    }

    /// The arrivals of a round.
    pub(crate) fn steps(&self) -> usize {
        self.order.len()
    }
}

/// The instance's windows, if they and `arrivals` more tuples are few enough to simulate.
pub(crate) fn windows(instance: &Instance, arrivals: u64) -> Result<Option<[Id; 2]>, SimError> {
    let [r, s] = instance.query.windows;
    require_within((arrivals + r + s) as f64, MAX_TUPLES, "tuples")?;
    Ok((instance.query.mode == Mode::Stream).then_some([r as Id, s as Id]))
}
