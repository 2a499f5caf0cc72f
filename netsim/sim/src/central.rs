//! The join as one machine with all the tuples would compute it, and the check against it.
//!
//! Neither lists the results, so memory does not grow with their number. The check is exact all
//! the same: if every delivered pair is in the join, none comes twice, and there are as many as
//! the join has, then the two sets are equal.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use joinbench_model::Table;

use crate::SimError;
use crate::predicate::{Predicate, Value};
use crate::tuples::{Pair, Tuples};
use crate::values::Id;

impl Tuples {
    /// The pairs that the join compares: the size of the result if everything matched.
    pub fn pairs_compared(&self) -> u64 {
        let encounters = Encounters::new(self);
        (0..self.values[0].len() as Id).map(|r| encounters.of(r).len() as u64).sum()
    }

    /// How many tuples of R, and of S, are in at least one result of the central join.
    pub fn matched(&self) -> [u64; 2] {
        let join = CentralJoin::new(self);
        let matched = join.matched(self.predicate, |r| join.encounters.of(r));
        matched.map(|tuples| tuples.into_iter().map(u64::from).sum())
    }
}

/// Which tuples of S each tuple of R is compared with, from the order of arrival alone.
struct Encounters<'a> {
    tuples: &'a Tuples,
    /// For each arrival of R, the tuples of S that came before it.
    earlier: Vec<Id>,
}

impl<'a> Encounters<'a> {
    fn new(tuples: &'a Tuples) -> Self {
        let mut seen = tuples.preloaded[1];
        let mut earlier = Vec::with_capacity(tuples.arrivals(Table::R) as usize);
        for table in &tuples.order {
            match table {
                Table::R => earlier.push(seen),
                Table::S => seen += 1,
            }
        }
        Encounters { tuples, earlier }
    }

    /// The tuples of S that came before `r`, or before the round if `r` did.
    #[inline]
    fn before(&self, r: Id) -> Id {
        let [first_r, first_s] = self.tuples.preloaded;
        let Some(arrival) = r.checked_sub(first_r) else { return first_s };
        self.earlier.get(arrival as usize).copied().unwrap_or(self.tuples.values[1].len() as Id)
    }

    /// S's window when `r` arrives, and all that arrives before `r` leaves its own.
    #[inline]
    fn of(&self, r: Id) -> Range<Id> {
        let Some([window_r, window_s]) = self.tuples.windows else {
            return 0..self.tuples.values[1].len() as Id;
        };
        let probed = if r < self.tuples.preloaded[0] { 0 } else { window_s };
        self.before(r).saturating_sub(probed)..self.before(r + window_r)
    }
}

/// Counts the results of one round in O(n log n), however many there are.
pub(crate) struct CentralJoin<'a> {
    encounters: Encounters<'a>,
    /// Each table's ids, by value.
    sorted: [Vec<Id>; 2],
}

impl<'a> CentralJoin<'a> {
    pub(crate) fn new(tuples: &'a Tuples) -> Self {
        let sorted = tuples.values.each_ref().map(|values| {
            let mut keyed: Vec<(Value, Id)> = values.iter().copied().zip(0..).collect();
            keyed.sort_unstable();
            keyed.iter().map(|&(_, id)| id).collect()
        });
        CentralJoin { encounters: Encounters::new(tuples), sorted }
    }

    /// The size of the result.
    pub(crate) fn count(&self, predicate: Predicate) -> u64 {
        let mut results = 0;
        self.sweep(
            predicate,
            |_, _| (),
            |r, matching| {
                results += matching.within(self.encounters.of(r));
            },
        );
        results
    }

    /// By table and id, whether a tuple has a match, where R's tuple r is compared with `met(r)`.
    pub(crate) fn matched(
        &self,
        predicate: Predicate,
        met: impl Fn(Id) -> Range<Id>,
    ) -> [Vec<bool>; 2] {
        let [mut of_r, mut of_s] = self.sorted.each_ref().map(|ids| vec![false; ids.len()]);
        // Each tuple of S leaves this set at its first match, so no pair is ever listed.
        let unmatched = RefCell::new(BTreeSet::new());
        let change = |s: Id, matches: bool| match matches {
            true => _ = unmatched.borrow_mut().insert(s),
            false => _ = unmatched.borrow_mut().remove(&s),
        };
        self.sweep(predicate, change, |r, matching| {
            of_r[r as usize] |= matching.within(met(r)) > 0;
            for s in unmatched.borrow_mut().extract_if(met(r), |_| true) {
                of_s[s as usize] = true;
            }
        });
        [of_r, of_s]
    }

    /// Visits R's tuples by value, with the ids of S's matching values in a Fenwick tree. `change`
    /// hears of each tuple of S as it starts or ceases to match.
    fn sweep(
        &self,
        predicate: Predicate,
        mut change: impl FnMut(Id, bool),
        mut visit: impl FnMut(Id, &Fenwick),
    ) {
        let [values_r, values_s] = &self.encounters.tuples.values;
        let [sorted_r, sorted_s] = &self.sorted;
        for side in 0..if predicate == Predicate::NotEqual { 2 } else { 1 } {
            let mut matching = Fenwick(vec![0; sorted_s.len() + 1]);
            let (mut entering, mut leaving) =
                (sorted_s.iter().peekable(), sorted_s.iter().peekable());
            for &r in sorted_r {
                let ranges = predicate.partners(Table::R, values_r[r as usize]);
                let Some([least, most]) = ranges[side] else { continue };
                while let Some(&s) = entering.next_if(|&&s| values_s[s as usize] <= most) {
                    matching.add(s, 1);
                    change(s, true);
                }
                while let Some(&s) = leaving.next_if(|&&s| values_s[s as usize] < least) {
                    matching.add(s, -1);
                    change(s, false);
                }
                visit(r, &matching);
            }
            // The next side starts afresh.
            leaving.for_each(|&s| change(s, false));
        }
    }
}

/// Prefix sums under updates.
struct Fenwick(Vec<i32>);

impl Fenwick {
    fn add(&mut self, id: Id, change: i32) {
        let mut index = id as usize + 1;
        while let Some(sum) = self.0.get_mut(index) {
            *sum += change;
            index += index & index.wrapping_neg();
        }
    }

    fn within(&self, ids: Range<Id>) -> u64 {
        (self.below(ids.end) - self.below(ids.start)) as u64
    }

    fn below(&self, id: Id) -> i32 {
        let indices =
            std::iter::successors(Some(id as usize), |&at| (at > 0).then(|| at & (at - 1)));
        indices.map(|index| self.0[index]).sum()
    }
}

/// Checks each result that reaches the sink during the first round.
pub(crate) struct Audit<'a> {
    encounters: Encounters<'a>,
    /// For each stored tuple, the last tuple that was joined with it.
    last_probe: [Vec<Id>; 2],
    delivered: u64,
    first_wrong: Option<Pair>,
}

impl<'a> Audit<'a> {
    pub(crate) fn new(tuples: &'a Tuples) -> Self {
        let last_probe = tuples.values.each_ref().map(|values| vec![Id::MAX; values.len()]);
        Audit { encounters: Encounters::new(tuples), last_probe, delivered: 0, first_wrong: None }
    }

    /// `prober` is the table whose tuple found the other in store. Results come probe by probe.
    #[inline]
    pub(crate) fn receive(&mut self, prober: Table, pair @ [r, s]: Pair) {
        let tuples = self.encounters.tuples;
        let (probe, stored) = (pair[prober.index()], pair[prober.other().index()]);
        let last = &mut self.last_probe[prober.other().index()][stored as usize];
        let is_new = std::mem::replace(last, probe) != probe;
        // Only the later of the two may find the pair, so it cannot come once from each side.
        let is_later =
            tuples.windows.is_none() || (s < self.encounters.before(r)) == (prober == Table::R);
        let is_in_join = self.encounters.of(r).contains(&s)
            && tuples.predicate.holds(tuples.value(Table::R, r), tuples.value(Table::S, s));
        if !(is_new && is_later && is_in_join) {
            self.first_wrong.get_or_insert(pair);
        }
        self.delivered += 1;
    }

    /// The number of results, if all were right. Some may be absent only if something was lost.
    pub(crate) fn finish(self, anything_lost: bool) -> Result<u64, SimError> {
        let (delivered, central) = (self.delivered, self.encounters.tuples.results);
        match self.first_wrong {
            Some([r, s]) => Err(SimError::Fault(format!(
                "the sink got the pair (R {r}, S {s}), which is a repeat or not in the central join"
            ))),
            None if delivered != central && !anything_lost => Err(SimError::Fault(format!(
                "the sink got {delivered} results, but the central join has {central}"
            ))),
            None => Ok(delivered),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuples::Origins;

    /// R: 5, 5, then S: 5, 6, with windows of one. Only the pair (1, 0) joins.
    fn verdict(delivered: &[(Table, Pair)]) -> Result<u64, SimError> {
        let tuples = Tuples {
            predicate: Predicate::Within(0),
            values: [vec![5, 5], vec![5, 6]],
            generator: None,
            names: None,
            preloaded: [0; 2],
            windows: Some([1; 2]),
            order: vec![Table::R, Table::R, Table::S, Table::S],
            origins: Origins::InTurn([1; 2]),
            results: 1,
        };
        assert_eq!(CentralJoin::new(&tuples).count(tuples.predicate), 1);
        let mut audit = Audit::new(&tuples);
        delivered.iter().for_each(|&(prober, pair)| audit.receive(prober, pair));
        audit.finish(false)
    }

    #[test]
    fn the_audit_passes_only_the_exact_result() {
        let right = (Table::S, [1, 0]);
        assert_eq!(verdict(&[right]), Ok(1));
        let (expired, unequal, early) =
            ((Table::S, [0, 0]), (Table::S, [1, 1]), (Table::R, [1, 0]));
        for wrong in [&[][..], &[right, right], &[expired], &[unequal], &[early]] {
            assert!(matches!(verdict(wrong), Err(SimError::Fault(_))), "{wrong:?}");
        }
    }
}
