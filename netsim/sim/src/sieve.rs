//! Lets most nodes see at a glance that they hold nothing for a probe.

use crate::predicate::{Predicate, Value};

/// With this many buckets for each tuple of a node, about one needless search in ten remains.
const BUCKETS_PER_TUPLE: usize = 16;
/// Over all the parts of a plan.
const MAX_COUNTS: usize = 1 << 22;
const WORD: usize = u64::BITS as usize;

/// For one table, each member's count of its tuples by a hash of their value.
///
/// Values are cut into cells as wide as the band, so a probe's partners lie in at most two cells.
/// Other predicates get one bucket, which tells only whether a member is empty.
pub(crate) struct Sieve {
    /// The count of each member in each bucket. Counts are small to stay in the cache, and one that
    /// fills stays full.
    counts: Vec<u8>,
    /// Each bucket has a bit for each member whose count is above zero.
    occupied: Vec<u64>,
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
        let occupied = vec![0; buckets * members.div_ceil(WORD)];
        let cell_bits = cell_bits.min(u64::BITS - 1);
        Sieve { counts, occupied, members, cell_bits, bucket_mask: buckets - 1 }
    }

    /// Notes that a member has gained tuples with this value, or lost some.
    #[inline]
    pub(crate) fn add(&mut self, member: usize, value: Value, tuples: i8) {
        let bucket = self.bucket(value);
        let count = &mut self.counts[bucket * self.members + member];
        if *count < u8::MAX {
            *count = count.wrapping_add_signed(tuples);
        }
        let word = &mut self.occupied[bucket * self.members.div_ceil(WORD) + member / WORD];
        *word = *word & !(1 << (member % WORD)) | u64::from(*count > 0) << (member % WORD);
    }

    /// Visits the members that may hold a value in a probe's range, ascending.
    #[inline]
    pub(crate) fn candidates(&self, range: [Value; 2], mut visit: impl FnMut(usize)) {
        let words = self.members.div_ceil(WORD);
        let [low, high] = range.map(|end| &self.occupied[self.bucket(end) * words..][..words]);
        for (word, (low, high)) in low.iter().zip(high).enumerate() {
            let mut bits = low | high;
            while bits != 0 {
                visit(word * WORD + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }

    #[inline]
    fn bucket(&self, value: Value) -> usize {
        (value >> self.cell_bits) as usize & self.bucket_mask
    }
}
