//! Scoring many plans on every core. The calling thread converts plans while the others score them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use joinbench::model::Stop;
use joinbench::runner::Evaluator;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, guarded};
use crate::job::{POLL, wait};
use crate::values::to_plan;

/// The most plans in one task. Fewer would spend more on handing them over.
const LARGEST_TASK: usize = 64;
/// The tasks that may wait for each thread, which limits the memory of converted plans.
const TASKS_PER_THREAD: usize = 4;

type Costs = Vec<Result<f64, Error>>;

/// The cost of each plan. An invalid one counts as `invalid`, or without that is an error.
pub fn costs(
    py: Python<'_>,
    evaluator: &Arc<Evaluator>,
    threads: usize,
    plans: &[Bound<'_, PyAny>],
    invalid: Option<f64>,
) -> PyResult<Vec<f64>> {
    let (pool, stop) = (pool_of(threads)?, CancelOnDrop(Stop::default()));
    let most_tasks = TASKS_PER_THREAD * pool.current_num_threads();
    let mut tasks = plans.chunks((plans.len() / most_tasks).clamp(1, LARGEST_TASK));
    let (mut running, mut costs) = (VecDeque::new(), Vec::with_capacity(plans.len()));
    loop {
        let more = tasks.by_ref().take(most_tasks - running.len());
        running.extend(more.map(|plans| start(&pool, evaluator, &stop.0, plans)));
        let Some(oldest) = running.front_mut() else { return Ok(costs) };
        let finished = wait(py, oldest, POLL);
        py.check_signals()?;
        if matches!(finished, Err(RecvTimeoutError::Timeout)) {
            continue;
        }
        running.pop_front();
        for cost in finished.map_err(Error::runtime)? {
            costs.push(cost.or_else(|error| match error {
                Error::InvalidPlan(fault) => {
                    invalid.ok_or_else(|| {
                        Error::InvalidPlan(format!("plans[{}]: {fault}", costs.len()))
                    })
                }
                other => Err(other),
            })?);
        }
    }
}

fn start(
    pool: &ThreadPool,
    evaluator: &Arc<Evaluator>,
    stop: &Stop,
    plans: &[Bound<'_, PyAny>],
) -> Receiver<Costs> {
    let plans: Vec<_> = plans.iter().map(to_plan).collect();
    let (evaluator, stop, (sender, receiver)) = (evaluator.clone(), stop.clone(), channel());
    pool.spawn(move || {
        let cost = |plan: Result<_, Error>| {
            guarded(|| Ok(evaluator.terms_of_keys(&plan?).map_err(Error::invalid_plan)?.total()))
        };
        let costs = plans.into_iter().take_while(|_| !stop.is_due()).map(cost);
        sender.send(costs.collect()).unwrap_or_default();
    });
    receiver
}

/// A pool that is kept between calls. A forked process lacks its parent's threads, so it gets its
/// own. The lock is held only under the GIL, so Python cannot fork while it is.
fn pool_of(threads: usize) -> Result<Arc<ThreadPool>, Error> {
    static POOLS: Mutex<BTreeMap<(u32, usize), Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if let Some(pool) = pools.get(&key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::runtime)?;
    Ok(pools.entry(key).or_insert(pool.into()).clone())
}

/// Ends the waiting tasks when the batch is given up.
struct CancelOnDrop(Stop);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
