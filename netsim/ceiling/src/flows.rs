//! The cheapest ways for the tables to reach a meeting node, and for its results to leave it.

use std::cell::Cell;

use joinbench_model::{Instance, LeastCosts, Node, Stop, Table};

use crate::{Column, HopPrices, SinkRoutes, WearModel};

/// A search asks whether it must stop each time that it has settled this many nodes.
const NODES_BETWEEN_POLLS: usize = 4096;

/// Sources that share one search, and their tuples a round.
pub(crate) type Group = (Vec<Node>, f64);

/// The three flows of a join: R, S and the results.
pub(crate) struct Flows<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) model: &'a WearModel<'a>,
    pub(crate) routes: &'a SinkRoutes,
    /// For each table, its sources and the tuples that each sends in a round.
    pub(crate) sources: &'a [Vec<(Node, f64)>; 2],
    /// J, the results of a round.
    pub(crate) results: f64,
    /// Each method that returns `None` does so because this is due.
    pub(crate) stop: &'a Stop,
    searches: Cell<usize>,
}

impl<'a> Flows<'a> {
    pub(crate) fn new(
        instance: &'a Instance,
        model: &'a WearModel<'a>,
        routes: &'a SinkRoutes,
        sources: &'a [Vec<(Node, f64)>; 2],
        stop: &'a Stop,
    ) -> Self {
        let query = &instance.query;
        let results = query.workload(query.choices()[0]).results;
        Flows { instance, model, routes, sources, results, stop, searches: Cell::new(0) }
    }

    /// Counts the searches, and other passes over the network, that have been made so far.
    pub(crate) fn searches(&self) -> usize {
        self.searches.get()
    }

    /// Puts a table's sources into at most `most` groups. Sources that free links join have equal prices to every node, so
    /// grouping them loses nothing. If that leaves too many, neighbours in the list are merged,
    /// which can only lower [`inbound`](Self::inbound).
    pub(crate) fn groups(&self, hops: &HopPrices, table: Table, most: usize) -> Vec<Group> {
        let network = &self.instance.network;
        let mut group_of = vec![None; network.node_count()];
        let mut groups: Vec<Group> = Vec::new();
        for &(source, tuples) in &self.sources[table.index()] {
            let group = *group_of[source].get_or_insert(groups.len());
            if group == groups.len() {
                groups.push((vec![source], 0.0));
                let mut pending = vec![source];
                while let Some(node) = pending.pop() {
                    for (next, cost) in network.links(node) {
                        if group_of[next].is_none()
                            && hops.hop(node, next, cost) + hops.hop(next, node, cost) == 0.0
                        {
                            group_of[next] = Some(group);
                            pending.push(next);
                        }
                    }
                }
            }
            groups[group].1 += tuples;
        }
        let merge = |some: &[Group]| {
            (some.iter().map(|(nodes, _)| nodes[0]).collect(), some.iter().map(|(_, n)| n).sum())
        };
        groups.chunks(groups.len().div_ceil(most).max(1)).map(merge).collect()
    }

    /// Adds to each node the price of bringing it the groups' tuples, from the nearest of each.
    pub(crate) fn inbound(
        &self,
        hops: &HopPrices,
        groups: &[Group],
        prices: &mut [f64],
    ) -> Option<()> {
        for (nodes, tuples) in groups {
            let costs =
                self.finish(self.search(nodes, |from, to, cost| hops.hop(from, to, cost)))?;
            prices.iter_mut().zip(costs).for_each(|(price, cost)| *price += tuples * cost);
        }
        Some(())
    }

    /// Runs a search to its end, and returns each node's least price.
    pub(crate) fn finish(
        &self,
        mut search: LeastCosts<impl FnMut(Node, Node, f64) -> f64>,
    ) -> Option<Vec<f64>> {
        while search.nth(NODES_BETWEEN_POLLS).is_some() {
            self.proceed()?;
        }
        self.proceed().map(|()| search.into_costs())
    }

    /// Returns `None` once the work must stop.
    pub(crate) fn proceed(&self) -> Option<()> {
        (!self.stop.is_due()).then_some(())
    }

    /// The search whose paths, read backwards, are the cheapest ways to `end`.
    pub(crate) fn toward<'s>(
        &'s self,
        hops: &'s HopPrices,
        end: Node,
    ) -> LeastCosts<'s, impl FnMut(Node, Node, f64) -> f64> {
        self.search(&[end], move |to, from, cost| hops.hop(from, to, cost))
    }

    /// Adds the wear of sending each start's tuples to `end` the cheapest way.
    pub(crate) fn send(
        &self,
        hops: &HopPrices,
        starts: impl IntoIterator<Item = (Node, f64)>,
        end: Node,
        wear: &mut [f64],
    ) -> Option<()> {
        let mut search = self.toward(hops, end);
        for (start, tuples) in starts {
            self.proceed()?;
            let mut path = search.path_to(start).expect("an instance's network is connected");
            path.reverse();
            self.model.charge_path(&path, tuples, wear);
        }
        Some(())
    }

    /// The price of each node's route to the sink, under the instance's routing.
    pub(crate) fn routed(&self, hops: &HopPrices) -> Vec<f64> {
        self.searches.set(self.searches.get() + 1);
        self.routes.prices(|from, to, cost| hops.hop(from, to, cost))
    }

    /// Adds the wear of routing each start's tuples to the sink.
    pub(crate) fn route(&self, starts: impl IntoIterator<Item = (Node, f64)>, wear: &mut [f64]) {
        for (start, tuples) in starts {
            self.model.charge_path(&self.routes.path(start), tuples, wear);
        }
    }

    /// A round of the base station: every tuple is routed to the sink.
    pub(crate) fn base_station(&self) -> Column<()> {
        let mut wear = vec![0.0; self.instance.network.node_count()];
        self.route(self.sources.iter().flatten().copied(), &mut wear);
        Column::new((), &wear, Vec::new())
    }

    fn search<Step: FnMut(Node, Node, f64) -> f64>(
        &self,
        origins: &[Node],
        step: Step,
    ) -> LeastCosts<'a, Step> {
        self.searches.set(self.searches.get() + 1);
        LeastCosts::priced(&self.instance.network, origins.iter().map(|&node| (node, 0.0)), step)
    }
}
