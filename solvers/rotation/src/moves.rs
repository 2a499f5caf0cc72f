//! What it costs to carry the windows from one plan's stores to the next.

use std::collections::BTreeMap;

use joinbench_ceiling::WearModel;
use joinbench_model::dataflow::Part;
use joinbench_model::{Arrangement, Dataflow, Message, Node, Table};
use joinbench_planner::{Problem, Search};

use crate::timetable::is_late;

/// Adds the wear of one move, or more.
///
/// A move between plans of one part is routed as the simulator routes it. With several parts, or
/// once time is out, every node is taken to relay both windows.
pub(crate) fn charge_move(
    problem: &Problem,
    model: &WearModel,
    search: &Search,
    plans: [&Arrangement; 2],
    wear: &mut [f64],
) {
    let [from, to] = plans.map(|plan| Dataflow::new(&problem.instance, plan).parts);
    match (&from[..], &to[..]) {
        ([from], [to]) if !is_late(search) => route_windows(problem, model, [from, to], wear),
        _ => relay_windows(problem, model, wear),
    }
}

/// For each table, the nodes with tuples to spare give to those that lack some, both in ascending
/// order.
fn route_windows(problem: &Problem, model: &WearModel, parts: [&Part; 2], wear: &mut [f64]) {
    let query = &problem.instance.query;
    let mut parcels: BTreeMap<Node, Vec<(Node, f64, f64)>> = BTreeMap::new();
    for table in Table::BOTH {
        let [from, to] = parts.map(|part| -> BTreeMap<Node, f64> {
            let filled = query.windows[table.index()] as f64 / part.room(table).max(1) as f64;
            let held = part.stores.iter().map(|store| (store.node, store.quotas[table.index()]));
            held.map(|(node, quota)| (node, filled * quota as f64)).collect()
        });
        let excess = |own: &BTreeMap<Node, f64>, other: &BTreeMap<Node, f64>| -> Vec<_> {
            let spare =
                |(node, held): (&Node, &f64)| (*node, held - other.get(node).unwrap_or(&0.0));
            own.iter().rev().map(spare).filter(|&(_, count)| count > 0.0).collect()
        };
        let (mut givers, mut takers) = (excess(&from, &to), excess(&to, &from));
        let weight = query.sizes.of(Message::Tuple(table)).weight;
        while let (Some((giver, spare)), Some((taker, lack))) = (givers.pop(), takers.pop()) {
            let count = spare.min(lack);
            parcels.entry(taker).or_default().push((giver, count, weight));
            givers.extend((spare > count).then_some((giver, spare - count)));
            takers.extend((lack > count).then_some((taker, lack - count)));
        }
    }
    for (taker, parcels) in parcels {
        let mut routes = problem.router.to(taker);
        for (giver, count, weight) in parcels {
            for hop in routes.path(giver).unwrap_or_default().windows(2) {
                model.charge([hop[0], hop[1]], weight * with_margin(problem, hop, count), wear);
            }
        }
    }
}

/// Adds each node's wear if it relayed both windows once, over its dearest link.
fn relay_windows(problem: &Problem, model: &WearModel, wear: &mut [f64]) {
    let query = &problem.instance.query;
    let weighed =
        |t: Table| query.windows[t.index()] as f64 * query.sizes.of(Message::Tuple(t)).weight;
    let tuples = weighed(Table::R) + weighed(Table::S);
    for (node, wear) in wear.iter_mut().enumerate() {
        *wear += tuples * model.relaying(node);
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
