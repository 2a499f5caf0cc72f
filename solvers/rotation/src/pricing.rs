//! Finding an open plan that is cheap at given prices.
//!
//! Each table takes its cheapest entry and path to a junction. Its tree then grows from there until
//! it holds the other table. This is a heuristic, as the cheapest tree is a Steiner tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::{Instance, LeastCosts, Node, Stored, Table};
use joinbench_pairs::HopPrice;
use ordered_float::OrderedFloat;

use crate::draft::{Draft, Tree};
use crate::routes::RouteCache;
use crate::zone::{Greed, Zone};

/// The junctions from which a whole plan is built and priced.
const JUNCTIONS: usize = 6;

/// How the stores are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Both trees reach every store, as in a region.
    Shared,
    /// A store is on the other table's tree only, and its own tuples are routed to it. This table's
    /// stores are placed first.
    Split(Table),
}

/// The cost of a plan, with each hop at its own price.
pub(crate) struct PricingProblem<'a> {
    instance: &'a Instance,
    step: HopPrice<'a>,
    /// For each table, the cheapest entry and path that take one tuple to each node.
    legs: [LeastCosts<'a, HopPrice<'a>>; 2],
    /// The price of routing one result from each node.
    results: Vec<f64>,
    pub(crate) greed: Greed,
}

impl<'a> PricingProblem<'a> {
    pub(crate) fn new(instance: &'a Instance, routes: &RouteCache, step: HopPrice<'a>) -> Self {
        let legs =
            |table| LeastCosts::priced(&instance.network, routes.entry_prices(table, step), step);
        PricingProblem {
            instance,
            step,
            legs: Table::BOTH.map(legs),
            results: routes.to_sink.prices(step),
            greed: Greed { reluctance: 1.0, crowding: 0 },
        }
    }

    /// The cheapest of a few plans. A static table that is stored has no tree to share.
    pub(crate) fn cheap_plan(&mut self, layouts: &[Layout]) -> Option<Draft> {
        let mut drafts = Vec::new();
        for workload in self.instance.workloads() {
            let only = match workload.stored {
                Stored::Both => layouts,
                Stored::R => &[Layout::Split(Table::R)],
                Stored::S => &[Layout::Split(Table::S)],
            };
            for junction in self.junctions(workload.stored) {
                let zone = self.zone(workload.stored, &[junction]);
                let build = |&layout| self.build(workload.stored, junction, &zone, layout);
                drafts.extend(only.iter().map(build));
            }
        }
        drafts.into_iter().min_by(|a, b| a.price.total_cmp(&b.price))
    }

    /// `draft` with a new path for `table`, which ends at `end`, and the other table stored round it.
    pub(crate) fn rerouted(&mut self, draft: &Draft, table: Table, end: Node) -> Draft {
        let mut draft = draft.clone();
        draft.replace_tree(table, self.leg(table, end));
        // Stores that line the other table's tree spread the wear of its ways home along it.
        let mut centre = draft.homes(table);
        centre.extend(Some(end).filter(|end| !centre.contains(end)));
        let zone = self.zone(draft.stored, &centre);
        zone.place(&mut draft, &[table.other()], &self.results, self.greed);
        draft
    }

    /// The nodes with the least estimates, no two of them neighbours.
    fn junctions(&mut self, stored: Stored) -> Vec<Node> {
        let (instance, step) = (self.instance, self.step);
        let workload = instance.workload(stored);
        let estimate = |node: Node| {
            let links = instance.network.links(node);
            let around: f64 = links.clone().map(|(next, cost)| step(node, next, cost)).sum();
            let elsewhere = 1.0 - (instance.memory(node) as f64 / workload.held as f64).min(1.0);
            let hops = elsewhere * workload.held as f64 / instance.query.memory as f64;
            let trees = workload.per_link * hops * around / links.len().max(1) as f64;
            let price = self.arrival(node) + trees / 2.0 + workload.results * self.results[node];
            Reverse((OrderedFloat(price), node))
        };
        let mut ranked: BinaryHeap<_> = instance.network.nodes().map(estimate).collect();
        let mut junctions: Vec<Node> = Vec::new();
        while let Some(Reverse((_, node))) = ranked.pop().filter(|_| junctions.len() < JUNCTIONS) {
            if !junctions.iter().any(|&other| instance.network.are_linked(node, other)) {
                junctions.push(node);
            }
        }
        junctions
    }

    /// The price of bringing both tables to a node.
    fn arrival(&mut self, node: Node) -> f64 {
        let legs = self.legs.iter_mut().zip(self.instance.query.sent());
        legs.map(|(legs, tuples)| tuples * legs.cost(node)).sum()
    }

    fn leg(&mut self, table: Table, end: Node) -> Tree {
        Tree::along(&self.legs[table.index()].path_to(end).expect("the network is connected"))
    }

    fn zone(&self, stored: Stored, centre: &[Node]) -> Zone<'a> {
        Zone::new(self.instance, centre, self.instance.query.workload(stored).held, self.step)
    }

    fn build(&mut self, stored: Stored, junction: Node, zone: &Zone, layout: Layout) -> Draft {
        let trees = Table::BOTH.map(|table| self.leg(table, junction));
        let price = self.arrival(junction);
        let mut draft = Draft { stored, trees, stores: Default::default(), price };
        let mut place =
            |tables: &[Table]| zone.place(&mut draft, tables, &self.results, self.greed);
        match layout {
            Layout::Shared => place(&Table::BOTH),
            Layout::Split(first) => {
                [first, first.other()].into_iter().for_each(|table| place(&[table]))
            }
        }
        draft
    }
}
