//! The runs of one instance. They share its network, its hop tables and its tuples.

use joinbench_model::Scenario;
use joinbench_records::experiment::Record;
use joinbench_records::{Provenance, Run, Setting, Status};

use super::Experiment;
use crate::lifetime::lifetime_of;
use crate::simulation::Simulation;
use crate::{Loaded, Options, RunError, Selected, Trials, catalogue};

pub struct Bench<'a> {
    experiment: &'a Experiment,
    loaded: &'a Loaded,
    options: Options,
    trials: Trials<'a>,
    /// The tuples, or why they cannot be simulated. Absent without that stage.
    simulation: Option<Result<Simulation, RunError>>,
}

impl<'a> Bench<'a> {
    pub fn new(experiment: &'a Experiment, loaded: &'a Loaded, provenance: &Provenance) -> Self {
        let (time_limit, simulate) = (experiment.time_limit, experiment.simulate);
        Bench {
            experiment,
            loaded,
            options: Options { time_limit, simulate, provenance: provenance.clone() },
            trials: Trials::new(&loaded.problem, &experiment.registry, time_limit),
            simulation: simulate.then(|| Simulation::new(loaded)),
        }
    }

    /// A stage that is refused leaves a remark on the run. Only a contradiction stops the sweep.
    pub fn run(&mut self, selected: &Selected) -> Result<Record, RunError> {
        let setting = self.loaded.setting(&self.options.provenance);
        let informed = vec![self.trials.run(selected)];
        let planners = std::slice::from_ref(selected);
        let replanned = catalogue::replan(
            self.loaded,
            &self.experiment.registry,
            planners,
            &self.options,
            informed,
        );
        let mut trial = match replanned {
            Ok(mut trials) => trials.swap_remove(0),
            Err(error) => return Ok(failed(setting, selected, &refusal(error)?)),
        };
        let mut remarks = Vec::from_iter(trial.run.reason.take());
        match (&self.simulation, &trial.plan) {
            (Some(Ok(simulation)), Some(plan)) => {
                match simulation.run_plan(&self.loaded.problem, plan) {
                    Ok(simulated) => trial.run.simulated = Some(simulated),
                    Err(error) => remarks.push(format!("not simulated: {}", refusal(error)?)),
                }
            }
            (Some(Err(error)), Some(_)) => remarks.push(format!("not simulated: {error}")),
            _ => {}
        }
        let plan = trial.plan.as_ref().filter(|_| self.experiment.lifetime);
        let lifetime = match plan.map(|plan| lifetime_of(self.loaded, plan)).transpose() {
            Ok(lifetime) => lifetime,
            Err(error) => {
                remarks.push(format!("no lifetime: {}", refusal(error)?));
                None
            }
        };
        trial.run.reason = (!remarks.is_empty()).then(|| remarks.join("; "));
        Ok(Record::new(setting, trial.run, lifetime))
    }
}

fn refusal(error: RunError) -> Result<String, RunError> {
    match error {
        RunError::Contradiction(_) => Err(error),
        _ => Ok(error.to_string()),
    }
}

pub fn failed(setting: Setting, selected: &Selected, reason: &str) -> Record {
    Record::new(setting, Run::unplanned(selected.planner.name(), Status::Failed, reason), None)
}

/// What is known of an instance whose network could not be built.
pub fn unbuilt(scenario: &Scenario, provenance: &Provenance) -> Setting {
    let mut setting = Setting::default();
    setting.provenance = provenance.clone();
    setting.provenance.threads = rayon::current_num_threads();
    setting.scenario = serde_json::to_value(scenario).unwrap_or_default();
    setting
}
