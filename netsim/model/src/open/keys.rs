//! Which keys fall to each part of a plan, and the room that they take there.

use std::collections::HashMap;

use super::OpenPlan;
use crate::measurements::fullest;
use crate::{Dataflow, Instance, Query, Stored, Table};

/// The keys of real readings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedKeys {
    /// The distinct values, as the readings spell them.
    pub names: Vec<String>,
    /// R's tuples, then S's, in order of arrival: the place of each one's key in `names`, or
    /// `None` if its value is missing.
    pub of_tuples: [Vec<Option<u32>>; 2],
}

impl RecordedKeys {
    /// Each of `of_tuples` must be a place in `names`.
    pub fn new(names: Vec<String>, of_tuples: [Vec<Option<u32>>; 2]) -> Self {
        RecordedKeys { names, of_tuples }
    }
}

/// A part's share of the tuples and its room for R and for S, as stated or as its keys need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allotment {
    pub share: f64,
    pub room: [u64; 2],
}

impl OpenPlan {
    /// For each part, the quotas for R and for S that hold its keys at their fullest, if its share
    /// and the keys that it names decide which keys it gets.
    pub fn needed_room(&self, instance: &Instance) -> Vec<[u64; 2]> {
        let roomy =
            self.parts.iter().map(|part| Allotment { share: part.share, room: [u64::MAX; 2] });
        self.needs(instance, &roomy.collect::<Vec<_>>()).iter().map(|need| need.room).collect()
    }

    /// For each part, the share of the tuples that have its keys. Keys are whole, so this can
    /// differ from the share that the part states.
    pub fn shares_of_keys(&self, instance: &Instance) -> Vec<f64> {
        self.needs(instance, &self.stated()).iter().map(|need| need.share).collect()
    }

    pub(super) fn stated(&self) -> Vec<Allotment> {
        let stated = self.parts.iter().map(|part| Allotment {
            share: part.share,
            room: Table::BOTH.map(|table| part.room(table)),
        });
        stated.collect()
    }

    /// What really falls to each part, given what the parts state.
    pub(super) fn needs(&self, instance: &Instance, stated: &[Allotment]) -> Vec<Allotment> {
        let (query, held) = (&instance.query, instance.query.held(self.stored));
        match instance.keys() {
            _ if stated.len() < 2 => vec![Allotment { share: 1.0, room: held }; stated.len()],
            Some(keys) => self.needs_of_readings(keys, stated, held),
            None => {
                let (keys, mut start) = (query.key_count(), 0);
                let need = |end: u64| {
                    let start = std::mem::replace(&mut start, end);
                    let room = held.map(|held| below(end, keys, held) - below(start, keys, held));
                    Allotment { share: (end - start) as f64 / keys as f64, room }
                };
                ends_of_runs(query, self.stored, stated).into_iter().map(need).collect()
            }
        }
    }

    fn needs_of_readings(
        &self,
        keys: &RecordedKeys,
        stated: &[Allotment],
        held: [u64; 2],
    ) -> Vec<Allotment> {
        let named = self.parts.iter().enumerate().flat_map(|(index, part)| {
            part.keys.iter().flatten().map(move |name| (name.as_str(), index))
        });
        let (named, hash): (HashMap<_, _>, _) =
            (named.collect(), KeyHash::of_shares(stated.iter().map(|part| part.share)));
        let part = |(key, name): (u64, &String)| {
            named.get(name.as_str()).copied().unwrap_or_else(|| hash.part(key))
        };
        let part_of_key: Vec<usize> = (0..).zip(&keys.names).map(part).collect();
        let mut tuples = vec![0u64; stated.len()];
        for &key in keys.of_tuples.iter().flatten().flatten() {
            tuples[part_of_key[key as usize]] += 1;
        }
        let all: u64 = tuples.iter().sum();
        let [r, s] = [0, 1].map(|table| {
            let of_tuples = &keys.of_tuples[table];
            let part = |tuple: usize| of_tuples[tuple].map(|key| part_of_key[key as usize]);
            // A static table is stored whole, even where its size is an estimate.
            let is_whole = self.stored != Stored::Both && held[table] > 0;
            let window = if is_whole { of_tuples.len() as u64 } else { held[table] };
            fullest(of_tuples.len(), part, stated.len(), window)
        });
        let need = |part: usize| Allotment {
            share: if all > 0 { tuples[part] as f64 / all as f64 } else { stated[part].share },
            room: [r[part].min(held[0]), s[part].min(held[1])],
        };
        (0..stated.len()).map(need).collect()
    }
}

/// Spreads the real keys that no part names over the parts, in proportion to their shares.
#[derive(Clone, Debug)]
pub struct KeyHash {
    /// Each part's share, added to those before it. The last sum is 1.
    sums: Vec<f64>,
}

impl KeyHash {
    /// The hash onto the parts of this dataflow.
    pub fn new(dataflow: &Dataflow) -> KeyHash {
        KeyHash::of_shares(dataflow.parts.iter().map(|part| part.share))
    }

    fn of_shares(shares: impl Iterator<Item = f64> + Clone) -> KeyHash {
        let total: f64 = shares.clone().sum();
        let sums = shares.scan(0.0, |sum, share| {
            *sum += share;
            Some(*sum / total)
        });
        KeyHash { sums: sums.collect() }
    }

    /// The part of the key with this number. Fibonacci hashing spreads consecutive numbers evenly.
    pub fn part(&self, key: u64) -> usize {
        let lot = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        self.sums.partition_point(|&sum| sum < lot)
    }
}

impl Dataflow {
    /// The parts take the synthetic keys in runs, in order. This gives the key before which each
    /// part's run ends.
    pub fn ends_of_runs(&self, query: &Query) -> Vec<u64> {
        let stated = self.parts.iter().map(|part| Allotment {
            share: part.share,
            room: Table::BOTH.map(|table| part.room(table)),
        });
        ends_of_runs(query, self.stored, &stated.collect::<Vec<_>>())
    }
}

/// How many of any `held` synthetic tuples in a row have a key below `key`, of so many `keys`.
fn below(key: u64, keys: u64, held: u64) -> u64 {
    (key * held).div_ceil(keys)
}

/// The runs are as near the shares as the quotas allow. If no runs fit, the shares alone decide.
fn ends_of_runs(query: &Query, stored: Stored, parts: &[Allotment]) -> Vec<u64> {
    let (keys, held) = (query.key_count(), query.held(stored));
    let tables = || (0..2).filter(|&table| held[table] > 0);
    // The highest key, or else the count of keys, that has at most so many tuples below it.
    let last_within = |table: usize, tuples: u64| tuples.min(held[table]) * keys / held[table];
    let sums = KeyHash::of_shares(parts.iter().map(|part| part.share)).sums;
    let mut ends: Vec<u64> = sums.iter().map(|sum| (sum * keys as f64).round() as u64).collect();
    // From the back: the least key at which each run can end, with the later runs as long as fit.
    let (mut least_ends, mut start) = (vec![0; ends.len()], keys);
    for (part, least) in parts.iter().zip(&mut least_ends).rev() {
        *least = start;
        let starts = tables().map(|table| {
            let left = below(*least, keys, held[table]).saturating_sub(part.room[table]);
            left.checked_sub(1).map_or(0, |too_few| last_within(table, too_few) + 1)
        });
        start = starts.max().unwrap_or(0);
    }
    if start > 0 {
        return ends;
    }
    for ((part, end), least) in parts.iter().zip(&mut ends).zip(least_ends) {
        let most = tables().map(|table| {
            last_within(table, below(start, keys, held[table]).saturating_add(part.room[table]))
        });
        *end = most.fold(least.max(start).max(*end), u64::min);
        start = *end;
    }
    ends
}
