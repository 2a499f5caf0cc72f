//! The score of an open plan.

use joinbench_model::{Instance, Node, OpenPlan, OpenPlanError, RouteFinder, Table};
use joinbench_routing::Router;

use crate::Score;
use crate::score::CONNECTED;

/// Validates an open plan and scores it by routing afresh.
///
/// With σ the share of a table's quotas on a node, and T′ the other table, a part costs
///
/// ```text
/// share · Σ over T of [ N_T·(h(T, entry) + tree + Σ σ_T(v)·h(tree, v)) + f·N_T′·held_T·Σ σ_T(v)·h(v, Q) ]
/// ```
///
/// A table with no entry pays N_T·Σ σ_T(v)·h(T, v) instead, which counts as its route.
pub fn score_open(
    instance: &Instance,
    router: &Router,
    plan: &OpenPlan,
) -> Result<Score, OpenPlanError> {
    plan.validate(instance)?;
    let (network, found) = (&instance.network, instance.query.found(plan.stored));
    let (mut score, mut to_sink) = (Score::default(), router.to(instance.sink));
    for table in Table::BOTH {
        let index = table.index();
        // Where each share of the table is first routed to. One search serves them all.
        let mut first_stops: Vec<(Node, f64)> = Vec::new();
        for part in &plan.parts {
            let (flow, tuples) =
                (&part.flows[index], part.share * instance.query.tuples[index] as f64);
            let tree = flow.nodes();
            first_stops.extend(flow.entry.map(|entry| (entry, tuples)));
            for &[a, b] in &flow.tree {
                score.spread += tuples * network.link_cost(a, b).expect("the plan is valid");
            }
            for (home, share) in part.homes(table) {
                match nearest_on_tree(router, &tree, home) {
                    Some((_, onward)) => score.spread += tuples * share * onward,
                    None => first_stops.push((home, tuples * share)),
                }
                score.results +=
                    part.share * found[index] * share * to_sink.cost(home).expect(CONNECTED);
            }
        }
        let (stops, tuples): (Vec<Node>, Vec<f64>) = first_stops.into_iter().unzip();
        let costs = router.mean_costs(instance.sources(table), &stops);
        score.routes[index] = tuples.iter().zip(costs).map(|(tuples, cost)| tuples * cost).sum();
    }
    Ok(score)
}

/// The node of `tree`, which must ascend, with the cheapest route to `home`, and that route's cost.
/// The earliest wins a tie.
pub fn nearest_on_tree(router: &Router, tree: &[Node], home: Node) -> Option<(Node, f64)> {
    if tree.binary_search(&home).is_ok() {
        return Some((home, 0.0));
    }
    let mut routes = router.to(home);
    let costs = tree.iter().filter_map(|&node| Some((node, routes.cost(node)?)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1))
}
