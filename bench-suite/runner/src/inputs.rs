//! A network and readings that are held in memory, in place of a scenario's files.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use joinbench_formats::{FormatError, LoadedDeployment, scenario_from_table, set_scenario_key};
use joinbench_model::{InputError, Scenario};
use sha2::{Digest, Sha256};
use toml::Table;

/// The name of the file in a scenario whose data is held in memory.
const IN_MEMORY: &str = "(in memory)";

/// Data that takes the place of a scenario's files. The default holds none, so every file is read.
///
/// ```
/// use joinbench_model::Deployment;
/// use joinbench_runner::Inputs;
///
/// let line = Deployment::numbered((0..5).map(|x| [f64::from(x), 0.0].into()).collect());
/// let inputs = Inputs::default()
///     .with_network(line)
///     .with_values([("0", 20.5), ("4", 20.5), ("4", 19.0)])?;
/// let scenario = inputs.scenario(toml::toml! {
///     network = { radius = 1.0, memory = 10 }
///     readings = { predicate = "equal" }
///     [query]
///     mode = "stream"
///     sink = { node = "2" }
///     r = { nodes = ["0"], window = 2 }
///     s = { nodes = ["4"], window = 2 }
/// })?;
/// assert_eq!(inputs.load(scenario)?.problem.instance.query.tuples, [1, 2]);
/// # Ok::<(), joinbench_runner::RunError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub(crate) network: Option<Arc<LoadedDeployment>>,
    pub(crate) readings: Option<Arc<str>>,
}

impl Inputs {
    /// Uses these nodes, with any links and resources of theirs, instead of a file or a field.
    #[must_use]
    pub fn with_network(self, network: impl Into<LoadedDeployment>) -> Self {
        Inputs { network: Some(Arc::new(network.into())), ..self }
    }

    /// Uses this table of readings, which is read as the text of `readings.file` would be.
    #[must_use]
    pub fn with_readings(self, table: &str) -> Self {
        Inputs { readings: Some(table.into()), ..self }
    }

    /// Uses these readings, each the id of a node and a value, in the order that they arrive.
    pub fn with_values(
        self,
        readings: impl IntoIterator<Item = (impl Display, impl Display)>,
    ) -> Result<Self, FormatError> {
        let mut table = csv::Writer::from_writer(b"time,node,value\n".to_vec());
        for (time, (node, value)) in readings.into_iter().enumerate() {
            let row = [time.to_string(), node.to_string(), value.to_string()];
            table.write_record(row).map_err(FormatError::new)?;
        }
        let bytes = table.into_inner().map_err(FormatError::new)?;
        Ok(self.with_readings(str::from_utf8(&bytes).map_err(FormatError::new)?))
    }

    /// Makes a scenario of the keys of a scenario file, which need not name what is held here.
    pub fn scenario(&self, mut keys: Table) -> Result<Scenario, FormatError> {
        self.name_in_table(&mut keys)?;
        scenario_from_table(keys, Path::new(""))
    }

    /// Whether the inputs give the positions, the links and the readings.
    fn gives(&self) -> [bool; 3] {
        let nodes = self.network.as_ref().map(|network| &network.deployment);
        [
            nodes.is_some_and(|nodes| !nodes.lacks_positions),
            nodes.is_some_and(|nodes| nodes.links.is_some()),
            self.readings.is_some(),
        ]
    }

    /// Names what is held as the scenario's files, so that it gets the defaults and checks of a file.
    pub(crate) fn name_in_table(&self, table: &mut Table) -> Result<(), FormatError> {
        let keys = ["network.file", "network.links", "readings.file"].into_iter().zip(self.gives());
        keys.filter(|&(_, is_given)| is_given)
            .try_for_each(|(key, _)| set_scenario_key(table, key, IN_MEMORY.into()))
    }

    /// As [`name_in_table`](Self::name_in_table). A file that would go unread is refused.
    pub(crate) fn name_in(&self, scenario: &mut Scenario) -> Result<(), InputError> {
        let [positions, links, readings] =
            self.gives().map(|is| is.then(|| PathBuf::from(IN_MEMORY)));
        if self.network.is_some() {
            let spec = &mut scenario.network;
            for (key, file) in [("network.file", &spec.file), ("network.links", &spec.links)] {
                if file.as_deref().is_some_and(|file| !Inputs::stands_for(file)) {
                    return Err(InputError::new(
                        key,
                        "the network is held in memory; remove this key",
                    ));
                }
            }
            (spec.file, spec.links, spec.nodes, spec.area) = (positions, links, None, None);
        }
        if let Some(name) = readings {
            let advice = "readings were given, so say here how they are joined";
            scenario.readings.as_mut().ok_or_else(|| InputError::new("readings", advice))?.file =
                name;
        }
        Ok(())
    }

    /// Whether a scenario's path stands for data in memory.
    pub(crate) fn stands_for(path: &Path) -> bool {
        path.ends_with(IN_MEMORY)
    }

    /// A digest of all that is held, for a sweep's fingerprints.
    pub(crate) fn digest(&self) -> String {
        format!("{:x}", Sha256::digest(format!("{self:?}")))
    }
}
