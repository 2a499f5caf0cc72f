//! The linear program that shares time among known placements.
//!
//! ```text
//! minimise z   such that   Σ_p share_p · wear_p(v) ≤ z for every node v,   Σ_p share_p = 1
//! ```
//!
//! The first death comes after 1/z rounds. Few nodes bind, so rows are added as they are violated.

use std::collections::{BTreeMap, BTreeSet};

use good_lp::solvers::{DualValues, SolutionWithDual, WithTimeLimit};
use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};
use joinbench_model::Node;
use joinbench_planner::Search;

use crate::wear::{Column, greatest};

/// The rows added after each solve.
const NEW_ROWS: usize = 60;
/// A row is added only if its node is worn this share more than z.
const TOLERANCE: f64 = 0.005;
/// A node within this share of the peak keeps its row.
const NEARLY_BINDING: f64 = 0.03;
/// Wear this far below the peak is left out of the rows, and so are shares this small.
const NEGLIGIBLE: f64 = 1e-4;

/// Shares of time, and the wear that they cause.
#[derive(Clone)]
pub(crate) struct Mix {
    pub(crate) parts: Vec<(Column, f64)>,
    /// Each node's mean wear in a round.
    pub(crate) wear: Vec<f64>,
    pub(crate) peak: f64,
    /// The dual values of the binding nodes, which sum to one.
    pub(crate) prices: Vec<(Node, f64)>,
}

impl Mix {
    pub(crate) fn new(mut parts: Vec<(Column, f64)>, nodes: usize) -> Mix {
        parts.retain(|(_, share)| *share > NEGLIGIBLE);
        let total: f64 = parts.iter().map(|(_, share)| share).sum();
        let mut wear = vec![0.0; nodes];
        for (column, share) in &mut parts {
            *share /= total;
            column.add_to(&mut wear, *share);
        }
        Mix { parts, peak: greatest(&wear), wear, prices: Vec::new() }
    }

    /// The best mix of `columns`. This mix suggests the first rows.
    /// `None` if time runs out or the solver fails.
    pub(crate) fn improve(&self, columns: &[Column], search: &Search) -> Option<Mix> {
        let priced = self.prices.iter().map(|&(node, _)| node);
        let mut rows: BTreeSet<Node> = priced.collect();
        rows.extend(self.most_worn(self.peak * (1.0 - NEARLY_BINDING), &rows));
        loop {
            let (mix, least_peak) = self.solve(columns, &rows, search)?;
            let violated = mix.most_worn(least_peak * (1.0 + TOLERANCE), &rows);
            if violated.is_empty() {
                return Some(mix);
            }
            rows.extend(violated);
        }
    }

    /// The best mix of the longer two thirds of its placements, if that leaves more than one.
    pub(crate) fn thinned(&self, search: &Search) -> Option<Mix> {
        let mut parts: Vec<_> = self.parts.iter().collect();
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        parts.truncate(2 * parts.len() / 3);
        let columns: Vec<Column> = parts.into_iter().map(|(column, _)| column.clone()).collect();
        (columns.len() > 1).then(|| self.improve(&columns, search)).flatten()
    }

    /// Relays in one chain have equal wear and equal rows, so one of them stands for all.
    fn most_worn(&self, threshold: f64, known: &BTreeSet<Node>) -> Vec<Node> {
        let is_new = |(node, wear): &(Node, &f64)| **wear > threshold && !known.contains(node);
        let worn = self.wear.iter().enumerate().filter(is_new);
        let by_wear: BTreeMap<u64, Node> =
            worn.map(|(node, wear)| (wear.to_bits(), node)).collect();
        by_wear.into_values().rev().take(NEW_ROWS).collect()
    }

    /// The optimum on these rows alone, and its z. Wear is measured in this mix's peak.
    fn solve(
        &self,
        columns: &[Column],
        rows: &BTreeSet<Node>,
        search: &Search,
    ) -> Option<(Mix, f64)> {
        if search.is_out_of_time() {
            return None;
        }
        let mut problem = ProblemVariables::new();
        let peak = problem.add(variable().min(0));
        let shares = problem.add_vector(variable().min(0), columns.len());
        let mut sums: BTreeMap<Node, Expression> =
            rows.iter().map(|&node| (node, Expression::default())).collect();
        for (column, &share) in columns.iter().zip(&shares) {
            for &(node, wear) in
                column.wear.iter().filter(|(_, wear)| *wear > NEGLIGIBLE * self.peak)
            {
                sums.entry(node).and_modify(|sum| sum.add_mul(wear / self.peak, share));
            }
        }
        let mut model = problem.minimise(peak).using(microlp);
        model.add_constraint(shares.iter().sum::<Expression>().eq(1));
        let limits: Vec<_> =
            sums.into_values().map(|sum| model.add_constraint(sum.leq(peak))).collect();
        if let Some(remaining) = search.remaining() {
            // A limit of centuries would overflow on its way back to a `Duration`.
            model = model.with_time_limit(remaining.as_secs_f64().min(1e9));
        }
        let solved = model.solve();
        let mut solution = solved.ok().filter(|_| !search.is_out_of_time())?;

        let parts =
            columns.iter().zip(&shares).map(|(column, &share)| (column, solution.value(share)));
        let used =
            parts.filter(|(_, share)| *share > 0.0).map(|(column, share)| (column.clone(), share));
        let mut mix = Mix::new(used.collect(), self.wear.len());
        let least_peak = solution.value(peak) * self.peak;
        let duals = solution.compute_dual();
        let prices = rows.iter().zip(limits).map(|(&node, limit)| (node, duals.dual(limit).abs()));
        mix.prices = prices.filter(|(_, price)| *price > 0.0).collect();
        Some((mix, least_peak))
    }
}
