use joinbench_model::Stop;

/// The steps between looks at the clock.
const BATCH: u64 = 100_000;

/// Counts the steps of a proof, and ends it at a limit or when a [`Stop`] is due.
pub(super) struct Budget {
    pub spent: u64,
    limit: u64,
    next_look: u64,
    stop: Stop,
}

impl Budget {
    pub fn new(limit: u64, stop: &Stop) -> Budget {
        Budget { spent: 0, limit, next_look: 0, stop: stop.clone() }
    }

    /// Whether so many more steps are within the limit.
    pub fn allows(&self, steps: usize) -> bool {
        self.spent.saturating_add(steps as u64) <= self.limit
    }

    /// Counts some steps, and gives `None` if the proof must end.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.spent += steps as u64;
        if self.spent >= self.next_look {
            if self.stop.is_due() {
                return None;
            }
            self.next_look = self.spent + BATCH;
        }
        (self.spent <= self.limit).then_some(())
    }
}
