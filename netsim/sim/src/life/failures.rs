//! Which nodes fail, and when. It does not depend on the plan, so every planner meets the same.

use std::collections::HashMap;

use joinbench_geometry::Point;
use joinbench_model::scenario::{FailureEvent, FailuresSpec, Place};
use joinbench_model::{InputError, Instance, Network, Node};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::batteries::Batteries;
use crate::SimError;
use crate::random::{Purpose, random_stream};

enum Victims {
    Share(f64),
    Listed(Vec<Node>),
    Disk(Point, f64),
}

pub(super) struct Failures<'a> {
    instance: &'a Instance,
    /// The latest first.
    pending: Vec<(f64, Victims)>,
    failed: Vec<bool>,
    rng: ChaCha8Rng,
}

/// Checks that the failures name nodes and places of the instance's network.
pub fn check_failures(spec: &FailuresSpec, instance: &Instance) -> Result<(), SimError> {
    Failures::new(spec, instance).map(drop)
}

impl<'a> Failures<'a> {
    pub(super) fn new(spec: &FailuresSpec, instance: &'a Instance) -> Result<Self, SimError> {
        let network = &*instance.network;
        let named = network.nodes().filter(|_| !spec.events.is_empty());
        let by_id = named.map(|node| (network.id(node), node)).collect();
        let mut pending = Vec::new();
        for (index, event) in spec.events.iter().enumerate() {
            let victims = victims(event, network, &by_id).map_err(|(key, advice)| {
                InputError::new(format!("failures.events[{index}].{key}"), advice)
            })?;
            pending.push((event.at, victims));
        }
        pending.sort_by(|a, b| a.0.total_cmp(&b.0));
        pending.reverse();
        let rng = random_stream(instance.seed, Purpose::Failures);
        Ok(Failures { instance, pending, failed: vec![false; network.node_count()], rng })
    }

    /// The time of the next failure, which is infinite if there is none.
    pub(super) fn next(&self) -> f64 {
        self.pending.last().map_or(f64::INFINITY, |&(at, _)| at)
    }

    /// Kills the nodes whose time has come.
    pub(super) fn strike(&mut self, now: f64, batteries: &mut Batteries<'_>) {
        let network = &self.instance.network;
        while let Some((_, victims)) = self.pending.pop_if(|(at, _)| *at <= now) {
            let nodes = match victims {
                Victims::Listed(nodes) => nodes,
                Victims::Disk(centre, radius) => {
                    let inside = |&node: &Node| network.position(node).distance(centre) <= radius;
                    network.nodes().filter(inside).collect()
                }
                Victims::Share(share) => {
                    let may_fail = |&node: &Node| node != self.instance.sink && !self.failed[node];
                    let mut nodes: Vec<Node> = network.nodes().filter(may_fail).collect();
                    let count = (share * nodes.len() as f64).round() as usize;
                    nodes.partial_shuffle(&mut self.rng, count).0.to_vec()
                }
            };
            for node in nodes {
                self.failed[node] = true;
                batteries.kill(node);
            }
        }
    }
}

/// An error is the event's key and the advice for it.
fn victims(
    event: &FailureEvent,
    network: &Network,
    by_id: &HashMap<&str, Node>,
) -> Result<Victims, (&'static str, String)> {
    let find = |key, id: &String| {
        by_id.get(id.as_str()).copied().ok_or_else(|| {
            (key, format!("no connected node has the id {id:?}; ids look like {:?}", network.id(0)))
        })
    };
    if let Some(ids) = &event.nodes {
        return ids
            .iter()
            .map(|id| find("nodes", id))
            .collect::<Result<_, _>>()
            .map(Victims::Listed);
    }
    let centre = match &event.center {
        None => return Ok(Victims::Share(event.share.unwrap_or(0.0))),
        Some(_) if !network.has_positions() => {
            let advice = "a disk needs the nodes' positions; list the nodes, or give network.file";
            return Err(("center", advice.to_owned()));
        }
        Some(Place::Point(point)) if point.x.is_finite() && point.y.is_finite() => *point,
        Some(Place::Node { node }) => network.position(find("center", node)?),
        Some(_) => {
            let advice =
                "give a finite [x, y] or a node; lat and lon need a position file with them";
            return Err(("center", advice.to_owned()));
        }
    };
    Ok(Victims::Disk(centre, event.radius.unwrap_or(0.0)))
}
