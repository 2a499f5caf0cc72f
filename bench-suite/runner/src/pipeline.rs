//! The one way through an instance: plan, score, check, simulate, and drain the batteries.

use joinbench_records::{InstanceRecord, Lifetime, PlanClass, Run};

use crate::catalogue::Replanner;
use crate::life::watched_lifetime;
use crate::simulation::Simulation;
use crate::{Loaded, Options, Registry, RunError, Selected, Trial, Trials, bounds, ceiling, radio};

/// The runs of one instance. They share its network, its hop tables and its tuples.
pub(crate) struct Pipeline<'a> {
    pub setting: InstanceRecord,
    /// The tuples, or why they cannot be simulated. Absent without that stage.
    pub simulation: Option<Result<Simulation, RunError>>,
    loaded: &'a Loaded,
    options: &'a Options,
    trials: Trials<'a>,
    /// Plans on estimates, if the scenario has a catalogue.
    replanner: Option<Result<Replanner<'a>, RunError>>,
    drains_batteries: bool,
    /// The runs on the true values, whose bounds and costs must not contradict each other.
    informed: Vec<Run>,
}

/// A plan that has been through every stage.
pub(crate) struct Finished {
    pub trial: Trial,
    /// Absent without a plan or that stage. A refusal is also a remark on the run.
    pub lifetime: Option<Result<Lifetime, RunError>>,
}

impl<'a> Pipeline<'a> {
    /// Finds the instance's bounds. Only with `has_stand_ins` does a baseline's plan take the row of
    /// a planner that is left without hop tables.
    pub fn new(
        loaded: &'a Loaded,
        registry: &'a Registry,
        options: &'a Options,
        has_stand_ins: bool,
        progress: &dyn Fn(&str),
    ) -> Self {
        let trials_on = |problem| {
            let mut trials = Trials::new(problem, registry, options.time_limit);
            trials.has_stand_ins = has_stand_ins;
            trials.with_work_limit(options.work_limit).with_stop(&options.stop)
        };
        let mut trials = trials_on(&loaded.problem);
        let mut setting = loaded.without_bounds(&options.provenance);
        let widest = setting.widest_class();
        if widest == PlanClass::WithinMemory {
            // This bound reads the hop tables, and the planners must still be charged for them.
            trials.build_hop_tables(progress);
        }
        progress("finding the bounds");
        setting.bounds = bounds::of(&loaded.problem, widest, &options.stop_for_bounds());
        Pipeline {
            setting,
            simulation: (options.simulate && !options.stop.is_due())
                .then(|| Simulation::new(loaded)),
            loaded,
            options,
            trials,
            replanner: Replanner::new(loaded, trials_on).transpose(),
            drains_batteries: false,
            informed: Vec::new(),
        }
    }

    /// Also runs each plan until the network stops delivering, and finds the ceiling. If
    /// `seeks_upgrade`, it also finds the batteries that would raise the ceiling.
    pub fn with_lifetime(mut self, seeks_upgrade: bool) -> Self {
        let stop = self.options.stop_for_bounds();
        ceiling::add_to(&mut self.setting.bounds, &self.loaded.problem, seeks_upgrade, &stop);
        self.drains_batteries = true;
        self
    }

    /// Refuses at once, where a sweep would go on and leave a remark on each run.
    pub fn require_every_stage(mut self) -> Result<Self, RunError> {
        self.simulation = self.simulation.transpose()?.map(Ok);
        self.replanner = self.replanner.transpose()?.map(Ok);
        Ok(self)
    }

    /// Runs each planner in turn, and says which one is at work.
    pub fn run_all(
        &mut self,
        planners: &[Selected],
        progress: &dyn Fn(&str),
    ) -> Result<Vec<Finished>, RunError> {
        let run = |(index, selected): (usize, &Selected)| {
            let (name, count) = (selected.planner.name(), planners.len());
            progress(&format!("planning with {name} ({} of {count})", index + 1));
            self.run(selected, progress)
        };
        planners.iter().enumerate().map(run).collect()
    }

    pub fn hop_table_seconds(&self) -> Option<f64> {
        self.trials.hop_table_seconds()
    }

    /// Runs a planner, and then its plan. Only a contradiction is an error.
    pub fn run(
        &mut self,
        selected: &Selected,
        progress: &dyn Fn(&str),
    ) -> Result<Finished, RunError> {
        let informed = self.trials.run_with_progress(selected, progress);
        self.informed.push(informed.run.clone());
        bounds::check(&self.setting.bounds, self.informed.iter())?;
        let trial = match &mut self.replanner {
            None => informed,
            Some(Ok(replanner)) => replanner.run(selected, &informed.run, &self.options.stop),
            Some(Err(error)) => Trial::failed(selected.planner.name(), error),
        };
        self.follow(trial, progress)
    }

    /// Takes a scored plan through the other stages. One that is refused leaves a remark, so that
    /// a plan past the simulator's limits does not cost the others their rows.
    pub fn follow(&self, trial: Trial, progress: &dyn Fn(&str)) -> Result<Finished, RunError> {
        let finished = self.play(trial, progress)?;
        self.options.announce(&finished.trial.run);
        Ok(finished)
    }

    fn play(&self, mut trial: Trial, progress: &dyn Fn(&str)) -> Result<Finished, RunError> {
        let problem = &self.loaded.problem;
        bounds::check_floor(&problem.instance, &self.setting.bounds, &trial.run)?;
        let Trial { run, plan: Some(plan), turns: shifts, .. } = &mut trial else {
            return Ok(Finished { trial, lifetime: None });
        };
        run.radio = radio::measure(problem, shifts, &self.options.stop_for_bounds()).ok();
        if let Some(warning) = run.radio.as_ref().and_then(|radio| radio::overload(problem, radio))
        {
            append_reason(run, &warning);
        }
        match &self.simulation {
            None => {}
            Some(Err(error)) => remark(run, "not simulated", error)?,
            Some(Ok(simulation)) => {
                progress(&format!("simulating {}", run.planner));
                match simulation.play(problem, plan, &self.options.stop) {
                    Ok(simulated) => run.simulated = Some(simulated),
                    Err(error) => remark(run, "not simulated", &error)?,
                }
            }
        }
        let lifetime = self.drains_batteries.then(|| {
            watched_lifetime(self.loaded, plan, &self.options.stop, &|state| {
                let (planner, round, nodes) = (&run.planner, state.round, state.live_nodes);
                progress(&format!(
                    "draining the batteries under {planner}: round {round:.0}, {nodes} nodes alive"
                ));
            })
        });
        if let Some(Err(error)) = &lifetime {
            remark(run, "no lifetime", error)?;
        }
        Ok(Finished { trial, lifetime })
    }
}

fn remark(run: &mut Run, stage: &str, error: &RunError) -> Result<(), RunError> {
    if let RunError::Contradiction(fault) = error {
        return Err(RunError::Contradiction(fault.clone()));
    }
    append_reason(run, &format!("{stage}: {error}"));
    Ok(())
}

fn append_reason(run: &mut Run, text: &str) {
    let earlier = run.reason.take().map_or(String::new(), |reason| reason + "; ");
    run.reason = Some(earlier + text);
}
