//! The program, the proof that it is a bound, and its solution by column generation.

use joinbench_model::{Node, Query, Stop, Stored, Table};

use crate::Costs;
use crate::master::{Master, Prices};
use crate::pricing::Pricing;
use crate::screen::Screen;

/// The program counts as solved once its bound is within this share of its best mix.
const ACCURACY: f64 = 1e-7;

/// The cheapest mix of pairs that fits the nodes' memory.
///
/// Let d be the least cost of any path, and g_T(v) the least that a tuple of table T pays to reach
/// node v. T sends N_T tuples and keeps W_T, and J_T results are found where it is kept. A pair that
/// keeps R on u and S on v must take each table to both nodes, which costs
///
/// ```text
/// m_T(u, v) = min over forks w of g_T(w) + d(w, u) + d(w, v)
/// c(u, v)   = N_R·m_R(u, v) + N_S·m_S(u, v) + J_R·h(u, Q) + J_S·h(v, Q)
/// ```
///
/// The program is
///
/// ```text
/// minimise Σ x(u, v)·c(u, v)   with   x ≥ 0,   Σ x = 1   and, at each node n,
///                                     W_R·Σ x(n, ·) + W_S·Σ x(·, n) ≤ memory(n)
/// ```
///
/// # No plan costs less
///
/// Take a part of a stream's plan, whose tuples of T find their homes in the shares σ_T. Take any
/// store u of R and any store v of S in that part.
///
/// 1. A tuple of R whose home is u is routed to its entry e, crosses a tree that contains v, and is
///    routed to u from a node x of that tree. Let w be the last node that the tree's paths from e
///    to v and to x share. The paths e–w, w–v and w–x have no link in common, and no route costs
///    less than d. So the tuple pays at least h(R, e) + d(e, w) + d(w, v) + d(w, u) ≥ m_R(u, v).
/// 2. In the same way, a tuple of S whose home is v pays at least m_S(u, v).
/// 3. Average both over u and v with the weights σ_R(u)·σ_S(v), and add the results' routes. The
///    part then costs at least its share times Σ σ_R(u)·σ_S(v)·c(u, v).
/// 4. Its quotas for T cover its share of W_T, so its quota on n is at least share·W_T·σ_T(n).
///
/// So x(u, v) = Σ over the parts of share·σ_R(u)·σ_S(v) fits the memory, and costs no more than the
/// plan. A stream's region is such a plan, and a schedule costs a weighted mean of its plans.
///
/// A static join keeps one table, say R. Its tuples pay at least g_R(u) to reach their home u, with
/// or without an entry, and each tuple of S visits u. So the part costs at least its share times
/// Σ σ_R(u)·c(u, u), and the same program holds, with W_S = J_S = 0.
///
/// The proof follows every path in the direction that tuples take, so a hop may cost more one way
/// than the other. It uses h(T, e) only as the mean over a table's tuples, so sources may be
/// unequally busy. It never takes a route to be a least-cost path, so it holds under any routing.
///
/// # When single nodes suffice
///
/// Let α = W_R/(W_R + W_S). Where the rates are equal or the tables static, J_R = α·(J_R + J_S).
/// As m_T(u, v) is at least g_T(u) and at least g_T(v), c(u, v) ≥ α·c(u, u) + (1 − α)·c(v, v), and
/// that mix of two single nodes takes the same memory. It is then best to fill the cheapest nodes.
///
/// # The bound at any moment
///
/// Give each node's memory any price p ≥ 0, and let b(u) be no more than the least
/// c(u, v) + W_R·p(u) + W_S·p(v) over v. A mix that fits uses memory worth at most Σ p·memory, so
/// it costs at least Σ x(u, ·)·b(u) − Σ p·memory. As W_R·x(u, ·) ≤ memory(u), that sum is least
/// when R fills the nodes in the order of b. The bound is always computed in this way, so it holds
/// whatever prices the simplex method gives, and whenever the search ends.
pub struct Program<'a> {
    pub(crate) costs: &'a Costs<'a>,
    /// N_R and N_S.
    pub(crate) sent: [f64; 2],
    /// J_R and J_S.
    pub(crate) found: [f64; 2],
    /// W_R and W_S.
    pub(crate) held: [f64; 2],
    pub(crate) memories: Vec<f64>,
}

/// A part that keeps R on one node and S on one node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The node that keeps R, and the node that keeps S. They may be the same.
    pub stores: [Node; 2],
    /// The share of the keys that it joins.
    pub share: f64,
    /// What it would cost to join all the keys there.
    pub cost: f64,
}

/// The best mix that was found, and a bound on every mix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// No plan costs less. It is infinite if the nodes have no room for the join.
    pub bound: f64,
    /// The cost of the mix, which meets the bound unless the search stopped early.
    pub cost: f64,
    /// Whether the search ended before the bound met the cost of the mix.
    pub stopped_early: bool,
    /// The pairs in use, cheapest first. Their shares add up to 1.
    pub pairs: Vec<Pair>,
}

impl<'a> Program<'a> {
    /// Enough work to solve the program where the join fills up to about 200 nodes.
    pub const DEFAULT_WORK: u64 = 100_000_000;

    /// The program for plans that keep `stored`, where each node holds its one of `memories`.
    pub fn new(costs: &'a Costs<'a>, query: &Query, stored: Stored, memories: Vec<f64>) -> Self {
        let held = query.held(stored).map(|tuples| tuples as f64);
        let memories = memories.into_iter().map(|memory| memory.min(held[0] + held[1])).collect();
        Program { costs, sent: query.sent(), found: query.found(stored), held, memories }
    }

    /// c(n, n): what it would cost to join all the keys on one node.
    pub fn cost_at(&self, node: Node) -> f64 {
        self.inbound(node) + (self.found[0] + self.found[1]) * self.costs.to_sink()[node]
    }

    /// Solves the program, unless `stop` is due or the `work` runs out first. A unit of work is
    /// about that of one hop in a search. The same work gives the same result on any threads.
    pub fn solve(&self, work: u64, stop: &Stop) -> Solution {
        let all = self.held[0] + self.held[1];
        let Some(pairs) = self.fill(self.stores(), all, |node| self.cost_at(node)) else {
            let none = f64::INFINITY;
            return Solution { bound: none, cost: none, stopped_early: false, pairs: Vec::new() };
        };
        let cost = mean_cost(&pairs);
        let mut best = Solution { bound: cost, cost, stopped_early: false, pairs };
        let [r, s] = [self.found[0] * self.held[1], self.found[1] * self.held[0]];
        if (r - s).abs() > 1e-12 * (r + s) {
            self.add_pairs(&mut best, work, stop);
        }
        best
    }

    /// Improves the mix of single nodes by column generation, and proves a bound on the way.
    fn add_pairs(&self, best: &mut Solution, mut work: u64, stop: &Stop) {
        let mut master = Master::new(self, &best.pairs);
        let mut pricing = self.first_pricing(&best.pairs, &mut work);
        let mut has_duals = false;
        best.bound = 0.0;
        loop {
            let is_richer = master.add(pricing.search(&mut work, stop));
            best.bound = best.bound.max(pricing.bound());
            if best.bound >= best.cost * (1.0 - ACCURACY) || (has_duals && !is_richer) {
                break;
            }
            let Some((pairs, duals)) = master.solve(&mut work, stop) else { break };
            (best.cost, best.pairs) = (mean_cost(&pairs), pairs);
            (pricing, has_duals) = (Pricing::new(self, duals, &mut work), true);
        }
        best.stopped_early = best.bound < best.cost * (1.0 - ACCURACY);
    }

    /// Starts from the prices that are best for single nodes, or from those that would be best if
    /// the distance within a pair cost nothing. Where the stores are too many for the simplex
    /// method, these prices give the bound.
    fn first_pricing(&self, singles: &[Pair], work: &mut u64) -> Pricing<'_> {
        let dearest = singles.last().map_or(0.0, |single| single.cost);
        let mut memory = vec![0.0; self.memories.len()];
        let screens = Screen::all(self, &memory);
        for single in singles {
            memory[single.stores[0]] = (dearest - single.cost) / (self.held[0] + self.held[1]);
        }
        let starts = screens.iter().map(|screen| screen.prices(self, dearest));
        let starts = starts.chain([Prices { memory, level: dearest }]);
        let starts = starts.map(|prices| Pricing::new(self, prices, work));
        starts.max_by(|a, b| a.bound().total_cmp(&b.bound())).expect("there is a screen")
    }

    /// G(n) = N_R·g_R(n) + N_S·g_S(n): the least cost of taking both tables to a node.
    pub(crate) fn inbound(&self, node: Node) -> f64 {
        let [r, s] = Table::BOTH.map(|table| self.costs.reach(table)[node]);
        self.sent[0] * r + self.sent[1] * s
    }

    /// The nodes that have memory.
    pub(crate) fn stores(&self) -> impl Iterator<Item = Node> + '_ {
        (0..self.memories.len()).filter(|&node| self.memories[node] > 0.0)
    }

    /// Puts so many `tuples` on the `nodes` of least `cost`, or gives `None` if they do not fit.
    pub(crate) fn fill(
        &self,
        nodes: impl Iterator<Item = Node>,
        tuples: f64,
        cost: impl Fn(Node) -> f64,
    ) -> Option<Vec<Pair>> {
        let mut nodes: Vec<(f64, Node)> = nodes.map(|node| (cost(node), node)).collect();
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut left, mut singles) = (tuples, Vec::new());
        for (cost, node) in nodes {
            let taken = self.memories[node].min(left);
            singles.push(Pair { stores: [node; 2], share: taken / tuples, cost });
            left -= taken;
            if left <= 1e-12 * tuples {
                return Some(singles);
            }
        }
        None
    }
}

pub(crate) fn mean_cost(pairs: &[Pair]) -> f64 {
    pairs.iter().map(|pair| pair.share * pair.cost).sum()
}
