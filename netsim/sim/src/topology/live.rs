//! What is left of the network.

use std::cell::{OnceCell, RefCell, RefMut};
use std::collections::HashMap;

use joinbench_model::{Instance, LeastCosts, Node};
use joinbench_routing::Router;

use super::distances::{Distances, Metric};

/// The costs kept over all destinations. They take 12 bytes each.
const MAX_KEPT_COSTS: usize = 10_000_000;

/// The nodes that are alive and can reach the sink. They keep the numbers of the intact network.
///
/// Under least-cost routing a death repairs only the routes that it touches. Other routings, and
/// the layout of shapes, need the network of [`Survivors`], which is built when first asked for.
pub(crate) struct Topology<'a> {
    pub(crate) intact: &'a Instance,
    pub(super) router: &'a Router,
    /// By node, or empty while the network is intact.
    alive: Vec<bool>,
    hops_to_sink: OnceCell<Distances<'a>>,
    /// By destination, each with whether it was used since the last death.
    kept: RefCell<HashMap<Node, (Distances<'a>, bool)>>,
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
    pub(crate) fn new(intact: &'a Instance, router: &'a Router) -> Self {
        Topology {
            intact,
            router,
            alive: Vec::new(),
            hops_to_sink: OnceCell::new(),
            kept: RefCell::default(),
            survivors: OnceCell::new(),
        }
    }

    /// Takes out the nodes that are no longer `alive`. The sink must still be.
    pub(crate) fn update(&mut self, alive: &[bool]) {
        self.alive.resize(alive.len(), true);
        let dead: Vec<Node> = (0..alive.len()).filter(|&n| self.alive[n] && !alive[n]).collect();
        self.alive.copy_from_slice(alive);
        self.survivors.take();
        self.hops_to_sink.get_mut().into_iter().for_each(|hops| hops.remove(&dead));
        let mut kept = self.kept.take();
        kept.retain(|&end, (_, was_used)| std::mem::take(was_used) && self.has(end));
        kept.values_mut().for_each(|(distances, _)| distances.remove(&dead));
        self.kept.replace(kept);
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
        let (intact, is_alive) = (self.intact, |node| self.is_intact() || self.alive[node]);
        let search = || Distances::new(&intact.network, Metric::Hops, intact.sink, is_alive);
        self.hops_to_sink.get_or_init(search).cost(node)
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

    /// How many destinations can have their distances kept.
    pub(super) fn most_kept(&self) -> usize {
        MAX_KEPT_COSTS / self.intact.network.node_count()
    }

    /// The least costs to a live node, which are then repaired after the next death. `None` if
    /// there is no room to keep them.
    pub(super) fn distances_to(&self, end: Node) -> Option<RefMut<'_, Distances<'a>>> {
        let kept = self.kept.borrow_mut();
        if kept.len() >= self.most_kept() && !kept.contains_key(&end) {
            return None;
        }
        let search =
            || Distances::new(&self.intact.network, Metric::Cost, end, |node| self.has(node));
        Some(RefMut::map(kept, |kept| {
            let (distances, was_used) = kept.entry(end).or_insert_with(|| (search(), true));
            *was_used = true;
            distances
        }))
    }
}
