//! Checking a placement in the simulator.

use joinbench_model::{Instance, Placement, Scenario};
use joinbench_planner::Problem;
use joinbench_records::Simulated;

use crate::{Loaded, RunError};

/// A scenario's real readings.
#[derive(Debug)]
pub struct Readings {}

/// Reads the scenario's readings, if it has any, and sets the query's sizes from them.
pub(crate) fn adopt_readings(
    _scenario: &mut Scenario,
    _instance: &mut Instance,
    _notices: &mut Vec<String>,
) -> Result<Option<Readings>, RunError> {
    Ok(None)
}

/// The tuples that every planner meets, and their central join.
#[derive(Debug)]
pub struct Simulation {}

impl Simulation {
    pub fn new(_loaded: &Loaded) -> Result<Simulation, RunError> {
        Ok(Simulation {})
    }

    pub fn run(&self, _problem: &Problem, _placement: &Placement) -> Result<Simulated, RunError> {
        Err(RunError::Refused("simulation is not implemented yet".to_owned()))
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
