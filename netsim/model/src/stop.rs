use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Tells long work when to give up: at a deadline, or once another thread has cancelled it.
///
/// Clones share the cancellation. The default has no deadline.
///
/// ```
/// # use std::time::Duration;
/// let run = joinbench_model::Stop::default();
/// let bound = run.after(Some(Duration::from_secs(3600)));
/// assert!(!bound.is_due());
/// run.cancel();
/// assert!(bound.is_due());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    /// A clone that is also due once `limit` has passed, counted from now.
    #[must_use]
    pub fn after(&self, limit: Option<Duration>) -> Stop {
        let own = limit.and_then(|limit| Instant::now().checked_add(limit));
        Stop {
            cancelled: self.cancelled.clone(),
            deadline: own.into_iter().chain(self.deadline).min(),
        }
    }

    /// Makes this value and all of its clones due at once.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called on this value or on a clone.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Whether the work is cancelled or past its deadline. Long work asks every few milliseconds.
    pub fn is_due(&self) -> bool {
        self.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
