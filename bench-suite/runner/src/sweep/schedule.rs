//! Finding the runs that are still to do, doing them, and gathering the results.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench_records::experiment::{Record, Results};
use joinbench_records::{Provenance, Status};

use super::Experiment;
use super::fingerprint::{self, Inputs, command_files, files_of};
use super::instance::{Bench, failed, unbuilt};
use super::store::Store;
use crate::compare::check_bounds;
use crate::{RunError, load};

/// One of several parts of a sweep. Each takes every `count`th instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
            _ => Err("give I/N with I from 1 to N, such as 2/8"),
        }
    }
}

/// The runs of a shard that are still to do.
#[derive(Debug, Default)]
pub struct Pending {
    /// Instances, each with the indices of its missing planners.
    work: Vec<(usize, Vec<usize>)>,
    saved: usize,
}

impl Pending {
    pub fn runs(&self) -> usize {
        self.work.iter().map(|(_, planners)| planners.len()).sum()
    }

    /// The shard's runs that need no doing.
    pub fn saved(&self) -> usize {
        self.saved
    }
}

/// An experiment bound to this build, its input files as they are now, and a folder.
pub struct Sweep<'a> {
    experiment: &'a Experiment,
    store: Store,
    provenance: Provenance,
    inputs: Inputs,
    scenario_digests: Vec<String>,
    planner_digests: Vec<String>,
}

impl<'a> Sweep<'a> {
    pub fn open(
        experiment: &'a Experiment,
        out: &Path,
        provenance: Provenance,
    ) -> Result<Self, RunError> {
        let mut inputs = Inputs::default();
        let planner_digests = inputs.planners(experiment, &fingerprint::of_build()?)?;
        let scenarios = (0..experiment.instances())
            .map(|instance| inputs.scenario(experiment.scenario(instance)?));
        let scenario_digests = scenarios.collect::<Result<_, _>>()?;
        Ok(Sweep {
            experiment,
            store: Store::new(out),
            provenance,
            inputs,
            scenario_digests,
            planner_digests,
        })
    }

    fn fingerprint(&self, instance: usize, planner: usize) -> String {
        fingerprint::of_run(&self.scenario_digests[instance], &self.planner_digests[planner])
    }

    pub fn pending(&self, shard: Shard, retry_failed: bool) -> Pending {
        let mut pending = Pending::default();
        for instance in (shard.number - 1..self.experiment.instances()).step_by(shard.count) {
            let is_missing = |&planner: &usize| {
                let saved = self.store.get(&self.fingerprint(instance, planner));
                saved.is_none_or(|record| retry_failed && record.run.status == Status::Failed)
            };
            let missing: Vec<usize> = (0..self.planner_digests.len()).filter(is_missing).collect();
            pending.saved += self.planner_digests.len() - missing.len();
            pending.work.extend((!missing.is_empty()).then_some((instance, missing)));
        }
        pending
    }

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

    /// Does the pending runs on at most `workers` workers. `saved` hears of each run once it is on
    /// disk. After an error, the other workers finish and save the run they are on.
    pub fn run(
        &self,
        pending: &Pending,
        workers: usize,
        saved: &(dyn Fn(&Record) + Sync),
    ) -> Result<(), RunError> {
        let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
        let work = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.experiment.threads).build();
            let pool =
                pool.map_err(|error| RunError::Refused(format!("cannot start threads: {error}")))?;
            while let Some((instance, planners)) =
                pending.work.get(next.fetch_add(1, Ordering::Relaxed))
            {
                if failure.get().is_some() {
                    break;
                }
                let planners = planners.iter().copied().take_while(|_| failure.get().is_none());
                pool.install(|| self.run_instance(*instance, planners, saved))?;
            }
            Ok(())
        };
        let workers = workers.clamp(1, self.most_workers()?).min(pending.work.len());
        std::thread::scope(|scope| {
            for _ in 0..workers {
                scope.spawn(|| work().unwrap_or_else(|error: RunError| drop(failure.set(error))));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn run_instance(
        &self,
        instance: usize,
        planners: impl Iterator<Item = usize>,
        saved: &dyn Fn(&Record),
    ) -> Result<(), RunError> {
        let mut scenario = self.experiment.scenario(instance)?;
        let files: Vec<PathBuf> = files_of(&mut scenario).map(|path| path.clone()).collect();
        let loaded = match load(scenario.clone()) {
            // A faulty file is the user's to mend. A network that cannot serve the query is a result.
            Err(RunError::Format(error)) if error.file.is_some() => return Err(error.into()),
            loaded => loaded,
        };
        self.inputs.check_unchanged(&files)?;
        let mut bench =
            loaded.as_ref().map(|loaded| Bench::new(self.experiment, loaded, &self.provenance));
        for planner in planners {
            let selected = &self.experiment.planners[planner];
            let mut record = match &mut bench {
                Ok(bench) => bench.run(selected)?,
                Err(error) => {
                    failed(unbuilt(&scenario, &self.provenance), selected, &error.to_string())
                }
            };
            self.inputs
                .check_unchanged(&command_files(self.experiment, selected.planner.name()))?;
            record.fingerprint = self.fingerprint(instance, planner);
            self.store.put(&record)?;
            saved(&record);
        }
        Ok(())
    }

    /// Every run of the experiment, in a fixed order. Fails if one is missing, or if a bound
    /// exceeds a plan's cost.
    pub fn collect(&self) -> Result<Results, RunError> {
        let (experiment, mut records, mut map) = (self.experiment, Vec::new(), None);
        for instance in 0..experiment.instances() {
            let (point, first) = (experiment.point(instance), records.len());
            let is_example = experiment.outline.is_example(&point, experiment.seed(instance));
            for planner in 0..experiment.planners.len() {
                let mut record = self
                    .store
                    .get(&self.fingerprint(instance, planner))
                    .ok_or_else(|| self.incomplete())?;
                record.point = point.clone();
                if let Some(lifetime) = record.lifetime.as_mut().filter(|_| !is_example) {
                    lifetime.load = Vec::new();
                }
                records.push(record);
            }
            check_bounds(records[first..].iter().map(|record| &record.run))?;
            if is_example {
                map = load(experiment.scenario(instance)?).ok().map(|loaded| loaded.map());
            }
        }
        Ok(Results::new(experiment.outline.clone(), records, map))
    }

    fn incomplete(&self) -> RunError {
        RunError::Refused(format!(
            "{} of {} runs are not saved for this build and these input files; run the remaining \
             shards, or the sweep itself, to make them",
            self.pending(Shard::WHOLE, false).runs(),
            self.experiment.runs()
        ))
    }
}
