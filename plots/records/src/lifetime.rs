use serde::{Deserialize, Serialize};

use crate::{BestKnown, FORMAT, InstanceRecord, Run};

/// Several planners' plans, each run until the network stops delivering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LifetimeComparison {
    /// The [`FORMAT`] that it was written in.
    pub format: u32,
    /// The instance and the build.
    #[serde(flatten)]
    pub setting: InstanceRecord,
    /// The runs, in the order that the planners were named.
    pub runs: Vec<LifetimeRun>,
}

impl LifetimeComparison {
    /// A comparison of lifetimes in the current format.
    pub fn new(setting: InstanceRecord, runs: Vec<LifetimeRun>) -> Self {
        LifetimeComparison { format: FORMAT, setting, runs }
    }

    /// The JSON that `lifetime` prints: this record with the bound on cost, and each run's class and
    /// gaps. It deserializes as a `LifetimeComparison` again.
    pub fn with_gaps(&self) -> serde_json::Value {
        let runs: Vec<&Run> = self.runs.iter().map(|record| &record.run).collect();
        BestKnown::on(&self.setting, runs.iter().copied()).annotated(serde_json::json!(self), runs)
    }
}

/// One planner's plan, and how long it lasted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LifetimeRun {
    /// The plan and its cost before any death.
    #[serde(flatten)]
    pub run: Run,
    /// How long the plan lasted, if the planner gave one.
    pub lifetime: Option<Lifetime>,
}

/// How long one plan lasted. Times are in rounds, and `None` means that the event never came.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Lifetime {
    /// The first death of any cause.
    pub first_death: Option<f64>,
    /// When the yield first fell below `lifetime.low_yield`.
    pub low_yield: Option<f64>,
    /// When no result could reach the sink any more.
    pub cut_off: Option<f64>,
    /// The first death of an empty battery, which is later only if a node fails first.
    pub first_empty: Option<f64>,
    /// Why the run stopped.
    pub ending: Ending,
    /// How long the run lasted. If it would never end, this is the time of its last change.
    pub rounds: f64,
    /// The yield summed over time: the rounds of complete results that the run was worth.
    pub delivered_rounds: f64,
    /// Every frame sent, with retries and moves.
    pub transmissions: f64,
    /// The times that the placement changed.
    pub moves: usize,
    /// The frames that took stored tuples to a new placement.
    pub move_transmissions: u64,
    /// The time that simulating took.
    pub seconds: f64,
    /// Each state holds from its round until the next one's.
    pub timeline: Vec<NetworkState>,
    /// The joules each node spent over the whole run, in the order of the map's nodes.
    pub load: Vec<f64>,
    /// The nodes that were dead at the end, as places in the map's list.
    pub dead: Vec<usize>,
    /// Every death, in order of time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deaths: Vec<Death>,
}

/// The death of one node, of an empty battery or by failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Death {
    /// The id of the node.
    pub node: String,
    /// The time of its death.
    pub round: f64,
}

/// Why a lifetime run stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ending {
    /// No source of R can reach the sink.
    RCutOff,
    /// No source of S can reach the sink.
    SCutOff,
    /// The sink failed, or its battery ran out.
    SinkDead,
    /// Too few nodes can reach the sink to hold what the join stores.
    NoRoom,
    /// It was still delivering at `lifetime.max_rounds`.
    #[default]
    MaxRounds,
    /// No battery is draining and no failure is to come.
    Never,
}

/// The network from one moment until the next state's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkState {
    /// The round at which this state began.
    pub round: f64,
    /// The nodes that have not died, whether or not they reach the sink.
    pub live_nodes: usize,
    /// The share of the central join's results that reach the sink.
    pub result_yield: f64,
}
