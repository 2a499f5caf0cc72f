use joinbench_planner::Search;

/// The most entries in one table, at 8 bytes each. At most three tables exist at a time.
const MAX_TABLE_ENTRIES: usize = 110_000_000;

/// Whether the search has done so much work that ranges of sizes should no longer be halved.
///
/// Where the bound is loose, hundreds of sizes can stay open, and settling each gains little.
/// Counting work rather than time keeps the result the same on every machine.
pub(crate) fn has_branched_enough(search: &Search, nodes: usize) -> bool {
    search.evaluations() > 250_000_000 + 1000 * nodes as u64
}

/// The time and memory that building tables may take.
pub(crate) struct Allowance<'a> {
    pub(crate) search: &'a Search,
}

impl Allowance<'_> {
    /// Counts one more layer of a table that has `layers` already, or refuses it.
    pub(crate) fn take_layer(&self, layers: usize, entries: usize) -> Option<()> {
        self.search.count(entries as u64);
        ((layers + 1) * entries <= MAX_TABLE_ENTRIES && !self.search.is_out_of_time()).then_some(())
    }
}
