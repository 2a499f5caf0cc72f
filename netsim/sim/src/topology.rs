use joinbench_model::{Instance, Node};
use joinbench_routing::Router;

/// The nodes that can reach the sink, with routes among them.
///
/// After failures its instance numbers the nodes afresh. Everything else in the simulator keeps
/// the numbers of the intact network.
#[derive(Clone, Copy)]
pub(crate) struct Topology<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) router: &'a Router,
    /// The intact network's number for each node, or `None` if this is the intact network.
    pub(crate) kept: Option<&'a [Node]>,
}

impl<'a> Topology<'a> {
    pub(crate) fn original(&self, local: Node) -> Node {
        self.kept.map_or(local, |kept| kept[local])
    }

    /// `None` for a node that is dead or cut off.
    pub(crate) fn local(&self, original: Node) -> Option<Node> {
        self.kept.map_or(Some(original), |kept| kept.binary_search(&original).ok())
    }

    /// Finds the nodes on the way from any node to `end`, both included.
    /// The way is empty if there is none.
    pub(crate) fn ways_to(self, end: Node) -> impl FnMut(Node) -> Vec<u32> + 'a {
        let mut routes = self.local(end).map(|end| self.router.to(end));
        move |start| {
            let path = routes.as_mut().zip(self.local(start)).and_then(|(to, from)| to.path(from));
            path.into_iter().flatten().map(|node| self.original(node) as u32).collect()
        }
    }
}
