//! The keys in the order that they are placed, and the room that some of them need.

use std::cmp::Reverse;
use std::ops::Range;

use joinbench_model::scenario::Predicate;
use joinbench_model::{Query, RecordedKeys, Stored};
use joinbench_planner::Problem;

/// A set of keys, given by their places in the order: a run of the commonest and a run of the rarest.
pub(crate) type Lot = [Range<u64>; 2];

/// What a part with some keys must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Load {
    /// The share of all the tuples that have these keys.
    pub share: f64,
    /// The room that they need for R, and for S.
    pub quotas: [u64; 2],
}

impl Load {
    pub fn room(&self) -> u64 {
        self.quotas[0] + self.quotas[1]
    }
}

pub(crate) struct Keys<'a> {
    source: Source<'a>,
    held: [u64; 2],
    spare: f64,
}

enum Source<'a> {
    /// There are this many keys, which are spread as [`Query::key_count`] says.
    Synthetic(u64),
    /// The keys that occur, commonest first, and for each table its arrivals and its window.
    Recorded(Vec<Occurrences<'a>>, [[u64; 2]; 2]),
}

struct Occurrences<'a> {
    name: &'a str,
    /// The places of the key's tuples in each table, ascending.
    arrivals: [Vec<u64>; 2],
    /// The key's share of all the tuples that have a key.
    share: f64,
}

impl Occurrences<'_> {
    fn count(&self) -> usize {
        self.arrivals[0].len() + self.arrivals[1].len()
    }
}

/// Why the keys of this problem cannot be shared out, if they cannot.
pub(crate) fn refusal(problem: &Problem) -> Option<String> {
    let is_equality = problem.instance.query.predicate == Predicate::Equal;
    let reason = match (&problem.scenario.readings, &problem.keys) {
        (None, _) if !is_equality => "it needs an equality; set query.predicate = \"equal\"",
        (Some(_), _) if !is_equality => "it needs an equality; set readings.predicate = \"equal\"",
        (Some(_), None) => "the readings' keys are not known, so no part can be sized for them",
        _ => return None,
    };
    Some(reason.to_owned())
}

impl<'a> Keys<'a> {
    /// Each quota leaves a share `spare` of itself free at the fullest moment.
    pub fn new(problem: &'a Problem, stored: Stored, spare: f64) -> Self {
        let query = &problem.instance.query;
        let held = query.held(stored);
        let source = match &problem.keys {
            Some(recorded) => Source::recorded(recorded, query, stored),
            None => Source::Synthetic(query.key_count()),
        };
        Keys { source, held, spare }
    }

    /// The number of keys, which is at least 1.
    pub fn count(&self) -> u64 {
        match &self.source {
            Source::Synthetic(count) => *count,
            Source::Recorded(keys, _) => keys.len().max(1) as u64,
        }
    }

    /// Quotas that hold a lot at its fullest, and no less than its share of what is stored.
    pub fn load(&self, lot: &Lot) -> Load {
        let taken: u64 = lot.iter().map(|run| run.end - run.start).sum();
        if taken == self.count() {
            return Load { share: 1.0, quotas: self.held };
        }
        let (share, fullest) = match &self.source {
            &Source::Synthetic(count) => {
                (taken as f64 / count as f64, self.held.map(|held| (taken * held).div_ceil(count)))
            }
            Source::Recorded(keys, sizes) => {
                let arrivals = |table: usize| -> Vec<u64> {
                    members(keys, lot).flat_map(|key| &key.arrivals[table]).copied().collect()
                };
                let share = members(keys, lot).map(|key| key.share).sum();
                (share, [0, 1].map(|table| fullest(arrivals(table), sizes[table])))
            }
        };
        let quota = |table: usize| {
            let needed =
                (share * self.held[table] as f64 * (1.0 - 1e-15)).max(fullest[table] as f64);
            ((needed / (1.0 - self.spare)).ceil() as u64).min(self.held[table])
        };
        Load { share, quotas: [0, 1].map(quota) }
    }

    /// The values of a lot, if they are real readings' and another lot has the rest.
    pub fn names(&self, lot: &Lot) -> Option<Vec<String>> {
        let Source::Recorded(keys, _) = &self.source else { return None };
        let is_all = *lot.first()? == (0..self.count());
        (!is_all).then(|| members(keys, lot).map(|key| key.name.to_owned()).collect())
    }
}

impl<'a> Source<'a> {
    fn recorded(recorded: &'a RecordedKeys, query: &Query, stored: Stored) -> Self {
        let unseen =
            |name: &'a String| Occurrences { name, arrivals: Default::default(), share: 0.0 };
        let mut keys: Vec<_> = recorded.names.iter().map(unseen).collect();
        for (table, tuples) in recorded.of_tuples.iter().enumerate() {
            for (arrival, key) in (0..).zip(tuples) {
                key.iter().for_each(|&key| keys[key as usize].arrivals[table].push(arrival));
            }
        }
        keys.retain(|key| key.count() > 0);
        keys.sort_by_key(|key| (Reverse(key.count()), key.name));
        let all: usize = keys.iter().map(Occurrences::count).sum();
        keys.iter_mut().for_each(|key| key.share = key.count() as f64 / all as f64);
        // The counts are the readings' own, as the query's may be estimates.
        let mut query = *query;
        query.tuples = recorded.of_tuples.each_ref().map(|tuples| tuples.len() as u64);
        let windows = query.held(stored);
        Source::Recorded(keys, [0, 1].map(|table| [query.tuples[table], windows[table]]))
    }
}

fn members<'k, 'a>(
    keys: &'k [Occurrences<'a>],
    lot: &'k Lot,
) -> impl Iterator<Item = &'k Occurrences<'a>> {
    lot.iter().flat_map(|run| &keys[run.start as usize..run.end as usize])
}

/// The most of `arrivals` that lie in any `window` consecutive tuples of a table of `tuples`, which
/// repeats from round to round.
fn fullest(mut arrivals: Vec<u64>, [tuples, window]: [u64; 2]) -> u64 {
    if arrivals.is_empty() {
        return 0;
    }
    arrivals.sort_unstable();
    let before = |end: u64| {
        end / tuples * arrivals.len() as u64
            + arrivals.partition_point(|&at| at < end % tuples) as u64
    };
    (0..).zip(&arrivals).map(|(earlier, &first)| before(first + window) - earlier).fold(0, u64::max)
}
