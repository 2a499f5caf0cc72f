//! What the sink learns from a sample, and what setting up a join costs (§2.1.3, §4.2.2).

use std::collections::BTreeSet;
use std::f64::consts::PI;

use joinbench_model::{Class, Node, Plan, Shape, Table};
use rand::Rng;

use crate::central::CentralJoin;
use crate::medium::{Lossy, Medium, Perfect, Purpose, random_stream};
use crate::{Frames, MISSING, Predicate, Simulator, Tuples};

/// The largest shape is three points and a size, at four bytes a number.
const SHAPE_BYTES: u64 = 28;

/// The sink's view of the query. Pairs list R, then S.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimates {
    /// The tuples of the sample that reached the sink.
    pub sampled: [u64; 2],
    /// Tuples a round. At least 1.
    pub tuples: [u64; 2],
    /// The sources that were heard from, ascending, or else the node nearest the table's centre.
    pub sources: [Vec<Node>; 2],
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
        let (mut links, mut way_from) =
            (self.counted_links(), self.intact().ways_to(instance.sink));
        let mut is_sampled = tuples.values.each_ref().map(|values| vec![false; values.len()]);
        let mut passed = BTreeSet::from([instance.sink as u32]);
        let sources = Table::BOTH.map(|table| {
            let first = tuples.preloaded[table.index()];
            let chosen = (first..first + tuples.arrivals(table)).filter(|_| rng.random_bool(share));
            let mut chosen: Vec<_> = chosen.map(|id| (tuples.origin(table, id), id)).collect();
            chosen.sort_unstable();
            let mut heard = Vec::new();
            for batch in chosen.chunk_by(|a, b| a.0 == b.0) {
                let source = instance.sources(table)[batch[0].0];
                let way = way_from(source);
                let arrived = batch.iter().filter(|_| links.carry(&way));
                let marked = arrived.map(|&(_, id)| is_sampled[table.index()][id as usize] = true);
                if marked.count() > 0 {
                    heard.push(source);
                    passed.extend(way);
                }
            }
            let centre = instance.tables[table.index()].requested;
            if heard.is_empty() { vec![network.nearest(centre)] } else { heard }
        });
        let sampled = is_sampled.each_ref().map(|ids| ids.iter().filter(|&&is| is).count() as u64);
        let degrees: usize =
            passed.iter().map(|&node| network.neighbours(node as Node).len()).sum();
        let degree = (degrees as f64 / passed.len() as f64).max(1.0);
        Estimates {
            sampled,
            tuples: sampled.map(|count| (count as f64 / share).round().max(1.0) as u64),
            sources,
            selectivity: selectivity(tuples, &is_sampled),
            density: degree / (PI * network.radius().powi(2)),
            transmissions: sent(&links),
        }
    }

    /// The transmissions that take a plan from the sink to every source, one at a time.
    pub fn announce(&self, plan: &Plan) -> u64 {
        let network = &self.instance.network;
        let id_bytes = if network.node_count() <= 1 << 16 { 2 } else { 4 };
        let listing = |nodes: usize| id_bytes * (nodes as u64 + 2);
        let bytes = match plan {
            Plan::Shape { shape: Shape::BaseStation, .. } => 1,
            Plan::Nodes(placement) if placement.class() == Class::BaseStation => 1,
            Plan::Nodes(placement) => listing(placement.region().len()),
            Plan::Schedule(shifts) => {
                shifts.iter().map(|shift| listing(shift.placement.region().len()) + 4).sum()
            }
            _ => SHAPE_BYTES,
        };
        let sources: BTreeSet<&Node> = self.instance.tables.iter().flat_map(|t| &t.nodes).collect();
        let mut links = self.counted_links();
        for &source in sources {
            let way = self.intact().ways_to(source)(self.instance.sink);
            for _ in 0..bytes.div_ceil(self.scenario.energy.tuple_bytes) {
                links.carry(&way);
            }
        }
        sent(&links)
    }

    fn counted_links(&self) -> Lossy<Perfect> {
        let links = Perfect(vec![Frames::default(); self.instance.network.node_count()]);
        Lossy::new(links, &self.scenario.failures, self.instance.seed)
    }
}

fn sent(links: &Lossy<Perfect>) -> u64 {
    links.inner.0.iter().map(|frames| frames.sent).sum()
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
