//! What the sink learns from a sample, and what setting up a join costs (§2.1.3, §4.2.2).

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::PI;

use joinbench_model::dataflow::Part;
use joinbench_model::{Dataflow, Message, Node, Plan, Shape, Table};
use rand::Rng;

use crate::central::CentralJoin;
use crate::medium::{Lossy, Medium, Perfect};
use crate::predicate::{MISSING, Predicate};
use crate::random::{Purpose, random_stream};
use crate::simulator::Simulator;
use crate::tuples::Tuples;

/// A size, a coordinate, a quota, a share, a key or the length of a shift.
const NUMBER_BYTES: u64 = 4;
/// The largest shape is three points and a size.
const SHAPE_BYTES: u64 = 7 * NUMBER_BYTES;

/// The sink's view of the query. Pairs list R, then S.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimates {
    /// The tuples of the sample that reached the sink.
    pub sampled: [u64; 2],
    /// Each table's tuples in a round, which are at least 1.
    pub tuples: [u64; 2],
    /// The sources that were heard from, ascending, or else the node nearest the table's centre.
    /// Without positions, its first source stands for that.
    pub sources: [Vec<Node>; 2],
    /// How many tuples of the sample came from each source that was heard from.
    pub heard: [BTreeMap<Node, u64>; 2],
    /// The share of the sampled pairs that match.
    pub selectivity: f64,
    /// Nodes per unit area, from the degrees of the nodes that the sample passed through.
    pub density: f64,
    /// What collecting the sample took.
    pub transmissions: u64,
}

impl Simulator<'_> {
    /// Sends each tuple of one round to the sink with chance `share`, and estimates from those.
    pub fn survey(&self, tuples: &Tuples, share: f64) -> Estimates {
        let (instance, network) = (self.instance, &self.instance.network);
        let mut rng = random_stream(instance.seed, Purpose::Sample);
        let mut links = self.counted_links();
        let topology = self.intact();
        let mut to_sink = topology.routes_to(instance.sink);
        let mut is_sampled = tuples.values.each_ref().map(|values| vec![false; values.len()]);
        let mut passed = BTreeSet::from([instance.sink as u32]);
        let heard = Table::BOTH.map(|table| {
            links.select(self.cargo(Message::Tuple(table)));
            let chosen = tuples.ids_of_round(table).filter(|_| rng.random_bool(share));
            let mut chosen: Vec<_> = chosen.map(|id| (tuples.origin(table, id), id)).collect();
            chosen.sort_unstable();
            let mut heard = BTreeMap::new();
            for batch in chosen.chunk_by(|a, b| a.0 == b.0) {
                let source = instance.sources(table)[batch[0].0];
                let route = to_sink.from(source);
                let arrived = batch.iter().filter(|_| links.carry(&route));
                let marked = arrived.map(|&(_, id)| is_sampled[table.index()][id as usize] = true);
                if let count @ 1.. = marked.count() {
                    heard.insert(source, count as u64);
                    passed.extend(route.nodes());
                }
            }
            heard
        });
        let sources = [0, 1].map(|table| {
            let (site, heard) = (&instance.tables[table], &heard[table]);
            match (heard.is_empty(), network.has_positions()) {
                (false, _) => heard.keys().copied().collect(),
                (true, true) => vec![network.nearest(site.requested)],
                (true, false) => site.nodes[..1].to_vec(),
            }
        });
        let sampled = is_sampled.each_ref().map(|ids| ids.iter().filter(|&&is| is).count() as u64);
        let degrees: usize =
            passed.iter().map(|&node| network.neighbours(node as Node).len()).sum();
        let degree = (degrees as f64 / passed.len() as f64).max(1.0);
        Estimates {
            sampled,
            tuples: sampled.map(|count| (count as f64 / share).round().max(1.0) as u64),
            sources,
            heard,
            selectivity: selectivity(tuples, &is_sampled),
            density: degree / (PI * network.radius().powi(2)),
            transmissions: sent(&links),
        }
    }

    /// The transmissions that take a plan from the sink to every source, one at a time. Sources
    /// that are left when the [stop](Self::with_stop) comes due are not counted.
    pub fn announce(&self, plan: &Plan) -> u64 {
        let bytes = match plan {
            Plan::Shape { shape: Shape::BaseStation, .. } => 1,
            Plan::Shape { .. } => SHAPE_BYTES,
            _ => {
                let length = if plan.is_schedule() { NUMBER_BYTES } else { 0 };
                let shifts = plan.shifts(|_, _| None).unwrap_or_default();
                let dataflows =
                    shifts.iter().map(|it| Dataflow::new(self.instance, &it.arrangement));
                dataflows.map(|dataflow| self.listing_bytes(&dataflow) + length).sum()
            }
        };
        let sources: BTreeSet<&Node> = self.instance.tables.iter().flat_map(|t| &t.nodes).collect();
        let pairs: Vec<_> =
            sources.into_iter().map(|&source| [self.instance.sink, source]).collect();
        let mut links = self.counted_links();
        for route in self.intact().routes(&pairs) {
            for _ in 0..bytes.div_ceil(self.scenario.energy.payload_bytes()) {
                links.carry(&route);
            }
        }
        sent(&links)
    }

    /// Each part lists its stores and entries. Its share, keys, quotas and trees are listed too,
    /// unless they follow from a pool of nodes.
    fn listing_bytes(&self, dataflow: &Dataflow) -> u64 {
        let id_bytes = if self.instance.network.node_count() <= 1 << 16 { 2 } else { 4 };
        let of_part = |part: &Part| {
            let trees = part.flows.iter().filter_map(|flow| flow.over());
            let links: usize = trees.map(|tree| tree.nodes().len().saturating_sub(1)).sum();
            let numbers = 1 + 2 * part.stores.len() + part.keys.as_ref().map_or(0, Vec::len);
            let details = id_bytes * 2 * links as u64 + NUMBER_BYTES * numbers as u64;
            let ids = part.stores.len() + part.flows.len();
            id_bytes * ids as u64 + if dataflow.is_pooled { 0 } else { details }
        };
        if dataflow.has_unlimited_memory { 1 } else { dataflow.parts.iter().map(of_part).sum() }
    }

    fn counted_links(&self) -> Lossy<Perfect> {
        let links = Perfect::new(self.instance.network.node_count());
        Lossy::new(links, &self.scenario.failures, self.instance.seed)
    }
}

fn sent(links: &Lossy<Perfect>) -> u64 {
    links.inner.standard_frames().round() as u64
}

/// The share of matches among the sampled pairs that the join would compare. Half a match is
/// added (Jeffreys' prior), as a small sample without one does not show that there are none.
fn selectivity(tuples: &Tuples, is_sampled: &[Vec<bool>; 2]) -> f64 {
    let count = |predicate: Predicate, seen_as: fn(i64) -> i64| {
        let mut sample = tuples.clone();
        for (values, is_sampled) in sample.values.iter_mut().zip(is_sampled) {
            for (value, &is_sampled) in values.iter_mut().zip(is_sampled) {
                *value = if is_sampled { seen_as(*value) } else { MISSING };
            }
        }
        CentralJoin::new(&sample).count(predicate) as f64
    };
    (count(tuples.predicate, |value| value) + 0.5) / (count(Predicate::Within(0), |_| 0) + 1.0)
}
