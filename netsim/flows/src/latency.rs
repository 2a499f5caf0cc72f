use std::collections::HashMap;

use joinbench_model::Node;

use crate::{Stage, StageKind, Way};

/// The hops from a tuple's arrival at its source until the sink has a result of that tuple.
///
/// A result is timed from the later of its two tuples. In a semi-join the hops include the round
/// trip that fetches a tuple. A hop counts once, however often its frame must be repeated.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Latency {
    /// The mean over the results.
    pub mean_hops: f64,
    /// The most that any result takes.
    pub worst_hops: usize,
}

/// The latency of a plan with these stages, or `None` if the join has no results.
pub fn latency(stages: &[Stage]) -> Option<Latency> {
    let has_fetch = stages.iter().any(|stage| stage.kind == StageKind::Fetch);
    let last_kind = if has_fetch { StageKind::Fetch } else { StageKind::Results };
    let mut delivered: Vec<HashMap<Node, Deliveries>> = Vec::new();
    let mut at_sink = Deliveries::default();
    for stage in stages {
        let mut by_node: HashMap<Node, Deliveries> = HashMap::new();
        for flow in &stage.flows {
            let mut before = Deliveries::default();
            let feeds = stage.after.iter().map(|&earlier| &delivered[earlier]);
            feeds.filter_map(|feed| feed.get(&flow.way.start())).for_each(|feed| before.add(feed));
            for (node, hops) in depths(&flow.way) {
                let arrival = before.extended(flow.items, hops);
                by_node.entry(node).or_default().add(&arrival);
                if stage.kind == last_kind {
                    at_sink.add(&arrival);
                }
            }
        }
        delivered.push(by_node);
    }
    (at_sink.items > 0.0).then(|| Latency { mean_hops: at_sink.mean(), worst_hops: at_sink.worst })
}

/// Some items that have reached a node, and the hops that they have taken so far.
#[derive(Default)]
struct Deliveries {
    items: f64,
    total_hops: f64,
    worst: usize,
}

impl Deliveries {
    fn mean(&self) -> f64 {
        if self.items > 0.0 { self.total_hops / self.items } else { 0.0 }
    }

    /// The `items` that these set off, after `hops` more.
    fn extended(&self, items: f64, hops: usize) -> Deliveries {
        let total_hops = items * (self.mean() + hops as f64);
        Deliveries { items, total_hops, worst: self.worst + hops }
    }

    fn add(&mut self, other: &Deliveries) {
        self.items += other.items;
        self.total_hops += other.total_hops;
        self.worst = self.worst.max(other.worst);
    }
}

/// Each node where a way delivers its items, with its hops from the way's start.
fn depths(way: &Way) -> HashMap<Node, usize> {
    match way {
        Way::Route { route } => HashMap::from([(route[route.len() - 1], route.len() - 1)]),
        Way::Tree { root, tree } => {
            let mut depths = HashMap::from([(*root, 0)]);
            for [parent, child] in tree {
                depths.insert(*child, depths[parent] + 1);
            }
            depths
        }
    }
}
