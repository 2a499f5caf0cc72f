use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use joinbench_model::{Network, Node};
use ordered_float::OrderedFloat;

/// A connected set of nodes that takes in the cheapest wanted node, again and again, with any
/// relays that it needs to reach it.
pub struct Growth<'a, Price> {
    network: &'a Network,
    price: Price,
    nodes: Vec<Node>,
    members: HashSet<Node>,
    /// The unwanted nodes that the search has passed, each with the node before it.
    relays: HashMap<Node, Node>,
    frontier: BinaryHeap<Reverse<Offer>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    price: OrderedFloat<f64>,
    node: Node,
    from: Node,
    way: OrderedFloat<f64>,
}

impl<'a, Price: Fn(Node, f64) -> f64> Growth<'a, Price> {
    /// `start` must be connected. `price` takes a node and the cost of the links to it from the set.
    pub fn new(network: &'a Network, start: &[Node], price: Price) -> Self {
        let (nodes, members, relays, frontier) = Default::default();
        let mut growth = Growth { network, price, nodes, members, relays, frontier };
        start.iter().for_each(|&node| growth.admit(node));
        growth
    }

    /// The region's nodes, in the order that they were taken in.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Takes in one wanted node, if any is left, and gives it and then its relays.
    pub fn grow(&mut self, is_wanted: impl Fn(Node) -> bool) -> Option<&[Node]> {
        // A node that was passed over may be wanted by now, so a search that runs dry starts anew.
        let (node, mut from) = self.seek(&is_wanted).or_else(|| {
            self.relays.clear();
            self.nodes.clone().into_iter().for_each(|node| self.offer_neighbours(node, 0.0));
            self.seek(&is_wanted)
        })?;
        let before = self.nodes.len();
        self.admit(node);
        while !self.members.contains(&from) {
            self.admit(from);
            from = self.relays[&from];
        }
        Some(&self.nodes[before..])
    }

    /// The next wanted node, and the node before it.
    fn seek(&mut self, is_wanted: impl Fn(Node) -> bool) -> Option<(Node, Node)> {
        loop {
            let Reverse(Offer { node, from, way, .. }) = self.frontier.pop()?;
            if self.is_passed(node) {
                continue;
            } else if is_wanted(node) {
                return Some((node, from));
            }
            self.relays.insert(node, from);
            self.offer_neighbours(node, way.0);
        }
    }

    fn is_passed(&self, node: Node) -> bool {
        self.members.contains(&node) || self.relays.contains_key(&node)
    }

    fn admit(&mut self, node: Node) {
        if self.members.insert(node) {
            self.nodes.push(node);
            self.offer_neighbours(node, 0.0);
        }
    }

    fn offer_neighbours(&mut self, from: Node, way: f64) {
        for (node, link) in self.network.links(from) {
            if !self.is_passed(node) {
                let [price, way] = [(self.price)(node, way + link), way + link].map(OrderedFloat);
                self.frontier.push(Reverse(Offer { price, node, from, way }));
            }
        }
    }
}
