//! Lower bounds that remove sizes, anchors and nodes before any program is built.
//!
//! For any `floor` λ, a region P of k nodes, all from a set A, has
//!
//! ```text
//! Σ_P level(v)  ≥  k·λ  +  Σ_P max(level(v) − λ, 0)  −  Σ_A max(λ − level(v), 0)
//! ```
//!
//! The middle sum has no negative terms, so the cheapest tree of [`Walks`] bounds it, entries
//! included. The last sum is the *rebate*. Nothing here assumes shortest-path routing.

use std::collections::{HashMap, HashSet};

use joinbench_model::{Node, Table};
use joinbench_planner::{Problem, Search};

use crate::costs::{Costs, rank, ranked};
use crate::patch::Patch;
use crate::walks::{Walks, allow_fewer, lower_by_meetings};

/// Each floor gives a valid bound, so trying only a few is safe.
const MAX_FLOORS: usize = 5;

/// Every workload and size, with a bound that ignores connectivity.
pub(crate) fn sizes(problem: &Problem) -> Vec<(Costs<'_>, f64)> {
    let order = ranked(problem);
    let mut sizes = Vec::new();
    for workload in problem.instance.workloads() {
        let any = Costs { problem, workload, size: 1 };
        let routes = Table::BOTH.map(|table| least(order.iter().map(|&at| any.entry(table, at))));
        let mut levels = 0.0;
        for (&node, size) in order.iter().zip(1..) {
            let costs = Costs { size, ..any };
            levels += costs.level(node);
            if size >= workload.least_size {
                let results = costs.hop_price() * levels;
                sizes.push((costs, routes[0] + routes[1] + costs.spread() + results));
            }
        }
    }
    sizes
}

/// The anchors of the regions that might cost less than `cutoff`, each with a bound.
pub(crate) fn anchors(costs: Costs, cutoff: f64, search: &Search) -> Option<Vec<(Node, f64)>> {
    let patch = Patch::around(costs.network(), costs.problem.instance.sink, usize::MAX, |_| true);
    let levels = patch.map(|node| costs.level(node));
    let mut order: Vec<usize> = (0..patch.len()).collect();
    order.sort_unstable_by_key(|&slot| rank(costs.problem, patch.nodes[slot]));
    let mut bounds = vec![0.0_f64; patch.len()];
    for floor in floors(&levels, costs.size) {
        let prices = excess(costs, &levels, floor);
        let walks = Walks { patch: &patch, prices: &prices, size: costs.size, search };
        let [r, s] = Table::BOTH.map(|table| walks.arm(patch.map(|at| costs.entry(table, at))));
        let trees = walks.fork(&r?, &s?)?;
        search.count(1);
        // No node of a region comes before its anchor, so none costs less or earns an earlier rebate.
        let mut rebate = 0.0;
        for &slot in order.iter().rev() {
            rebate += (floor - levels[slot]).max(0.0);
            let padded =
                |count: usize| trees[count][slot] + (costs.size - count) as f64 * prices[slot];
            let bound = base(costs, floor, rebate) + least((0..costs.size).map(padded));
            bounds[slot] = bounds[slot].max(bound);
        }
        if bounds.iter().all(|&bound| bound >= cutoff) {
            break;
        }
    }
    Some(patch.nodes.into_iter().zip(bounds).filter(|&(_, bound)| bound < cutoff).collect())
}

/// The nodes of the regions with this anchor that might cost less than `cutoff`. Each comes with a
/// bound on every such region that contains it, and the least bounds come first.
pub(crate) fn members(
    costs: Costs,
    anchor: Node,
    cutoff: f64,
    search: &Search,
) -> Option<Vec<(Node, f64)>> {
    let follows = |node: Node| rank(costs.problem, node) > rank(costs.problem, anchor);
    let mut patch = Patch::around(costs.network(), anchor, costs.size - 1, follows);
    let mut bounds = HashMap::<Node, f64>::new();
    for floor in floors(&patch.map(|node| costs.level(node)), costs.size) {
        let mut kept = HashSet::new();
        for (&node, bound) in patch.nodes.iter().zip(bounds_through(costs, &patch, floor, search)?)
        {
            let best = bounds.entry(node).or_default();
            *best = best.max(bound);
            if *best < cutoff {
                kept.insert(node);
            }
        }
        patch = Patch::around(costs.network(), anchor, costs.size - 1, |node| kept.contains(&node));
        if !kept.contains(&anchor) || patch.len() < costs.size {
            return Some(Vec::new());
        }
    }
    // Every region contains the anchor, so its bound holds for them all.
    let bound = |&node: &Node| Some((node, bounds.get(&node)?.max(*bounds.get(&anchor)?)));
    let mut members: Vec<(Node, f64)> = patch.nodes.iter().filter_map(bound).collect();
    members.sort_by(|a, b| a.1.total_cmp(&b.1));
    Some(members)
}

/// For each slot, a bound on the regions inside the patch that contain it and slot 0.
fn bounds_through(costs: Costs, patch: &Patch, floor: f64, search: &Search) -> Option<Vec<f64>> {
    let levels = patch.map(|node| costs.level(node));
    let prices = excess(costs, &levels, floor);
    let walks = Walks { patch, prices: &prices, size: costs.size, search };
    let [r, s] = Table::BOTH.map(|table| walks.arm(patch.map(|node| costs.entry(table, node))));
    let from_anchor = patch.map(|node| if node == patch.nodes[0] { 0.0 } else { f64::INFINITY });
    let arms = [walks.arm(from_anchor)?, r?, s?];

    // A node lies on one of the three arms, or beside a tree that leaves room for it.
    let mut through = vec![f64::INFINITY; patch.len()];
    let mut beside = f64::INFINITY;
    for arm in 0..3 {
        let mut others = walks.fork(&arms[(arm + 1) % 3], &arms[(arm + 2) % 3])?;
        allow_fewer(&mut others);
        lower_by_meetings(&mut through, &arms[arm], &others, costs.size - 1);
        if arm == 0 && costs.size > 1 {
            beside = others[costs.size - 2][0] + prices[0];
        }
    }
    search.count(1);
    let rebate = levels.iter().map(|level| (floor - level).max(0.0)).sum();
    let base = base(costs, floor, rebate);
    let bound = |slot: usize| {
        let others = if slot == 0 { through[0] } else { through[slot].min(beside) };
        base + others + prices[slot]
    };
    Some((0..patch.len()).map(bound).collect())
}

/// Floors spread from the least level to that of the `size`-th lowest node, ascending.
pub(crate) fn floors(levels: &[f64], size: usize) -> Vec<f64> {
    let mut lowest = levels.to_vec();
    lowest.sort_by(f64::total_cmp);
    lowest.truncate(size);
    lowest.dedup();
    let pick = |step: usize| lowest[step * (lowest.len() - 1) / (MAX_FLOORS - 1)];
    let mut floors: Vec<f64> = (0..MAX_FLOORS).map(pick).collect();
    floors.dedup();
    floors
}

pub(crate) fn excess(costs: Costs, levels: &[f64], floor: f64) -> Vec<f64> {
    levels.iter().map(|level| costs.hop_price() * (level - floor).max(0.0)).collect()
}

fn base(costs: Costs, floor: f64, rebate: f64) -> f64 {
    costs.spread() + costs.hop_price() * (costs.size as f64 * floor - rebate)
}

pub(crate) fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}
