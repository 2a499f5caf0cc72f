//! What it costs to carry the windows from one region to the next.

use std::collections::BTreeMap;

use joinbench_model::{Node, Placement};
use joinbench_planner::Problem;

use crate::wear::charge;

/// Adds the wear of one move, made as the simulator makes it: for each table, the nodes with tuples
/// to spare give to the nodes that lack some, both in ascending order.
pub(crate) fn charge_move(problem: &Problem, from: &Placement, to: &Placement, wear: &mut [f64]) {
    let [window_r, window_s] = problem.instance.query.windows;
    let mut parcels: BTreeMap<Node, Vec<(Node, u64)>> = BTreeMap::new();
    for slots in [0..window_r, window_r..window_r + window_s] {
        let quota = |placement: &Placement, node: Node| {
            let size = placement.region().len() as u64;
            placement.region().binary_search(&node).map_or(0, |place| {
                let dealt_before = |end: u64| end.saturating_sub(place as u64).div_ceil(size);
                dealt_before(slots.end) - dealt_before(slots.start)
            })
        };
        let excess = |own: &Placement, other: &Placement| -> Vec<(Node, u64)> {
            let spare = |&node: &Node| (node, quota(own, node).saturating_sub(quota(other, node)));
            own.region().iter().rev().map(spare).filter(|&(_, count)| count > 0).collect()
        };
        let (mut givers, mut takers) = (excess(from, to), excess(to, from));
        while let (Some((giver, spare)), Some((taker, lack))) = (givers.pop(), takers.pop()) {
            let count = spare.min(lack);
            parcels.entry(taker).or_default().push((giver, count));
            givers.extend((spare > count).then(|| (giver, spare - count)));
            takers.extend((lack > count).then(|| (taker, lack - count)));
        }
    }
    for (taker, parcels) in parcels {
        let mut routes = problem.router.to(taker);
        for (giver, count) in parcels {
            for hop in routes.path(giver).unwrap_or_default().windows(2) {
                charge(problem, [hop[0], hop[1]], count as f64, wear);
            }
        }
    }
}
