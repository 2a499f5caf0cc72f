//! Finding the runs that are still to do, doing them, and gathering the results.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench_model::Scenario;
use joinbench_records::experiment::{Record, Results};
use joinbench_records::{InstanceRecord, Provenance, Status};

use super::Experiment;
use super::fingerprint::{self, Inputs, command_files};
use super::store::Store;
use crate::pipeline::Pipeline;
use crate::{Options, RunError, Trial, bounds, load};

/// One of several parts of a sweep. Each takes every `count`th instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    /// Every instance.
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
    saved_failures: usize,
}

impl Pending {
    /// How many are to do.
    pub fn runs(&self) -> usize {
        self.work.iter().map(|(_, planners)| planners.len()).sum()
    }

    /// The shard's runs that need no doing.
    pub fn saved(&self) -> usize {
        self.saved
    }

    /// How many of the saved runs had failed.
    pub fn saved_failures(&self) -> usize {
        self.saved_failures
    }
}

/// An experiment bound to this build, its input files as they are now, and a folder.
pub struct Sweep<'a> {
    experiment: &'a Experiment,
    store: Store,
    options: Options,
    inputs: Inputs,
    scenario_digests: Vec<String>,
    planner_digests: Vec<String>,
}

impl<'a> Sweep<'a> {
    /// Takes the digests of the program and the input files. It writes nothing yet.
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
            options: Options { provenance, ..experiment.options.clone() },
            inputs,
            scenario_digests,
            planner_digests,
        })
    }

    fn fingerprint(&self, instance: usize, planner: usize) -> String {
        let variant = self.experiment.planner_name(instance, planner);
        fingerprint::of_run(
            &self.scenario_digests[instance],
            &self.planner_digests[planner],
            &variant,
        )
    }

    /// The shard's runs that are not saved, and with `retry_failed` those that failed.
    pub fn pending(&self, shard: Shard, retry_failed: bool) -> Pending {
        let mut pending = Pending::default();
        for instance in (shard.number - 1..self.experiment.instances()).step_by(shard.count) {
            let is_missing = |&planner: &usize| {
                let saved = self.store.get(&self.fingerprint(instance, planner));
                let has_failed =
                    saved.as_ref().is_some_and(|record| record.run.status == Status::Failed);
                pending.saved_failures += usize::from(has_failed && !retry_failed);
                saved.is_none() || (has_failed && retry_failed)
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
        let files: Vec<PathBuf> = scenario.files().map(|path| path.clone()).collect();
        let loaded = match load(scenario.clone()) {
            // A faulty file is the user's to mend. A network that cannot serve the query is a result.
            Err(RunError::Format(error)) if error.file.is_some() => return Err(error.into()),
            loaded => loaded,
        };
        self.inputs.check_unchanged(&files)?;
        let experiment = self.experiment;
        let mut pipeline = loaded.as_ref().map(|loaded| {
            let pipeline = Pipeline::new(loaded, &experiment.registry, &self.options);
            if experiment.lifetime { pipeline.with_lifetime() } else { pipeline }
        });
        for planner in planners {
            let name = &experiment.outline.planners[planner];
            let mut record = match &mut pipeline {
                Ok(pipeline) => {
                    let done = pipeline.run(&experiment.planner(instance, planner)?, &|_| ())?;
                    Record::new(
                        pipeline.setting.clone(),
                        done.trial.run,
                        done.lifetime.and_then(Result::ok),
                    )
                }
                Err(error) => {
                    Record::new(self.unbuilt(&scenario), Trial::failed(name, error).run, None)
                }
            };
            // A swept setting is in the record's point, so its values make one series.
            record.run.planner = name.clone();
            self.inputs.check_unchanged(&command_files(experiment, name))?;
            record.fingerprint = self.fingerprint(instance, planner);
            self.store.put(&record)?;
            saved(&record);
        }
        Ok(())
    }

    /// What is known of an instance whose network could not be built.
    fn unbuilt(&self, scenario: &Scenario) -> InstanceRecord {
        let mut setting = InstanceRecord::default();
        setting.provenance = self.options.provenance.clone();
        setting.provenance.threads = rayon::current_num_threads();
        setting.scenario = serde_json::to_value(scenario).unwrap_or_default();
        setting
    }

    /// Every run of the experiment, in a fixed order. Fails if one is missing, or if a bound
    /// exceeds a plan's cost.
    pub fn collect(&self) -> Result<Results, RunError> {
        let (experiment, mut records, mut map) = (self.experiment, Vec::new(), None);
        for instance in 0..experiment.instances() {
            let (point, first) = (experiment.point(instance), records.len());
            let is_example = experiment.outline.is_example(&point, experiment.seed(instance));
            for planner in 0..experiment.outline.planners.len() {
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
            let runs = records[first..].iter().map(|record| &record.run);
            bounds::check(&records[first].setting.bounds, runs)?;
            if is_example && let Ok(loaded) = load(experiment.scenario(instance)?) {
                loaded.add_traffic(records[first..].iter_mut().map(|record| &mut record.run));
                map = Some(loaded.map());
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
