use std::collections::HashMap;
use std::ops::Range;

use joinbench_model::{Instance, Mode, Stored, Table};

use crate::SimError;
use crate::limits::{MAX_TUPLES, require_within};
use crate::predicate::{Predicate, Value};
use crate::values::{Generator, Id};

/// One result: the numbers of R's tuple and of S's, each from 0 in order of arrival.
pub type Pair = [u32; 2];

/// The tuples of one round, and the size of their central join. Every planner gets the same.
#[derive(Clone, Debug)]
pub struct Tuples {
    pub(crate) predicate: Predicate,
    /// The value of each tuple, by id. The first `preloaded` are in the window before the round
    /// starts.
    pub(crate) values: [Vec<Value>; 2],
    /// What the values follow, if they are synthetic.
    pub(crate) generator: Option<Generator>,
    /// The value of each key, as a plan spells it.
    pub(crate) names: Option<HashMap<String, Value>>,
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
    /// The size of the central join.
    pub fn central_results(&self) -> u64 {
        self.results
    }

    /// The tuples of `table` that arrive in a round.
    pub fn arrivals(&self, table: Table) -> u32 {
        self.values[table.index()].len() as Id - self.preloaded[table.index()]
    }

    /// The value of a tuple. In later rounds, synthetic values carry on and readings repeat.
    #[inline]
    pub fn value(&self, table: Table, id: u32) -> Value {
        let values = &self.values[table.index()];
        values.get(id as usize).copied().unwrap_or_else(|| match &self.generator {
            Some(generator) => generator.value(table, id),
            None => values[id as usize % values.len()],
        })
    }

    /// The ids of the tuples that arrive in the first round.
    pub(crate) fn ids_of_round(&self, table: Table) -> Range<Id> {
        self.preloaded[table.index()]..self.values[table.index()].len() as Id
    }

    pub(crate) fn key_named(&self, name: &str) -> Option<Value> {
        self.names.as_ref().map_or_else(|| name.parse().ok(), |names| names.get(name).copied())
    }

    /// The place of a tuple's source among the sources of its table.
    #[inline]
    pub(crate) fn origin(&self, table: Table, id: Id) -> usize {
        // The tuples that start in a window took their turns before the round.
        let arrival = i64::from(id) - i64::from(self.preloaded[table.index()]);
        let turn = |turns: usize| arrival.rem_euclid(turns as i64) as usize;
        match &self.origins {
            Origins::InTurn(sources) => turn(sources[table.index()]),
            Origins::Listed(lists) => {
                lists[table.index()][turn(lists[table.index()].len())] as usize
            }
        }
    }

    /// The tuples that each of a table's `sources` produces in a round, unless they take turns.
    pub fn listed_output(&self, table: Table, sources: usize) -> Option<Vec<f64>> {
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
