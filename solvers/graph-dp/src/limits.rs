//! The time, work and memory that a search may take.

use std::sync::atomic::{AtomicU64, Ordering};

use joinbench_planner::Search;

use crate::settings::Settings;

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub(crate) search: &'a Search,
    pub(crate) settings: &'a Settings,
}

/// What one parallel batch of work may take, and has taken.
pub(crate) struct Allowance<'a> {
    pub(crate) limits: Limits<'a>,
    spent: AtomicU64,
}

impl<'a> Limits<'a> {
    /// Runs a batch and then counts its work. All its tasks see the count from before it, so a
    /// work limit stops the search at the same point on any number of threads.
    pub(crate) fn batch<T>(self, work: impl FnOnce(&Allowance<'a>) -> T) -> T {
        let allowance = Allowance { limits: self, spent: AtomicU64::new(0) };
        let result = work(&allowance);
        self.search.count(allowance.spent.into_inner());
        result
    }

    /// Whether the search has done so much work that ranges should no longer be halved.
    ///
    /// Where the bound is loose, hundreds of sizes can stay open, and settling each gains little.
    /// Counting work rather than time keeps the result the same on every machine.
    pub(crate) fn has_branched_enough(self, nodes: usize) -> bool {
        let scale = 1.0 + nodes as f64 / 250_000.0;
        self.search.evaluations() as f64 > self.settings.branching as f64 * scale
    }
}

impl Allowance<'_> {
    /// Notes work that is done.
    pub(crate) fn add(&self, evaluations: usize) {
        self.spent.fetch_add(evaluations as u64, Ordering::Relaxed);
    }

    /// Notes some work, or refuses it if time is up.
    pub(crate) fn take(&self, evaluations: usize) -> Option<()> {
        (!self.limits.search.should_stop()).then(|| self.add(evaluations))
    }

    /// Notes one more layer of a table that has `layers` already, or refuses it.
    pub(crate) fn take_layer(&self, layers: usize, entries: usize) -> Option<()> {
        self.take(entries).filter(|()| (layers + 1) * entries <= self.limits.settings.table)
    }
}
