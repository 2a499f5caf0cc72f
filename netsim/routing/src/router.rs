use std::sync::Arc;

use joinbench_model::{Instance, Network, Node, Routing};

use crate::UNREACHABLE;
use crate::faces::Faces;
use crate::gpsr::{Gpsr, HopCounter};
use crate::shortest::Wavefront;

/// The rule that chose a hop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HopMode {
    Greedy,
    Perimeter,
    Shortest,
}

impl HopMode {
    pub fn name(self) -> &'static str {
        ["greedy", "perimeter", "shortest"][self as usize]
    }
}

/// One transmission of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hop {
    pub to: Node,
    pub mode: HopMode,
}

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
    /// Present under GPSR.
    faces: Option<Faces>,
}

impl Router {
    pub fn new(network: Arc<Network>, routing: Routing) -> Router {
        let faces = (routing == Routing::Gpsr).then(|| Faces::new(&network));
        Router { network, faces }
    }

    pub fn of(instance: &Instance) -> Router {
        Router::new(Arc::clone(&instance.network), instance.routing)
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The routes to one destination. They share work, so keep the value for all of them.
    pub fn to(&self, destination: Node) -> Routes<'_> {
        let method = match self.gpsr() {
            Some(gpsr) => Method::Gpsr(gpsr, None),
            None => Method::Shortest(Wavefront::new(&self.network, &[destination])),
        };
        Routes { destination, method }
    }

    pub(crate) fn gpsr(&self) -> Option<Gpsr<'_>> {
        self.faces.as_ref().map(|faces| Gpsr { network: &self.network, faces })
    }
}

/// Every route to one destination, worked out as it is asked for. `None` means unreachable.
pub struct Routes<'a> {
    destination: Node,
    method: Method<'a>,
}

enum Method<'a> {
    Gpsr(Gpsr<'a>, Option<HopCounter<'a>>),
    Shortest(Wavefront<'a>),
}

impl Routes<'_> {
    /// Each hop from `from`, in order.
    pub fn route(&mut self, mut from: Node) -> Option<Vec<Hop>> {
        match &mut self.method {
            Method::Gpsr(gpsr, _) => gpsr.route(from, self.destination),
            Method::Shortest(search) => {
                let mut hops = Vec::new();
                while from != self.destination {
                    from = search.step_back(from)?;
                    hops.push(Hop { to: from, mode: HopMode::Shortest });
                }
                Some(hops)
            }
        }
    }

    /// The nodes visited, both ends included. Under GPSR a node may appear more than once.
    pub fn path(&mut self, from: Node) -> Option<Vec<Node>> {
        Some(std::iter::once(from).chain(self.route(from)?.iter().map(|hop| hop.to)).collect())
    }

    /// h(`from`, destination).
    pub fn hops(&mut self, from: Node) -> Option<u32> {
        let hops = match &mut self.method {
            Method::Gpsr(gpsr, counter) => {
                counter.get_or_insert_with(|| HopCounter::new(*gpsr)).hops(from, self.destination)
            }
            Method::Shortest(search) => search.depth(from),
        };
        (hops != UNREACHABLE).then_some(hops)
    }

    /// The mean of [`hops`](Self::hops) over `starts`, or `None` if any is cut off.
    pub fn mean_hops(&mut self, starts: &[Node]) -> Option<f64> {
        let total: Option<u64> = starts.iter().map(|&start| self.hops(start).map(u64::from)).sum();
        Some(total? as f64 / starts.len().max(1) as f64)
    }
}
