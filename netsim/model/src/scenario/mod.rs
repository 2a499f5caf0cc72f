//! What a user writes in a scenario file. `docs/scenario.md` describes each key.

mod field;
mod network;
mod query;
mod shadowing;
mod simulation;
mod values;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use field::*;
pub use network::{NetworkSpec, Routing};
pub use query::{Mode, Place, Predicate, QuerySpec, Ship, TableSpec};
pub use shadowing::ShadowingSpec;
pub use simulation::*;

use crate::InputError;
use values::{require_count, require_length, require_positive, require_range, require_share};

/// A network and a join over it. The default is the paper's (§5.1).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scenario {
    /// The nodes and their links.
    pub network: NetworkSpec,
    /// The join.
    pub query: QuerySpec,
    /// The geometric model, and the layout of its shapes.
    #[serde(default)]
    pub model: ModelSpec,
    /// The radio and the batteries.
    #[serde(default)]
    pub energy: EnergySpec,
    /// When a lifetime run stops, and how it advances.
    #[serde(default)]
    pub lifetime: LifetimeSpec,
    /// Lost frames and failing nodes.
    #[serde(default)]
    pub failures: FailuresSpec,
    /// If given, planners see only the sink's estimates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalogue: Option<CatalogueSpec>,
    /// If given, tuples come from a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub readings: Option<ReadingsSpec>,
}

impl Scenario {
    /// Checks every value that can be judged without the nodes' positions.
    pub fn validate(&self) -> Result<(), InputError> {
        self.network.validate()?;
        self.query.validate()?;
        self.model.validate()?;
        if self.query.predicate == Predicate::Equal && self.predicate() != Predicate::Equal {
            let advice = "readings.predicate is no equality; remove this key, or make it one";
            return Err(InputError::new("query.predicate", advice));
        }
        simulation::validate(self)
    }

    /// The path of every file that the scenario reads.
    pub fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let NetworkSpec { file, links, resources, .. } = &mut self.network;
        let readings = self.readings.as_mut().map(|readings| &mut readings.file);
        [file.as_mut(), links.as_mut(), resources.as_mut(), readings].into_iter().flatten()
    }

    /// What may be assumed of the join's condition. Real readings bring their own.
    pub fn predicate(&self) -> Predicate {
        match &self.readings {
            Some(readings) if readings.predicate == Comparator::Equal => Predicate::Equal,
            Some(_) => Predicate::Any,
            None => self.query.predicate,
        }
    }
}

/// How a shape becomes a set of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// Least-cost legs, trimmed to the planner's size, and the cheapest entries.
    #[default]
    Fitted,
    /// The paper's rule (§4.2.1): legs follow the routing and are kept whole.
    Literal,
}

/// The `[model]` section. Constants that are left out are measured on the network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelSpec {
    /// How a shape becomes a set of nodes.
    #[serde(default)]
    pub layout: Layout,
    /// The distance that one hop covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hop_length: Option<f64>,
    /// Nodes per unit of area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density: Option<f64>,
}

impl ModelSpec {
    fn validate(&self) -> Result<(), InputError> {
        self.hop_length.map_or(Ok(()), |length| require_length("model.hop_length", length))?;
        self.density.map_or(Ok(()), |density| require_positive("model.density", density))
    }
}
