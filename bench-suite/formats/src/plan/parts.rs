//! The parts of an open plan, as people and programs write them.

use std::fmt;

use joinbench_records as records;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Id, present};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part, with share, stores, r and s")]
pub(super) struct PartFile {
    pub share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<Vec<Id>>,
    pub stores: Stores,
    #[serde(alias = "R")]
    pub r: FlowFile,
    #[serde(alias = "S")]
    pub s: FlowFile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with entry and tree")]
pub(super) struct FlowFile {
    /// A null entry sends tuples straight home, and an absent one is a mistake.
    #[serde(default, deserialize_with = "present")]
    pub entry: Option<Option<Id>>,
    #[serde(default)]
    pub tree: Vec<[Id; 2]>,
}

/// A list, as a map would silently keep only the last of a repeated id.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stores(pub Vec<(Id, Quotas)>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "quotas, such as {\"r\": 300}")]
pub(super) struct Quotas {
    #[serde(alias = "R", deserialize_with = "whole", skip_serializing_if = "is_zero")]
    pub r: u64,
    #[serde(alias = "S", deserialize_with = "whole", skip_serializing_if = "is_zero")]
    pub s: u64,
}

fn is_zero(quota: &u64) -> bool {
    *quota == 0
}

/// NumPy turns 300 into 300.0.
fn whole<'de, D: Deserializer<'de>>(json: D) -> Result<u64, D::Error> {
    match f64::deserialize(json)? {
        quota if quota >= 0.0 && quota.fract() == 0.0 => Ok(quota as u64),
        _ => Err(de::Error::custom("give a whole number of tuples, zero or more")),
    }
}

impl From<&records::Part> for PartFile {
    fn from(part: &records::Part) -> Self {
        let flow = |flow: &records::Flow| FlowFile {
            entry: Some(flow.entry.clone().map(Id)),
            tree: flow.tree.iter().map(|ends| ends.clone().map(Id)).collect(),
        };
        let stores = part.stores.iter();
        let stores = stores.map(|(id, held)| (Id(id.clone()), Quotas { r: held.r, s: held.s }));
        PartFile {
            share: part.share,
            keys: part.keys.clone().map(|keys| keys.into_iter().map(Id).collect()),
            stores: Stores(stores.collect()),
            r: flow(&part.r),
            s: flow(&part.s),
        }
    }
}

impl Serialize for Stores {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_map(self.0.iter().map(|(id, quotas)| (id, quotas)))
    }
}

impl<'de> Deserialize<'de> for Stores {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Stores, D::Error> {
        json.deserialize_map(Stores(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Stores {
    type Value = Stores;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object that gives each node's quotas")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Stores, A::Error> {
        while let Some((id, quotas)) = map.next_entry()? {
            self.0.push((Id(id), quotas));
        }
        Ok(self)
    }
}
