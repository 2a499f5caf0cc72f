//! What the proofs need of an instance, whatever its batteries.

use std::borrow::Cow;

use joinbench_model::scenario::Advance;
use joinbench_model::{
    Deployment, Instance, LeastCosts, Link, Network, Node, Scenario, Stop, Table,
};
use joinbench_routing::Router;

use crate::flows::Flows;
use crate::wear::fetched;
use crate::{NoCeiling, RouteTable, SinkRoutes, WearModel};

/// The nodes and links that the flow program's searches may visit, and the fewest searches.
const WORK: usize = 400_000_000;
const MIN_SEARCHES: usize = 100;

pub(crate) struct Prepared<'a> {
    scenario: &'a Scenario,
    /// A large instance is renumbered, so that neighbours lie close together in memory.
    pub(crate) instance: Cow<'a, Instance>,
    /// The caller's number for each node.
    originals: Vec<Node>,
    /// For each table, its sources and the tuples that each sends in a round.
    sources: [Vec<(Node, f64)>; 2],
    /// The hops of a semi-join's fetch, each with its tuples a round.
    fetch: Vec<([Node; 2], f64)>,
    to_sink: SinkRoutes,
    /// Only a small network has these.
    pub(crate) routes_between: Option<RouteTable<'a>>,
    pub(crate) stop: &'a Stop,
}

impl<'a> Prepared<'a> {
    /// `output` overrides the tuples that each source produces in a round.
    pub(crate) fn new(
        scenario: &'a Scenario,
        instance: &'a Instance,
        router: &'a Router,
        output: Option<&[Vec<f64>; 2]>,
        stop: &'a Stop,
    ) -> Result<Self, NoCeiling> {
        if scenario.failures.drops_frames(&instance.network) {
            return Err(NoCeiling::LostFrames);
        }
        if !scenario.failures.events.is_empty() {
            return Err(NoCeiling::LostNodes);
        }
        if scenario.lifetime.advance != Advance::Steady {
            return Err(NoCeiling::Sampled);
        }
        let prepared = Prepared {
            scenario,
            instance: Cow::Borrowed(instance),
            originals: instance.network.nodes().collect(),
            sources: Table::BOTH.map(|table| sources(instance, table, output)),
            fetch: fetched(instance, router),
            to_sink: SinkRoutes::until(instance, router, stop).ok_or(NoCeiling::Stopped)?,
            // The table's plans follow the instance's own sources.
            routes_between: output
                .is_none()
                .then(|| RouteTable::new(instance, router, stop))
                .flatten(),
            stop,
        };
        match prepared.routes_between {
            Some(_) => Ok(prepared),
            None => prepared.renumbered().ok_or(NoCeiling::Stopped),
        }
    }

    /// Numbers the nodes outward from the sink. In the random order of a generated field, a search
    /// of 100,000 nodes spends most of its time waiting for memory.
    fn renumbered(mut self) -> Option<Self> {
        let (network, stop) = (&self.instance.network, self.stop);
        let outward = LeastCosts::new(network, &[self.instance.sink]).enumerate();
        let in_time = outward.take_while(|(count, _)| count % 4096 > 0 || !stop.is_due());
        let originals: Vec<Node> = in_time.map(|(_, node)| node).collect();
        if stop.is_due() {
            return None;
        }
        let mut number = vec![0; originals.len()];
        originals.iter().enumerate().for_each(|(new, &old)| number[old] = new);
        let positions = originals.iter().map(|&node| network.position(node)).collect();
        let mut nodes = Deployment::new(vec![String::new(); number.len()], positions);
        if network.has_resources() {
            nodes.resources = originals.iter().map(|&node| network.resources(node)).collect();
        }
        let number = &number;
        let links = originals.iter().enumerate().flat_map(|(from, &node)| {
            let later = network.links(node).filter(move |&(to, _)| from < number[to]);
            later.map(move |(to, cost)| Link::new([from, number[to]], cost))
        });
        nodes.links = Some(links.collect());
        let network = Network::measured(nodes, f64::INFINITY).expect("the links are the same");
        let instance = self.instance.to_mut();
        (instance.network, instance.sink) = (network.into(), number[instance.sink]);
        let listed = instance.tables.iter_mut().flat_map(|site| &mut site.nodes);
        let weighted = self.sources.iter_mut().flatten().map(|(node, _)| node);
        let fetching = self.fetch.iter_mut().flat_map(|(ends, _)| ends);
        listed.chain(weighted).chain(fetching).for_each(|node| *node = number[*node]);
        Some(Prepared { originals, to_sink: self.to_sink.renumbered(number), ..self })
    }

    pub(crate) fn original(&self, node: Node) -> Node {
        self.originals[node]
    }

    pub(crate) fn wear_model(&self) -> WearModel<'_> {
        WearModel::new(self.scenario, &self.instance).with_fixed_load(&self.fetch)
    }

    pub(crate) fn flows<'s>(&'s self, model: &'s WearModel) -> Flows<'s> {
        Flows::new(&self.instance, model, &self.to_sink, &self.sources, self.stop)
    }

    /// About how many searches of the network the flow program may make.
    pub(crate) fn searches(&self) -> usize {
        let network = &self.instance.network;
        (WORK / (network.node_count() + 2 * network.link_count())).max(MIN_SEARCHES)
    }
}

fn sources(instance: &Instance, table: Table, output: Option<&[Vec<f64>; 2]>) -> Vec<(Node, f64)> {
    let (query, index) = (&instance.query, table.index());
    let tuples = |(place, (node, share)): (usize, (Node, f64))| {
        let listed = output.map(|output| output[index][place] / query.tuples[index] as f64);
        (node, listed.unwrap_or(share) * query.sent()[index])
    };
    let sources = instance.source_shares(table).enumerate().map(tuples);
    sources.filter(|&(_, tuples)| tuples > 0.0).collect()
}
