//! The results of a sweep.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Comparison, FORMAT, Lifetime, LifetimeComparison, NetworkMap, Run, Setting};

/// The swept key whose values are the names of an experiment's cases.
pub const CASE: &str = "case";

/// One value for each swept key.
pub type SweepPoint = Map<String, Value>;

/// What a sweep covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    pub format: u32,
    pub title: String,
    pub description: String,
    pub swept: Vec<SweptKey>,
    pub seeds: Vec<u64>,
    pub planners: Vec<String>,
    /// The point that maps and other figures of a single instance show, with the lowest seed.
    pub example: SweepPoint,
}

impl Outline {
    pub fn is_example(&self, point: &SweepPoint, seed: u64) -> bool {
        *point == self.example && self.seeds.iter().min() == Some(&seed)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweptKey {
    /// A dotted scenario key, or [`CASE`].
    pub key: String,
    pub values: Vec<Value>,
}

impl SweptKey {
    pub fn new(key: impl Into<String>, values: Vec<Value>) -> Self {
        SweptKey { key: key.into(), values }
    }
}

/// One planner on one instance of a sweep. An instance is a point and a seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    pub format: u32,
    /// A digest of the build, the scenario, its files, the planner and its limits.
    pub fingerprint: String,
    pub point: SweepPoint,
    pub seed: u64,
    #[serde(flatten)]
    pub run: Run,
    pub lifetime: Option<Lifetime>,
    #[serde(flatten)]
    pub setting: Setting,
}

impl Record {
    pub fn new(setting: Setting, run: Run, lifetime: Option<Lifetime>) -> Self {
        let seed = setting.scenario["network"]["seed"].as_u64().unwrap_or_default();
        Record { format: FORMAT, seed, run, lifetime, setting, ..Record::default() }
    }
}

/// Everything that tables and figures are made from. A comparison is a sweep of one instance.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Results {
    pub outline: Outline,
    pub records: Vec<Record>,
    /// The network of the example instance.
    pub map: Option<NetworkMap>,
}

impl Results {
    pub fn new(outline: Outline, records: Vec<Record>, map: Option<NetworkMap>) -> Self {
        Results { outline, records, map }
    }

    pub fn of_comparison(comparison: Comparison, map: Option<NetworkMap>) -> Self {
        let record = |run| Record::new(comparison.setting.clone(), run, None);
        Results::of_instance("Comparison", comparison.runs.into_iter().map(record).collect(), map)
    }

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
