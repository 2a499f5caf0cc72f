//! Prices for the nodes that results crowd through, and for the stores that could avoid them.
//!
//! When results are the bottleneck, a plan spreads its stores over many small branches of the
//! routes to the sink. Column generation needs a column for each, and is slow to find them. Here
//! each store is a variable of its own, in a linear program over the few nodes that are *watched*:
//!
//! ```text
//! minimise z   such that   each stored table has all of its homes, within the nodes' memory,
//!                          each home hears its tuples from some of its neighbours, and
//!                          no watched node wears faster than z by those hops and by the results
//! ```
//!
//! Only its dual values are used, as prices to try, so nothing here needs to be exact.

use std::collections::BTreeMap;
use std::time::Duration;

use joinbench_model::{LeastCosts, Mode, Node};
use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};

use crate::Column;
use crate::flows::Flows;

/// The most nodes that are watched, and how many are for each node that the seed prices.
const MAX_WATCHED: usize = 250;
const WATCHED_FOR_EACH: usize = 5;
/// The solver is interrupted this often, to ask whether it must stop.
const SLICE: Duration = Duration::from_millis(20);

/// Watches the nodes at and round those that `seed` prices. A store hears `per_pair` tuples for each
/// pair that it compares. The life is known to be near `rounds`, and `also` may share the time.
pub(crate) fn prices(
    flows: &Flows,
    per_pair: &[f64],
    seed: &[(Node, f64)],
    rounds: f64,
    also: Option<&Column<()>>,
) -> Option<Vec<(Node, f64)>> {
    let seed: Vec<Node> = seed.iter().map(|&(node, _)| node).collect();
    if seed.len() > MAX_WATCHED {
        return None;
    }
    let count = (WATCHED_FOR_EACH * (seed.len() + 10)).min(MAX_WATCHED);
    let watched = LeastCosts::new(&flows.instance.network, &seed).take(count);
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let peak = problem.add_var(1.0, (0.0, f64::INFINITY));
    let wear = watched.map(|node| (node, vec![(peak, -1.0)])).collect();
    let mut program = Program { flows, problem, wear, rounds };
    program.add_stores(per_pair, also);

    let Program { mut problem, wear, .. } = program;
    let add_row = |(node, terms): (Node, Terms)| {
        let limit = -flows.model.idle()[node] * rounds;
        (node, problem.add_constraint(terms, ComparisonOp::Le, limit))
    };
    let rows: Vec<_> = wear.into_iter().map(add_row).collect();
    let solution = solve(problem, flows)?;
    let prices =
        rows.into_iter().map(|(node, row)| (node, solution.dual(row).map_or(0.0, f64::abs)));
    Some(prices.filter(|&(_, price)| price > 1e-9).collect())
}

fn solve(mut problem: Problem, flows: &Flows) -> Option<Solution> {
    problem.set_time_limit(SLICE);
    let mut outcome = problem.solve().ok()?;
    while !outcome.is_optimal() {
        flows.proceed()?;
        outcome = outcome.resume().ok()?;
    }
    outcome.into_solution().ok()
}

type Terms = Vec<(Variable, f64)>;

struct Program<'a> {
    flows: &'a Flows<'a>,
    problem: Problem,
    /// The row of each watched node, with its wear counted over `rounds` to keep it near 1.
    wear: BTreeMap<Node, Terms>,
    rounds: f64,
}

impl Program<'_> {
    /// A variable is the share of a table that a store is home to.
    fn add_stores(&mut self, per_pair: &[f64], also: Option<&Column<()>>) {
        let (flows, query) = (self.flows, &self.flows.instance.query);
        let held = [0, 1].map(|t| query.choices().iter().map(|&s| query.held(s)[t]).sum::<u64>());
        let pairs = [0, 1].map(|table| held[table] as f64 * query.tuples[1 - table] as f64);
        let all_pairs = if query.mode == Mode::Stream { pairs[0] + pairs[1] } else { pairs[0] };
        let other = also.map(|column| {
            let share = self.problem.add_var(0.0, (0.0, 1.0));
            column.wear.iter().for_each(|&(node, wear)| self.charge(share, node, wear));
            (share, 1.0)
        });
        let mut homes: [Terms; 2] = Default::default();
        for ((node, is_watched), room) in self.stores() {
            let (path, mut used, mut heard) = (flows.routes.path(node), Terms::new(), Terms::new());
            for table in (0..2).filter(|&table| held[table] > 0) {
                let share = self.problem.add_var(0.0, (0.0, 1.0));
                let results = flows.results * pairs[table] / all_pairs;
                path.windows(2).for_each(|hop| self.send(share, [hop[0], hop[1]], results));
                homes[table].push((share, 1.0));
                used.push((share, held[table] as f64 / room));
                heard.push((share, pairs[table] * per_pair[node]));
            }
            self.problem.add_constraint(used.into_iter().chain(other), ComparisonOp::Le, 1.0);
            if is_watched {
                self.add_senders(node, heard);
            }
        }
        // A static join may store either table.
        let rows = if query.mode == Mode::Stream { homes.to_vec() } else { vec![homes.concat()] };
        for row in rows.into_iter().filter(|row| !row.is_empty()) {
            self.problem.add_constraint(row.into_iter().chain(other), ComparisonOp::Eq, 1.0);
        }
    }

    /// The room of each watched node. Other nodes pool theirs at the place where their routes first
    /// meet a watched node, as only their results count.
    fn stores(&self) -> BTreeMap<(Node, bool), f64> {
        let (instance, is_watched) = (self.flows.instance, |node| self.wear.contains_key(&node));
        let mut stores = BTreeMap::new();
        for (node, pool) in self.flows.routes.first_to_touch(is_watched).into_iter().enumerate() {
            let store = if is_watched(node) { (node, true) } else { (pool, false) };
            *stores.entry(store).or_default() += instance.memory(node) as f64;
        }
        stores.retain(|_, room| *room > 0.0);
        stores
    }

    /// Lets the neighbours of a store share the hops that it must hear.
    fn add_senders(&mut self, store: Node, mut heard: Terms) {
        let scale = self.flows.instance.query.sent().iter().sum::<f64>();
        heard.iter_mut().for_each(|(_, tuples)| *tuples /= scale);
        let mut links: Vec<(Node, f64)> = self.flows.instance.network.links(store).collect();
        links.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (sender, _) in links {
            let share = self.problem.add_var(0.0, (0.0, f64::INFINITY));
            self.send(share, [sender, store], scale);
            heard.push((share, -1.0));
            // No poorer link can be better than one from a sender whose wear is free.
            if !self.wear.contains_key(&sender) {
                break;
            }
        }
        self.problem.add_constraint(heard, ComparisonOp::Le, 0.0);
    }

    fn send(&mut self, share: Variable, hop: [Node; 2], tuples: f64) {
        self.flows.model.each_payer(hop, tuples, |node, wear| self.charge(share, node, wear));
    }

    /// A variable's charges come together, so a node that pays again has its term last.
    fn charge(&mut self, share: Variable, node: Node, wear: f64) {
        let Some(terms) = self.wear.get_mut(&node).filter(|_| wear > 0.0) else { return };
        match terms.last_mut() {
            Some((last, sum)) if *last == share => *sum += wear * self.rounds,
            _ => terms.push((share, wear * self.rounds)),
        }
    }
}
