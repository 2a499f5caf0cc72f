use std::sync::OnceLock;

use joinbench_formats::{
    LinkLayout, LoadedDeployment, Projection, adopt_deployment, read_deployment,
};
use joinbench_model::{Instance, Scenario};
use joinbench_planner::Problem;
use joinbench_sim::Estimates;

use crate::flows::{DeliveryRatios, ratios_within};
use crate::simulation::{Readings, adopt_readings};
use crate::{Inputs, RunError};

/// A scenario with its files read and its network built.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// What the planners read.
    pub problem: Problem,
    /// What the user should know about how the input was read.
    pub notices: Vec<String>,
    /// How degrees became metres, if the positions were latitudes and longitudes.
    pub projection: Option<Projection>,
    /// The real readings, if the tuples are not synthetic.
    pub readings: Option<Readings>,
    /// How the links were read, if they were measured.
    pub(crate) link_layout: Option<LinkLayout>,
    /// What was measured of each direction of a link, which its cost no longer shows.
    pub(crate) delivery_ratios: DeliveryRatios,
    /// With a catalogue, the sink's estimates and the second problem that they make.
    pub(crate) belief: OnceLock<(Estimates, Problem)>,
}

/// Reads a scenario's files and builds its instance.
pub fn load(scenario: Scenario) -> Result<Loaded, RunError> {
    Inputs::default().load(scenario)
}

impl Inputs {
    /// Builds a scenario's instance from what is held here, and reads any other file that it names.
    pub fn load(&self, mut scenario: Scenario) -> Result<Loaded, RunError> {
        let network = self.read_network(&mut scenario)?;
        Loaded::build(scenario, network, self.readings.as_deref())
    }

    /// The scenario's nodes and links. Its places become points in their plane.
    pub(crate) fn read_network(
        &self,
        scenario: &mut Scenario,
    ) -> Result<LoadedDeployment, RunError> {
        self.name_in(scenario)?;
        Ok(match self.network.as_deref() {
            Some(network) => adopt_deployment(scenario, network.clone())?,
            None => read_deployment(scenario)?,
        })
    }
}

impl Loaded {
    /// Reads no file but that of the readings, and that only if their text is not given.
    pub(crate) fn build(
        scenario: Scenario,
        read: LoadedDeployment,
        readings: Option<&str>,
    ) -> Result<Loaded, RunError> {
        let mut notices = read.notices;
        let ids = (!read.delivery_ratios.is_empty()).then(|| read.deployment.ids.clone());
        let unread = Instance::new(&scenario, read.deployment)?;
        let delivery_ratios =
            ids.map(|ids| ratios_within(&unread.network, &ids, &read.delivery_ratios));
        let (instance, readings) = adopt_readings(&scenario, unread, readings, &mut notices)?;
        let problem = Problem::new(scenario, instance);
        Ok(Loaded {
            problem,
            notices,
            projection: read.projection,
            readings,
            link_layout: read.link_layout,
            delivery_ratios: delivery_ratios.unwrap_or_default(),
            belief: OnceLock::new(),
        })
    }
}
