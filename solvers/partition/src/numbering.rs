//! The network with its nodes in the order of their ids.
//!
//! Searches break their ties by the nodes' numbers, which follow the rows of a file. Where keys are
//! whole, one tie can change a plan's cost by much. Planning on this numbering makes the plan the
//! same for every order of the rows, as long as the routes cost the same.

use std::borrow::Cow;

use joinbench_model::{Deployment, Link, Network, Node};
use joinbench_routing::HopTables;

pub(crate) struct ById<'a> {
    /// Only its links and their costs are sure to be kept.
    pub network: Cow<'a, Network>,
    /// For each node of that network, its number in the original one.
    pub original: Vec<Node>,
}

impl<'a> ById<'a> {
    pub fn new(network: &'a Network) -> Self {
        let mut original: Vec<Node> = network.nodes().collect();
        // Shorter ids come first, so that nodes numbered 0, 1, 2, … need no copy.
        original.sort_by_key(|&node| (network.id(node).len(), network.id(node)));
        if original.is_sorted() {
            return ById { network: Cow::Borrowed(network), original };
        }
        let mut numbers = vec![0; original.len()];
        original.iter().enumerate().for_each(|(number, &node)| numbers[node] = number);
        let renumbered = |link: Link| Link::new(link.ends.map(|end| numbers[end]), link.cost);
        let mut nodes = Deployment::unplaced(vec![String::new(); original.len()]);
        nodes.links = Some(network.all_links().map(renumbered).collect());
        let network = Network::measured(nodes, f64::INFINITY).expect("these are a network's links");
        ById { network: Cow::Owned(network), original }
    }

    /// The original network's hop tables, in the new order.
    pub fn hop_tables(&self, hops: &HopTables) -> HopTables {
        let mut renumbered = hops.clone();
        renumbered.from_table = hops.from_table.each_ref().map(|costs| self.reorder(costs));
        renumbered.to_sink = self.reorder(&hops.to_sink);
        renumbered.cost_to_sink = self.reorder(&hops.cost_to_sink);
        renumbered
    }

    /// A value for each of the original nodes, in the new order.
    pub fn reorder<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.original.iter().map(|&node| values[node]).collect()
    }
}
