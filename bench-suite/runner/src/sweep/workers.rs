//! Doing a sweep's runs on several workers, each with a pool of threads of its own.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench_records::experiment::Record;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Pending, Sweep};
use crate::RunError;

impl Sweep<'_> {
    /// How many runs can go at once, each on cores of its own. Two threads of one core would slow
    /// each other, so physical cores are what count.
    pub fn most_workers(&self) -> Result<usize, RunError> {
        let available = std::thread::available_parallelism().map_or(1, usize::from);
        let (cores, threads) = (available.min(num_cpus::get_physical()), self.experiment.threads);
        if threads > available {
            return Err(RunError::Refused(format!(
                "threads: each run asks for {threads}, but only {available} can run here at once; lower it"
            )));
        }
        Ok((cores / threads).max(1))
    }

    /// As [`run_on`](Self::run_on), with at most `workers` new pools of the experiment's `threads`.
    pub fn run(
        &self,
        pending: &Pending,
        workers: usize,
        saved: &(dyn Fn(&Record) + Sync),
    ) -> Result<(), RunError> {
        let workers = workers.clamp(1, self.most_workers()?).min(pending.work.len());
        let pool = |_| ThreadPoolBuilder::new().num_threads(self.experiment.threads).build();
        let pools = (0..workers).map(pool).collect::<Result<Vec<_>, _>>();
        let pools =
            pools.map_err(|error| RunError::Refused(format!("cannot start threads: {error}")))?;
        self.run_on(pending, &pools, saved)
    }

    /// Does the pending runs, one instance at a time on each of `pools`. `saved` hears of each run
    /// once it is kept. After an error, the other workers finish and keep the run that they are on.
    pub fn run_on(
        &self,
        pending: &Pending,
        pools: &[ThreadPool],
        saved: &(dyn Fn(&Record) + Sync),
    ) -> Result<(), RunError> {
        let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
        let goes_on = || failure.get().is_none() && !self.options.stop.is_due();
        let work = |pool: &ThreadPool| {
            while let Some((instance, planners)) =
                pending.work.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| goes_on())
            {
                let planners = planners.iter().copied().take_while(|_| goes_on());
                if let Err(error) = pool.install(|| self.run_instance(*instance, planners, saved)) {
                    failure.get_or_init(|| error);
                }
            }
        };
        std::thread::scope(|scope| {
            for pool in pools {
                scope.spawn(|| work(pool));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
