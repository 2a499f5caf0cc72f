//! The best plan of one part on a tiny network, by trying every pair of node sets and all quotas.
//! It shares no code with the bounds.

use joinbench_model::{Instance, Node, Table};

/// `link` and `route` price a hop and a route, from one node to another.
pub(super) fn optimum(
    instance: &Instance,
    link: &dyn Fn(Node, Node) -> Option<f64>,
    route: &dyn Fn(Node, Node) -> f64,
) -> f64 {
    let (nodes, sent) = (instance.network.nodes(), instance.query.sent());
    let members = |set: usize| nodes.clone().filter(move |node| set >> node & 1 == 1);
    let least = |costs: &mut dyn Iterator<Item = f64>| costs.fold(f64::INFINITY, f64::min);
    let direct = |table: usize, to: Node| -> f64 {
        instance
            .source_shares(Table::BOTH[table])
            .map(|(from, share)| share * route(from, to))
            .sum()
    };
    // A tree is an entry alone, or a smaller tree and a leaf. The empty set stands for no tree.
    let trees = [0, 1].map(|table| {
        let mut costs = vec![0.0; 1 << nodes.len()];
        for set in 1..costs.len() {
            let with_leaf = |leaf: Node| match set - (1 << leaf) {
                0 => direct(table, leaf),
                rest => costs[rest] + least(&mut members(rest).filter_map(|from| link(from, leaf))),
            };
            costs[set] = least(&mut members(set).map(with_leaf));
        }
        costs
    });
    let mut best = f64::INFINITY;
    for &stored in instance.query.choices() {
        let (held, found) = (instance.query.held(stored), instance.query.found(stored));
        let prices = [0, 1].map(|table| {
            let price = |set: usize, home: Node| {
                let from_tree = least(&mut members(set).map(|from| route(from, home)));
                let way = if set == 0 { direct(table, home) } else { from_tree };
                (sent[table] * way + found[table] * route(home, instance.sink))
                    / held[table].max(1) as f64
            };
            let sets = 0..trees[table].len();
            sets.map(|set| nodes.clone().map(|home| price(set, home)).collect())
                .collect::<Vec<Vec<_>>>()
        });
        let with_room =
            |held: u64| (0..trees[0].len()).filter(move |&set| instance.room(members(set)) >= held);
        for (r, s) in with_room(held[1]).flat_map(|r| with_room(held[0]).map(move |s| (r, s))) {
            let crossings = sent[0] * trees[0][r] + sent[1] * trees[1][s];
            if crossings < best {
                let store = |node: Node| {
                    let price = |table: usize, own: usize, other: usize| {
                        (other >> node & 1 == 1).then(|| prices[table][own][node])
                    };
                    (instance.memory(node) as usize, [price(0, r, s), price(1, s, r)])
                };
                best = best.min(
                    crossings + storage(members(r | s).map(store), held.map(|held| held as usize)),
                );
            }
        }
    }
    best
}

/// The least cost of storing `held` on nodes, each with its memory and its prices for R and S.
fn storage(stores: impl Iterator<Item = (usize, [Option<f64>; 2])>, held: [usize; 2]) -> f64 {
    let mut costs = vec![vec![f64::INFINITY; held[1] + 1]; held[0] + 1];
    costs[0][0] = 0.0;
    for (memory, prices) in stores {
        let [most_r, most_s] = prices.map(|price| price.map_or(0, |_| memory));
        let [price_r, price_s] = prices.map(|price| price.unwrap_or(0.0));
        for (all_r, all_s) in
            (0..=held[0]).rev().flat_map(|r| (0..=held[1]).rev().map(move |s| (r, s)))
        {
            for r in 0..=most_r.min(all_r) {
                for s in 0..=most_s.min(all_s).min(memory - r) {
                    let cost =
                        costs[all_r - r][all_s - s] + r as f64 * price_r + s as f64 * price_s;
                    costs[all_r][all_s] = costs[all_r][all_s].min(cost);
                }
            }
        }
    }
    costs[held[0]][held[1]]
}
