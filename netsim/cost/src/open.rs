//! The score of an open plan.

use joinbench_model::{Instance, LeastCosts, Node, OpenPlan, OpenPlanError, RouteFinder, Table};
use joinbench_routing::Router;

use crate::Score;
use crate::score::CONNECTED;

/// A plan is charged by its stated shares unless its whole keys cost more by this share.
const SHARE_ROUNDING: f64 = 0.01;

/// Validates an open plan and scores it by routing afresh.
///
/// With σ the share of a table's quotas on a node, and T′ the other table, a part costs
///
/// ```text
/// share · Σ over T of [ N_T·(h(T, entry) + tree + Σ σ_T(v)·h(tree, v)) + f·N_T′·held_T·Σ σ_T(v)·h(v, Q) ]
/// ```
///
/// A table with no entry pays N_T·Σ σ_T(v)·h(T, v) instead, which counts as its route.
///
/// Keys are whole, so a part can get more of the tuples than its share says. If that raises the
/// cost by over 1%, each part counts by the keys that it gets.
pub fn score_open(
    instance: &Instance,
    router: &Router,
    plan: &OpenPlan,
) -> Result<Score, OpenPlanError> {
    plan.validate(instance)?;
    let mut to_sink = router.to(instance.sink);
    Ok(combine_open(
        instance,
        plan,
        |table, stops| router.table_costs(instance, table, stops),
        |tree, homes| ways_home(router, tree, homes),
        |home| to_sink.cost(home).expect(CONNECTED),
    ))
}

/// The score of a valid plan, from any source of h(T, v), h(tree, v) and h(v, Q).
pub(crate) fn combine_open(
    instance: &Instance,
    plan: &OpenPlan,
    from_table: impl Fn(Table, &[Node]) -> Vec<f64>,
    ways_home: impl Fn(&[Node], &[Node]) -> Option<Vec<f64>>,
    mut to_sink: impl FnMut(Node) -> f64,
) -> Score {
    let mut at =
        |shares: &[f64]| combine_at(instance, plan, shares, &from_table, &ways_home, &mut to_sink);
    let stated: Vec<f64> = plan.parts.iter().map(|part| part.share).collect();
    let score = at(&stated);
    let whole = plan.shares_of_keys(instance);
    // If no part gets much more than it states, neither does their sum.
    let exceeds = |real: f64, stated: f64| real > stated * (1.0 + SHARE_ROUNDING);
    let may_cost_more = whole.iter().zip(&stated).any(|(&real, &stated)| exceeds(real, stated));
    let real = may_cost_more.then(|| at(&whole));
    real.filter(|real| exceeds(real.total(), score.total())).unwrap_or(score)
}

/// The score if the parts carry these `shares` of the tuples.
fn combine_at(
    instance: &Instance,
    plan: &OpenPlan,
    shares: &[f64],
    from_table: impl Fn(Table, &[Node]) -> Vec<f64>,
    ways_home: impl Fn(&[Node], &[Node]) -> Option<Vec<f64>>,
    mut to_sink: impl FnMut(Node) -> f64,
) -> Score {
    let (network, found) = (&instance.network, instance.query.found(plan.stored));
    let mut score = Score::default();
    // Shares may miss 1 by rounding, which must not take a plan below the floor.
    let all: f64 = shares.iter().sum();
    for table in Table::BOTH {
        let index = table.index();
        // Where each share of the table is first routed to. One search serves them all.
        let mut first_stops: Vec<(Node, f64)> = Vec::new();
        for (part, share) in plan.parts.iter().zip(shares) {
            let (flow, weight) = (&part.flows[index], share / all);
            let tuples = weight * instance.query.sent()[index];
            let tree = flow.nodes();
            first_stops.extend(flow.entry.map(|entry| (entry, tuples)));
            for &[a, b] in &flow.tree {
                score.spread += tuples * network.link_cost(a, b).expect("the plan is valid");
            }
            let homes: Vec<Node> = part.homes(table).map(|(home, _)| home).collect();
            let ways = ways_home(&tree, &homes);
            for (place, (home, share)) in part.homes(table).enumerate() {
                match &ways {
                    Some(ways) => score.spread += tuples * share * ways[place],
                    None => first_stops.push((home, tuples * share)),
                }
                score.results += weight * found[index] * share * to_sink(home);
            }
        }
        let (stops, tuples): (Vec<Node>, Vec<f64>) = first_stops.into_iter().unzip();
        let costs = from_table(table, &stops);
        score.routes[index] = tuples.iter().zip(costs).map(|(tuples, cost)| tuples * cost).sum();
    }
    score
}

/// h(`tree`, v) for each of `homes`: the cost of the cheapest route to it from a node of `tree`,
/// which must ascend. It is `None` if there is no such route, as from an empty tree.
pub fn ways_home(router: &Router, tree: &[Node], homes: &[Node]) -> Option<Vec<f64>> {
    let is_off_tree = |home: &Node| tree.binary_search(home).is_err();
    if router.is_least_cost() && !tree.is_empty() && homes.iter().any(is_off_tree) {
        let mut search = LeastCosts::new(router.network(), tree);
        return homes
            .iter()
            .map(|&home| Some(search.cost(home)).filter(|cost| cost.is_finite()))
            .collect();
    }
    homes.iter().map(|&home| nearest_on_tree(router, tree, home).map(|(_, cost)| cost)).collect()
}

/// The node of `tree`, which must ascend, with the cheapest route to `home`, and that route's cost.
/// The earliest wins a tie.
pub fn nearest_on_tree(router: &Router, tree: &[Node], home: Node) -> Option<(Node, f64)> {
    if tree.binary_search(&home).is_ok() {
        return Some((home, 0.0));
    }
    if router.is_least_cost() && !tree.is_empty() {
        let mut search = LeastCosts::new(router.network(), &[home]);
        let nearest = search.find(|node| tree.binary_search(node).is_ok())?;
        return Some((nearest, search.cost(nearest)));
    }
    let mut routes = tree.first().map(|_| router.to(home))?;
    let costs = tree.iter().filter_map(|&node| Some((node, routes.cost(node)?)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1))
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::Point;
    use joinbench_model::scenario::{Place, Predicate};
    use joinbench_model::{Deployment, Mode, OpenFlow, OpenPart, Routing, Scenario, Stored};

    use super::*;

    /// Nodes 0 to 8 in a line, with the sink at 8. R has 100 tuples on nodes 0 and 1, and S has 40
    /// on node 6. The windows are 30 and 20, and f is 0.01.
    fn terms(mode: Mode, plan: &OpenPlan) -> [f64; 4] {
        let mut scenario = Scenario::default();
        let at = |x: f64| Point::new(x, 0.0);
        let query = &mut scenario.query;
        (query.mode, query.selectivity, query.predicate) = (mode, 0.01, Predicate::Equal);
        [query.r.center, query.s.center, query.sink] = [0.5, 6.0, 8.0].map(|x| Place::Point(at(x)));
        (query.r.tuples, query.r.window, query.s.tuples, query.s.window) =
            (100, Some(30), 40, Some(20));
        scenario.network.radius = 1.0;
        // On a line every routing takes the same way, though each is scored by other code.
        let [first, others @ ..] =
            [Routing::Shortest, Routing::Gpsr, Routing::Rpl].map(|routing| {
                scenario.network.routing = routing;
                let line = Deployment::numbered((0..9).map(|x| at(f64::from(x))).collect());
                let instance = Instance::new(&scenario, line).unwrap();
                let score = score_open(&instance, &Router::of(&instance), plan).unwrap();
                [score.routes[0], score.routes[1], score.spread, score.results]
                    .map(|term| (term * 1e6).round() / 1e6)
            });
        assert_eq!(others, [first; 2]);
        first
    }

    fn split(share: f64) -> OpenPart {
        let stores = [(2, [0, 5]), (3, [0, 15]), (4, [10, 0]), (5, [30, 0])];
        OpenPart::new(
            share,
            stores.into(),
            [OpenFlow::new(2, vec![[2, 3]]), OpenFlow::new(5, vec![[5, 4]])],
        )
    }

    #[test]
    fn a_stream_pays_for_its_trees_and_its_ways_home() {
        // R crosses 1 link and goes ¼·1 + ¾·2 further, and S crosses 1 and goes ¼·2 + ¾·1 further.
        let spread = 100.0 * 2.75 + 40.0 * 2.25;
        // 12 results are found where R is stored, and 20 where S is.
        let results = 12.0 * 3.25 + 20.0 * 5.25;
        let plan = OpenPlan::new(Stored::Both, vec![split(1.0)]);
        assert_eq!(terms(Mode::Stream, &plan), [150.0, 40.0, spread, results]);
    }

    #[test]
    fn parts_pay_by_their_shares() {
        let at_seven =
            OpenPart::new(0.75, [(7, [25, 15])].into(), [0, 1].map(|_| OpenFlow::new(7, vec![])));
        let plan = OpenPlan::new(Stored::Both, vec![split(0.25), at_seven]);
        let expected = [37.5 + 0.75 * 650.0, 10.0 + 0.75 * 40.0, 0.25 * 365.0, 36.0 + 0.75 * 32.0];
        assert_eq!(terms(Mode::Stream, &plan), expected);
    }

    #[test]
    fn rounded_shares_save_nothing() {
        let plan = |share| OpenPlan::new(Stored::Both, vec![split(share); 3]);
        assert_eq!(terms(Mode::Stream, &plan(0.333_333_3)), terms(Mode::Stream, &plan(1.0 / 3.0)));
    }

    #[test]
    fn a_static_table_without_an_entry_goes_straight_to_its_homes() {
        let flows = [OpenFlow::default(), OpenFlow::new(3, vec![[2, 3]])];
        let part = OpenPart::new(1.0, [(2, [75, 0]), (3, [25, 0])].into(), flows);
        let expected = [75.0 * 1.5 + 25.0 * 2.5, 120.0, 40.0, 40.0 * 5.75];
        assert_eq!(terms(Mode::Static, &OpenPlan::new(Stored::R, vec![part])), expected);
    }
}
