//! Plans as JSON, with nodes named by id. `docs/extending.md` describes the keys.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use joinbench_model::limits::MAX_PLAN_BYTES;
use joinbench_model::{Class, Instance, Mode, Node, Placement, Plan, Shift, Stored, Table};
use joinbench_records::FORMAT;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::quoted;
use crate::files::without_fence;
use crate::record::{parse_json, version_of};
use crate::{FormatError, read_text, unknown_name};

/// A plan as it is saved, or as anyone wrote it. Unknown keys, and any cost, are not read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "a plan, as a JSON object")]
#[non_exhaustive]
pub struct PlanFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planner: Option<String>,
    /// For people to read.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// How long a plan in a schedule serves.
    #[serde(skip_serializing_if = "Option::is_none")]
    rounds: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    base_station: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<String>,
    /// A null entry is a table in place, and an absent one is a mistake.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    entry_r: Option<Option<Id>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    entry_s: Option<Option<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Vec<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<Vec<PlanFile>>,
}

/// Reads a plan file. One that states no `format` is taken for the first.
pub fn read_plan(path: &Path) -> Result<PlanFile, FormatError> {
    PlanFile::parse(without_fence(&read_text(path, MAX_PLAN_BYTES)?))
        .map_err(|error| error.in_file(path))
}

impl PlanFile {
    pub fn parse(text: &str) -> Result<PlanFile, FormatError> {
        // Serde would fill the keys from a list, in order.
        if text.trim_start().starts_with('[') {
            return Err(FormatError::new(
                "a plan is a JSON object, with region, entry_r and entry_s",
            ));
        }
        version_of(text)?;
        parse_json(text)
    }

    /// Saves a schedule whole, and any other plan as the `placement` that it was laid out to.
    pub fn new(instance: &Instance, plan: &Plan, placement: &Placement) -> PlanFile {
        let of_shift = |shift: &Shift| PlanFile {
            rounds: Some(shift.rounds),
            ..PlanFile::of_placement(instance, &shift.placement)
        };
        let file = match plan {
            Plan::Schedule(shifts) => PlanFile {
                schedule: Some(shifts.iter().map(of_shift).collect()),
                ..Self::default()
            },
            _ => PlanFile::of_placement(instance, placement),
        };
        PlanFile { format: Some(FORMAT), ..file }
    }

    fn of_placement(instance: &Instance, placement: &Placement) -> PlanFile {
        let id = |node: Node| Id(instance.network.id(node).to_owned());
        PlanFile {
            base_station: placement.class() == Class::BaseStation,
            stored: Some(placement.stored().name().to_owned()),
            entry_r: Some(placement.entry(Table::R).map(id)),
            entry_s: Some(placement.entry(Table::S).map(id)),
            region: Some(placement.region().iter().copied().map(id).collect()),
            ..PlanFile::default()
        }
    }
}

/// Turns plan files into valid plans for one instance.
#[derive(Debug)]
pub struct PlanResolver<'a> {
    instance: &'a Instance,
    nodes: HashMap<&'a str, Node>,
}

impl<'a> PlanResolver<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let network = &*instance.network;
        PlanResolver { instance, nodes: network.nodes().map(|n| (network.id(n), n)).collect() }
    }

    /// Checks that the nodes are known, connected, have room and are entered from inside.
    pub fn resolve(&self, file: &PlanFile) -> Result<Plan, FormatError> {
        let Some(schedule) = &file.schedule else { return self.placement(file).map(Plan::Nodes) };
        if schedule.is_empty() || file.region.is_some() {
            return Err(refuse("schedule", "give either a region or a list of at least one plan"));
        }
        let shifts = schedule.iter().enumerate().map(|(index, file)| {
            self.shift(file).map_err(|error| {
                let inner = error.key.as_ref().map_or(String::new(), |key| format!(".{key}"));
                error.at_key(format!("schedule[{index}]{inner}"))
            })
        });
        shifts.collect::<Result<_, _>>().map(Plan::Schedule)
    }

    fn shift(&self, file: &PlanFile) -> Result<Shift, FormatError> {
        let rounds = file.rounds.filter(|&rounds| rounds > 0.0);
        let rounds = rounds.ok_or_else(|| refuse("rounds", "give a number above zero"))?;
        Ok(Shift::new(self.placement(file)?, rounds))
    }

    fn placement(&self, file: &PlanFile) -> Result<Placement, FormatError> {
        let ids = file.region.as_ref();
        let ids =
            ids.ok_or_else(|| refuse("region", "this key is missing; list the nodes' ids"))?;
        let region = self.nodes("region", ids)?;
        let stored = self.stored(file.stored.as_deref())?;
        let entries =
            [self.entry("entry_r", &file.entry_r)?, self.entry("entry_s", &file.entry_s)?];
        let sink = self.instance.sink;
        let placement = match entries {
            _ if file.base_station && region == [sink] && entries == [Some(sink); 2] => {
                Placement::base_station(sink, stored)
            }
            _ if file.base_station => {
                let sink = quoted(self.instance.network.id(sink));
                let advice = format!("the region and both entries must be the sink, node {sink}");
                return Err(refuse("base_station", advice));
            }
            [Some(r), Some(s)] => Placement::new(region, [r, s], stored),
            [None, Some(entry)] => Placement::in_place(region, Table::R, entry, stored),
            [Some(entry), None] => Placement::in_place(region, Table::S, entry, stored),
            [None, None] => return Err(refuse("entry_r, entry_s", "only one may be null")),
        };
        placement.validate(self.instance).map_err(FormatError::new)?;
        Ok(placement)
    }

    fn stored(&self, name: Option<&str>) -> Result<Stored, FormatError> {
        let all = [Stored::R, Stored::S, Stored::Both];
        match (name, self.instance.query.mode) {
            (None, Mode::Stream) => Ok(Stored::Both),
            (None, Mode::Static) => {
                Err(refuse("stored", "a static join needs \"r\" or \"s\" here"))
            }
            (Some(name), _) => {
                let found =
                    all.into_iter().find(|one| one.name().eq_ignore_ascii_case(name.trim()));
                found.ok_or_else(|| {
                    refuse("stored", unknown_name("value", name, &all.map(Stored::name)))
                })
            }
        }
    }

    fn entry(&self, key: &str, id: &Option<Option<Id>>) -> Result<Option<Node>, FormatError> {
        let missing =
            "this key is missing; give a node of the region, or null for a table in place";
        let id = id.as_ref().ok_or_else(|| refuse(key, missing))?;
        Ok(self.nodes(key, id.as_slice())?.pop())
    }

    fn nodes(&self, key: &str, ids: &[Id]) -> Result<Vec<Node>, FormatError> {
        const LISTED: usize = 5;
        let find = |id: &Id| self.nodes.get(id.0.as_str()).copied();
        if let Some(nodes) = ids.iter().map(find).collect() {
            return Ok(nodes);
        }
        let mut unknown = ids.iter().filter(|id| find(id).is_none());
        let listed: Vec<String> = unknown.by_ref().take(LISTED).map(|id| quoted(&id.0)).collect();
        let mut message = format!("unknown node {}", listed.join(", "));
        if let more @ 1.. = unknown.count() {
            message += &format!(" and {more} more");
        }
        message += &format!("; ids look like {}", quoted(self.instance.network.id(0)));
        if let left_out @ 1.. = self.instance.left_out.len() {
            message +=
                &format!(", and the {left_out} outside the largest component cannot be used");
        }
        Err(refuse(key, message))
    }
}

fn refuse(key: &str, message: impl fmt::Display) -> FormatError {
    FormatError::new(message).at_key(key)
}

fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Option<Id>>, D::Error> {
    Option::deserialize(json).map(Some)
}

/// A node's id. The number 17 stands for the id "17".
#[derive(Clone, Debug, PartialEq, Serialize)]
struct Id(String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Id, D::Error> {
        match serde_json::Value::deserialize(json)? {
            serde_json::Value::String(text) => Ok(Id(text)),
            // NumPy turns 17 into 17.0.
            serde_json::Value::Number(number) => {
                Ok(Id(number.to_string().trim_end_matches(".0").to_owned()))
            }
            _ => Err(de::Error::custom("give a node's id, such as \"17\"")),
        }
    }
}
