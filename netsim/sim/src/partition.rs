//! Which part of a plan joins each tuple.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::{Dataflow, InputError, Instance, KeyHash, Table};

use crate::SimError;
use crate::limits::{MAX_TUPLES, require_within};
use crate::predicate::{MISSING, Predicate, Value};
use crate::tuples::Tuples;
use crate::values::{EvenKeys, Generator, Id};

/// Marks a tuple with no value. It travels through some part, but takes no room there.
const KEYLESS: u32 = 1 << 31;

pub(crate) struct Partition {
    /// The parts of each table's tuples, until they repeat. The lists are empty if there is only
    /// one part.
    periods: [Vec<u32>; 2],
    parts: usize,
}

impl Partition {
    /// Without `tuples` they are synthetic.
    pub(crate) fn new(
        instance: &Instance,
        tuples: Option<&Tuples>,
        dataflow: &Dataflow,
    ) -> Result<Partition, SimError> {
        let parts = &dataflow.parts;
        let periods = match tuples {
            _ if parts.len() == 1 => Default::default(),
            None => of_even_keys(instance, &EvenKeys::new(instance), dataflow)?,
            Some(Tuples { generator: Some(Generator::Equal { keys, .. }), .. }) => {
                of_even_keys(instance, keys, dataflow)?
            }
            Some(tuples @ Tuples { generator: None, predicate: Predicate::Within(0), .. }) => {
                of_readings(tuples, dataflow)
            }
            Some(_) => {
                let advice = "a plan of several parts needs tuples that join by equality";
                return Err(InputError::new("query.predicate", advice).into());
            }
        };
        Ok(Partition { periods, parts: parts.len() })
    }

    #[inline]
    pub(crate) fn part(&self, table: Table, id: Id) -> usize {
        (self.marked(table, id) & !KEYLESS) as usize
    }

    /// The part in which a tuple takes room, if it does.
    #[inline]
    pub(crate) fn storing_part(&self, table: Table, id: Id) -> Option<usize> {
        Some(self.marked(table, id)).filter(|part| part & KEYLESS == 0).map(|part| part as usize)
    }

    #[inline]
    fn marked(&self, table: Table, id: Id) -> u32 {
        let period = &self.periods[table.index()];
        (id as usize).checked_rem(period.len()).map_or(0, |place| period[place])
    }

    /// For each part, a count that is no less than the tuples that it has among any `held` in a
    /// row.
    pub(crate) fn most_held(&self, table: Table, held: u64) -> Vec<u64> {
        let period = self.periods[table.index()].len() as Id;
        if period == 0 {
            return vec![held];
        }
        let mut counts = vec![0; self.parts];
        let parts = (0..period).filter_map(|id| self.storing_part(table, id));
        parts.for_each(|part| counts[part] += held.div_ceil(period.into()));
        counts.into_iter().map(|count| count.min(held)).collect()
    }

    /// The tuples of a window of `held`, by their part here and their part in `other`.
    pub(crate) fn overlap(
        &self,
        other: &Partition,
        table: Table,
        held: u64,
    ) -> BTreeMap<[usize; 2], u64> {
        if self.parts == 1 && other.parts == 1 {
            return BTreeMap::from([([0, 0], held)]);
        }
        let mut overlap = BTreeMap::new();
        for id in 0..held as Id {
            if let Some(parts) = self.storing_part(table, id).zip(other.storing_part(table, id)) {
                *overlap.entry(parts.into()).or_default() += 1;
            }
        }
        overlap
    }

    /// The share of each table's tuples that find room in their parts, once a window is full. Only
    /// readings that the instance does not know of can overfill a valid plan.
    pub(crate) fn shares_with_room(&self, dataflow: &Dataflow, held: [u64; 2]) -> [f64; 2] {
        Table::BOTH.map(|table| self.share_with_room(dataflow, table, held[table.index()]))
    }

    fn share_with_room(&self, dataflow: &Dataflow, table: Table, held: u64) -> f64 {
        let (period, held) = (self.periods[table.index()].len() as Id, held as Id);
        if period == 0 || held == 0 {
            return 1.0;
        }
        let mut free: Vec<u64> = dataflow.parts.iter().map(|part| part.room(table)).collect();
        let (mut window, mut overflowed) = (vec![None; held as usize], 0);
        for id in 0..held + period {
            let slot = &mut window[(id % held) as usize];
            slot.take().into_iter().for_each(|part: usize| free[part] += 1);
            match self.storing_part(table, id) {
                Some(part) if free[part] == 0 => overflowed += u32::from(id >= held),
                Some(part) => (*slot, free[part]) = (Some(part), free[part] - 1),
                None => {}
            }
        }
        1.0 - f64::from(overflowed) / f64::from(period)
    }
}

fn of_even_keys(
    instance: &Instance,
    keys: &EvenKeys,
    dataflow: &Dataflow,
) -> Result<[Vec<u32>; 2], SimError> {
    require_within(keys.periods.iter().sum::<u64>() as f64, MAX_TUPLES, "tuples")?;
    let mut ends = dataflow.ends_of_runs(&instance.query);
    // The last part takes all of the remaining keys.
    ends.pop();
    Ok(Table::BOTH.map(|table| {
        let keys = (0..keys.periods[table.index()] as Id).map(|id| keys.key(table, id));
        keys.map(|key| ends.partition_point(|&end| end <= key) as u32).collect()
    }))
}

/// A part gets the keys that it names. The rest are hashed, in proportion to the shares.
fn of_readings(tuples: &Tuples, dataflow: &Dataflow) -> [Vec<u32>; 2] {
    let mut named: HashMap<Value, u32> = HashMap::new();
    for (index, part) in (0..).zip(&dataflow.parts) {
        for value in part.keys.iter().flatten().filter_map(|name| tuples.key_named(name)) {
            named.entry(value).or_insert(index);
        }
    }
    let hash = KeyHash::new(dataflow);
    let hashed = |number: u64| hash.part(number) as u32;
    let part = |(id, value): (u64, &Value)| match *value {
        MISSING => hashed(id) | KEYLESS,
        _ => named.get(value).copied().unwrap_or_else(|| hashed(*value as u64)),
    };
    tuples.values.each_ref().map(|values| (0..).zip(values).map(part).collect())
}
