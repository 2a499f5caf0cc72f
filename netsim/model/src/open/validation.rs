//! Why an open plan could lose a result or overfill a node.

use std::collections::{BTreeMap, HashSet};

use super::{OpenFlow, OpenPart, OpenPlan, OpenPlanError};
use crate::scenario::Predicate;
use crate::{Instance, Node, PlacementError, Subgraph, Table};

/// Shares, and the tuples that they stand for, may be off by this much rounding.
const ROUNDING: f64 = 1e-6;

fn refuse<T>(key: impl Into<String>, fault: impl Into<String>) -> Result<T, OpenPlanError> {
    Err(OpenPlanError::new(key, fault))
}

impl OpenPlan {
    /// Checks that every pair of tuples that could match meets, and that all that is stored fits.
    pub fn validate(&self, instance: &Instance) -> Result<(), OpenPlanError> {
        if !instance.query.choices().contains(&self.stored) {
            return refuse("stored", PlacementError::WrongStored(self.stored).to_string());
        }
        if self.parts.len() > 1 && instance.query.predicate != Predicate::Equal {
            let fault = "tuples in different parts never meet, so results would be lost; \
                         give one part, or set query.predicate = \"equal\"";
            return refuse("parts", fault);
        }
        for (index, part) in self.parts.iter().enumerate() {
            part.validate(instance, instance.query.held(self.stored)).map_err(|error| {
                OpenPlanError { key: format!("parts[{index}].{}", error.key), ..error }
            })?;
        }
        let shares = self.parts.iter().fold(0.0, |sum, part| sum + part.share);
        if (shares - 1.0).abs() > ROUNDING {
            let fault = format!(
                "the shares add up to {shares}, not 1, so some keys would not be joined exactly once"
            );
            return refuse("parts", fault);
        }
        self.require_memory(instance)?;
        self.validate_keys(instance)
    }

    fn require_memory(&self, instance: &Instance) -> Result<(), OpenPlanError> {
        let mut used: BTreeMap<Node, u64> = BTreeMap::new();
        for (&node, &[r, s]) in self.parts.iter().flat_map(|part| &part.stores) {
            let tuples = used.entry(node).or_default();
            *tuples = tuples.saturating_add(r).saturating_add(s);
        }
        match used.into_iter().find(|&(node, tuples)| tuples > instance.memory(node)) {
            Some((node, tuples)) => {
                let (id, memory) = (instance.network.id(node), instance.memory(node));
                refuse(
                    "parts",
                    format!(
                        "the quotas of node {id:?} add up to {tuples} tuples, but its memory holds {memory}"
                    ),
                )
            }
            None => Ok(()),
        }
    }
}

impl OpenPart {
    fn validate(&self, instance: &Instance, held: [u64; 2]) -> Result<(), OpenPlanError> {
        if !(self.share > 0.0 && self.share <= 1.0 + ROUNDING) {
            return refuse("share", "give a number above 0, and at most 1");
        }
        let [r, s] = self.flows.each_ref().map(OpenFlow::nodes);
        for (key, nodes) in [("stores", self.stores.keys().copied().collect()), ("r", r), ("s", s)]
        {
            if let Some(&node) = nodes.last().filter(|&&node| node >= instance.network.node_count())
            {
                return refuse(key, PlacementError::UnknownNode(node).to_string());
            }
        }
        for table in Table::BOTH {
            let (room, needed) = (self.room(table), self.share * held[table.index()] as f64);
            // However small its share, a part with no room at all could hold none of it.
            let needed = (needed - ROUNDING).ceil().max(needed.min(1.0).ceil());
            if (room as f64) < needed {
                return refuse(
                    "stores",
                    format!(
                        "the quotas for {table} add up to {room}, but this part must hold {needed} of its tuples"
                    ),
                );
            }
            if needed == 0.0 && room > 0 {
                return refuse(
                    "stores",
                    format!("{table} has quotas, but only {} is stored", table.other()),
                );
            }
        }
        self.validate_flow(instance, Table::R, "r")?;
        self.validate_flow(instance, Table::S, "s")
    }

    fn validate_flow(
        &self,
        instance: &Instance,
        table: Table,
        key: &str,
    ) -> Result<(), OpenPlanError> {
        let (flow, network, other) = (&self.flows[table.index()], &instance.network, table.other());
        let (id, tree_key) = (|node| network.id(node), format!("{key}.tree"));
        let Some(entry) = flow.entry else {
            let fault = match (self.room(other), flow.tree.len()) {
                (0, 0) => return Ok(()),
                (0, _) => "a tree needs one; give it, or leave the tree empty".to_owned(),
                _ => format!(
                    "without one, {table} would not meet the stores of {other}, so their results would be lost"
                ),
            };
            return refuse(format!("{key}.entry"), fault);
        };
        if let Some(&[a, b]) = flow.tree.iter().find(|&&[a, b]| !network.are_linked(a, b)) {
            return refuse(tree_key, format!("nodes {:?} and {:?} are not linked", id(a), id(b)));
        }
        let tree = Subgraph::new(flow.nodes(), &flow.tree);
        let reached: HashSet<Node> =
            tree.tree_from(entry).iter().map(|&[_, child]| child).chain([entry]).collect();
        if let Some(&stray) = tree.nodes().iter().find(|node| !reached.contains(node)) {
            return refuse(
                tree_key,
                format!(
                    "its links do not connect node {:?} with the entry, {:?}",
                    id(stray),
                    id(entry)
                ),
            );
        }
        if flow.tree.len() >= reached.len() {
            return refuse(
                tree_key,
                "its links repeat or form a cycle, so a node would meet a tuple twice",
            );
        }
        match self.homes(other).find(|(home, _)| !reached.contains(home)) {
            Some((home, _)) => refuse(
                tree_key,
                format!(
                    "it does not reach node {:?}, which stores {other}, so the results there would be lost",
                    id(home)
                ),
            ),
            None => Ok(()),
        }
    }
}
