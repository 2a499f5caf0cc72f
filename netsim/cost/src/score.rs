use joinbench_model::{Class, Instance, Node, Placement, PlacementError, Table};
use joinbench_routing::{HopTables, Router};

/// Eq. 1 term by term, in tuple-hops:
///
/// ```text
/// cost = N_R·h(R, entry_r) + N_S·h(S, entry_s) + c·(|P| − 1) + J·mean over p in P of h(p, Q)
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// Routing R, and S, to its entry.
    pub routes: [f64; 2],
    /// Crossing the region's spanning tree.
    pub spread: f64,
    /// Routing the results to the sink.
    pub results: f64,
}

impl Score {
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
    let mean_hops = |starts: &[Node], end: Node| {
        router.to(end).mean_hops(starts).expect("an instance's network is connected")
    };
    let to_sink = mean_hops(placement.region(), instance.sink);
    Ok(combine(
        instance,
        placement,
        |table, entry| mean_hops(instance.sources(table), entry),
        to_sink,
    ))
}

/// The same score from hop tables, for a placement known to be valid. It takes O(|P|).
pub fn score_with_tables(instance: &Instance, tables: &HopTables, placement: &Placement) -> Score {
    let region = placement.region();
    let total: u64 = region.iter().map(|&node| u64::from(tables.to_sink[node])).sum();
    let to_entry = |table: Table, entry: Node| tables.from_table[table.index()][entry];
    combine(instance, placement, to_entry, total as f64 / region.len() as f64)
}

fn combine(
    instance: &Instance,
    placement: &Placement,
    to_entry: impl Fn(Table, Node) -> f64,
    to_sink: f64,
) -> Score {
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
        spread: per_link * (placement.region().len() - 1) as f64,
        results: workload.results * to_sink,
    }
}

/// One table's share of c. A stored static table goes half way on average, or nowhere if in place.
pub(crate) fn crossing_tuples(instance: &Instance, placement: &Placement, table: Table) -> f64 {
    let tuples = instance.query.tuples[table.index()] as f64;
    if placement.stored().holds(table.other()) {
        tuples
    } else if placement.class() == Class::InPlace(table) {
        0.0
    } else {
        tuples / 2.0
    }
}
