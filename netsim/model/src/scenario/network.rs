use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{FieldSpec, require_count, require_length};
use crate::InputError;
use crate::limits::MAX_NODES;

const DEFAULT_NODES: usize = 10_000;
const DEFAULT_AREA: [f64; 2] = [10.0, 10.0];

/// How a tuple finds its way between two nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Routing {
    #[default]
    Gpsr,
    Shortest,
}

/// The `[network]` section: nodes from `file`, or else a generated field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<[f64; 2]>,
    #[serde(default)]
    pub field: FieldSpec,
    /// Seeds the field, the tuples and every other random choice.
    #[serde(default = "default_seed")]
    pub seed: u64,
    pub radius: f64,
    /// The tuples that one node can hold.
    pub memory: u64,
    #[serde(default)]
    pub routing: Routing,
}

fn default_seed() -> u64 {
    1
}

impl Default for NetworkSpec {
    fn default() -> Self {
        NetworkSpec {
            file: None,
            columns: None,
            nodes: Some(DEFAULT_NODES),
            area: Some(DEFAULT_AREA),
            field: FieldSpec::default(),
            seed: default_seed(),
            radius: 0.15,
            memory: 300,
            routing: Routing::Gpsr,
        }
    }
}

impl NetworkSpec {
    /// The size of a generated field.
    pub fn nodes(&self) -> usize {
        self.nodes.unwrap_or(DEFAULT_NODES)
    }

    /// The width and height of a generated field.
    pub fn area(&self) -> [f64; 2] {
        self.area.unwrap_or(DEFAULT_AREA)
    }

    pub(crate) fn validate(&self) -> Result<(), InputError> {
        require_length("network.radius", self.radius)?;
        require_count("network.memory", self.memory, i64::MAX as u64)?;
        require_count("network.nodes", self.nodes() as u64, MAX_NODES as u64)?;
        // A side of zero is a line of nodes.
        let mut sides = self.area().into_iter().filter(|&side| side != 0.0);
        sides.try_for_each(|side| require_length("network.area", side))?;
        self.field.validate()
    }
}
