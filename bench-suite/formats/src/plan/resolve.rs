//! From ids to nodes, and from a file to a valid plan.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use joinbench_model::schedule::Shift;
use joinbench_model::{
    Arrangement, Instance, Mode, Node, OpenFlow, OpenPart, OpenPlan, Placement, Plan, Stored, Table,
};
use serde::{Deserialize, Deserializer};

use super::parts::{FlowFile, PartFile};
use super::{Id, PlanFile};
use crate::error::quoted;
use crate::{FormatError, unknown_name};

/// Finds an instance's nodes by their ids.
#[derive(Clone, Debug)]
pub struct NodeIds(HashMap<Box<str>, Node>);

impl NodeIds {
    /// Indexes the id of every node of the instance.
    pub fn of(instance: &Instance) -> NodeIds {
        let network = &instance.network;
        NodeIds(network.nodes().map(|node| (network.id(node).into(), node)).collect())
    }

    /// The node with this id, if the instance has one.
    pub fn node(&self, id: &str) -> Option<Node> {
        self.0.get(id).copied()
    }
}

/// Turns plan files into valid plans for one instance.
#[derive(Debug)]
pub struct PlanResolver<'a> {
    instance: &'a Instance,
    ids: Cow<'a, NodeIds>,
}

impl<'a> PlanResolver<'a> {
    /// Indexes the instance's ids once, for any number of plans.
    pub fn new(instance: &'a Instance) -> Self {
        PlanResolver { instance, ids: Cow::Owned(NodeIds::of(instance)) }
    }

    /// As [`new`](Self::new), with an index of the same instance that was made before.
    pub fn with_ids(instance: &'a Instance, ids: &'a NodeIds) -> Self {
        PlanResolver { instance, ids: Cow::Borrowed(ids) }
    }

    /// Checks that the nodes are known, and that the plan loses no result and overfills no node.
    pub fn resolve(&self, file: &PlanFile) -> Result<Plan, FormatError> {
        let (key, schedule) = match (&file.schedule, &file.shifts) {
            (None, None) => return self.arrangement(file).map(Plan::from),
            (None, Some(shifts)) if !shifts.is_empty() => ("shifts", shifts),
            (Some(plans), _) if !plans.is_empty() && !file.has_own_plan() => ("schedule", plans),
            _ => {
                let advice = "give either a region, parts, or a list of at least one plan";
                return Err(refuse("schedule", advice));
            }
        };
        let shift = |(index, file)| self.shift(file).map_err(within(format!("{key}[{index}]")));
        schedule.iter().enumerate().map(shift).collect::<Result<_, _>>().map(Plan::schedule)
    }

    fn shift(&self, file: &PlanFile) -> Result<Shift, FormatError> {
        let rounds = file.rounds.filter(|&rounds| rounds > 0.0);
        let rounds = rounds.ok_or_else(|| refuse("rounds", "give a number above zero"))?;
        Ok(Shift::new(self.arrangement(file)?, rounds))
    }

    /// A saved run lists an open plan's stores as its region, but gives it no entries.
    fn arrangement(&self, file: &PlanFile) -> Result<Arrangement, FormatError> {
        let has_entry = [&file.entry_r, &file.entry_s].iter().any(|id| matches!(id, Some(Some(_))));
        match file.parts.as_deref() {
            Some([_, ..]) if has_entry || file.base_station => {
                Err(refuse("parts", "give either parts or a region with its entries, not both"))
            }
            Some(parts) if !has_entry => self.open_plan(file, parts).map(Arrangement::Open),
            _ => self.placement(file).map(Arrangement::Region),
        }
    }

    fn open_plan(&self, file: &PlanFile, parts: &[PartFile]) -> Result<OpenPlan, FormatError> {
        let part = |(index, part)| self.part(part).map_err(within(format!("parts[{index}]")));
        let parts = parts.iter().enumerate().map(part).collect::<Result<_, _>>()?;
        let plan = OpenPlan::new(self.stored(file.stored.as_deref())?, parts);
        plan.validate(self.instance).map_err(|error| refuse(&error.key, error.fault))?;
        Ok(plan)
    }

    fn part(&self, file: &PartFile) -> Result<OpenPart, FormatError> {
        let mut stores = BTreeMap::new();
        for (id, quotas) in &file.stores.0 {
            let node = self.nodes("stores", std::slice::from_ref(id))?[0];
            if stores.insert(node, [quotas.r, quotas.s]).is_some() {
                return Err(refuse("stores", format!("node {} is listed twice", quoted(&id.0))));
            }
        }
        let flow = |key: &str, flow| self.flow(flow).map_err(within(key.to_owned()));
        let mut part =
            OpenPart::new(file.share, stores, [flow("r", &file.r)?, flow("s", &file.s)?]);
        part.keys = file.keys.as_ref().map(|keys| keys.iter().map(|key| key.0.clone()).collect());
        Ok(part)
    }

    /// The entry and the tree that a part gives under `r` or `s`. Only their nodes are checked.
    pub fn flow_of_keys<'de>(&self, keys: impl Deserializer<'de>) -> Result<OpenFlow, FormatError> {
        self.flow(&FlowFile::deserialize(keys).map_err(FormatError::new)?)
    }

    fn flow(&self, file: &FlowFile) -> Result<OpenFlow, FormatError> {
        let mut flow = OpenFlow::default();
        flow.entry = self.entry("entry", &file.entry, "tuples that go straight to their homes")?;
        flow.tree = self.nodes("tree", file.tree.as_flattened())?.as_chunks().0.to_vec();
        Ok(flow)
    }

    fn placement(&self, file: &PlanFile) -> Result<Placement, FormatError> {
        let ids = file.region.as_ref();
        let ids =
            ids.ok_or_else(|| refuse("region", "this key is missing; list the nodes' ids"))?;
        let region = self.nodes("region", ids)?;
        let stored = self.stored(file.stored.as_deref())?;
        let entry = |key, id| self.entry(key, id, "a table in place");
        let entries = [entry("entry_r", &file.entry_r)?, entry("entry_s", &file.entry_s)?];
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

    /// What a plan's key `stored` stands for. A stream may leave it out.
    pub fn stored(&self, name: Option<&str>) -> Result<Stored, FormatError> {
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

    /// `null` says what a null entry stands for.
    fn entry(
        &self,
        key: &str,
        id: &Option<Option<Id>>,
        null: &str,
    ) -> Result<Option<Node>, FormatError> {
        let missing = || format!("this key is missing; give a node's id, or null for {null}");
        let id = id.as_ref().ok_or_else(|| refuse(key, missing()))?;
        Ok(self.nodes(key, id.as_slice())?.pop())
    }

    fn nodes(&self, key: &str, ids: &[Id]) -> Result<Vec<Node>, FormatError> {
        const LISTED: usize = 5;
        let find = |id: &Id| self.ids.node(&id.0);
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

/// Puts an error's key inside `outer`.
fn within(outer: String) -> impl FnOnce(FormatError) -> FormatError {
    move |error| {
        let inner = error.key.as_ref().map_or(String::new(), |key| format!(".{key}"));
        error.at_key(outer + &inner)
    }
}
