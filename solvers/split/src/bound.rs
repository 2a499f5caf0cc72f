//! A cost that no plan of one part goes below, and so none for any predicate.

use joinbench_model::LeastCosts;
use joinbench_planner::Problem;

use crate::demand::Demand;
use crate::quotas::{Quotas, Store};

/// The search for the best weights ends at steps this small.
const LEAST_STEP: f64 = 1.0 / 32.0;

/// No open plan of one part costs less, under the instance's routing and memories. Nor does a
/// stream's region. It is never below the floor, and is infinite if the network has no room.
///
/// Let C be the mean cost of one tuple of a table T, and g(v) the least cost of a route to some
/// entry and any path on to v. The tuple reaches its home, so with σ as in the cost,
///
/// ```text
/// C ≥ Σ σ_T(v)·g(v)
/// ```
///
/// It also crosses a tree that holds every store of the other table T′. Rank those from 0, deepest
/// first. The link into an earlier store is not on the path to store u, and costs at least 1, so
/// C ≥ g(u) + rank(u). The mean rank is least, X, if the first stores are the largest, so
///
/// ```text
/// C ≥ Σ σ_T′(u)·g(u) + X
/// ```
///
/// Give the second inequality a weight θ and the first 1 − θ, for each table, and add the cost of the
/// results. The sum is linear in the quotas, so its least value is a transportation problem over
/// all nodes. Any weights give a bound, and a compass search looks for the best.
pub fn one_part_bound(problem: &Problem) -> f64 {
    let (instance, hops) = (&problem.instance, problem.hop_tables());
    let reach = hops.from_table.each_ref().map(|to_entry| {
        let entries = to_entry.iter().copied().enumerate();
        LeastCosts::priced(&instance.network, entries, |_, _, link| link).into_costs()
    });
    let mut memories: Vec<u64> =
        instance.network.nodes().map(|node| instance.memory(node)).collect();
    memories.sort_unstable_by(|a, b| b.cmp(a));
    let bounds = instance.workloads().into_iter().map(|workload| {
        let demand = Demand::new(&instance.query, workload.stored);
        let ranks = [1, 0].map(|other| least_mean_rank(&memories, demand.held[other]));
        Relaxation { problem, demand, reach: &reach, ranks }.best()
    });
    bounds.fold(f64::INFINITY, f64::min)
}

/// X for `held` tuples, from the memories in descending order.
fn least_mean_rank(memories: &[u64], held: u64) -> f64 {
    // Each rank is passed by all the tuples that the ranks up to it cannot hold.
    let passing = memories.iter().scan(held, |left, &memory| {
        *left = left.saturating_sub(memory);
        Some(*left as f64)
    });
    passing.sum::<f64>() / held.max(1) as f64
}

/// Pairs list R, then S.
struct Relaxation<'a> {
    problem: &'a Problem,
    demand: Demand,
    /// g, by node.
    reach: &'a [Vec<f64>; 2],
    /// X, for the stores that the table visits.
    ranks: [f64; 2],
}

impl Relaxation<'_> {
    fn best(&self) -> f64 {
        // Where only one table is stored, each has only one inequality.
        match self.demand.held {
            [0, _] => return self.value([1.0, 0.0]),
            [_, 0] => return self.value([0.0, 1.0]),
            _ => {}
        }
        // These weights meet both tables at each store in proportion to its results, as the floor does.
        let found =
            [0, 1].map(|table| self.demand.held[table] as f64 * self.demand.tuples[1 - table]);
        let mut weights = [1, 0].map(|other| found[other] / (found[0] + found[1]).max(1.0));
        let (mut best, mut step) = (self.value(weights), 0.25);
        while step >= LEAST_STEP {
            let directions = [
                [1.0, 1.0],
                [-1.0, -1.0],
                [1.0, -1.0],
                [-1.0, 1.0],
                [1.0, 0.0],
                [-1.0, 0.0],
                [0.0, 1.0],
                [0.0, -1.0],
            ];
            let moved = directions.map(|along| {
                [0, 1].map(|table| (weights[table] + step * along[table]).clamp(0.0, 1.0))
            });
            match moved
                .into_iter()
                .map(|moved| (self.value(moved), moved))
                .find(|&(value, _)| value > best)
            {
                Some(better) => (best, weights) = better,
                None => step /= 2.0,
            }
        }
        best
    }

    /// The bound for these weights θ.
    fn value(&self, weights: [f64; 2]) -> f64 {
        let (Demand { tuples, held, .. }, instance) = (self.demand, &self.problem.instance);
        let to_sink = &self.problem.hop_tables().cost_to_sink;
        let price = |table: usize, node: usize| {
            let other = 1 - table;
            let visits = weights[other] * tuples[other] * self.reach[other][node];
            let way_home = (1.0 - weights[table]) * self.reach[table][node];
            self.demand.price(table, way_home, to_sink[node]) + visits / held[table].max(1) as f64
        };
        let store = |node| Store {
            memory: instance.memory(node),
            prices: [price(0, node), price(1, node)],
        };
        let mut solver = Quotas::default();
        solver.stores.extend(instance.network.nodes().map(store));
        solver.keep_cheapest(held[0] + held[1]);
        let passing: f64 =
            (0..2).map(|table| weights[table] * tuples[table] * self.ranks[table]).sum();
        solver.solve(held).map_or(f64::INFINITY, |storage| storage + passing)
    }
}
