//! Lower bounds that remove anchors and nodes before any program is built.
//!
//! Each adds the cheapest tree of [`Walks`] to the base of a [`Lagrangian`], less its rebates.

use std::collections::{HashMap, HashSet};

use joinbench_model::{Node, Table};
use joinbench_planner::{Search, lesser};

use crate::costs::{Costs, rank};
use crate::lagrangian::Lagrangian;
use crate::patch::Patch;
use crate::walks::{Walks, allow_fewer, lower_by_meetings};

/// The anchors of the regions that might cost less than `cutoff`, each with a bound.
pub(crate) fn anchors(costs: Costs, cutoff: f64, search: &Search) -> Option<Vec<(Node, f64)>> {
    let patch = Patch::around(costs.network(), costs.problem.instance.sink, usize::MAX, |_| true);
    let mut order: Vec<usize> =
        (0..patch.len()).filter(|&at| costs.admits(patch.nodes[at])).collect();
    order.sort_unstable_by_key(|&slot| rank(costs.problem, patch.nodes[slot]));
    let admitted: Vec<Node> = order.iter().map(|&slot| patch.nodes[slot]).collect();
    let trees = |price: &dyn Fn(Node) -> f64| {
        let prices = patch.map(|node| if costs.admits(node) { price(node) } else { f64::INFINITY });
        let walks = Walks { costs, patch: &patch, prices: &prices, search };
        let [r, s] = Table::BOTH.map(|table| walks.leg(table));
        walks.fork(&r?, &s?)
    };

    // No result leaves from a lower level than the anchor's.
    let mut bounds = patch.map(|node| costs.spread() + costs.workload.results * costs.level(node));
    if costs.rooms.is_some() {
        let free = trees(&|_| 0.0)?;
        (0..patch.len()).for_each(|slot| bounds[slot] += least(free.iter().map(|row| row[slot])));
    }
    for choice in Lagrangian::choices(costs, &admitted) {
        if order.iter().all(|&slot| bounds[slot] >= cutoff) {
            break;
        }
        let trees = trees(&|node| choice.price(node))?;
        // No node of a region comes before its anchor, so only later ones pad it or earn a rebate.
        let (mut rebates, mut cheapest) = (0.0, f64::INFINITY);
        for (&slot, &node) in order.iter().zip(&admitted).rev() {
            (rebates, cheapest) =
                (rebates + choice.rebate(node), lesser(cheapest, choice.price(node)));
            let padded =
                |count: usize| trees[count][slot] + (costs.size - 1 - count) as f64 * cheapest;
            let bound =
                choice.base() - rebates + choice.price(node) + least((0..costs.size).map(padded));
            bounds[slot] = bounds[slot].max(bound);
        }
    }
    let bounded = patch.nodes.iter().copied().zip(bounds);
    Some(bounded.filter(|&(node, bound)| bound < cutoff && costs.admits(node)).collect())
}

/// The nodes of the regions with this anchor that might cost less than `cutoff`. Each comes with a
/// bound on every such region that contains it, and the least bounds come first.
pub(crate) fn members(
    costs: Costs,
    anchor: Node,
    cutoff: f64,
    search: &Search,
) -> Option<Vec<(Node, f64)>> {
    let follows =
        |node| rank(costs.problem, node) > rank(costs.problem, anchor) && costs.admits(node);
    let mut patch = Patch::around(costs.network(), anchor, costs.size - 1, follows);
    let mut bounds = HashMap::<Node, f64>::new();
    for choice in Lagrangian::choices(costs, &patch.nodes) {
        let mut kept = HashSet::new();
        for (&node, bound) in patch.nodes.iter().zip(bounds_through(costs, &patch, choice, search)?)
        {
            let best = bounds.entry(node).or_default();
            *best = best.max(bound);
            if *best < cutoff {
                kept.insert(node);
            }
        }
        patch = Patch::around(costs.network(), anchor, costs.size - 1, |node| kept.contains(&node));
        if !kept.contains(&anchor) || !can_fill(costs, &patch) {
            return Some(Vec::new());
        }
    }
    // Every region contains the anchor, so its bound holds for them all.
    let bound = |&node: &Node| Some((node, bounds.get(&node)?.max(*bounds.get(&anchor)?)));
    let mut members: Vec<(Node, f64)> = patch.nodes.iter().filter_map(bound).collect();
    members.sort_by(|a, b| a.1.total_cmp(&b.1));
    Some(members)
}

/// Whether slot 0 and some others have the size and the room, connected or not.
pub(crate) fn can_fill(costs: Costs, patch: &Patch) -> bool {
    let has_room = |[least, most]: [f64; 2]| {
        let mut memories = patch.map(|node| costs.memory(node));
        let own = memories.swap_remove(0);
        memories.sort_by(f64::total_cmp);
        own + memories.iter().take(costs.size - 1).sum::<f64>() <= most
            && own + memories.iter().rev().take(costs.size - 1).sum::<f64>() >= least
    };
    patch.len() >= costs.size && costs.rooms.is_none_or(has_room)
}

/// For each slot, a bound on the regions inside the patch that contain it and slot 0.
fn bounds_through(
    costs: Costs,
    patch: &Patch,
    choice: Lagrangian,
    search: &Search,
) -> Option<Vec<f64>> {
    let prices = patch.map(|node| choice.price(node));
    let walks = Walks { costs, patch, prices: &prices, search };
    let [r, s] = Table::BOTH.map(|table| walks.leg(table));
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
    let base = choice.base() - patch.nodes.iter().map(|&node| choice.rebate(node)).sum::<f64>();
    let bound = |slot: usize| {
        // A node beside the tree hangs from a link of its own.
        let link = least(patch.links[slot].iter().map(|&(_, surcharge)| surcharge));
        let hanging = beside + costs.workload.per_link * link;
        let others = if slot == 0 { through[0] } else { lesser(through[slot], hanging) };
        base + others + prices[slot]
    };
    Some((0..patch.len()).map(bound).collect())
}

pub(crate) fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, lesser)
}
