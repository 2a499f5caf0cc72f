//! A scenario together with the data of its files, so that it can be built again anywhere.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use joinbench_formats::{
    FormatError, LatLon, LoadedDeployment, Projection, read_text, with_overrides,
};
use joinbench_geometry::Point;
use joinbench_model::limits::MAX_FILE_BYTES;
use joinbench_model::{Deployment, Link, Node, Resources, Scenario};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Table;

use crate::sweep::Experiment;
use crate::{Inputs, Loaded, Registry, RunError};

/// All that an instance is built from. It needs no file once it is taken, and serde can carry it to
/// another process of the same build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    scenario: Scenario,
    /// The keys as they were written, since a sweep must tell them from defaults.
    keys: Table,
    /// The folder that paths among the keys start from.
    folder: PathBuf,
    #[serde(serialize_with = "write_network", deserialize_with = "read_network")]
    network: LoadedDeployment,
    readings: Option<String>,
}

impl Snapshot {
    /// Takes a scenario's `keys` with `KEY=VALUE` overrides, and reads each file that `inputs` does
    /// not replace. `path` is the file that the keys came from, if any.
    pub fn take(
        mut keys: Table,
        path: Option<&Path>,
        overrides: &[String],
        inputs: &Inputs,
    ) -> Result<Snapshot, RunError> {
        inputs.name_in_table(&mut keys)?;
        let (mut scenario, keys) = with_overrides(keys, path, overrides)?;
        let network = inputs.read_network(&mut scenario)?;
        let readings = match (&inputs.readings, &scenario.readings) {
            (Some(text), _) => Some(text.to_string()),
            (None, Some(spec)) => Some(read_text(&spec.file, MAX_FILE_BYTES)?),
            (None, None) => None,
        };
        let here = std::env::current_dir().unwrap_or_default();
        let folder = here.join(path.and_then(Path::parent).unwrap_or(Path::new("")));
        Ok(Snapshot { scenario, keys, folder, network, readings })
    }

    /// Builds the instance.
    pub fn load(&self) -> Result<Loaded, RunError> {
        Loaded::build(self.scenario.clone(), self.network.clone(), self.readings.as_deref())
    }

    /// The data that came from memory, and not from a file.
    pub fn inputs(&self) -> Inputs {
        let spec = &self.scenario.network;
        let is_held = spec.file.iter().chain(&spec.links).any(|path| Inputs::stands_for(path));
        let readings =
            self.scenario.readings.as_ref().filter(|spec| Inputs::stands_for(&spec.file));
        Inputs {
            network: is_held.then(|| Arc::new(self.network.clone())),
            readings: readings.and(self.readings.as_deref()).map(Arc::from),
        }
    }

    /// An experiment that starts from this scenario, with the other keys of an experiment file.
    /// It reads the scenario's files again, since a swept key may change how they are read.
    pub fn experiment(
        &self,
        mut keys: Table,
        title: &str,
        registry: Registry,
    ) -> Result<Experiment, FormatError> {
        keys.insert("scenario".to_owned(), self.keys.clone().into());
        Experiment::with_inputs(keys, title, &self.folder, registry, self.inputs())
    }
}

/// What an instance takes from a [`LoadedDeployment`].
#[derive(Serialize, Deserialize)]
struct Network {
    ids: Vec<String>,
    positions: Option<Vec<Point>>,
    links: Option<Vec<([Node; 2], f64)>>,
    resources: Vec<(Option<u64>, Option<f64>)>,
    delivery_ratios: Vec<(Node, Node, f64)>,
    centre: Option<[f64; 2]>,
    notices: Vec<String>,
}

fn write_network<S: Serializer>(read: &LoadedDeployment, out: S) -> Result<S::Ok, S::Error> {
    let nodes = &read.deployment;
    // JSON has no infinity, and no limit on ETX admits such a link.
    let usable = |links: &Vec<Link>| {
        links
            .iter()
            .filter(|link| link.cost.is_finite())
            .map(|link| (link.ends, link.cost))
            .collect()
    };
    let network = Network {
        ids: nodes.ids.clone(),
        positions: (!nodes.lacks_positions).then(|| nodes.positions.clone()),
        links: nodes.links.as_ref().map(usable),
        resources: nodes.resources.iter().map(|own| (own.memory, own.battery)).collect(),
        delivery_ratios: read.delivery_ratios.clone(),
        centre: read.projection.map(|it| [it.centre().lat, it.centre().lon]),
        notices: read.notices.clone(),
    };
    network.serialize(out)
}

fn read_network<'de, D: Deserializer<'de>>(input: D) -> Result<LoadedDeployment, D::Error> {
    let network = Network::deserialize(input)?;
    let mut nodes = match network.positions {
        Some(positions) => Deployment::new(network.ids, positions),
        None => Deployment::unplaced(network.ids),
    };
    let link = |(ends, cost)| Link::new(ends, cost);
    nodes.links = network.links.map(|links| links.into_iter().map(link).collect());
    for (memory, battery) in network.resources {
        let mut own = Resources::default();
        (own.memory, own.battery) = (memory, battery);
        nodes.resources.push(own);
    }
    let mut read = LoadedDeployment::from(nodes);
    read.projection = network.centre.map(|[lat, lon]| Projection::around([LatLon { lat, lon }]));
    (read.delivery_ratios, read.notices) = (network.delivery_ratios, network.notices);
    Ok(read)
}
