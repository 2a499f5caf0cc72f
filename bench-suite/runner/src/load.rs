use std::sync::OnceLock;

use joinbench_formats::{Projection, read_deployment};
use joinbench_model::{Instance, Scenario};
use joinbench_planner::Problem;
use joinbench_sim::Estimates;

use crate::RunError;
use crate::simulation::{Readings, adopt_readings};

/// A scenario with its files read and its network built.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// What the planners read.
    pub problem: Problem,
    /// What the user should know about how the input was read.
    pub notices: Vec<String>,
    /// Present when the positions were latitudes and longitudes.
    pub projection: Option<Projection>,
    /// Present when the tuples come from a file.
    pub readings: Option<Readings>,
    /// With a catalogue, the sink's estimates and the second problem that they make.
    pub(crate) belief: OnceLock<(Estimates, Problem)>,
}

/// Reads a scenario's files and builds its instance.
pub fn load(mut scenario: Scenario) -> Result<Loaded, RunError> {
    let read = read_deployment(&mut scenario)?;
    let mut notices = read.notices;
    let unread = Instance::new(&scenario, read.deployment)?;
    let (instance, readings) = adopt_readings(&scenario, unread, &mut notices)?;
    let problem = Problem::new(scenario, instance);
    Ok(Loaded { problem, notices, projection: read.projection, readings, belief: OnceLock::new() })
}
