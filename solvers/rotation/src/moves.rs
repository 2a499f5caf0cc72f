//! What it costs to carry the windows from one plan's stores to the next.

use std::collections::BTreeMap;

use joinbench_ceiling::WearModel;
use joinbench_model::{Arrangement, Dataflow, Node};
use joinbench_planner::Problem;

/// Adds the wear of one move, made as the simulator makes it: for each table, the nodes with tuples
/// to spare give to the nodes that lack some, both in ascending order.
pub(crate) fn charge_move(
    problem: &Problem,
    model: &WearModel,
    plans: [&Arrangement; 2],
    wear: &mut [f64],
) {
    let [from, to] = plans.map(|plan| -> BTreeMap<Node, [u64; 2]> {
        let stores = Dataflow::new(&problem.instance, plan).parts.remove(0).stores;
        stores.into_iter().map(|store| (store.node, store.quotas)).collect()
    });
    let mut parcels: BTreeMap<Node, Vec<(Node, u64)>> = BTreeMap::new();
    for table in 0..2 {
        let excess = |own: &BTreeMap<Node, [u64; 2]>, other: &BTreeMap<Node, [u64; 2]>| {
            let spare = |(node, quotas): (&Node, &[u64; 2])| {
                (*node, quotas[table].saturating_sub(other.get(node).map_or(0, |kept| kept[table])))
            };
            own.iter().rev().map(spare).filter(|&(_, count)| count > 0).collect::<Vec<_>>()
        };
        let (mut givers, mut takers) = (excess(&from, &to), excess(&to, &from));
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
                model.charge([hop[0], hop[1]], with_margin(problem, hop, count as f64), wear);
            }
        }
    }
}

/// The simulator draws each attempt of a move, so a few tuples on a poor link can take far more
/// than their mean. If an attempt fails with chance q, the attempts for n tuples have a standard
/// deviation of √(q·n) tuples' worth, and three of those are allowed for.
fn with_margin(problem: &Problem, hop: &[Node], tuples: f64) -> f64 {
    let cost = problem.network().link_cost(hop[0], hop[1]).expect("routes follow links");
    let failing = 1.0 - (1.0 - problem.scenario.failures.link_loss) / cost;
    tuples + 3.0 * (failing * tuples).sqrt()
}
