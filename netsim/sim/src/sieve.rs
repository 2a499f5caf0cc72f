//! Lets most nodes see at a glance that they hold nothing for a probe.

use crate::predicate::{Predicate, Value};

/// With this many buckets for each tuple of a node, about one needless search in ten remains.
const BUCKETS_PER_TUPLE: usize = 16;
/// Over all the parts of a plan.
const MAX_COUNTS: usize = 1 << 22;

/// For one table, each member's count of its tuples by a hash of their value.
///
/// Values are cut into cells as wide as the band, so a probe's partners lie in at most two cells.
/// Other predicates get one bucket, which tells only whether a member is empty.
pub(crate) struct Sieve {
    /// By bucket and then by member, as a probe asks every member about the same bucket.
    counts: Vec<u32>,
    members: usize,
    cell_bits: u32,
    bucket_mask: usize,
}

impl Sieve {
    pub(crate) fn new(predicate: Predicate, members: usize, slots: usize, parts: usize) -> Sieve {
        let cell_bits = match predicate {
            Predicate::Within(width) => u64::BITS - width.saturating_mul(2).leading_zeros(),
            _ => u64::BITS,
        };
        let wanted = (BUCKETS_PER_TUPLE * slots).min(MAX_COUNTS / parts) / members;
        let buckets = if cell_bits < u64::BITS { wanted.next_power_of_two() } else { 1 };
        let counts = vec![0; buckets * members];
        Sieve { counts, members, cell_bits: cell_bits.min(u64::BITS - 1), bucket_mask: buckets - 1 }
    }

    #[inline]
    pub(crate) fn count(&mut self, member: usize, value: Value) -> &mut u32 {
        let row = self.row(value);
        &mut self.counts[row + member]
    }

    /// The members that may hold a value in a probe's range, ascending.
    #[inline]
    pub(crate) fn candidates(&self, range: [Value; 2]) -> impl Iterator<Item = usize> {
        let [low, high] = range.map(|end| &self.counts[self.row(end)..][..self.members]);
        let counts = low.iter().zip(high).enumerate();
        counts.filter(|(_, (low, high))| *low | *high != 0).map(|(member, _)| member)
    }

    #[inline]
    fn row(&self, value: Value) -> usize {
        ((value >> self.cell_bits) as usize & self.bucket_mask) * self.members
    }
}
