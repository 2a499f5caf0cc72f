//! Bounds on every plan that completes a partial choice of stores.
//!
//! Some stores are chosen, and a share ρ of table T is still without a home. Take any completion,
//! with x(v) the share of that rest on node v, and let P be what a tuple of T pays in all.
//!
//! 1. T's tree serves its present terminals and contains each further store u of the other table,
//!    so P ≥ through(u). Those stores must have room for the rest of the other table.
//! 2. The further ways home cost ρ·Σ x(v)·h(tree, v). So P is the mean, weighted by x, of what the
//!    tree would cost if all of the rest lived at v, which is at least
//!    home(v) = min over w of through(w) + ρ·h(w, v).
//!
//! Each way of adding these to the cost of the results is linear in x. Its least value fills the
//! cheapest nodes in order.

use joinbench_model::Node;

/// A node that could take some of the rest of a table.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub node: Node,
    pub memory: u64,
    /// The cost of the results that one tuple finds here.
    pub results: f64,
    /// The own table's N·home(v).
    pub home: f64,
    /// The other table's N·through(v).
    pub probe: f64,
}

/// The tuples of one table that have no home yet.
pub(super) struct Rest {
    tuples: u64,
    /// The table's cost if they needed no home.
    tree: f64,
    /// The least cost of the other table's tree, given that it must reach room for them.
    probe: f64,
    /// The candidates' prices: of results alone, with the ways home, and with the other tree too.
    offers: [Offers; 3],
    /// The least cost of the whole rest at each of those prices.
    least: [f64; 3],
}

impl Rest {
    pub fn new(tuples: u64, tree: f64, candidates: &[Candidate]) -> Rest {
        let probes = Offers::new(candidates, |candidate| candidate.probe);
        let offers = [0, 1, 2].map(|kind| Offers::new(candidates, |c| prices(c, tuples)[kind]));
        let least = offers.each_ref().map(|offers| offers.fill(tuples, None));
        Rest { tuples, tree, probe: probes.dearest_needed(tuples), offers, least }
    }

    /// A bound on the results of this rest alone.
    pub fn results(&self) -> f64 {
        self.least[0]
    }

    /// A bound on this table's tree, its ways home and the results of its rest.
    pub fn own_cost(&self, other: &Rest) -> f64 {
        self.least[1].max(self.tree.max(other.probe) + self.least[0])
    }

    /// A bound on both tables' trees, ways home and remaining results.
    pub fn bound(&self, other: &Rest) -> f64 {
        let apart = self.own_cost(other) + other.own_cost(self);
        apart.max(self.least[2] + other.least[0]).max(other.least[2] + self.least[0])
    }

    /// The same bound, if `store` takes at least `quota` tuples of this rest.
    pub fn bound_with(&self, other: &Rest, store: &Candidate, quota: u64) -> f64 {
        let prices = prices(store, self.tuples);
        let [results, homes, meetings] = [0, 1, 2].map(|kind| {
            let others = self.offers[kind].fill(self.tuples - quota, Some((store.node, quota)));
            quota as f64 * prices[kind] + others
        });
        let own = homes.max(self.tree.max(other.probe) + results);
        let others = other.own_cost(self).max(store.probe + other.least[0]);
        (own + others).max(meetings + other.least[0]).max(other.least[2] + results)
    }
}

/// What one of `tuples` adds at a candidate, in the order of `Rest::offers`.
fn prices(&Candidate { results, home, probe, .. }: &Candidate, tuples: u64) -> [f64; 3] {
    [results, results + home / tuples as f64, results + (home + probe) / tuples as f64]
}

/// Each candidate's price, node and memory, cheapest first.
struct Offers(Vec<(f64, Node, u64)>);

impl Offers {
    fn new(candidates: &[Candidate], price: impl Fn(&Candidate) -> f64) -> Offers {
        let mut offers: Vec<_> = candidates.iter().map(|c| (price(c), c.node, c.memory)).collect();
        offers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Offers(offers)
    }

    /// The least cost of storing `tuples`, when one node may already have given up some room.
    fn fill(&self, mut tuples: u64, taken: Option<(Node, u64)>) -> f64 {
        let mut cost = 0.0;
        for &(price, node, memory) in &self.0 {
            if tuples == 0 {
                break;
            }
            let taken = taken.filter(|taken| taken.0 == node).map_or(0, |taken| taken.1);
            let quota = tuples.min(memory - taken);
            if quota > 0 {
                (cost, tuples) = (cost + price * quota as f64, tuples - quota);
            }
        }
        if tuples == 0 { cost } else { f64::INFINITY }
    }

    /// The least price up to which the offers have room for `tuples`.
    fn dearest_needed(&self, mut tuples: u64) -> f64 {
        let (mut offers, mut dearest) = (self.0.iter(), 0.0);
        while tuples > 0 {
            let Some(&(price, _, memory)) = offers.next() else { return f64::INFINITY };
            (dearest, tuples) = (price, tuples.saturating_sub(memory));
        }
        dearest
    }
}
