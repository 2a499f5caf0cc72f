use joinbench_model::{Class, Instance, Node, Placement, PlacementError, Table};
use joinbench_routing::{HopTables, Router};

pub(crate) const CONNECTED: &str = "an instance's network is connected";

/// Eq. 1 term by term, in tuple-hops:
///
/// ```text
/// cost = N_R·h(R, entry_r) + N_S·h(S, entry_s) + c·tree(P) + J·mean over p in P of h(p, Q)
/// ```
///
/// tree(P) is the cost of a minimum spanning tree, which is |P| − 1 on a unit disk. The mean is
/// weighted by memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// Routing R, and S, to its entry.
    pub routes: [f64; 2],
    /// Crossing the region's spanning tree, or an open plan's trees and the ways to its homes.
    pub spread: f64,
    /// Routing the results to the sink.
    pub results: f64,
}

impl Score {
    /// The sum of the terms. A semi-join also pays the [`fetch`](crate::fetch), whatever its plan.
    pub fn total(&self) -> f64 {
        self.routes[0] + self.routes[1] + self.spread + self.results
    }
}

/// Validates a placement and scores it by routing afresh, trusting no planner's tables.
pub fn score(
    instance: &Instance,
    router: &Router,
    placement: &Placement,
) -> Result<Score, PlacementError> {
    placement.validate(instance)?;
    let to_entry = |table, entry| router.to(entry).table_cost(instance, table).expect(CONNECTED);
    let mut to_sink = router.to(instance.sink);
    Ok(combine(instance, placement, to_entry, |node| to_sink.cost(node).expect(CONNECTED)))
}

/// The same score from hop tables, for a placement known to be valid. It takes O(|P|) where every
/// link costs 1.
pub fn score_with_tables(instance: &Instance, tables: &HopTables, placement: &Placement) -> Score {
    let to_entry = |table: Table, entry: Node| tables.from_table[table.index()][entry];
    combine(instance, placement, to_entry, |node| tables.cost_to_sink[node])
}

fn combine(
    instance: &Instance,
    placement: &Placement,
    to_entry: impl Fn(Table, Node) -> f64,
    mut to_sink: impl FnMut(Node) -> f64,
) -> Score {
    let (network, region) = (&instance.network, placement.region());
    let tree = match network.has_unit_costs() {
        true => (region.len() - 1) as f64,
        false => network.spanning_tree(region).iter().fold(0.0, |sum, link| sum + link.cost),
    };
    let is_weighted = network.has_resources() && placement.class() != Class::BaseStation;
    let (mut weights, mut weighted) = (0.0, 0.0);
    for &node in region {
        let weight = if is_weighted { instance.memory(node) as f64 } else { 1.0 };
        (weights, weighted) = (weights + weight, weighted + weight * to_sink(node));
    }
    let workload = instance.query.workload(placement.stored());
    let route = |table: Table| {
        placement
            .entry(table)
            .map_or(0.0, |entry| workload.tuples[table.index()] * to_entry(table, entry))
    };
    let per_link: f64 =
        Table::BOTH.map(|table| crossing_tuples(instance, placement, table)).iter().sum();
    Score {
        routes: Table::BOTH.map(route),
        spread: per_link * tree,
        results: workload.results * (weighted / weights),
    }
}

/// One table's share of c. A stored static table goes half way on average, or nowhere if in place.
fn crossing_tuples(instance: &Instance, placement: &Placement, table: Table) -> f64 {
    let tuples = instance.query.sent()[table.index()];
    if placement.stored().holds(table.other()) {
        tuples
    } else if placement.class() == Class::InPlace(table) {
        0.0
    } else {
        tuples / 2.0
    }
}
