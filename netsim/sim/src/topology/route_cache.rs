//! The least-cost routes from the sources, kept from one death to the next.
//!
//! Deaths only raise costs. So a route that has lost no node is still the one that the router would
//! choose, and the cost of any other is a lower bound.

use std::collections::HashMap;

use joinbench_model::{Node, Table};

use crate::route::Route;

/// Past this many hops, all routes are forgotten. Each takes 4 bytes, or 8 with costs.
const MAX_HOPS: usize = 1 << 23;

#[derive(Default)]
pub(super) struct RouteCache {
    /// For each table and end, the last route that was found from each source, with its cost.
    routes: [HashMap<Node, Vec<(Route, f64)>>; 2],
    hops: usize,
}

impl RouteCache {
    /// The last route to `end` from each source, if any were found.
    pub(super) fn known(&self, table: Table, end: Node) -> Option<&[(Route, f64)]> {
        self.routes[table.index()].get(&end).map(Vec::as_slice)
    }

    /// The route to `end` from each source. Only the routes that have lost a node are left to
    /// `find`.
    pub(super) fn repaired(
        &mut self,
        table: Table,
        sources: &[Node],
        end: Node,
        is_live: impl Fn(Node) -> bool,
        mut find: impl FnMut(Node) -> Route,
    ) -> &mut [(Route, f64)] {
        if self.hops > MAX_HOPS {
            *self = RouteCache::default();
        }
        let routes = self.routes[table.index()].entry(end).or_insert_with(|| {
            self.hops += sources.len();
            vec![Default::default(); sources.len()]
        });
        for (&source, kept) in sources.iter().zip(routes.iter_mut()) {
            let nodes = kept.0.nodes();
            if nodes.is_empty() || !nodes.iter().all(|&node| is_live(node as Node)) {
                let route = find(source);
                let cost = route.cost();
                self.hops = self.hops + route.nodes().len() - nodes.len();
                *kept = (route, cost);
            }
        }
        routes
    }
}
