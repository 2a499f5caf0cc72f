//! Where a table enters a shape that is laid out again.

use joinbench_layout::LiveNodes;
use joinbench_model::{Node, RouteFinder, Table};
use ordered_float::OrderedFloat;

use super::live::{Survivors, Topology};
use super::source_costs::SourceCosts;

impl LiveNodes for Topology<'_> {
    fn has(&self, node: Node) -> bool {
        Topology::has(self, node)
    }

    fn cheapest_entry(&self, table: Table, region: &[Node]) -> Option<Node> {
        if self.router.is_least_cost() {
            return self.least_cost_entry(table, region);
        }
        let survivors = self.survivors();
        let targets = region.iter().map(|&node| self.local(node)).collect::<Option<Vec<_>>>()?;
        let means =
            survivors.router.until(self.stop).table_costs(&survivors.instance, table, &targets);
        means.into_iter().map(OrderedFloat).zip(region).min().map(|(_, &node)| node)
    }
}

impl Topology<'_> {
    /// Routes to the nodes in order of a lower bound on their total cost, until none can be better.
    fn least_cost_entry(&self, table: Table, region: &[Node]) -> Option<Node> {
        let (sources, costs) = (self.intact.sources(table), &self.source_costs[table.index()]);
        if costs.borrow().credit == 0 {
            let Survivors { instance, router, originals } = self.survivors();
            let nodes = self.intact.network.node_count();
            costs.replace(SourceCosts::new(
                instance,
                &router.until(self.stop),
                originals,
                nodes,
                table,
            ));
        }
        let weights = self.intact.source_weights(table).map(|(_, weight)| weight as f64);
        let live: Vec<_> = weights.enumerate().filter(|&(at, _)| self.has(sources[at])).collect();
        let total = |routes: &[(_, f64)]| {
            live.iter().map(|&(at, weight)| weight * routes[at].1).sum::<f64>()
        };
        let mut bounds: Vec<_> = {
            let (costs, routes) = (costs.borrow(), self.routes.borrow());
            let least_total = costs.least_total(|source| self.has(source));
            let bound = |node| routes.known(table, node).map_or(0.0, total).max(least_total(node));
            region.iter().map(|&node| (OrderedFloat(bound(node)), node)).collect()
        };
        bounds.sort_unstable();
        let routed = |node| (OrderedFloat(total(&self.repaired_routes(table, node))), node);
        let mut best = routed(bounds.first()?.1);
        for &bound @ (_, node) in &bounds[1..] {
            if bound < best && !self.is_due() {
                best = best.min(routed(node));
                let credit = &mut costs.borrow_mut().credit;
                *credit = credit.saturating_sub(1);
            }
        }
        Some(best.1)
    }
}
