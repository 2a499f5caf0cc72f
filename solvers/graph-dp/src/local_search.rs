//! Improves a region by attaching a short path and dropping the nodes that it can best spare.

use std::collections::HashMap;

use joinbench_model::Node;
use joinbench_planner::Search;

use crate::candidate::{Candidate, cost};
use crate::terrain::Terrain;

/// The most nodes attached in one move. A path of several can cross a dear node to a cheap one.
const LONGEST_PATH: usize = 3;
/// The region's nodes that one search may visit in all, so that large regions stay quick.
const MAX_VISITS: u64 = 400_000;

pub(crate) fn improve(terrain: &Terrain<'_>, mut best: Candidate, search: &Search) -> Candidate {
    let mut visits = 0;
    loop {
        let mut moves =
            std::iter::once(Vec::new()).chain(attachable_paths(terrain, &best)).take_while(|_| {
                visits += best.nodes.len() as u64;
                visits <= MAX_VISITS && !search.is_out_of_time()
            });
        let Some(better) = moves.find_map(|path| attach_and_trim(terrain, &best, &path)) else {
            break;
        };
        best = better;
    }
    search.count(visits);
    best
}

/// For each node just outside the region, the path to it with the fewest hops to the sink.
/// Paths that cannot pay for themselves are left out, and shorter paths come first.
fn attachable_paths(terrain: &Terrain<'_>, region: &Candidate) -> Vec<Vec<Node>> {
    let (to_sink, from_table) = (&terrain.hops.to_sink, &terrain.hops.from_table);
    let dearest = region.nodes.iter().map(|&node| to_sink[node]).max().unwrap_or(0);
    let entries = from_table
        .each_ref()
        .map(|hops| region.nodes.iter().map(|&node| hops[node]).fold(f64::INFINITY, f64::min));
    let may_pay = |end: Node| {
        to_sink[end] < dearest || (0..2).any(|table| from_table[table][end] < entries[table])
    };

    let (mut all, mut layer) = (Vec::new(), vec![Vec::new()]);
    for _ in 0..LONGEST_PATH {
        let mut longer: Vec<(Node, u64, Vec<Node>)> = Vec::new();
        for path in &layer {
            let ends = path.last().map_or(region.nodes.as_slice(), std::slice::from_ref);
            let hops: u64 = path.iter().map(|&node| u64::from(to_sink[node])).sum();
            let onward = ends.iter().flat_map(|&end| terrain.network.neighbours(end));
            let fresh = onward
                .filter(|next| region.nodes.binary_search(next).is_err() && !path.contains(next));
            longer.extend(fresh.map(|next| (next, hops, [path.as_slice(), &[next]].concat())));
        }
        longer.sort();
        longer.dedup_by_key(|(end, ..)| *end);
        layer = longer.into_iter().map(|(.., path)| path).collect();
        all.extend(
            layer.iter().filter(|path| path.last().is_some_and(|&end| may_pay(end))).cloned(),
        );
    }
    all
}

/// The cheapest region met while trimming `region` plus `path`, if it is cheaper than `region`.
fn attach_and_trim(terrain: &Terrain<'_>, region: &Candidate, path: &[Node]) -> Option<Candidate> {
    let mut current =
        Candidate::new(terrain, &region.workload, [region.nodes.as_slice(), path].concat());
    let mut best = current.clone();
    let smallest = (region.nodes.len() - 1).max(region.workload.least_size);
    while current.nodes.len() > smallest {
        let Some(spare) = most_spare(terrain, &current, path.last().copied()) else { break };
        current.nodes.remove(spare);
        current = Candidate::new(terrain, &region.workload, current.nodes);
        if current.cost < best.cost {
            best = current.clone();
        }
    }
    (best.cost < region.cost * (1.0 - 1e-12)).then_some(best)
}

/// The position of the node, other than `kept`, whose loss leaves the cheapest connected region.
fn most_spare(terrain: &Terrain<'_>, region: &Candidate, kept: Option<Node>) -> Option<usize> {
    let (nodes, hops) = (&region.nodes, terrain.hops);
    let total: f64 = nodes.iter().map(|&node| f64::from(hops.to_sink[node])).sum();
    let two_least = hops.from_table.each_ref().map(|from_table| {
        let values = nodes.iter().map(|&node| from_table[node]);
        values.fold([f64::INFINITY; 2], |[first, second], value| {
            [first.min(value), second.min(first.max(value))]
        })
    });
    let cost_without = |node: Node| {
        let entries = [0, 1].map(|table| {
            two_least[table][usize::from(hops.from_table[table][node] == two_least[table][0])]
        });
        cost(&region.workload, entries, total - f64::from(hops.to_sink[node]), nodes.len() - 1)
    };
    let is_cut = cut_nodes(terrain, nodes);
    let spare = (0..nodes.len()).filter(|&index| !is_cut[index] && Some(nodes[index]) != kept);
    spare.min_by(|&a, &b| cost_without(nodes[a]).total_cmp(&cost_without(nodes[b])))
}

/// Which nodes the region would fall apart without, by Hopcroft and Tarjan's low points.
fn cut_nodes(terrain: &Terrain<'_>, nodes: &[Node]) -> Vec<bool> {
    let index_of: HashMap<Node, usize> = nodes.iter().copied().zip(0..).collect();
    let inside = |index: usize| {
        terrain.network.neighbours(nodes[index]).filter_map(|other| index_of.get(&other).copied())
    };
    let (mut order, mut low) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    let mut is_cut = vec![false; nodes.len()];
    let (mut visited, mut root_children) = (1, 0);
    (order[0], low[0]) = (1, 1);
    let mut stack = vec![(0, inside(0))];
    while let Some((index, onward)) = stack.last_mut() {
        let index = *index;
        match onward.next() {
            Some(next) if order[next] == 0 => {
                visited += 1;
                (order[next], low[next]) = (visited, visited);
                stack.push((next, inside(next)));
            }
            Some(seen) => low[index] = low[index].min(order[seen]),
            None => {
                stack.pop();
                let Some(&(parent, _)) = stack.last() else { break };
                low[parent] = low[parent].min(low[index]);
                is_cut[parent] |= low[index] >= order[parent];
                root_children += usize::from(parent == 0);
            }
        }
    }
    is_cut[0] = root_children > 1;
    is_cut
}
