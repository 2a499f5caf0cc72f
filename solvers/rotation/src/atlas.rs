//! The routes that a placement could use, stored so that pricing them takes no routing.

use joinbench_model::{Node, Table};
use joinbench_planner::{Problem, Search};
use joinbench_routing::HopMode;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::wear::sparse;

/// Each entry costs a search of the network, so a larger network gets fewer.
const ENTRY_BUDGET: usize = 12_000_000;
const MIN_ENTRIES: usize = 100;
/// GPSR's tours of the outer face would otherwise dominate time and memory.
const MAX_HOPS: usize = 12_000_000;
/// A larger table is priced by a sample of its sources.
const MAX_SOURCES: usize = 48;

/// A node where a table may enter, and the share of each table's tuples that each node then relays.
struct Entry {
    node: Node,
    relays: [Vec<(u32, f32)>; 2],
}

/// The start of a route to the sink. From `next` on it is that node's own route.
struct Stretch {
    nodes: Vec<Node>,
    next: Node,
}

pub(crate) struct Atlas {
    entries: Vec<Entry>,
    /// A stretch comes after that of its `next`.
    stretches: Vec<Stretch>,
}

impl Atlas {
    /// `None` means out of time.
    pub(crate) fn new(problem: &Problem, search: &Search) -> Option<Atlas> {
        Some(Atlas { entries: entries(problem, search)?, stretches: stretches(problem, search)? })
    }

    /// The price of routing one of the table's tuples to each node: infinite if it is no entry.
    pub(crate) fn entry_prices(&self, table: Table, relay: &[f64]) -> Vec<f64> {
        let mut prices = vec![f64::INFINITY; relay.len()];
        for entry in &self.entries {
            let paid = |&(node, share): &(u32, f32)| relay[node as Node] * f64::from(share);
            prices[entry.node] = entry.relays[table.index()].iter().map(paid).sum();
        }
        prices
    }

    /// The price of routing one result from each node to the sink.
    pub(crate) fn result_prices(&self, relay: &[f64]) -> Vec<f64> {
        let mut prices = vec![0.0; relay.len()];
        for Stretch { nodes, next } in &self.stretches {
            let own: f64 = nodes.iter().map(|&node| relay[node]).sum();
            prices[nodes[0]] = own + prices[*next];
        }
        prices
    }
}

fn entries(problem: &Problem, search: &Search) -> Option<Vec<Entry>> {
    let (mut entries, mut hops) = (Vec::new(), 0);
    for node in entry_nodes(problem, search) {
        if search.is_out_of_time() {
            return None;
        }
        let mut routes = problem.router.to(node);
        let relays = Table::BOTH.map(|table| {
            let all = problem.instance.sources(table);
            let sample = all.iter().step_by(all.len().div_ceil(MAX_SOURCES).max(1));
            // A hop is half a relay at each of its ends.
            let half = 0.5 / sample.len() as f64;
            let mut shares = vec![0.0; problem.network().node_count()];
            for path in sample.filter_map(|&source| routes.path(source)) {
                hops += path.len();
                path.windows(2).flatten().for_each(|&node| shares[node] += half);
            }
            sparse(shares).into_iter().map(|(node, share)| (node as u32, share as f32)).collect()
        });
        entries.push(Entry { node, relays });
        if hops > MAX_HOPS {
            break;
        }
    }
    Some(entries)
}

/// The warm starts' entries, then nodes near R, nodes near S and nodes anywhere, by turns. Near a
/// table, neighbouring entries drain quite different relays, so more are needed there.
fn entry_nodes(problem: &Problem, search: &Search) -> Vec<Node> {
    let network = problem.network();
    let mut anywhere: Vec<Node> = network.nodes().collect();
    anywhere.shuffle(&mut ChaCha8Rng::seed_from_u64(problem.instance.seed));
    let [near_r, near_s] = Table::BOTH.map(|table| {
        let centre = problem.geometry.centre(table);
        let distance = |node: &Node| problem.instance.offset(*node).distance_squared(centre);
        let mut nodes: Vec<Node> = network.nodes().collect();
        nodes.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        nodes
    });
    let warm = search.warm_starts().iter().flat_map(|start| Table::BOTH.map(|t| start.entry(t)));
    let turns = anywhere.chunks(6).zip(near_r.into_iter().zip(near_s));
    let mixed = turns.flat_map(|(random, (r, s))| [r, s].into_iter().chain(random.iter().copied()));
    let mut seen = vec![false; network.node_count()];
    let distinct =
        warm.flatten().chain(mixed).filter(|&node| !std::mem::replace(&mut seen[node], true));
    distinct.take((ENTRY_BUDGET / network.node_count()).max(MIN_ENTRIES)).collect()
}

/// A packet outside perimeter mode has no memory, so routes merge wherever they leave that mode.
fn stretches(problem: &Problem, search: &Search) -> Option<Vec<Stretch>> {
    let (network, sink) = (problem.network(), problem.instance.sink);
    let (mut stretches, mut routes) = (Vec::new(), problem.router.to(sink));
    let mut is_known = vec![false; network.node_count()];
    is_known[sink] = true;
    for start in network.nodes() {
        if is_known[start] {
            continue;
        }
        if search.is_out_of_time() {
            return None;
        }
        let hops = routes.route(start).unwrap_or_default();
        let (mut fresh, mut nodes) = (Vec::new(), vec![start]);
        for (index, hop) in hops.iter().enumerate() {
            if hops.get(index + 1).is_some_and(|onward| onward.mode == HopMode::Perimeter) {
                nodes.push(hop.to);
                continue;
            }
            is_known[nodes[0]] = true;
            fresh
                .push(Stretch { nodes: std::mem::replace(&mut nodes, vec![hop.to]), next: hop.to });
            if is_known[hop.to] {
                break;
            }
        }
        stretches.extend(fresh.into_iter().rev());
    }
    Some(stretches)
}

#[cfg(test)]
mod tests {
    use joinbench_planner::testing::random_problem;

    use super::*;

    #[test]
    fn prices_are_the_sums_along_the_real_routes() {
        for seed in 0..8 {
            let problem = random_problem(seed, 150);
            let atlas = Atlas::new(&problem, &Search::unlimited()).unwrap();
            let relay: Vec<f64> = problem.network().nodes().map(|n| (n * n % 17) as f64).collect();
            let path = |from, to| problem.router.to(to).path(from).unwrap();
            let (results, entries) =
                (atlas.result_prices(&relay), atlas.entry_prices(Table::S, &relay));
            for node in problem.network().nodes() {
                let to_sink = path(node, problem.instance.sink);
                let senders = to_sink.windows(2).map(|hop| relay[hop[0]]);
                assert_eq!(results[node], senders.sum::<f64>(), "seed {seed}");

                let sources = problem.instance.sources(Table::S);
                let paid = |&source: &Node| -> f64 {
                    path(source, node).windows(2).flatten().map(|&end| relay[end] / 2.0).sum()
                };
                let mean = sources.iter().map(paid).sum::<f64>() / sources.len() as f64;
                assert!((entries[node] - mean).abs() <= 1e-6 * mean, "seed {seed}");
            }
        }
    }
}
