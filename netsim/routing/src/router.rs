use std::collections::HashMap;
use std::sync::Arc;

use joinbench_model::{Instance, LeastCosts, Network, Node, RouteFinder, Routing, Stop, Table};

use crate::faces::Faces;
use crate::gpsr::{Gpsr, HopCounter};
use crate::hop::{Hop, HopMode};
use crate::rpl::Dodag;
use crate::shortest::Wavefront;
use crate::{UNREACHABLE, sums};

/// Finds routes on one network under one routing.
///
/// ```
/// use std::sync::Arc;
/// use joinbench_model::{Deployment, Network, Routing};
/// use joinbench_routing::Router;
///
/// let line = Deployment::numbered(vec![[0.0, 0.0].into(), [1.0, 0.0].into(), [2.0, 0.0].into()]);
/// let router = Router::new(Arc::new(Network::new(line, 1.0)?), Routing::Gpsr);
/// assert_eq!(router.to(2).path(0), Some(vec![0, 1, 2]));
/// # Ok::<(), joinbench_model::InputError>(())
/// ```
#[derive(Debug)]
pub struct Router {
    network: Arc<Network>,
    protocol: Protocol,
}

#[derive(Debug)]
enum Protocol {
    Gpsr(Faces),
    FewestHops,
    LeastCost,
    Rpl(Dodag),
}

impl Router {
    /// As [`rooted`](Self::rooted) at the first node.
    pub fn new(network: Arc<Network>, routing: Routing) -> Router {
        Router::rooted(network, routing, 0)
    }

    /// `sink` is the root of RPL's tree. The other routings do not need it.
    ///
    /// # Panics
    /// If the routing cannot run on the network, as [`Network::require_routable`] tells.
    pub fn rooted(network: Arc<Network>, routing: Routing, sink: Node) -> Router {
        let protocol = match routing {
            Routing::Gpsr if network.is_unit_disk() => Protocol::Gpsr(Faces::new(&network)),
            Routing::Shortest => Protocol::FewestHops,
            Routing::Etx if network.has_unit_costs() => Protocol::FewestHops,
            Routing::Etx => Protocol::LeastCost,
            Routing::Rpl => Protocol::Rpl(Dodag::new(&network, sink)),
            _ => panic!("{routing:?} cannot route on this network"),
        };
        Router { network, protocol }
    }

    /// The router of an instance's network and routing.
    pub fn of(instance: &Instance) -> Router {
        Router::rooted(Arc::clone(&instance.network), instance.routing, instance.sink)
    }

    /// The network that it routes on.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Whether every route has the least cost of any path, and so costs the same both ways.
    pub fn is_least_cost(&self) -> bool {
        match self.protocol {
            Protocol::FewestHops => self.network.has_unit_costs(),
            Protocol::LeastCost => true,
            Protocol::Gpsr(_) | Protocol::Rpl(_) => false,
        }
    }

    /// The routes to one destination. They share work, so keep the value for all of them.
    pub fn to(&self, destination: Node) -> Routes<'_> {
        let network = &*self.network;
        let method = match &self.protocol {
            Protocol::Gpsr(faces) => Method::Gpsr(Gpsr { network, faces }, None),
            Protocol::FewestHops => Method::FewestHops(Wavefront::new(network, &[destination])),
            Protocol::LeastCost => Method::LeastCost(LeastCosts::new(network, &[destination])),
            Protocol::Rpl(tree) => Method::Rpl(tree),
        };
        Routes { network, destination, method, measured: HashMap::from([(destination, (0, 0.0))]) }
    }

    /// This router's routes, for laying out a plan that may be abandoned. Once `stop` is due a
    /// table costs nothing to route anywhere, so the caller must then discard what it has made of them.
    pub fn until<'a>(&'a self, stop: &'a Stop) -> impl RouteFinder + 'a {
        Until { router: self, stop }
    }

    /// For each target, the weighted mean of the costs from `sources`, or `None` if `watch` stops it.
    pub(crate) fn watched_mean_costs(
        &self,
        sources: impl Iterator<Item = sums::Source>,
        targets: &[Node],
        watch: sums::Watch,
    ) -> Option<Vec<f64>> {
        let network = &*self.network;
        let sources = &sources.filter(|&(_, weight)| weight > 0).collect::<Vec<_>>();
        let sums = match &self.protocol {
            _ if sources.is_empty() => return Some(vec![0.0; targets.len()]),
            Protocol::Gpsr(faces) => {
                sums::under_gpsr(Gpsr { network, faces }, sources, targets, watch)?
            }
            Protocol::FewestHops => sums::by_fewest_hops(network, sources, targets, watch)?,
            Protocol::LeastCost => sums::by_least_cost(network, sources, targets, watch)?,
            Protocol::Rpl(tree) => {
                let sums = tree.sums(sources);
                targets.iter().map(|&target| sums[target]).collect()
            }
        };
        let total: u64 = sources.iter().map(|&(_, weight)| weight).sum();
        Some(sums.into_iter().map(|sum| sum / total as f64).collect())
    }
}

impl RouteFinder for Router {
    fn path(&self, from: Node, to: Node) -> Option<Vec<Node>> {
        self.to(to).path(from)
    }

    fn mean_costs(&self, sources: &[Node], targets: &[Node]) -> Vec<f64> {
        let sources = sources.iter().map(|&source| (source, 1));
        self.watched_mean_costs(sources, targets, &mut |_| true).expect("nothing stops it")
    }

    fn table_costs(&self, instance: &Instance, table: Table, targets: &[Node]) -> Vec<f64> {
        let sources = instance.source_weights(table);
        self.watched_mean_costs(sources, targets, &mut |_| true).expect("nothing stops it")
    }
}

struct Until<'a> {
    router: &'a Router,
    stop: &'a Stop,
}

impl RouteFinder for Until<'_> {
    fn path(&self, from: Node, to: Node) -> Option<Vec<Node>> {
        self.router.path(from, to)
    }

    fn mean_costs(&self, sources: &[Node], targets: &[Node]) -> Vec<f64> {
        self.router.mean_costs(sources, targets)
    }

    fn table_costs(&self, instance: &Instance, table: Table, targets: &[Node]) -> Vec<f64> {
        let sources = instance.source_weights(table);
        let costs = self.router.watched_mean_costs(sources, targets, &mut |_| !self.stop.is_due());
        costs.unwrap_or_else(|| vec![0.0; targets.len()])
    }
}

/// Every route to one destination, worked out as it is asked for. `None` means unreachable.
pub struct Routes<'a> {
    network: &'a Network,
    destination: Node,
    method: Method<'a>,
    /// The hops and the cost of routes that were walked to measure them.
    measured: HashMap<Node, (u32, f64)>,
}

enum Method<'a> {
    Gpsr(Gpsr<'a>, Option<HopCounter<'a>>),
    FewestHops(Wavefront<'a>),
    LeastCost(LeastCosts<'a>),
    Rpl(&'a Dodag),
}

impl Routes<'_> {
    /// Each hop from `from`, in order.
    pub fn route(&mut self, from: Node) -> Option<Vec<Hop>> {
        self.route_until(from, |_, _| false)
    }

    /// The hops from `from` to the destination. It may stop sooner, at a node for which `is_known`.
    fn route_until(
        &mut self,
        mut from: Node,
        is_known: impl Fn(&Self, Node) -> bool,
    ) -> Option<Vec<Hop>> {
        let mut hops = Vec::new();
        while from != self.destination && !is_known(self, from) {
            let (to, mode) = match &mut self.method {
                Method::Gpsr(gpsr, _) => return gpsr.route(from, self.destination),
                Method::Rpl(tree) => match tree.parent_toward(from, self.destination) {
                    Some(parent) => (parent, HopMode::Up),
                    None => return tree.route(from, self.destination),
                },
                Method::FewestHops(search) => (search.step_back(from)?, HopMode::Shortest),
                Method::LeastCost(search) => (search.step_back(from)?, HopMode::Etx),
            };
            hops.push(Hop { to, mode });
            from = to;
        }
        Some(hops)
    }

    /// The nodes visited, both ends included. Under GPSR a node may appear more than once.
    pub fn path(&mut self, from: Node) -> Option<Vec<Node>> {
        Some(std::iter::once(from).chain(self.route(from)?.iter().map(|hop| hop.to)).collect())
    }

    /// The links of the route from `from`.
    pub fn hops(&mut self, from: Node) -> Option<u32> {
        self.measure(from).map(|(hops, _)| hops)
    }

    /// h(`from`, destination): the cost of the route, in expected transmissions.
    pub fn cost(&mut self, from: Node) -> Option<f64> {
        self.measure(from).map(|(_, cost)| cost)
    }

    /// The mean of [`hops`](Self::hops) over `starts`, or `None` if any is cut off.
    pub fn mean_hops(&mut self, starts: &[Node]) -> Option<f64> {
        mean(starts, |start| self.hops(start).map(f64::from))
    }

    /// The mean of [`cost`](Self::cost) over `starts`, or `None` if any is cut off.
    pub fn mean_cost(&mut self, starts: &[Node]) -> Option<f64> {
        mean(starts, |start| self.cost(start))
    }

    /// h(T, destination): the mean of [`cost`](Self::cost) over a table's sources, each of which
    /// counts by its share of the tuples. It is `None` if any source is cut off.
    pub fn table_cost(&mut self, instance: &Instance, table: Table) -> Option<f64> {
        let (mut sum, mut total) = (0.0, 0);
        for (source, weight) in instance.source_weights(table) {
            (sum, total) = (sum + weight as f64 * self.cost(source)?, total + weight);
        }
        Some(sum / total.max(1) as f64)
    }

    pub(crate) fn measure(&mut self, from: Node) -> Option<(u32, f64)> {
        let hops = match &mut self.method {
            Method::Gpsr(gpsr, counter) => {
                counter.get_or_insert_with(|| HopCounter::new(*gpsr)).hops(from, self.destination)
            }
            Method::FewestHops(search) if self.network.has_unit_costs() => search.depth(from),
            _ => return self.walk(from),
        };
        (hops != UNREACHABLE).then_some((hops, hops.into()))
    }

    /// Routes to one destination merge, so each is walked only as far as one already measured.
    fn walk(&mut self, from: Node) -> Option<(u32, f64)> {
        let hops = self.route_until(from, |routes, node| routes.measured.contains_key(&node))?;
        let path: Vec<Node> = std::iter::once(from).chain(hops.iter().map(|hop| hop.to)).collect();
        let mut left = self.measured[path.last()?];
        for link in path.windows(2).rev() {
            left = (left.0 + 1, left.1 + self.network.link_cost(link[0], link[1])?);
            self.measured.insert(link[0], left);
        }
        Some(left)
    }
}

fn mean(starts: &[Node], value: impl FnMut(Node) -> Option<f64>) -> Option<f64> {
    let total = starts.iter().copied().map(value).try_fold(0.0, |sum, value| Some(sum + value?))?;
    Some(total / starts.len().max(1) as f64)
}
