use joinbench_planner::Search;

/// The most entries in one table, at 8 bytes each. At most three tables exist at a time.
const MAX_TABLE_ENTRIES: usize = 110_000_000;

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
