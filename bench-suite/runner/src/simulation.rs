//! Checking a placement in the simulator.

use std::borrow::Cow;
use std::time::Instant;

use joinbench_model::{Instance, Placement, Plan, Scenario};
use joinbench_planner::Problem;
use joinbench_records::Simulated;
use joinbench_sim::{SimError, Simulator, Tuples};

use crate::{Loaded, RunError};

/// A scenario's real readings.
#[derive(Debug)]
pub struct Readings {
    tuples: Tuples,
}

impl Readings {
    pub fn tuples(&self) -> &Tuples {
        &self.tuples
    }
}

/// Reads the scenario's readings, if it has any, and sets the query's sizes from them.
pub(crate) fn adopt_readings(
    scenario: &mut Scenario,
    instance: &mut Instance,
    _notices: &mut Vec<String>,
) -> Result<Option<Readings>, RunError> {
    joinbench_sim::check_failures(&scenario.failures, instance)?;
    Ok(None)
}

/// The tuples that every planner meets, and their central join.
#[derive(Debug)]
pub struct Simulation {
    tuples: Tuples,
}

impl Simulation {
    pub fn new(loaded: &Loaded) -> Result<Simulation, RunError> {
        let tuples = tuples_of(loaded)?.into_owned();
        tuples.require_playable()?;
        Ok(Simulation { tuples })
    }

    /// Plays one round. Results that differ from the central join's, with nothing lost on the
    /// way, are a [`RunError::Contradiction`].
    pub fn run(&self, problem: &Problem, placement: &Placement) -> Result<Simulated, RunError> {
        self.run_plan(problem, &Plan::Nodes(placement.clone()))
    }

    /// As [`run`](Self::run), but a shape is laid out again if nodes fail during the round.
    pub fn run_plan(&self, problem: &Problem, plan: &Plan) -> Result<Simulated, RunError> {
        let started = Instant::now();
        let round = simulator(problem).round_of_plan(&self.tuples, plan, |_| ())?;
        let mut simulated = Simulated::default();
        simulated.transmissions = round.transmissions();
        simulated.results = round.results;
        simulated.results_central = self.tuples.central_results();
        simulated.seconds = started.elapsed().as_secs_f64();
        Ok(simulated)
    }

    /// The files that `compare --out` saves for this run beside the results, as (name, content).
    pub fn files(
        &self,
        _problem: &Problem,
        _trials: &[crate::Trial],
    ) -> Result<Vec<(String, Vec<u8>)>, RunError> {
        Ok(Vec::new())
    }
}

/// The scenario's readings, or else synthetic tuples.
pub(crate) fn tuples_of(loaded: &Loaded) -> Result<Cow<'_, Tuples>, RunError> {
    Ok(match &loaded.readings {
        Some(readings) => Cow::Borrowed(readings.tuples()),
        None => Cow::Owned(Tuples::synthetic(&loaded.problem.instance)?),
    })
}

pub(crate) fn simulator(problem: &Problem) -> Simulator<'_> {
    Simulator::new(&problem.scenario, &problem.instance, &problem.router)
}

impl From<SimError> for RunError {
    fn from(error: SimError) -> Self {
        match error {
            SimError::Input(error) => RunError::Input(error),
            SimError::Fault(fault) => RunError::Contradiction(fault),
            SimError::TooLarge { .. } => RunError::Refused(format!(
                "{error}; lower the tuples, windows or selectivity, or use --no-simulate"
            )),
            _ => RunError::Refused(error.to_string()),
        }
    }
}
