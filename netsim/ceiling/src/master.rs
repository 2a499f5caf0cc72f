//! The linear program that shares time among known rounds.
//!
//! ```text
//! minimise z   such that   idle(v) + Σ_c share_c·wear_c(v) ≤ z   for every node v,
//!                          Σ_c share_c·usage_c(k) ≤ 1            for every allowance k,
//!                          Σ_c share_c = 1
//! ```
//!
//! The first death comes after 1/z rounds. Few nodes bind, so rows are added as they are violated.

use std::collections::BTreeMap;
use std::rc::Rc;

use microlp::{ComparisonOp, Constraint, OptimizationDirection, Problem, Solution, Variable};

use joinbench_model::Node;

/// The rows added between two looks at the wear.
const NEW_ROWS: usize = 8;
/// A row is added only if its node is worn this share more than z.
const TOLERANCE: f64 = 5e-4;
/// Wear this far below the peak is left out of the rows, and so are shares this small.
const NEGLIGIBLE: f64 = 1e-5;

/// One way to carry out a round.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column<P> {
    /// What the caller needs to know of it.
    pub plan: P,
    /// What it takes from each node that it wears, ascending. Idle draw is left out.
    pub wear: Vec<(Node, f64)>,
    /// Its use of each allowance, whose mean over time may not pass 1.
    pub usage: Vec<f64>,
}

impl<P> Column<P> {
    /// `wear` has a value for every node.
    pub fn new(plan: P, wear: &[f64], usage: Vec<f64>) -> Self {
        let worn = wear.iter().copied().enumerate().filter(|&(_, wear)| wear > 0.0);
        Column { plan, wear: worn.collect(), usage }
    }

    /// Adds the wear of so many rounds.
    pub fn add_to(&self, totals: &mut [f64], rounds: f64) {
        self.wear.iter().for_each(|&(node, wear)| totals[node] += rounds * wear);
    }

    /// The price of its wear, given the price of each node's.
    pub fn price(&self, prices: &[f64]) -> f64 {
        self.wear.iter().map(|&(node, wear)| prices[node] * wear).sum()
    }

    fn wear_of(&self, node: Node) -> f64 {
        let place = self.wear.binary_search_by_key(&node, |&(node, _)| node);
        place.map_or(0.0, |place| self.wear[place].1)
    }
}

/// Shares of time, and the wear that they cause.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mix<P> {
    /// The columns in use, with shares that add up to 1.
    pub parts: Vec<(Rc<Column<P>>, f64)>,
    /// Each node's mean wear in a round, with idle draw.
    pub wear: Vec<f64>,
    /// The greatest wear.
    pub peak: f64,
    /// The dual values of the binding nodes, which add up to 1.
    pub prices: Vec<(Node, f64)>,
    /// The dual value of each allowance, as a share of the peak.
    pub allowance_prices: Vec<f64>,
}

impl<P> Mix<P> {
    /// One column, all the time.
    pub fn of(column: Rc<Column<P>>, idle: &[f64]) -> Self {
        let mut mix = Mix::new(vec![(column, 1.0)], idle);
        let worst = mix.wear.iter().position(|&wear| wear == mix.peak);
        mix.prices.extend(worst.map(|node| (node, 1.0)));
        mix
    }

    fn new(mut parts: Vec<(Rc<Column<P>>, f64)>, idle: &[f64]) -> Self {
        parts.retain(|(_, share)| *share > NEGLIGIBLE);
        let total: f64 = parts.iter().map(|(_, share)| share).sum();
        let mut wear = idle.to_vec();
        for (column, share) in &mut parts {
            *share /= total;
            column.add_to(&mut wear, *share);
        }
        let peak = wear.iter().copied().fold(0.0, f64::max);
        Mix { parts, wear, peak, prices: Vec::new(), allowance_prices: Vec::new() }
    }

    /// Whether this very column has a share of the time.
    pub(crate) fn uses(&self, column: &Rc<Column<P>>) -> bool {
        self.parts.iter().any(|(used, _)| Rc::ptr_eq(used, column))
    }

    /// The best mix of `columns`. This mix, which must wear some node, suggests the first rows.
    ///
    /// `None` if no mix keeps within the allowances, if the solver fails, or once `must_stop`.
    pub fn best_of(
        &self,
        columns: &[Rc<Column<P>>],
        idle: &[f64],
        must_stop: impl Fn() -> bool,
    ) -> Option<Self> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let peak = problem.add_var(1.0, (0.0, f64::INFINITY));
        let shares = columns.iter().map(|_| problem.add_var(0.0, (0.0, f64::INFINITY))).collect();
        let program = Program { columns, idle, unit: self.peak, peak, shares };
        problem.add_constraint(program.weighted(|_| 1.0), ComparisonOp::Eq, 1.0);
        let allow =
            |k| problem.add_constraint(program.weighted(|c| c.usage[k]), ComparisonOp::Le, 1.0);
        let allowances: Vec<Constraint> = (0..columns.first()?.usage.len()).map(allow).collect();
        let mut rows = BTreeMap::new();
        for &(node, _) in &self.prices {
            let (terms, limit) = program.row(node);
            rows.insert(node, problem.add_constraint(terms, ComparisonOp::Le, limit));
        }
        let mut solution = problem.solve().ok()?.into_solution().ok()?;
        while !must_stop() {
            let mut mix = program.mix(&solution);
            let violated =
                mix.most_worn(solution.objective() * self.peak * (1.0 + TOLERANCE), &rows);
            if violated.is_empty() {
                let dual = |row: &Constraint| solution.dual(*row).map_or(0.0, f64::abs);
                let prices = rows.iter().map(|(&node, row)| (node, dual(row)));
                mix.prices = prices.filter(|&(_, price)| price > 1e-9).collect();
                mix.allowance_prices = allowances.iter().map(dual).collect();
                return Some(mix);
            }
            for node in violated {
                let (terms, limit) = program.row(node);
                let (outcome, row) =
                    solution.add_constraint(terms, ComparisonOp::Le, limit).ok()?;
                solution = outcome.into_solution().ok()?;
                rows.insert(node, row);
            }
        }
        None
    }

    /// Relays in one chain have equal wear and equal rows, so one of them stands for all.
    fn most_worn(&self, threshold: f64, known: &BTreeMap<Node, Constraint>) -> Vec<Node> {
        let is_new = |&node: &Node| self.wear[node] > threshold && !known.contains_key(&node);
        let mut worn: Vec<Node> = (0..self.wear.len()).filter(is_new).collect();
        worn.sort_by(|&a, &b| self.wear[b].total_cmp(&self.wear[a]));
        worn.dedup_by_key(|node| self.wear[*node]);
        worn.truncate(NEW_ROWS);
        worn
    }
}

/// The variables of one program.
struct Program<'a, P> {
    columns: &'a [Rc<Column<P>>],
    idle: &'a [f64],
    /// The wear that counts as 1, to keep the coefficients near it.
    unit: f64,
    peak: Variable,
    shares: Vec<Variable>,
}

impl<P> Program<'_, P> {
    fn weighted(&self, weight: impl Fn(&Column<P>) -> f64) -> Vec<(Variable, f64)> {
        let terms = self.shares.iter().zip(self.columns).map(|(&share, c)| (share, weight(c)));
        terms.filter(|(_, weight)| weight.abs() > NEGLIGIBLE).collect()
    }

    /// The left and right sides of a node's row.
    fn row(&self, node: Node) -> (Vec<(Variable, f64)>, f64) {
        let mut terms = self.weighted(|column| column.wear_of(node) / self.unit);
        terms.push((self.peak, -1.0));
        (terms, -self.idle[node] / self.unit)
    }

    fn mix(&self, solution: &Solution) -> Mix<P> {
        let shares = self.shares.iter().map(|&share| solution.var_value(share));
        Mix::new(self.columns.iter().cloned().zip(shares).collect(), self.idle)
    }
}
