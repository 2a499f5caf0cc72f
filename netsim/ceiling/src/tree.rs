//! Prices for the tree of routes to the sink.
//!
//! Where results follow a tree, and a store pays only for hearing its probes, the program is a
//! maximum flow: each node spends its battery on its own results and on its children's, the cheaper
//! first. Column generation is slow to price its many small stores, and two passes do it exactly.
//! Overhearing and the inner hops of GPSR's detours are left out, which only weakens the prices.

use joinbench_model::Node;

use crate::flows::Flows;

/// The longest life is looked for in this many halvings, down to this share of the known ceiling.
const BISECTIONS: usize = 30;
const SHORTEST: f64 = 1e-6;

/// A node of the tree. Amounts of results are shares of a round's.
struct Branch {
    node: Node,
    parent: Node,
    /// The results that its memory can find.
    room: f64,
    /// Its wear if it found all results, and if it relayed them all.
    finding: f64,
    relaying: f64,
}

/// The dual values of the maximum flow, if it is known to last at most `ceiling` rounds. A store
/// hears `per_pair` tuples for each pair that it compares.
pub(crate) fn prices(flows: &Flows, per_pair: &[f64], ceiling: f64) -> Option<Vec<(Node, f64)>> {
    let (branches, idle) = (branches(flows, per_pair), flows.model.idle());
    let mut peaks = [1.0 / ceiling, 1.0 / (SHORTEST * ceiling)];
    for _ in 0..BISECTIONS {
        flows.proceed()?;
        let middle = (peaks[0] * peaks[1]).sqrt();
        peaks[usize::from(fill(&branches, idle, middle).0 >= 1.0)] = middle;
    }
    // From the sink outward, each full node's price brings that of the results it refuses up to 1.
    let (mut onward, mut prices) = (vec![0.0; idle.len()], Vec::new());
    for (branch, refused) in branches.iter().zip(fill(&branches, idle, peaks[0]).1) {
        let lacking = 1.0 - onward[branch.parent];
        let price = refused.filter(|_| lacking > 1e-9).map(|wear| lacking / wear);
        onward[branch.node] = onward[branch.parent] + price.unwrap_or(0.0) * branch.relaying;
        prices.extend(price.map(|price| (branch.node, price)));
    }
    let total: f64 = prices.iter().map(|(_, price)| price).sum();
    Some(prices.into_iter().map(|(node, price)| (node, price / total)).collect())
}

/// The results that reach the sink if no node wears faster than `peak`. For each branch that is
/// full, also the wear of the first kind of results that it refuses.
fn fill(branches: &[Branch], idle: &[f64], peak: f64) -> (f64, Vec<Option<f64>>) {
    let (mut arriving, mut refused) = (vec![0.0; idle.len()], vec![None; branches.len()]);
    let mut sent = 0.0;
    for (branch, refused) in branches.iter().zip(&mut refused).rev() {
        let mut offers = [(branch.finding, branch.room), (branch.relaying, arriving[branch.node])];
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut spare = (peak - idle[branch.node]).max(0.0);
        sent = 0.0;
        for (wear, results) in offers {
            // The relays of a chain are all just full, and the last is to take their price.
            if wear * results > spare * (1.0 - 1e-9) {
                (sent, *refused) = (sent + spare / wear, Some(wear));
                break;
            }
            (sent, spare) = (sent + results, spare - wear * results);
        }
        arriving[branch.parent] += sent;
    }
    (sent, refused)
}

/// The sink first, as its own parent, and each other node after its parent.
fn branches(flows: &Flows, per_pair: &[f64]) -> Vec<Branch> {
    let (instance, model, query) = (flows.instance, flows.model, &flows.instance.query);
    let held = query.held(instance.workloads()[0].stored);
    let probes = [0, 1].map(|table| (held[table].min(1) * query.tuples[1 - table]) as f64);
    let pairs = held[0] as f64 * probes[0] + held[1] as f64 * probes[1];
    let branch = |node: Node, parent: Node, sending: f64| {
        let hops_in = instance.network.links(node).map(|(from, cost)| model.ends(from, node, cost));
        let hearing = hops_in.map(|[_, receiver]| receiver).reduce(f64::min).unwrap_or(0.0);
        Branch {
            node,
            parent,
            room: instance.memory(node) as f64 * probes[0].max(probes[1]) / pairs,
            finding: flows.results * sending + pairs * per_pair[node] * hearing,
            relaying: flows.results * (sending + hearing),
        }
    };
    let others = flows.routes.tree().map(|(parent, [node, first], cost)| {
        branch(node, parent, model.ends(node, first, cost)[0])
    });
    std::iter::once(branch(instance.sink, instance.sink, 0.0)).chain(others).collect()
}
