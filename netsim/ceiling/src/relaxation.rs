//! What every round must pay, at given prices.
//!
//! Let σ(v) be the share of a plan's results that are found at node v. A tuple's home and its part
//! do not depend on its source, so each source's tuples reach v in a share of at least σ(v): a
//! tuple visits every store of the other table, and its own home. No path is cheaper than the
//! cheapest, so with d the least price of a path and n_i the tuples of source i, a round pays
//!
//! ```text
//! Σ_v σ(v)·meet(v)   or more, where   meet(v) = Σ_i n_i·d(i, v) + J·d(v, Q)
//! ```
//!
//! Each [`Relaxation`] takes the least that this can be for a class of plans. A tree can lead a
//! table over any links, but a result always follows the routing, so d(v, Q) may be the price of
//! v's own route.

use joinbench_model::{Node, Stored, Table};

use crate::flows::{Flows, Group};
use crate::{Column, HopPrices};

/// A class of plans, by what is assumed of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relaxation {
    /// Any plan under any routing: the flow program. At best all results are found at the cheapest
    /// node, and leave it by the cheapest path.
    Meeting,
    /// Plans within memory. A node that stores q_T(v) tuples of each table T compares
    /// Σ_T N_T′·q_T(v) pairs a round, T′ being the other table, and σ(v) is its share of all
    /// pairs. At best the cheapest nodes are full, the cheapest of all with the table that is
    /// probed most.
    Storing,
    /// Plans within memory that have one part. A node that stores any of T hears every tuple of T′
    /// that it did not produce, and each such hop costs at least the cheapest hop into it, a(v).
    /// As q_T(v) is at most its memory m(v), that is N_T′·q_T(v)·a(v)/m(v) or more: again a price
    /// for each pair. These hops may be those of T′'s way to v, so meet(v) then leaves T′ out.
    Probing,
}

/// The cheapest round of a relaxation.
pub(crate) struct Round {
    pub(crate) price: f64,
    /// Each node that finds results, and σ.
    meetings: Vec<(Node, f64)>,
    /// The tables whose ways to those nodes are paid for.
    carried: Vec<Table>,
    /// The hops into the stores that are paid for, and their tuples.
    probes: Vec<([Node; 2], f64)>,
    /// Whether the results follow the routing.
    is_routed: bool,
}

impl Relaxation {
    /// For each node, about how many tuples it hears for each pair that it compares. The flow
    /// program has no stores, and so no such number.
    pub(crate) fn heard_per_pair(self, flows: &Flows) -> Option<Vec<f64>> {
        let (query, nodes) = (&flows.instance.query, flows.instance.network.node_count());
        let (held, [r, s]) = (query.held(query.choices()[0]), query.tuples);
        let pairs = held[0] as f64 * s as f64 + held[1] as f64 * r as f64;
        match self {
            Relaxation::Meeting => None,
            Relaxation::Storing => Some(vec![query.sent().iter().sum::<f64>() / pairs; nodes]),
            Relaxation::Probing => Some(probes_per_pair(flows)),
        }
    }

    /// `groups` stand for R's sources and for S's.
    pub(crate) fn cheapest(
        self,
        flows: &Flows,
        hops: &HopPrices,
        groups: &[Vec<Group>; 2],
    ) -> Option<Round> {
        let mut outbound = match self {
            Relaxation::Meeting => flows.finish(flows.toward(hops, flows.instance.sink))?,
            Relaxation::Storing | Relaxation::Probing => flows.routed(hops),
        };
        outbound.iter_mut().for_each(|price| *price *= flows.results);
        let meet = |carried: &[Table]| {
            let mut prices = outbound.clone();
            for table in carried {
                flows.inbound(hops, &groups[table.index()], &mut prices)?;
            }
            Some(prices)
        };
        let choices = flows.instance.workloads().into_iter().map(|workload| workload.stored);
        let rounds: Vec<Round> = match self {
            Relaxation::Meeting => vec![Round::at_one_node(&meet(&Table::BOTH)?)],
            Relaxation::Storing => {
                let meet = meet(&Table::BOTH)?;
                let round =
                    |stored| Round::in_stores(flows, stored, &meet, &[], Table::BOTH.into());
                choices.map(round).collect()
            }
            Relaxation::Probing => {
                let probes = cheapest_probes(flows, hops);
                let round = |stored: Stored| {
                    let never_probes = |table: &Table| !stored.holds(table.other());
                    let carried: Vec<Table> =
                        Table::BOTH.into_iter().filter(never_probes).collect();
                    Some(Round::in_stores(flows, stored, &meet(&carried)?, &probes, carried))
                };
                choices.map(round).collect::<Option<_>>()?
            }
        };
        rounds.into_iter().min_by(|a, b| a.price.total_cmp(&b.price))
    }
}

/// The cheapest hop into a node.
#[derive(Clone, Copy)]
struct Probe {
    from: Node,
    /// The least number of such hops for each pair compared there.
    per_pair: f64,
    price: f64,
}

/// For each node, the least number of hops into it for each pair that it compares. Where the
/// tables' tuples differ in weight, the lighter counts.
fn probes_per_pair(flows: &Flows) -> Vec<f64> {
    let (instance, query) = (flows.instance, &flows.instance.query);
    let (tuples, sent) = (query.tuples.map(|tuples| tuples as f64), query.sent());
    let lightest = (sent[0] / tuples[0]).min(sent[1] / tuples[1]);
    let mut foreign = vec![lightest; instance.network.node_count()];
    for ((sources, all), sent) in flows.sources.iter().zip(tuples).zip(sent) {
        for &(node, own) in sources {
            foreign[node] = foreign[node].min((sent - own) / all).max(0.0);
        }
    }
    let largest = query.choices().iter().flat_map(|&stored| query.held(stored)).max().unwrap_or(1);
    let room = |node: Node| instance.memory(node).min(largest).max(1) as f64;
    instance.network.nodes().map(|node| foreign[node] / room(node)).collect()
}

fn cheapest_probes(flows: &Flows, hops: &HopPrices) -> Vec<Probe> {
    let instance = flows.instance;
    let probe = |(node, per_pair): (Node, f64)| {
        let links = instance.network.links(node);
        let all =
            links.map(|(from, cost)| Probe { from, per_pair, price: hops.hop(from, node, cost) });
        let alone = Probe { from: node, per_pair: 0.0, price: 0.0 };
        all.min_by(|a, b| a.price.total_cmp(&b.price)).unwrap_or(alone)
    };
    probes_per_pair(flows).into_iter().enumerate().map(probe).collect()
}

impl Round {
    fn at_one_node(meet: &[f64]) -> Round {
        let node = (0..meet.len()).min_by(|&a, &b| meet[a].total_cmp(&meet[b])).unwrap_or_default();
        let carried = Table::BOTH.into();
        Round {
            price: meet[node],
            meetings: vec![(node, 1.0)],
            carried,
            probes: Vec::new(),
            is_routed: false,
        }
    }

    /// Fills the memories where a pair is cheapest. `probes` is empty if they are not paid for.
    fn in_stores(
        flows: &Flows,
        stored: Stored,
        meet: &[f64],
        probes: &[Probe],
        carried: Vec<Table>,
    ) -> Round {
        let query = &flows.instance.query;
        // Each table's tuples yet to place, and the probes of each. The most probed is placed first.
        let mut tables = [0, 1].map(|table| (query.held(stored)[table], query.tuples[1 - table]));
        tables.sort_by_key(|&(_, probes)| std::cmp::Reverse(probes));
        let all_pairs: f64 = tables.iter().map(|&(held, probes)| held as f64 * probes as f64).sum();
        let hearing = |node: Node| probes.get(node).map_or(0.0, |hop| hop.per_pair * hop.price);
        let mut nodes: Vec<(Node, f64)> =
            (0..meet.len()).map(|node| (node, meet[node] / all_pairs + hearing(node))).collect();
        nodes.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut round = Round {
            price: 0.0,
            meetings: Vec::new(),
            carried,
            probes: Vec::new(),
            is_routed: true,
        };
        for (node, price) in nodes {
            let (mut room, mut pairs) = (flows.instance.memory(node), 0.0);
            for (left, probes) in &mut tables {
                let quota = room.min(*left);
                (room, *left) = (room - quota, *left - quota);
                pairs += quota as f64 * *probes as f64;
            }
            if pairs > 0.0 {
                round.price += pairs * price;
                round.meetings.push((node, pairs / all_pairs));
                let probe = probes.get(node).filter(|hop| hop.per_pair > 0.0);
                round.probes.extend(probe.map(|hop| ([hop.from, node], pairs * hop.per_pair)));
            }
        }
        round
    }

    /// Its wear, when every source takes its own cheapest way at these prices.
    pub(crate) fn column(&self, flows: &Flows, hops: &HopPrices) -> Option<Column<()>> {
        let mut wear = vec![0.0; flows.instance.network.node_count()];
        for &(node, share) in self.meetings.iter().filter(|_| !self.carried.is_empty()) {
            let sources = self.carried.iter().flat_map(|table| &flows.sources[table.index()]);
            flows.send(hops, sources.map(|&(source, n)| (source, share * n)), node, &mut wear)?;
        }
        let results = self.meetings.iter().map(|&(node, share)| (node, share * flows.results));
        match self.is_routed {
            true => flows.route(results, &mut wear),
            false => flows.send(hops, results, flows.instance.sink, &mut wear)?,
        }
        for &(hop, tuples) in &self.probes {
            flows.model.charge(hop, tuples, &mut wear);
        }
        Some(Column::new((), &wear, Vec::new()))
    }

    /// About how many searches [`column`](Self::column) takes.
    pub(crate) fn searches(&self) -> usize {
        1 + if self.carried.is_empty() { 0 } else { self.meetings.len() }
    }
}
