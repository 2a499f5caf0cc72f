use serde::{Deserialize, Serialize};

use crate::{Bounds, PlanClass, SizeSummary};

/// What was run, and by which build: the part that every kind of result shares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InstanceRecord {
    /// The build and the machine.
    pub provenance: Provenance,
    /// The full scenario, with defaults and overrides applied.
    pub scenario: serde_json::Value,
    /// The network's size and constants.
    pub network: NetworkSummary,
    /// The nodes that stand for the sink and the tables.
    pub places: Places,
    /// The weights of the messages, unless all of them are standard tuples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sizes: Option<SizeSummary>,
    /// What no plan can beat here.
    #[serde(flatten)]
    pub bounds: Bounds,
}

impl InstanceRecord {
    /// The widest class of plans that fit the nodes' memory under the scenario's predicate. Only an
    /// equality lets a plan have several parts.
    pub fn widest_class(&self) -> PlanClass {
        let section = if self.scenario["readings"].is_object() { "readings" } else { "query" };
        match self.scenario[section]["predicate"] == "equal" {
            true => PlanClass::WithinMemory,
            false => PlanClass::OnePart,
        }
    }
}

/// What made a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provenance {
    /// The version of joinbench.
    pub version: String,
    /// The commit that was built, if the build was made from a git checkout.
    pub commit: Option<String>,
    /// The processor, system and architecture, and whether the build was a slow one for debugging.
    pub machine: String,
    /// The number of threads that the planners could use.
    pub threads: usize,
}

/// A network in a few numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkSummary {
    /// The number of nodes that were deployed.
    pub nodes: usize,
    /// The nodes of the largest component, which alone take part.
    pub connected: usize,
    /// The number of links in the largest component.
    pub links: usize,
    /// The distance that a hop covers in the geometric model, as given or as measured.
    pub hop_length: f64,
    /// The nodes per unit of area in the geometric model, as given or as measured.
    pub density: f64,
    /// A digest of the nodes and links, which ignores the seed. The first release did not save it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

/// Where the query's three places ended up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Places {
    /// The sink, which is one node.
    pub sink: PlaceSummary,
    /// R's sources.
    pub r: PlaceSummary,
    /// S's sources.
    pub s: PlaceSummary,
}

/// One place of the query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlaceSummary {
    /// The ids of the nodes that stand for the place.
    pub nodes: Vec<String>,
    /// How far the place moved to reach a node.
    pub moved: f64,
    /// Whether the place has nodes of its own, but none in the largest component.
    #[serde(default)]
    pub cut_off: bool,
}
