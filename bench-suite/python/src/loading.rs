//! Making problems of files, and of arrays that Python has checked.

use std::path::PathBuf;

use joinbench::formats::{
    FormatError, LinkQuality, LoadedDeployment, links_from_text, measured_network, scenario_table,
};
use joinbench::model::{Deployment, Resources};
use joinbench::runner::{Inputs, Snapshot};
use pyo3::prelude::*;

use crate::error::Error;
use crate::job;
use crate::problem::Problem;
use crate::values::{to_overrides, to_table};

#[pyfunction]
pub fn load(py: Python<'_>, path: Option<PathBuf>, set: &Bound<'_, PyAny>) -> PyResult<Problem> {
    let overrides = to_overrides(set)?;
    job::run(py, move |_| {
        let keys = scenario_table(path.as_deref())?;
        Problem::load(Snapshot::take(keys, path.as_deref(), &overrides, &Inputs::default())?)
    })
}

/// The fields of `joinbench._building.Data`. Each list of the nodes has an item for each id.
#[derive(FromPyObject)]
pub struct Data {
    ids: Option<Vec<String>>,
    positions: Option<Vec<[f64; 2]>>,
    memories: Option<Vec<u64>>,
    batteries: Option<Vec<f64>>,
    /// The rows of the sender and of the receiver.
    ends: Option<Vec<[usize; 2]>>,
    qualities: Vec<f64>,
    are_ratios: bool,
    /// The text of a link file, in place of `ends`.
    link_text: Option<String>,
    link_columns: Option<String>,
    symmetric: Option<bool>,
    readings: Option<String>,
}

/// `argument` is the name that the user knows the links by.
#[pyfunction]
pub fn build(
    py: Python<'_>,
    mut data: Data,
    argument: String,
    keys: &Bound<'_, PyAny>,
    set: &Bound<'_, PyAny>,
) -> PyResult<Problem> {
    let (keys, overrides) = (to_table(keys)?, to_overrides(set)?);
    job::run(py, move |_| {
        let readings = data.readings.take();
        let network =
            data.into_network().map_err(|it| Error::Value(format!("{argument}: {it}")))?;
        let mut inputs = Inputs::default().with_network(network);
        if let Some(table) = readings {
            inputs = inputs.with_readings(&table);
        }
        Problem::load(Snapshot::take(keys, None, &overrides, &inputs)?)
    })
}

impl Data {
    fn into_network(self) -> Result<LoadedDeployment, FormatError> {
        let nodes = self.nodes();
        if let Some(text) = &self.link_text {
            return links_from_text(text, self.link_columns.as_deref(), nodes, self.symmetric);
        }
        let (Some(ends), Some(ids)) = (&self.ends, &self.ids) else {
            return Ok(nodes.unwrap_or_default().into());
        };
        let quality = if self.are_ratios { LinkQuality::Ratio } else { LinkQuality::Etx };
        let links = ends.iter().zip(&self.qualities);
        let links = links.map(|(&[from, to], &value)| (&ids[from], &ids[to], quality(value)));
        measured_network(links, nodes, self.symmetric)
    }

    fn nodes(&self) -> Option<Deployment> {
        let ids = self.ids.clone()?;
        let mut nodes = match &self.positions {
            Some(positions) => {
                Deployment::new(ids, positions.iter().map(|&at| at.into()).collect())
            }
            None => Deployment::unplaced(ids),
        };
        if self.memories.is_some() || self.batteries.is_some() {
            let resources = |node: usize| {
                let mut own = Resources::default();
                own.memory = self.memories.as_ref().map(|all| all[node]);
                own.battery = self.batteries.as_ref().map(|all| all[node]);
                own
            };
            nodes.resources = (0..nodes.ids.len()).map(resources).collect();
        }
        Some(nodes)
    }
}
