//! What is left of the network.

use std::cell::{OnceCell, RefCell};

use joinbench_model::{Instance, LeastCosts, Node, Routing, Stop};
use joinbench_routing::{LiveGpsr, Router};

use super::distances::{Distances, Metric};
use super::route_cache::RouteCache;
use super::search::{Labels, Search};
use super::source_costs::SourceCosts;

/// The nodes that are alive and can reach the sink. They keep the numbers of the intact network.
///
/// Under least-cost routing a death repairs only the routes that it touches, and under GPSR only the
/// planar links. Other routings need the network of [`Survivors`], which is built when first asked for.
pub(crate) struct Topology<'a> {
    pub(crate) intact: &'a Instance,
    pub(super) router: &'a Router,
    pub(crate) stop: &'a Stop,
    /// Whether each node is alive. The list is empty while the network is intact.
    alive: Vec<bool>,
    hops_to_sink: OnceCell<Distances<'a>>,
    /// The least costs to the sink, which are needed only where links have costs.
    costs_to_sink: OnceCell<Distances<'a>>,
    pub(super) source_costs: [RefCell<SourceCosts>; 2],
    pub(super) routes: RefCell<RouteCache>,
    /// The planar links of the survivors, which exist under GPSR once a node has died.
    pub(super) gpsr: Option<RefCell<LiveGpsr<'a>>>,
    labels: Labels,
    survivors: OnceCell<Survivors>,
}

/// The topology as a network of its own, which numbers the nodes afresh.
pub(crate) struct Survivors {
    pub(crate) instance: Instance,
    pub(crate) router: Router,
    /// The intact network's number for each node.
    pub(crate) originals: Vec<Node>,
}

impl<'a> Topology<'a> {
    pub(crate) fn new(intact: &'a Instance, router: &'a Router, stop: &'a Stop) -> Self {
        Topology {
            intact,
            router,
            stop,
            alive: Vec::new(),
            hops_to_sink: OnceCell::new(),
            costs_to_sink: OnceCell::new(),
            source_costs: Default::default(),
            routes: RefCell::default(),
            gpsr: None,
            labels: Labels::default(),
            survivors: OnceCell::new(),
        }
    }

    /// Takes out the nodes that are no longer `alive`. The sink must still be.
    pub(crate) fn update(&mut self, alive: &[bool]) {
        self.alive.resize(alive.len(), true);
        let dead: Vec<Node> = (0..alive.len()).filter(|&n| self.alive[n] && !alive[n]).collect();
        self.alive.copy_from_slice(alive);
        self.survivors.take();
        if self.intact.routing == Routing::Gpsr {
            let gpsr = self.gpsr.get_or_insert_with(|| LiveGpsr::new(&self.intact.network).into());
            dead.iter().for_each(|&node| gpsr.get_mut().remove(node));
        }
        let kept = [&mut self.hops_to_sink, &mut self.costs_to_sink];
        kept.into_iter().filter_map(OnceCell::get_mut).for_each(|to_sink| to_sink.remove(&dead));
    }

    /// Whether the work must stop. Once that is so, a search for many routes may leave some out.
    pub(crate) fn is_due(&self) -> bool {
        self.stop.is_due()
    }

    pub(crate) fn is_intact(&self) -> bool {
        self.alive.is_empty()
    }

    /// Whether a node is alive and can reach the sink.
    #[inline]
    pub(crate) fn has(&self, node: Node) -> bool {
        self.is_intact() || self.hops_to_sink(node).is_finite()
    }

    /// The fewest, whatever the routing. They are infinite for a node that is dead or cut off.
    #[inline]
    pub(crate) fn hops_to_sink(&self, node: Node) -> f64 {
        self.hops_to_sink.get_or_init(|| self.distances_to_sink(Metric::Hops)).cost(node)
    }

    /// The least costs to the sink.
    pub(super) fn costs_to_sink(&self) -> &Distances<'a> {
        let (kept, metric) = match self.intact.network.has_unit_costs() {
            true => (&self.hops_to_sink, Metric::Hops),
            false => (&self.costs_to_sink, Metric::Cost),
        };
        kept.get_or_init(|| self.distances_to_sink(metric))
    }

    fn distances_to_sink(&self, metric: Metric) -> Distances<'a> {
        let is_alive = |node| self.is_intact() || self.alive[node];
        Distances::new(&self.intact.network, metric, self.intact.sink, is_alive)
    }

    pub(super) fn search<Estimate: Fn(Node) -> f64>(
        &self,
        ends: impl IntoIterator<Item = Node>,
        estimate: Estimate,
    ) -> Search<'_, Estimate> {
        Search::new(&self.intact.network, &self.alive, &self.labels, ends, estimate)
    }

    /// The node that stands in for a lost one: the nearest on a unit disk, and elsewhere the one
    /// that it reached most cheaply.
    pub(crate) fn nearest(&self, lost: Node) -> Option<Node> {
        let network = &self.intact.network;
        if !network.is_unit_disk() {
            return LeastCosts::new(network, &[lost]).find(|&node| self.has(node));
        }
        let squared =
            |&node: &Node| network.position(node).distance_squared(network.position(lost));
        network
            .nodes()
            .filter(|&node| self.has(node))
            .min_by(|a, b| squared(a).total_cmp(&squared(b)))
    }

    pub(crate) fn survivors(&self) -> &Survivors {
        self.survivors.get_or_init(|| {
            let (instance, originals) = self.intact.survivors(&self.alive).expect("the sink lives");
            Survivors { router: Router::of(&instance), instance, originals }
        })
    }

    /// A node's number for the router in use.
    pub(super) fn local(&self, node: Node) -> Option<Node> {
        match self.is_intact() {
            true => Some(node),
            false => self.survivors().originals.binary_search(&node).ok(),
        }
    }
}
