use crate::Node;

/// What laying out a plan needs to know of the routing. A `Router` provides it.
pub trait RouteFinder {
    /// The nodes that a tuple visits, both ends included, or `None` if it cannot arrive.
    fn path(&self, from: Node, to: Node) -> Option<Vec<Node>>;

    /// For each of `targets`, the mean cost of the routes to it from `sources`, which must all
    /// reach it.
    fn mean_costs(&self, sources: &[Node], targets: &[Node]) -> Vec<f64>;
}
