use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{FieldSpec, ShadowingSpec, require_count, require_length, require_range};
use crate::InputError;
use crate::limits::{MAX_ETX, MAX_NODES};

const DEFAULT_NODES: usize = 10_000;
/// The default limit of RFC 6719.
const DEFAULT_MAX_ETX: f64 = 4.0;
const DEFAULT_AREA: [f64; 2] = [10.0, 10.0];

/// How a tuple finds its way between two nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Routing {
    /// Greedy perimeter stateless routing, which needs a unit disk.
    #[default]
    Gpsr,
    /// The fewest hops, whatever they cost.
    Shortest,
    /// The least cost. On a unit disk it equals `Shortest`.
    Etx,
    /// RPL's storing mode: up the sink's least-cost tree to a common ancestor, then down.
    Rpl,
}

/// The `[network]` section: nodes from `file`, or else a generated field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkSpec {
    /// The nodes' positions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// Which column of `file` is which.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    /// A file of measured links, which then take the place of `radius`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<PathBuf>,
    /// Which column of `links` is which.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link_columns: Option<String>,
    /// Whether a delivery ratio also holds for the way back, where `links` does not list that.
    /// Without this key, the file decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symmetric: Option<bool>,
    /// Draws lossy links for the positions, in place of `radius`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadowing: Option<ShadowingSpec>,
    /// The highest cost of a measured or drawn link that is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_etx: Option<f64>,
    /// A file of the nodes that have a memory or a battery of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<PathBuf>,
    /// The size of a generated field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<usize>,
    /// The width and the height of a generated field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<[f64; 2]>,
    /// How its nodes are spread.
    #[serde(default)]
    pub field: FieldSpec,
    /// Seeds the field, the tuples and every other random choice.
    #[serde(default = "default_seed")]
    pub seed: u64,
    /// The range of a unit disk. Other links need none, and it is then zero.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub radius: f64,
    /// The tuples that one node can hold.
    pub memory: u64,
    /// Each node draws its memory from these by the seed, unless `resources` gives it one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<u64>,
    /// Each node draws its battery from these joules in the same way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub batteries: Vec<f64>,
    /// How tuples find their way.
    #[serde(default)]
    pub routing: Routing,
}

fn is_zero(radius: &f64) -> bool {
    *radius == 0.0
}

fn default_seed() -> u64 {
    1
}

impl Default for NetworkSpec {
    fn default() -> Self {
        NetworkSpec {
            file: None,
            columns: None,
            links: None,
            link_columns: None,
            symmetric: None,
            shadowing: None,
            max_etx: None,
            resources: None,
            nodes: Some(DEFAULT_NODES),
            area: Some(DEFAULT_AREA),
            field: FieldSpec::default(),
            seed: default_seed(),
            radius: 0.15,
            memory: 300,
            memories: Vec::new(),
            batteries: Vec::new(),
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

    /// The highest cost of a measured or drawn link that is used.
    pub fn max_etx(&self) -> f64 {
        self.max_etx.unwrap_or(DEFAULT_MAX_ETX)
    }

    /// Whether `radius` decides the links.
    pub fn is_unit_disk(&self) -> bool {
        self.links.is_none() && self.shadowing.is_none()
    }

    fn validate_links(&self) -> Result<(), InputError> {
        let (key, advice) = if self.links.is_some() && self.shadowing.is_some() {
            ("shadowing", "links are either measured or drawn; remove this or network.links")
        } else if self.link_columns.is_some() && self.links.is_none() {
            ("link_columns", "this has no effect alone; give network.links too, or remove it")
        } else if self.symmetric.is_some() && self.links.is_none() {
            ("symmetric", "this has no effect alone; give network.links too, or remove it")
        } else if !self.is_unit_disk() {
            require_range("network.max_etx", self.max_etx(), 1.0, MAX_ETX)?;
            return self.shadowing.as_ref().map_or(Ok(()), ShadowingSpec::validate);
        } else if self.max_etx.is_some() {
            ("max_etx", "every link of a unit disk costs 1; give network.links too, or remove this")
        } else if self.radius == 0.0 {
            ("radius", "this key is missing or 0; give a radio range above zero, or network.links")
        } else {
            return require_length("network.radius", self.radius);
        };
        Err(InputError::new(format!("network.{key}"), advice))
    }

    pub(crate) fn validate(&self) -> Result<(), InputError> {
        self.validate_links()?;
        require_count("network.memory", self.memory, i64::MAX as u64)?;
        for &memory in &self.memories {
            require_range("network.memories", memory as f64, 0.0, 1e12)?;
        }
        for &battery in &self.batteries {
            require_range("network.batteries", battery, 1e-9, 1e12)?;
        }
        require_count("network.nodes", self.nodes() as u64, MAX_NODES as u64)?;
        // A side of zero is a line of nodes.
        let mut sides = self.area().into_iter().filter(|&side| side != 0.0);
        sides.try_for_each(|side| require_length("network.area", side))?;
        self.field.validate()
    }
}
