use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use joinbench_model::Stop;
use joinbench_records::{Provenance, Run};

/// The bounds and the hop tables get this long under any time limit, since a comparison without
/// them is much poorer.
const LEAST_SHARED_TIME: Duration = Duration::from_millis(250);

/// How to run a comparison. It uses the rayon pool that it is called in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The time that each planner may take, warm starts included. The bounds on cost get as long,
    /// and so does the ceiling on lifetime.
    pub time_limit: Option<Duration>,
    /// The most evaluations of each planner, warm starts included. Unlike the clock, it stops a
    /// planner at the same point on every machine.
    pub work_limit: Option<u64>,
    /// Whether each plan also plays a round in the simulator.
    pub simulate: bool,
    /// The build and machine to record.
    pub provenance: Provenance,
    /// Cancelling a clone of this, from any thread, ends the work early. Finished runs are kept, the
    /// planner at work gives its best plan so far, and the rest are skipped.
    pub stop: Stop,
    pub(crate) listener: Option<Listener>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            time_limit: None,
            work_limit: None,
            simulate: true,
            provenance: crate::provenance(None),
            stop: Stop::default(),
            listener: None,
        }
    }
}

impl Options {
    /// Calls `listener` with each run as soon as it is finished, as a progress bar needs.
    pub fn on_each_run(&mut self, listener: impl Fn(&Run) + Send + Sync + 'static) {
        self.listener = Some(Listener(Arc::new(AssertUnwindSafe(Box::new(listener)))));
    }

    pub(crate) fn announce(&self, run: &Run) {
        self.listener.iter().for_each(|listener| (listener.0.0)(run));
    }

    /// When a search for bounds that starts now must end.
    pub(crate) fn stop_for_bounds(&self) -> Stop {
        shared_stop(&self.stop, self.time_limit)
    }
}

/// When work that starts now, and that all planners share, must end.
pub(crate) fn shared_stop(stop: &Stop, time_limit: Option<Duration>) -> Stop {
    stop.after(time_limit.map(|limit| limit.max(LEAST_SHARED_TIME)))
}

type Callback = Box<dyn Fn(&Run) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Listener(Arc<AssertUnwindSafe<Callback>>);

impl fmt::Debug for Listener {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Listener")
    }
}
