//! The best stores for a given pair of trees.

use joinbench_cost::ways_home;
use joinbench_model::{Node, OpenFlow, OpenPart, OpenPlan, OpenPlanError, Stored};
use joinbench_planner::Problem;

use crate::demand::Demand;
use crate::quotas::{Quotas, Store};

/// Makes the cheapest plan of one part in which R and S follow these `flows`, in that order.
///
/// Each table is stored on the other's tree, so only the quotas are left to choose. They are the
/// exact solution of a transportation problem. A static table that is stored may have the default
/// flow, which sends its tuples straight to their homes.
///
/// # Errors
/// The error names the fault if a flow is no tree of the network, if the query does not allow
/// `stored`, or if the trees have too little room.
pub fn best_quotas(
    problem: &Problem,
    stored: Stored,
    flows: [OpenFlow; 2],
) -> Result<OpenPlan, OpenPlanError> {
    let instance = &problem.instance;
    for (key, flow) in ["r", "s"].into_iter().zip(&flows) {
        if let Some(node) = flow.nodes().pop().filter(|&node| node >= instance.network.node_count())
        {
            return Err(OpenPlanError::new(key, format!("the network has no node {node}")));
        }
    }
    let demand = Demand::new(&instance.query, stored);
    let rooms = flows.each_ref().map(|flow| instance.room(flow.nodes()));
    let (plan, _) = with_quotas(problem, &demand, flows).ok_or_else(|| {
        let ([r, s], [on_r, on_s]) = (demand.held, rooms);
        let fault = format!(
            "the trees lack room: R's holds {on_r} tuples and must take {s} of S, \
             S's holds {on_s} and must take {r} of R, and a node on both counts once"
        );
        OpenPlanError::new("stores", fault)
    })?;
    plan.validate(instance).map(|()| plan)
}

/// Gives the plan with the cost of its ways home and its results, or `None` if there is no room.
pub(crate) fn with_quotas(
    problem: &Problem,
    demand: &Demand,
    flows: [OpenFlow; 2],
) -> Option<(OpenPlan, f64)> {
    let (trees, hops) = (flows.each_ref().map(OpenFlow::nodes), problem.hop_tables());
    let mut all = trees.concat();
    all.sort_unstable();
    all.dedup();
    let store =
        |&node: &Node| Store { memory: problem.instance.memory(node), prices: [f64::INFINITY; 2] };
    let mut solver = Quotas::default();
    solver.stores.extend(all.iter().map(store));
    for table in (0..2).filter(|&table| demand.held[table] > 0) {
        let homes = &trees[1 - table];
        let ways = ways_home(&problem.router, &trees[table], homes)
            .unwrap_or_else(|| homes.iter().map(|&home| hops.from_table[table][home]).collect());
        for (&home, way) in homes.iter().zip(ways) {
            let store = &mut solver.stores[all.partition_point(|&node| node < home)];
            store.prices[table] = demand.price(table, way, hops.cost_to_sink[home]);
        }
    }
    let storage = solver.solve(demand.held)?;
    let stores = all.into_iter().zip(solver.quotas).filter(|(_, quotas)| *quotas != [0; 2]);
    Some((OpenPlan::new(demand.stored, vec![OpenPart::new(1.0, stores.collect(), flows)]), storage))
}
