//! Finding the runs that are still to do, doing them, and gathering the results.

use std::path::{Path, PathBuf};

use joinbench_model::{Scenario, Stop};
use joinbench_records::experiment::{Record, Results};
use joinbench_records::{InstanceRecord, Provenance, Status};

use super::fingerprint::{self, FileDigests};
use super::store::Store;
use super::{Build, Experiment, Pending, Shard};
use crate::pipeline::Pipeline;
use crate::{Options, RunError, Trial, bounds};

/// An experiment with the runs that it has so far, for one build and its input files as they are now.
pub struct Sweep<'a> {
    pub(super) experiment: &'a Experiment,
    pub(super) options: Options,
    store: Store,
    files: FileDigests,
    scenario_digests: Vec<String>,
    planner_digests: Vec<String>,
}

impl<'a> Sweep<'a> {
    /// A sweep that keeps its runs in memory, and writes no file.
    pub fn in_memory(experiment: &'a Experiment, provenance: Provenance) -> Result<Self, RunError> {
        Sweep::new(experiment, Store::Memory(Default::default()), &Build::new("", provenance))
    }

    /// A sweep that saves its runs in `out`, and reuses those that the same build saved there.
    pub fn in_folder(
        experiment: &'a Experiment,
        out: &Path,
        build: &Build,
    ) -> Result<Self, RunError> {
        Sweep::new(experiment, Store::Folder(out.to_owned()), build)
    }

    /// Ends the sweep early once `stop` is due. Finished runs are kept, and those under way are not.
    #[must_use]
    pub fn with_stop(mut self, stop: &Stop) -> Self {
        self.options.stop = stop.clone();
        self
    }

    fn new(experiment: &'a Experiment, store: Store, build: &Build) -> Result<Self, RunError> {
        let mut files = FileDigests::default();
        let planner_digests = files.planners(experiment, &build.identity)?;
        let scenarios = (0..experiment.instances())
            .map(|instance| files.scenario(experiment.scenario(instance)?));
        let scenario_digests = scenarios.collect::<Result<_, _>>()?;
        let options =
            Options { provenance: build.provenance.clone(), ..experiment.options.clone() };
        Ok(Sweep { experiment, options, store, files, scenario_digests, planner_digests })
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

    pub(super) fn run_instance(
        &self,
        instance: usize,
        planners: impl Iterator<Item = usize>,
        saved: &dyn Fn(&Record),
    ) -> Result<(), RunError> {
        let mut scenario = self.experiment.scenario(instance)?;
        let files: Vec<PathBuf> = scenario.files().map(|path| path.clone()).collect();
        let loaded = match self.experiment.inputs.load(scenario.clone()) {
            // A faulty file is the user's to mend. A network that cannot serve the query is a result.
            Err(RunError::Format(error)) if error.file.is_some() => return Err(error.into()),
            loaded => loaded,
        };
        self.files.check_unchanged(&files)?;
        let experiment = self.experiment;
        let mut pipeline = loaded.as_ref().map(|loaded| {
            // A baseline's cost under another planner's name would enter that planner's means.
            let pipeline =
                Pipeline::new(loaded, &experiment.registry, &self.options, false, &|_| ());
            if experiment.lifetime { pipeline.with_lifetime(false) } else { pipeline }
        });
        for planner in planners {
            let name = &experiment.outline.planners[planner];
            let selected = experiment.planner(instance, planner)?;
            let mut record = match &mut pipeline {
                Ok(pipeline) => {
                    let done = pipeline.run(&selected, &|_| ())?;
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
            if self.options.stop.is_due() {
                // The run may have been cut short, and must not be reused as if it were whole.
                break;
            }
            // A swept setting is in the record's point, so its values make one series.
            record.run.planner = name.clone();
            self.files.check_unchanged(&selected.planner.input_files())?;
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
        let results = self.collect_finished()?;
        match self.experiment.runs() - results.records.len() {
            0 => Ok(results),
            missing => Err(RunError::Refused(format!(
                "{missing} of {} runs are not saved for this build and these input files; run the \
                 remaining shards, or the sweep itself, to make them",
                self.experiment.runs()
            ))),
        }
    }

    /// As [`collect`](Self::collect), but it leaves out the missing runs, as a cancelled sweep needs.
    pub fn collect_finished(&self) -> Result<Results, RunError> {
        let (experiment, mut records, mut map) = (self.experiment, Vec::new(), None);
        for instance in 0..experiment.instances() {
            let (point, first) = (experiment.point(instance), records.len());
            let seed = experiment.scenario(instance)?.network.seed;
            let is_example = experiment.outline.is_example(&point, seed);
            for planner in 0..experiment.outline.planners.len() {
                let Some(mut record) = self.store.get(&self.fingerprint(instance, planner)) else {
                    continue;
                };
                record.point = point.clone();
                if let Some(lifetime) = record.lifetime.as_mut().filter(|_| !is_example) {
                    lifetime.load = Vec::new();
                }
                records.push(record);
            }
            let Some(any) = records.get(first) else { continue };
            bounds::check(&any.setting.bounds, records[first..].iter().map(|record| &record.run))?;
            if is_example
                && !self.options.stop.is_due()
                && let Ok(loaded) = experiment.inputs.load(experiment.scenario(instance)?)
            {
                loaded.add_traffic(records[first..].iter_mut().map(|record| &mut record.run));
                map = Some(loaded.map());
            }
        }
        Ok(Results::new(experiment.outline.clone(), records, map))
    }
}
