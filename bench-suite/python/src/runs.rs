//! Comparisons, sweeps and the suite, as jobs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use joinbench::formats::{locate_key, read_table};
use joinbench::records::experiment;
use joinbench::results::{Folder, Overwrite, ResultSet, claim_for_sweep};
use joinbench::runner::sweep::{Build, Experiment, Shard, Sweep};
use joinbench::runner::{self, Inputs, Options};
use joinbench::suite::{Contest, Records, Track};
use pyo3::prelude::*;
use serde_json::json;

use crate::error::Error;
use crate::function::{Function, Host};
use crate::job::{self, Caller, Event};
use crate::problem::Problem;
use crate::results::{Results, overwrite};
use crate::values::to_table;

/// The fields of `joinbench._running.Entrants`: the planners of a job, and their limits.
#[derive(FromPyObject)]
pub struct Entrants {
    names: Vec<String>,
    functions: Vec<Function>,
    time_limit: Option<f64>,
    work_limit: Option<u64>,
}

impl Entrants {
    fn time_limit(&self) -> Result<Option<Duration>, Error> {
        let limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        limit.map_err(|_| Error::value("time_limit: give a finite number of seconds, zero or more"))
    }
}

/// The fields of `joinbench._running.Execution`: how a sweep is carried out.
#[derive(FromPyObject)]
pub struct Execution {
    out: Option<PathBuf>,
    /// This module's file, whose content tells one build from another.
    library: PathBuf,
    jobs: Option<usize>,
    retry_failed: bool,
    force: bool,
}

#[pyfunction]
pub fn planner_names() -> Vec<String> {
    joinbench::registry().names().map(str::to_owned).collect()
}

/// `stage` is the last one: `evaluation`, `simulation` or `lifetime`.
#[pyfunction]
pub fn compare(
    problem: &Problem,
    entrants: Entrants,
    stage: String,
    threads: usize,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let problem = problem.clone();
    job::run_for(listener, threads, move |caller| {
        let whole = problem.whole()?;
        let host = Host {
            caller: caller.clone(),
            problem: Some(problem),
            inputs: whole.snapshot.inputs(),
        };
        let registry = host.registry(&entrants.functions)?;
        let planners = match stage == "lifetime" {
            true => registry.select_for_lifetime(&entrants.names)?,
            false => registry.select(&entrants.names)?,
        };
        let mut options = Options::default();
        (options.time_limit, options.work_limit) = (entrants.time_limit()?, entrants.work_limit);
        (options.simulate, options.stop) = (stage == "simulation", caller.stop.clone());
        options.provenance = joinbench::provenance();
        options.on_each_run(move |_| host.caller.send(Event::Advance));
        caller.send(Event::Expect(planners.len()));
        let (loaded, step) =
            (&whole.loaded, |step: &str| caller.send(Event::Step(step.to_owned())));
        if stage == "lifetime" {
            let lives = runner::lifetime::lifetime(loaded, &registry, &planners, &options, &step)?;
            return Ok(Results::on(whole, lives.comparison.into(), None));
        }
        let compared = runner::compare(loaded, &registry, &planners, &options, &step)?;
        Ok(Results::on(whole, compared.comparison.clone().into(), Some(compared)))
    })
}

/// `keys` are those of an experiment file, and replace the ones in `file`. The entrants are added to
/// its planners.
#[pyfunction]
pub fn sweep(
    problem: Option<&Problem>,
    file: Option<PathBuf>,
    keys: &Bound<'_, PyAny>,
    entrants: Entrants,
    execution: Execution,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let (problem, given) = (problem.cloned(), to_table(keys)?);
    job::run_for(listener, 0, move |caller| {
        let mut keys = file.as_deref().map(read_table).transpose()?.unwrap_or_default();
        keys.extend(given);
        let mut names: Vec<toml::Value> = match keys.remove("planners") {
            Some(toml::Value::Array(listed)) => listed,
            Some(toml::Value::String(listed)) => listed.split(',').map(Into::into).collect(),
            other => other.into_iter().collect(),
        };
        names.extend(entrants.names.iter().map(|name| name.as_str().into()));
        keys.insert("planners".to_owned(), names.into());

        let whole = problem.map(|problem| problem.whole()).transpose()?;
        let inputs = whole.as_ref().map(|whole| whole.snapshot.inputs()).unwrap_or_default();
        let host = Host { caller: caller.clone(), problem: None, inputs };
        let registry = host.registry(&entrants.functions)?;
        let here = std::env::current_dir().map_err(Error::value)?;
        let experiment = match (whole, &file) {
            (Some(whole), _) => whole.snapshot.experiment(keys, "Sweep", registry)?,
            (None, None) => Experiment::new(keys, "Sweep", &here, registry)?,
            (None, Some(file)) => {
                let title = file.file_stem().unwrap_or_default().to_string_lossy();
                let folder = here.join(file.parent().unwrap_or(Path::new("")));
                Experiment::new(keys, &title, &folder, registry)
                    .map_err(|it| locate_key(it, file))?
            }
        };
        execution.carry_out(&experiment, &entrants, caller, ResultSet::from)
    })
}

#[pyfunction]
pub fn run_suite(
    track: &str,
    instances: Option<Vec<String>>,
    entrants: Entrants,
    execution: Execution,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let track: Track = track.parse().map_err(Error::Value)?;
    job::run_for(listener, 0, move |caller| {
        let records = Records::built_in();
        let mut contest = Contest::new(track, records);
        if let Some(names) = instances {
            let named =
                names.iter().map(|name| records.entry(name)).collect::<Result<Vec<_>, _>>()?;
            if let Some(other) = named.iter().find(|entry| entry.track != track) {
                return Err(Error::Value(format!(
                    "instances: {} is not in the track {track}",
                    other.name
                )));
            }
            contest.instances.retain(|entry| named.contains(&entry));
        }
        if !entrants.names.is_empty() {
            contest.planners = entrants.names.clone();
        }
        contest.time_limit = entrants.time_limit()?.unwrap_or(contest.time_limit);
        contest.work_limit = entrants.work_limit;
        let host = Host { caller: caller.clone(), problem: None, inputs: Inputs::default() };
        let experiment = contest.experiment(host.registry(&entrants.functions)?)?;
        execution
            .carry_out(&experiment, &entrants, caller, |it| ResultSet::of_contest(&contest, it))
    })
}

#[pyfunction]
pub fn suite_instances(track: Option<&str>) -> PyResult<String> {
    let track: Option<Track> = track.map(str::parse).transpose().map_err(Error::Value)?;
    let entries = Records::built_in().instances.iter();
    let chosen = entries.filter(|entry| track.is_none_or(|track| track == entry.track));
    Ok(json!(chosen.collect::<Vec<_>>()).to_string())
}

#[pyfunction]
pub fn suite_plan(name: &str) -> PyResult<String> {
    Ok(json!(Records::built_in().plan(name).map_err(Error::from)?).to_string())
}

impl Execution {
    fn carry_out(
        &self,
        experiment: &Experiment,
        entrants: &Entrants,
        caller: &Caller,
        gather: impl FnOnce(experiment::Results) -> ResultSet,
    ) -> Result<Results, Error> {
        let overwrite: Overwrite = overwrite(self.force);
        let (folder, sweep) = match &self.out {
            Some(out) => {
                claim_for_sweep(out, overwrite)?;
                let build = Build::of_file(&self.library, joinbench::provenance())?;
                (Some(Folder::claim(out, overwrite)?), Sweep::in_folder(experiment, out, &build)?)
            }
            None => (None, Sweep::in_memory(experiment, joinbench::provenance())?),
        };
        let sweep = sweep.with_stop(&caller.stop);
        let pending = sweep.pending(Shard::WHOLE, self.retry_failed);
        // Functions run one at a time, so a second worker's wait would count as its planner's time.
        let workers =
            if entrants.functions.is_empty() { self.jobs.unwrap_or(usize::MAX) } else { 1 };
        caller.send(Event::Expect(pending.runs()));
        sweep.run(&pending, workers, &|_| caller.send(Event::Advance))?;
        let set = gather(sweep.collect()?);
        if let Some(mut folder) = folder {
            caller.send(Event::Step("drawing the report".to_owned()));
            folder.save(&set, &Default::default())?;
        }
        Ok(Results::of(set))
    }
}
