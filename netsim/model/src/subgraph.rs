use crate::{Network, Node};

/// Some nodes of a network, and some of the links among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subgraph {
    nodes: Vec<Node>,
    /// For each place in `nodes`, the places of its neighbours in ascending order.
    neighbours: Vec<Vec<u32>>,
}

impl Subgraph {
    /// `nodes` must ascend. Links to other nodes are left out.
    pub fn new(nodes: Vec<Node>, links: &[[Node; 2]]) -> Subgraph {
        let mut neighbours = vec![Vec::new(); nodes.len()];
        for ends in links {
            if let [Ok(a), Ok(b)] = ends.map(|end| nodes.binary_search(&end)) {
                neighbours[a].push(b as u32);
                neighbours[b].push(a as u32);
            }
        }
        neighbours.iter_mut().for_each(|row| row.sort_unstable());
        Subgraph { nodes, neighbours }
    }

    /// `nodes`, which must ascend, with all the links among them.
    pub fn induced(network: &Network, nodes: &[Node]) -> Subgraph {
        let inside = |&node: &Node| {
            let places = network.neighbours(node).filter_map(|to| nodes.binary_search(&to).ok());
            places.map(|place| place as u32).collect()
        };
        Subgraph { nodes: nodes.to_vec(), neighbours: nodes.iter().map(inside).collect() }
    }

    /// The nodes in ascending order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The links of the breadth-first tree from `root`, as parent and child in the order of the
    /// search. It is empty if `root` is not among the nodes.
    pub fn tree_from(&self, root: Node) -> Vec<[Node; 2]> {
        let mut queue = Vec::from_iter(self.nodes.binary_search(&root));
        let mut is_reached = vec![false; self.nodes.len()];
        queue.iter().for_each(|&root| is_reached[root] = true);
        let (mut links, mut expanded) = (Vec::new(), 0);
        while let Some(&parent) = queue.get(expanded) {
            for child in self.neighbours[parent].iter().map(|&child| child as usize) {
                if !std::mem::replace(&mut is_reached[child], true) {
                    queue.push(child);
                    links.push([self.nodes[parent], self.nodes[child]]);
                }
            }
            expanded += 1;
        }
        links
    }
}
