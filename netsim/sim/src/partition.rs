//! Which part of a plan joins each tuple.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::dataflow::Part;
use joinbench_model::{Dataflow, InputError, Instance, Table};

use crate::SimError;
use crate::limits::{MAX_TUPLES, require_within};
use crate::predicate::{MISSING, Predicate, Value};
use crate::tuples::Tuples;
use crate::values::{EvenKeys, Generator, Id};

/// Marks a tuple with no value. It travels through some part, but takes no room there.
const KEYLESS: u32 = 1 << 31;

pub(crate) struct Partition {
    /// By table: the parts of its tuples, until they repeat. Empty if there is only one part.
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
            None => of_even_keys(&EvenKeys::new(instance), dataflow)?,
            Some(Tuples { generator: Some(Generator::Equal { keys, .. }), .. }) => {
                of_even_keys(keys, dataflow)?
            }
            Some(tuples @ Tuples { generator: None, predicate: Predicate::Within(0), .. }) => {
                of_readings(tuples, parts)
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

    /// By part: no fewer than the tuples that it has among any `held` in a row.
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

    /// By table: the share of its tuples that find room in their parts, once a window is full.
    pub(crate) fn shares_with_room(&self, dataflow: &Dataflow, held: [u64; 2]) -> [f64; 2] {
        Table::BOTH.map(|table| self.share_with_room(dataflow, table, held[table.index()]))
    }

    fn share_with_room(&self, dataflow: &Dataflow, table: Table, held: u64) -> f64 {
        let (period, held) = (self.periods[table.index()].len() as Id, held as Id);
        if period == 0 || held == 0 {
            return 1.0;
        }
        let mut free: Vec<u64> = dataflow.parts.iter().map(|part| room(part, table)).collect();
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

/// The sum of a part's quotas for a table.
pub(crate) fn room(part: &Part, table: Table) -> u64 {
    part.stores.iter().map(|store| store.quotas[table.index()]).fold(0, u64::saturating_add)
}

/// Each part's share, added to those before it. The last is 1.
fn cumulative_shares(parts: &[Part]) -> Vec<f64> {
    let total: f64 = parts.iter().map(|part| part.share).sum();
    let sums = parts.iter().scan(0.0, |sum, part| {
        *sum += part.share;
        Some(*sum / total)
    });
    sums.collect()
}

fn of_even_keys(keys: &EvenKeys, dataflow: &Dataflow) -> Result<[Vec<u32>; 2], SimError> {
    require_within(keys.periods.iter().sum::<u64>() as f64, MAX_TUPLES, "tuples")?;
    let ends = ends_of_runs(keys, dataflow);
    Ok(Table::BOTH.map(|table| {
        let keys = (0..keys.periods[table.index()] as Id).map(|id| keys.key(table, id));
        keys.map(|key| ends.partition_point(|&end| end <= key) as u32).collect()
    }))
}

/// Gives the parts runs of whole keys, and tells where each run ends. They are as near the shares
/// as the quotas allow. If no runs fit, the shares alone decide.
fn ends_of_runs(keys: &EvenKeys, dataflow: &Dataflow) -> Vec<u64> {
    let stored = || Table::BOTH.into_iter().filter(|&table| dataflow.stored.holds(table));
    let shares = cumulative_shares(&dataflow.parts).into_iter();
    let mut ends: Vec<u64> = shares.map(|sum| (sum * keys.count as f64).round() as u64).collect();
    // From the back: the least key at which each run can end, with the later runs as long as fit.
    let (mut least_ends, mut start) = (vec![0; ends.len()], keys.count);
    for (part, least) in dataflow.parts.iter().zip(&mut least_ends).rev() {
        *least = start;
        let starts = stored().map(|table| {
            let left = keys.below(table, *least).saturating_sub(room(part, table));
            left.checked_sub(1).map_or(0, |too_few| keys.last_within(table, too_few) + 1)
        });
        start = starts.max().unwrap_or(0);
    }
    if start > 0 {
        return ends;
    }
    for ((part, end), least) in dataflow.parts.iter().zip(&mut ends).zip(least_ends) {
        let most = stored().map(|table| {
            keys.last_within(table, keys.below(table, start).saturating_add(room(part, table)))
        });
        *end = most.fold(least.max(start).max(*end), u64::min);
        start = *end;
    }
    ends
}

/// A part gets the keys that it names. The rest are hashed, in proportion to the shares.
fn of_readings(tuples: &Tuples, parts: &[Part]) -> [Vec<u32>; 2] {
    let mut named: HashMap<Value, u32> = HashMap::new();
    for (index, part) in (0..).zip(parts) {
        for value in part.keys.iter().flatten().filter_map(|name| tuples.key_named(name)) {
            named.entry(value).or_insert(index);
        }
    }
    let shares = cumulative_shares(parts);
    // Fibonacci hashing spreads consecutive numbers evenly, and keys are often ranks.
    let hashed = |number: u64| {
        let lot = number.wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        shares.partition_point(|&sum| sum < lot) as u32
    };
    let part = |(id, value): (u64, &Value)| match *value {
        MISSING => hashed(id) | KEYLESS,
        _ => named.get(value).copied().unwrap_or_else(|| hashed(*value as u64)),
    };
    tuples.values.each_ref().map(|values| (0..).zip(values).map(part).collect())
}
