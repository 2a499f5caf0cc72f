//! The links inside a region, as nodes are dropped from it.

use joinbench_model::{Network, Node};

/// Marks a node that is not in the region.
pub(crate) const OUTSIDE: u32 = u32::MAX;

/// Nodes are known by their *place* in `nodes`.
pub(crate) struct Subgraph {
    pub(crate) nodes: Vec<Node>,
    is_dropped: Vec<bool>,
    offsets: Vec<usize>,
    links: Vec<(usize, f64)>,
    /// Each link once, cheapest first. `None` if every link costs 1.
    by_cost: Option<Vec<(f64, [usize; 2])>>,
}

impl Subgraph {
    /// `places` is scratch space: [`OUTSIDE`] for each node of the network, before and after.
    pub(crate) fn new(network: &Network, nodes: Vec<Node>, places: &mut [u32]) -> Subgraph {
        nodes.iter().zip(0..).for_each(|(&node, place)| places[node] = place);
        let (mut offsets, mut links) = (vec![0], Vec::new());
        for &node in &nodes {
            let inside = network.links(node).filter(|&(other, _)| places[other] != OUTSIDE);
            links.extend(inside.map(|(other, cost)| (places[other] as usize, cost)));
            offsets.push(links.len());
        }
        nodes.iter().for_each(|&node| places[node] = OUTSIDE);
        let by_cost = (!network.has_unit_costs()).then(|| {
            let mut all = Vec::with_capacity(links.len() / 2);
            for (a, row) in offsets.windows(2).enumerate() {
                let later = links[row[0]..row[1]].iter().filter(|&&(b, _)| a < b);
                all.extend(later.map(|&(b, cost)| (cost, [a, b])));
            }
            all.sort_unstable_by(|x, y| x.0.total_cmp(&y.0));
            all
        });
        Subgraph { is_dropped: vec![false; nodes.len()], nodes, offsets, links, by_cost }
    }

    pub(crate) fn drop_node(&mut self, place: usize) {
        self.is_dropped[place] = true;
    }

    /// The places that are left.
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.nodes.len()).filter(|&place| !self.is_dropped[place])
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = Node> + Clone + '_ {
        self.places().map(|place| self.nodes[place])
    }

    pub(crate) fn links(&self, place: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let row = &self.links[self.offsets[place]..self.offsets[place + 1]];
        row.iter().copied().filter(|&(other, _)| !self.is_dropped[other])
    }

    /// The cost of a minimum spanning tree, by Kruskal's method. What is left must be connected.
    pub(crate) fn tree(&self, without: Option<usize>) -> f64 {
        let Some(by_cost) = &self.by_cost else {
            return (self.places().count() - 1 - usize::from(without.is_some())) as f64;
        };
        let is_there = |&end: &usize| !self.is_dropped[end] && Some(end) != without;
        let (mut parents, mut total) = (Vec::from_iter(0..self.nodes.len()), 0.0);
        for (cost, ends) in by_cost.iter().filter(|(_, ends)| ends.iter().all(is_there)) {
            let [a, b] = ends.map(|mut at| {
                while parents[at] != at {
                    parents[at] = parents[parents[at]];
                    at = parents[at];
                }
                at
            });
            if a != b {
                (parents[a], total) = (b, total + cost);
            }
        }
        total
    }

    /// Which nodes the region would fall apart without, by Hopcroft and Tarjan's low points.
    pub(crate) fn cut_nodes(&self) -> Vec<bool> {
        let mut is_cut = vec![false; self.nodes.len()];
        let Some(root) = self.places().next() else { return is_cut };
        let (mut order, mut low) = (vec![0; self.nodes.len()], vec![0; self.nodes.len()]);
        let (mut visited, mut root_children) = (1, 0);
        (order[root], low[root]) = (1, 1);
        let mut stack = vec![(root, self.links(root))];
        while let Some((place, onward)) = stack.last_mut() {
            let place = *place;
            match onward.next() {
                Some((next, _)) if order[next] == 0 => {
                    visited += 1;
                    (order[next], low[next]) = (visited, visited);
                    stack.push((next, self.links(next)));
                }
                Some((seen, _)) => low[place] = low[place].min(order[seen]),
                None => {
                    stack.pop();
                    let Some(&(parent, _)) = stack.last() else { break };
                    low[parent] = low[parent].min(low[place]);
                    is_cut[parent] |= low[place] >= order[parent];
                    root_children += usize::from(parent == root);
                }
            }
        }
        is_cut[root] = root_children > 1;
        is_cut
    }
}
