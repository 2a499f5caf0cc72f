//! Running plans until the network stops delivering.

use joinbench_records::{LifetimeComparison, LifetimeRun};

#[allow(deprecated)]
pub use crate::deprecated::Lived;
pub use crate::life::lifetime_of;
use crate::pipeline::{Finished, Pipeline};
use crate::{Loaded, Options, Registry, RunError, Selected, Trial};

/// A lifetime comparison's record, and what stands behind it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ComparedLifetimes {
    /// What is printed and saved.
    pub comparison: LifetimeComparison,
    /// The plans, in the order of the runs.
    pub trials: Vec<Trial>,
}

/// Runs each planner in turn, and then its plan until the network stops delivering.
/// `progress` hears of each step, and `options.simulate` is not read.
///
/// A life past the simulator's limits is a remark on its run, and an error if no plan has a life.
pub fn lifetime(
    loaded: &Loaded,
    registry: &Registry,
    planners: &[Selected],
    options: &Options,
    progress: &dyn Fn(&str),
) -> Result<ComparedLifetimes, RunError> {
    let options = Options { simulate: false, ..options.clone() };
    let pipeline = Pipeline::new(loaded, registry, &options, true, progress);
    progress("finding the ceiling");
    let mut pipeline = pipeline.require_every_stage()?.with_lifetime(true);
    let (mut runs, mut trials, mut refusal) = (Vec::new(), Vec::new(), None);
    for Finished { trial, lifetime } in pipeline.run_all(planners, progress)? {
        let mut record = LifetimeRun::default();
        record.run = trial.run.clone();
        record.lifetime =
            lifetime.and_then(|life| life.map_err(|error| refusal = Some(error)).ok());
        runs.push(record);
        trials.push(trial);
    }
    match refusal {
        Some(error) if !options.stop.is_due() && runs.iter().all(|run| run.lifetime.is_none()) => {
            Err(error)
        }
        _ => Ok(ComparedLifetimes {
            comparison: LifetimeComparison::new(pipeline.setting, runs),
            trials,
        }),
    }
}
