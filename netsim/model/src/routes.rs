use crate::{Instance, Node, Table};

/// What laying out a plan needs to know of the routing. A `Router` provides it.
pub trait RouteFinder {
    /// The nodes that a tuple visits, both ends included, or `None` if it cannot arrive.
    fn path(&self, from: Node, to: Node) -> Option<Vec<Node>>;

    /// For each of `targets`, the mean cost of the routes to it from `sources`, which must all
    /// reach it.
    fn mean_costs(&self, sources: &[Node], targets: &[Node]) -> Vec<f64>;

    /// h(T, v) for each of `targets`: the mean cost of the routes to it from a table's sources,
    /// each of which counts by its share of the tuples.
    fn table_costs(&self, instance: &Instance, table: Table, targets: &[Node]) -> Vec<f64> {
        let mut means = vec![0.0; targets.len()];
        for (source, share) in instance.source_shares(table) {
            let costs = self.mean_costs(&[source], targets);
            means.iter_mut().zip(costs).for_each(|(mean, cost)| *mean += share * cost);
        }
        means
    }
}
