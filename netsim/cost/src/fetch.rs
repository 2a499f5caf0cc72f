//! The second step of a semi-join, which is the same for every plan.

use joinbench_model::{Instance, Message, Node, RouteFinder, Table};
use joinbench_routing::Router;

use crate::score::CONNECTED;

/// What the sink pays to ask once for each tuple that has a match, and to get it from its source.
/// It is zero unless keys are shipped. With M_T such tuples of table T, it is
///
/// ```text
/// Σ over T of M_T·(weight(request)·h(Q, T) + weight(tuple of T)·h(T, Q))
/// ```
pub fn fetch(instance: &Instance, router: &Router) -> f64 {
    let (fetched, sizes) = (instance.query.fetched(), &instance.query.sizes);
    let of_table = |table: Table| {
        let outward = router.mean_costs(&[instance.sink], instance.sources(table));
        let shares = instance.source_shares(table).map(|(_, share)| share);
        let outward: f64 = shares.zip(outward).map(|(share, cost)| share * cost).sum();
        let back = router.to(instance.sink).table_cost(instance, table).expect(CONNECTED);
        let [request, answer] =
            [Message::Request, Message::Answer(table)].map(|sent| sizes.of(sent));
        fetched[table.index()] * (request.weight * outward + answer.weight * back)
    };
    let tables = Table::BOTH.into_iter().filter(|table| fetched[table.index()] > 0.0);
    tables.map(of_table).fold(0.0, |sum, cost| sum + cost)
}

/// Tells `cross([from, to], tuples)` of each link that the [`fetch`] of a round crosses if nothing
/// is lost. Requests and answers count by their weights.
pub fn fetch_load(instance: &Instance, router: &Router, mut cross: impl FnMut([Node; 2], f64)) {
    let (fetched, sizes) = (instance.query.fetched(), &instance.query.sizes);
    for table in Table::BOTH.into_iter().filter(|table| fetched[table.index()] > 0.0) {
        let mut to_sink = router.to(instance.sink);
        for (source, share) in instance.source_shares(table) {
            let request = (Message::Request, router.path(instance.sink, source));
            for (message, path) in [request, (Message::Answer(table), to_sink.path(source))] {
                let tuples = share * fetched[table.index()] * sizes.of(message).weight;
                path.expect(CONNECTED).windows(2).for_each(|hop| cross([hop[0], hop[1]], tuples));
            }
        }
    }
}
