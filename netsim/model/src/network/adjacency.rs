//! Links in compressed rows.

use std::ops::Range;

use crate::Node;

/// Both ends of a link, and its cost. Costs are multiples of 1/128, which an `f32` holds exactly.
pub(super) type Edge = (u32, u32, f32);

#[derive(Clone, Debug)]
pub(super) struct Adjacency {
    /// The neighbours of node v are `targets[offsets[v]..offsets[v + 1]]`, ascending.
    pub(super) offsets: Vec<u32>,
    pub(super) targets: Vec<u32>,
    /// One for each target, or empty if every link costs 1.
    pub(super) costs: Vec<f32>,
}

impl Adjacency {
    /// Each edge lists its earlier end first. Of a repeated one, the cheapest counts.
    pub(super) fn new(nodes: usize, mut edges: Vec<Edge>) -> Adjacency {
        edges.sort_unstable_by(|x, y| (x.0, x.1).cmp(&(y.0, y.1)).then(x.2.total_cmp(&y.2)));
        edges.dedup_by_key(|&mut (a, b, _)| (a, b));
        let mut offsets = vec![0; nodes + 1];
        edges.iter().flat_map(|&(a, b, _)| [a, b]).for_each(|end| offsets[end as usize + 1] += 1);
        (1..=nodes).for_each(|node| offsets[node] += offsets[node - 1]);
        let (mut targets, mut costs) = (vec![0; 2 * edges.len()], vec![0.0; 2 * edges.len()]);
        let mut free = offsets.clone();
        // In this order each row fills ascending: first its earlier neighbours, then its later ones.
        for (from, to, cost) in edges.iter().flat_map(|&(a, b, cost)| [(a, b, cost), (b, a, cost)])
        {
            let slot = &mut free[from as usize];
            (targets[*slot as usize], costs[*slot as usize]) = (to, cost);
            *slot += 1;
        }
        if costs.iter().all(|&cost| cost == 1.0) {
            costs = Vec::new();
        }
        Adjacency { offsets, targets, costs }
    }

    #[inline]
    pub(super) fn row(&self, node: Node) -> Range<usize> {
        self.offsets[node] as usize..self.offsets[node + 1] as usize
    }

    #[inline]
    pub(super) fn cost(&self, slot: usize) -> f64 {
        self.costs.get(slot).map_or(1.0, |&cost| cost.into())
    }

    /// The links among `kept`, which must ascend, with node `kept[i]` numbered i.
    pub(super) fn among(&self, kept: &[Node]) -> Adjacency {
        let mut renumbered = vec![None; self.offsets.len() - 1];
        kept.iter().enumerate().for_each(|(new, &old)| renumbered[old] = Some(new as u32));
        let (mut offsets, mut targets, mut costs) = (vec![0], Vec::new(), Vec::new());
        for &node in kept {
            for slot in self.row(node) {
                if let Some(target) = renumbered[self.targets[slot] as Node] {
                    targets.push(target);
                    costs.extend(self.costs.get(slot));
                }
            }
            offsets.push(targets.len() as u32);
        }
        Adjacency { offsets, targets, costs }
    }
}
