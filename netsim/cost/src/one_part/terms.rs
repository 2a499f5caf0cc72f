//! What the relaxations know of a problem. Pairs list R, then S.

use joinbench_model::{Instance, Stop, Stored};
use joinbench_routing::Router;

use crate::score::CONNECTED;
use crate::sources::least_reaches;

/// The costs by node that do not depend on what is stored.
pub(super) struct Distances {
    reach: [Vec<f64>; 2],
    to_sink: Vec<f64>,
}

impl Distances {
    /// It gives `None` if `stop` comes due first.
    pub fn new(instance: &Instance, router: &Router, stop: &Stop) -> Option<Distances> {
        let (reach, mut routes) =
            (least_reaches(instance, router, stop)?, router.to(instance.sink));
        let to_sink = instance.network.nodes().map(|node| routes.cost(node).expect(CONNECTED));
        Some(Distances { reach, to_sink: to_sink.collect() })
    }
}

/// The coefficients of the cost, once it is settled what is stored.
pub(super) struct Terms<'a> {
    pub instance: &'a Instance,
    /// N is what each table sends over one hop.
    pub sent: [f64; 2],
    pub held: [u64; 2],
    /// J counts the results, by the table that is stored where they are found.
    pub found: [f64; 2],
    /// g(v) is no more than a tuple pays to reach node v, by a route to any entry and any path on.
    pub reach: &'a [Vec<f64>; 2],
    /// h(v, Q) is the cost of the route from node v to the sink.
    pub to_sink: &'a [f64],
}

impl<'a> Terms<'a> {
    pub fn new(instance: &'a Instance, stored: Stored, distances: &'a Distances) -> Self {
        let (query, Distances { reach, to_sink }) = (&instance.query, distances);
        let (sent, held, found) = (query.sent(), query.held(stored), query.found(stored));
        Terms { instance, sent, held, found, reach, to_sink }
    }

    /// What one tuple of `table` on `node` costs, if the way there from its tree costs `way_home`.
    #[inline]
    pub fn price(&self, table: usize, node: usize, way_home: f64) -> f64 {
        (self.sent[table] * way_home + self.found[table] * self.to_sink[node])
            / self.held[table].max(1) as f64
    }
}
