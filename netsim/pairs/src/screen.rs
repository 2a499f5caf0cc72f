//! Lower limits on the pairs' values that take no search from either store.
//!
//! At given prices p of memory, a pair's *value* is c(u, v) + W_R·p(u) + W_S·p(v).

use std::cell::Cell;

use joinbench_model::{LeastCosts, Node};

use crate::Program;
use crate::master::Prices;

/// The halvings that settle which table each node would rather keep.
const HALVINGS: usize = 48;

/// A lower limit on every value, of the form A(u) + B(v) + κ·D(u, v).
///
/// D is the least cost of a path on which each link costs the cheaper of its two hops.
///
/// # Proof
///
/// At any fork w, g(w) + d(w, u) ≥ g(u), g(w) + d(w, v) ≥ g(v) and d(w, u) + d(w, v) ≥ D(u, v).
/// So m(u, v) is at least g(u), at least g(v), and at least (g(u) + g(v) + D(u, v))/2. For any α
/// from 0 to 1, a weighted mean of these gives
///
/// ```text
/// m(u, v) ≥ α·g(u) + (1 − α)·g(v) + min(α, 1 − α)·D(u, v)
/// ```
pub(crate) struct Screen {
    /// A and B for each node. They are infinite where it has no memory.
    pub ends: [Vec<f64>; 2],
    /// The least A and the least B.
    pub least: [f64; 2],
    /// κ.
    pub per_hop: f64,
}

impl Screen {
    /// The screens for α = ½, which counts the distance most, and for α = W_R/(W_R + W_S), which
    /// is exact where the rates are equal.
    pub fn all(program: &Program, prices: &[f64]) -> Vec<Screen> {
        let mut weights = vec![0.5, program.held[0] / (program.held[0] + program.held[1])];
        weights.dedup();
        weights.into_iter().map(|alpha| Screen::new(program, prices, alpha)).collect()
    }

    fn new(program: &Program, prices: &[f64], alpha: f64) -> Screen {
        let ends = [(0, alpha), (1, 1.0 - alpha)].map(|(table, weight)| {
            let mut ends = vec![f64::INFINITY; prices.len()];
            for node in program.stores() {
                ends[node] = weight * program.inbound(node)
                    + program.found[table] * program.costs.to_sink()[node]
                    + program.held[table] * prices[node];
            }
            ends
        });
        let least = ends.each_ref().map(|ends| ends.iter().copied().fold(f64::INFINITY, f64::min));
        Screen {
            ends,
            least,
            per_hop: alpha.min(1.0 - alpha) * (program.sent[0] + program.sent[1]),
        }
    }

    /// For each node u, the least limit of any pair (u, v), or `level` if that is lower.
    pub fn limits(&self, program: &Program, level: f64, work: &mut u64) -> Vec<f64> {
        let (costs, [first, second], hops) = (program.costs, &self.ends, Cell::new(0));
        let step = |a, b, link| {
            hops.set(hops.get() + 1);
            self.per_hop * costs.hop(a, b, link).min(costs.hop(b, a, link))
        };
        let is_hopeful = |cost: f64| self.least[0] + cost < level;
        let origins = second.iter().copied().enumerate().filter(|&(_, cost)| is_hopeful(cost));
        let mut search = LeastCosts::priced(costs.network(), origins, step);
        let mut limits = vec![level; first.len()];
        while let Some(u) = search.next().filter(|&u| is_hopeful(search.cost(u))) {
            limits[u] = level.min(first[u] + search.cost(u));
        }
        *work = work.saturating_sub(2 * hops.get() + 8 * first.len() as u64);
        limits
    }

    /// The prices that would be best if each pair cost A(u) + B(v), for a screen made at no prices.
    ///
    /// That is a transportation problem with two supplies. With a surcharge on S, each node keeps
    /// the table that is cheaper on it, and the cheapest nodes are filled. Halving finds the
    /// surcharge at which R gets its room. The level is at least `least_level`.
    pub fn prices(&self, program: &Program, least_level: f64) -> Prices {
        let (held, all) = (program.held, program.held[0] + program.held[1]);
        let each = |table: usize, node: Node| self.ends[table][node] / held[table];
        let best_for = |table| program.fill(program.stores(), all, |node| each(table, node));
        let candidates = (0..2).filter_map(best_for).flatten().map(|single| single.stores[0]);
        let mut nodes: Vec<Node> = candidates.collect();
        nodes.sort_unstable();
        nodes.dedup();

        let lead = |node: Node| each(0, node) - each(1, node);
        let cost = |node: Node, surcharge: f64| each(0, node).min(each(1, node) + surcharge);
        let filled = |surcharge: f64| {
            program
                .fill(nodes.iter().copied(), all, |node| cost(node, surcharge))
                .unwrap_or_default()
        };
        let leads = || nodes.iter().map(|&node| lead(node));
        let mut range = [leads().fold(f64::MAX, f64::min), leads().fold(f64::MIN, f64::max)];
        for _ in 0..HALVINGS {
            let middle = range[0].midpoint(range[1]);
            let of_r = filled(middle).into_iter().filter(|single| lead(single.stores[0]) <= middle);
            let share: f64 = of_r.map(|single| single.share).sum();
            range[usize::from(share * all >= held[0])] = middle;
        }
        let used = filled(range[1]);
        let dearest = used.last().map_or(0.0, |single| single.cost);
        let mut memory = vec![0.0; program.memories.len()];
        used.iter().for_each(|single| memory[single.stores[0]] = dearest - single.cost);
        Prices { memory, level: least_level.max(dearest * all - range[1] * held[1]) }
    }
}
