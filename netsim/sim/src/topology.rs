use joinbench_model::{Instance, LeastCosts, Node};
use joinbench_routing::{Router, Routes};

use crate::way::Way;

/// The nodes that can reach the sink, with routes among them.
///
/// After failures its instance numbers the nodes afresh. Everything else in the simulator keeps
/// the numbers of the intact network.
#[derive(Clone, Copy)]
pub(crate) struct Topology<'a> {
    pub(crate) intact: &'a Instance,
    pub(crate) instance: &'a Instance,
    pub(crate) router: &'a Router,
    /// The intact network's number for each node, or `None` if this is the intact network.
    pub(crate) kept: Option<&'a [Node]>,
}

impl<'a> Topology<'a> {
    pub(crate) fn original(&self, local: Node) -> Node {
        self.kept.map_or(local, |kept| kept[local])
    }

    /// `None` for a node that is dead or cut off.
    pub(crate) fn local(&self, original: Node) -> Option<Node> {
        self.kept.map_or(Some(original), |kept| kept.binary_search(&original).ok())
    }

    /// Whether a node is alive and can reach the sink.
    pub(crate) fn has(&self, node: Node) -> bool {
        self.local(node).is_some()
    }

    /// The node that stands in for a lost one: the nearest on a unit disk, and elsewhere the one
    /// that it reached most cheaply.
    pub(crate) fn nearest(&self, lost: Node) -> Option<Node> {
        let network = &self.intact.network;
        if network.is_unit_disk() {
            return Some(self.original(self.instance.network.nearest(network.position(lost))));
        }
        LeastCosts::new(network, &[lost]).find(|&node| self.has(node))
    }

    pub(crate) fn ways_to(self, end: Node) -> WaysTo<'a> {
        WaysTo { topology: self, end, routes: None }
    }
}

/// The ways to one node. They share one search, which starts when it is first needed.
pub(crate) struct WaysTo<'a> {
    topology: Topology<'a>,
    end: Node,
    routes: Option<Routes<'a>>,
}

impl<'a> WaysTo<'a> {
    pub(crate) fn from(&mut self, start: Node) -> Way {
        let topology = self.topology;
        let path = topology.local(start).and_then(|start| self.routes()?.path(start));
        let path: Vec<Node> = path.into_iter().flatten().map(|at| topology.original(at)).collect();
        Way::new(&topology.intact.network, &path)
    }

    /// The cheapest way from any of `starts`, and the earliest among equals.
    pub(crate) fn cheapest(&mut self, starts: &[Node]) -> Way {
        let topology = self.topology;
        let priced = |&start: &Node| Some((start, self.routes()?.cost(topology.local(start)?)?));
        let best = starts.iter().filter_map(priced).min_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or_else(Way::default, |(start, _)| self.from(start))
    }

    fn routes(&mut self) -> Option<&mut Routes<'a>> {
        let (router, end) = (self.topology.router, self.topology.local(self.end)?);
        Some(self.routes.get_or_insert_with(|| router.to(end)))
    }
}
