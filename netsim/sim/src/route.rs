//! The links that a tuple crosses.

use joinbench_model::{Network, Node};

/// One link, in the direction of travel.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) cost: f32,
}

impl Hop {
    pub(crate) fn new(network: &Network, from: Node, to: Node) -> Hop {
        let cost = match network.has_unit_costs() {
            true => 1.0,
            false => network.link_cost(from, to).expect("tuples cross only links") as f32,
        };
        Hop { from: from as u32, to: to as u32, cost }
    }
}

/// The nodes from one node to another, both included. The default is no route at all.
#[derive(Clone, Default)]
pub(crate) struct Route {
    nodes: Vec<u32>,
    /// The cost of each link. The list is empty if every link of the network costs 1.
    costs: Vec<f32>,
}

impl Route {
    pub(crate) fn new(network: &Network, path: &[Node]) -> Route {
        let links = if network.has_unit_costs() { &[] } else { path };
        Route {
            nodes: path.iter().map(|&node| node as u32).collect(),
            costs: links.windows(2).map(|link| Hop::new(network, link[0], link[1]).cost).collect(),
        }
    }

    /// The route of a tuple that stays where it is.
    pub(crate) fn at(node: Node) -> Route {
        Route { nodes: vec![node as u32], costs: Vec::new() }
    }

    #[inline]
    pub(crate) fn exists(&self) -> bool {
        !self.nodes.is_empty()
    }

    #[inline]
    pub(crate) fn nodes(&self) -> &[u32] {
        &self.nodes
    }

    #[inline]
    pub(crate) fn hops(&self) -> impl Iterator<Item = Hop> {
        self.nodes.windows(2).enumerate().map(|(index, link)| Hop {
            from: link[0],
            to: link[1],
            cost: self.costs.get(index).copied().unwrap_or(1.0),
        })
    }

    /// The expected transmissions of one frame.
    pub(crate) fn cost(&self) -> f64 {
        self.hops().map(|hop| f64::from(hop.cost)).sum()
    }
}
