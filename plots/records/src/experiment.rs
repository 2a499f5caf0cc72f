//! The results of a sweep.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Comparison, FORMAT, InstanceRecord, Lifetime, LifetimeComparison, NetworkMap, Run};

/// The swept key whose values are the names of an experiment's cases.
pub const CASE: &str = "case";

/// One value for each swept key.
pub type SweepPoint = Map<String, Value>;

/// What a sweep covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// The [`FORMAT`] that it was written in.
    pub format: u32,
    /// The title of the report.
    pub title: String,
    /// The text under the report's title.
    pub description: String,
    /// The keys that vary. The last varies fastest.
    pub swept: Vec<SweptKey>,
    /// The seeds that each point is run with.
    pub seeds: Vec<u64>,
    /// The planners' names, in the order of tables and legends.
    pub planners: Vec<String>,
    /// The point that maps and other figures of a single instance show, with the lowest seed.
    pub example: SweepPoint,
    /// The example's seed, where each case keeps the seed of its own scenario. Each point is then run
    /// with only one of `seeds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example_seed: Option<u64>,
}

impl Outline {
    /// Whether this is the instance that maps show.
    pub fn is_example(&self, point: &SweepPoint, seed: u64) -> bool {
        *point == self.example
            && self.example_seed.or(self.seeds.iter().min().copied()) == Some(seed)
    }
}

/// A key that a sweep varies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweptKey {
    /// A dotted scenario key, or [`CASE`].
    pub key: String,
    /// The values that the key takes, in the order given.
    pub values: Vec<Value>,
}

impl SweptKey {
    /// A key that takes these values.
    pub fn new(key: impl Into<String>, values: Vec<Value>) -> Self {
        SweptKey { key: key.into(), values }
    }
}

/// One planner on one instance of a sweep. An instance is a point and a seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The [`FORMAT`] that it was written in.
    pub format: u32,
    /// A digest of the build, the scenario, its files, the planner and its limits.
    pub fingerprint: String,
    /// The swept values of its instance.
    pub point: SweepPoint,
    /// The seed of its instance.
    pub seed: u64,
    /// The planner's result.
    #[serde(flatten)]
    pub run: Run,
    /// How long the plan lasted, if there was one and the sweep drained batteries.
    pub lifetime: Option<Lifetime>,
    /// The instance and the build.
    #[serde(flatten)]
    pub setting: InstanceRecord,
}

impl Record {
    /// A record with no point or fingerprint yet.
    pub fn new(setting: InstanceRecord, run: Run, lifetime: Option<Lifetime>) -> Self {
        let seed = setting.scenario["network"]["seed"].as_u64().unwrap_or_default();
        Record { format: FORMAT, seed, run, lifetime, setting, ..Record::default() }
    }
}

/// Everything that tables and figures are made from. A comparison is a sweep of one instance.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// What was swept.
    pub outline: Outline,
    /// Every run. The runs of one instance are next to each other.
    pub records: Vec<Record>,
    /// The network of the example instance.
    pub map: Option<NetworkMap>,
}

impl Results {
    /// The results of a sweep.
    pub fn new(outline: Outline, records: Vec<Record>, map: Option<NetworkMap>) -> Self {
        Results { outline, records, map }
    }

    /// A comparison, as a sweep of one instance.
    pub fn of_comparison(comparison: Comparison, map: Option<NetworkMap>) -> Self {
        let record = |run| Record::new(comparison.setting.clone(), run, None);
        Results::of_instance("Comparison", comparison.runs.into_iter().map(record).collect(), map)
    }

    /// A comparison of lifetimes, as a sweep of one instance.
    pub fn of_lifetimes(comparison: LifetimeComparison, map: Option<NetworkMap>) -> Self {
        let runs = comparison.runs.into_iter();
        let records =
            runs.map(|run| Record::new(comparison.setting.clone(), run.run, run.lifetime));
        Results::of_instance("Lifetime", records.collect(), map)
    }

    fn of_instance(title: &str, records: Vec<Record>, map: Option<NetworkMap>) -> Self {
        let outline = Outline {
            format: FORMAT,
            title: title.to_owned(),
            seeds: records.first().map(|record| record.seed).into_iter().collect(),
            planners: records.iter().map(|record| record.run.planner.clone()).collect(),
            ..Outline::default()
        };
        Results { outline, records, map }
    }
}
