use serde::{Deserialize, Serialize};

use crate::{FORMAT, Run, Setting};

/// Several planners' plans, each run until the network stops delivering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LifetimeComparison {
    pub format: u32,
    #[serde(flatten)]
    pub setting: Setting,
    pub runs: Vec<LifetimeRun>,
}

impl LifetimeComparison {
    pub fn new(setting: Setting, runs: Vec<LifetimeRun>) -> Self {
        LifetimeComparison { format: FORMAT, setting, runs }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LifetimeRun {
    #[serde(flatten)]
    pub run: Run,
    /// Absent when the planner gave no plan.
    pub lifetime: Option<Lifetime>,
}

/// Times are in rounds. `None` means not reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lifetime {
    pub first_death: Option<f64>,
    pub low_yield: Option<f64>,
    pub cut_off: Option<f64>,
    /// Each state holds from its round until the next one's.
    pub timeline: Vec<NetworkState>,
    /// The joules each node spent over the whole run, in the order of the map's nodes.
    pub load: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkState {
    pub round: f64,
    pub live_nodes: usize,
    /// The share of the central join's results that reach the sink.
    pub result_yield: f64,
}
