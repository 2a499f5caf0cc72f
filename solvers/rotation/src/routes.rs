//! The routes that a plan could use, stored so that pricing them takes no routing.

use std::collections::BTreeMap;

use joinbench_ceiling::SinkRoutes;
use joinbench_model::{LeastCosts, Network, Node, Table};
use joinbench_pairs::HopPrice;
use joinbench_planner::{Problem, Search};

/// A tree can take a table anywhere, so only so many nodes at and round its sources are entries.
const ENTRIES: usize = 300;
/// GPSR's tours of the outer face would otherwise dominate time and memory.
const MAX_HOPS: usize = 4_000_000;
/// A larger table is priced by a sample of its sources.
const MAX_SOURCES: usize = 48;

/// A link, and the share of some tuples that cross it.
struct Crossing {
    ends: [u32; 2],
    cost: f32,
    share: f32,
}

pub(crate) struct RouteCache {
    /// For each table, the nodes where it may enter and the links on its way to each.
    entries: [Vec<(Node, Vec<Crossing>)>; 2],
    pub(crate) to_sink: SinkRoutes,
}

impl RouteCache {
    /// Returns `None` if the search must stop first.
    pub(crate) fn new(problem: &Problem, search: &Search) -> Option<RouteCache> {
        let [r, s] = Table::BOTH.map(|table| entries(problem, search, table));
        let to_sink = SinkRoutes::until(&problem.instance, &problem.router, search.stop());
        if search.should_stop() {
            return None;
        }
        Some(RouteCache { entries: [r?, s?], to_sink: to_sink? })
    }

    /// Each entry of the table, and the price of routing one of its tuples there.
    pub(crate) fn entry_prices(&self, table: Table, step: HopPrice) -> Vec<(Node, f64)> {
        self.entries[table.index()]
            .iter()
            .map(|(node, links)| (*node, price(links, step)))
            .collect()
    }
}

impl Crossing {
    fn new(network: &Network, ends: [Node; 2], share: f64) -> Crossing {
        let cost = network.link_cost(ends[0], ends[1]).expect("routes follow links");
        Crossing { ends: ends.map(|end| end as u32), cost: cost as f32, share: share as f32 }
    }
}

fn price(links: &[Crossing], step: HopPrice) -> f64 {
    let paid = |&Crossing { ends: [from, to], cost, share }: &Crossing| {
        f64::from(share) * step(from as Node, to as Node, cost.into())
    };
    links.iter().map(paid).sum()
}

fn entries(problem: &Problem, search: &Search, table: Table) -> Option<Vec<(Node, Vec<Crossing>)>> {
    let (network, sources) = (problem.network(), problem.instance.sources(table));
    let all: Vec<(Node, f64)> = problem.instance.source_shares(table).collect();
    let merge = |some: &[(Node, f64)]| (some[0].0, some.iter().map(|(_, share)| share).sum());
    let sample: Vec<(Node, f64)> = all.chunks(all.len().div_ceil(MAX_SOURCES)).map(merge).collect();
    let nearby = LeastCosts::new(network, sources).step_by(1 + 2 * sources.len() / ENTRIES);
    let (mut entries, mut hops) = (Vec::new(), 0);
    for node in nearby.take(ENTRIES) {
        if search.should_stop() {
            return None;
        }
        let (mut routes, mut shares) = (problem.router.to(node), BTreeMap::new());
        for &(source, share) in &sample {
            let path = routes.path(source).unwrap_or_default();
            hops += path.len();
            path.windows(2).for_each(|hop| *shares.entry([hop[0], hop[1]]).or_default() += share);
        }
        let links = shares.into_iter().map(|(ends, share)| Crossing::new(network, ends, share));
        entries.push((node, links.collect()));
        if hops > MAX_HOPS {
            break;
        }
    }
    Some(entries)
}

#[cfg(test)]
mod tests {
    use joinbench_planner::testing::{any_problem, random_problem};

    use super::*;

    #[test]
    fn prices_are_the_sums_along_the_real_routes() {
        let step = |from: Node, to: Node, cost: f64| ((from * from + 3 * to) % 17) as f64 * cost;
        for problem in (0..8).flat_map(|seed| [random_problem(seed, 100), any_problem(seed, 60)]) {
            let (instance, network) = (&problem.instance, problem.network());
            let along = |from, to| -> f64 {
                let path = problem.router.to(to).path(from).unwrap();
                let cost = |hop: &[Node]| network.link_cost(hop[0], hop[1]).unwrap();
                path.windows(2).map(|hop| step(hop[0], hop[1], cost(hop))).sum()
            };
            let cache = RouteCache::new(&problem, &Search::unlimited()).unwrap();
            let sources = instance.sources(Table::S);
            for (entry, price) in cache.entry_prices(Table::S, &step) {
                let sum: f64 = sources.iter().map(|&source| along(source, entry)).sum();
                assert!((price * sources.len() as f64 - sum).abs() <= 1e-6 * sum);
            }
        }
    }
}
