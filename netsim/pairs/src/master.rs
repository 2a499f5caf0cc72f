//! The program over the pairs that are known so far.

use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use joinbench_model::{Node, Stop};
use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};

use crate::{Pair, Program};

/// The simplex method takes about this much work for each row and column of a program.
const WORK_PER_ENTRY: u64 = 4;
/// A program that takes less work than this is solved without a look at the clock.
const BRIEF: u64 = 500_000;
/// The dearest pairs are forgotten once there are more than this, and more than two for each row.
const FEW_COLUMNS: usize = 600;
/// A smaller share than this is rounding.
const NEGLIGIBLE: f64 = 1e-12;

/// The dual values of a mix.
pub(crate) struct Prices {
    /// p: the price of room for one tuple on each node.
    pub memory: Vec<f64>,
    /// λ: what every pair in use costs, with the price of its memory. A cheaper pair improves the mix.
    pub level: f64,
}

pub(crate) struct Master<'a> {
    program: &'a Program<'a>,
    columns: Vec<Pair>,
    known: HashSet<[Node; 2]>,
    /// The first mix's number of nodes and the cost of its dearest node. Shares are scaled up by
    /// the one and costs down by the other, to keep the coefficients near 1.
    units: (f64, f64),
}

impl<'a> Master<'a> {
    /// Starts from the best mix of single nodes, which are given cheapest first.
    pub fn new(program: &'a Program<'a>, singles: &[Pair]) -> Self {
        let dearest = singles.last().map_or(0.0, |single| single.cost);
        let known = singles.iter().map(|single| single.stores).collect();
        Master { program, columns: singles.to_vec(), known, units: (singles.len() as f64, dearest) }
    }

    /// Adds these pairs, and tells whether any of them was new.
    pub fn add(&mut self, pairs: Vec<Pair>) -> bool {
        let before = self.columns.len();
        self.columns.extend(pairs.into_iter().filter(|pair| self.known.insert(pair.stores)));
        self.columns.len() > before
    }

    /// The best mix of the known pairs, cheapest first, and its dual values. It is `None` if the
    /// work does not suffice, if `stop` is due, or if the simplex method fails.
    pub fn solve(&mut self, work: &mut u64, stop: &Stop) -> Option<(Vec<Pair>, Prices)> {
        let (Program { held, memories, .. }, (nodes, unit)) = (self.program, self.units);
        let all = held[0] + held[1];
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let add = |pair: &Pair| problem.add_var(pair.cost / unit, (0.0, f64::INFINITY));
        let shares: Vec<Variable> = self.columns.iter().map(add).collect();
        let mut terms: BTreeMap<Node, Vec<(Variable, f64)>> = BTreeMap::new();
        for (&Pair { stores: [u, v], .. }, &share) in self.columns.iter().zip(&shares) {
            let uses = if u == v { &[(u, all)][..] } else { &[(u, held[0]), (v, held[1])] };
            for &(node, tuples) in uses {
                terms.entry(node).or_default().push((share, tuples / all));
            }
        }
        let needed = WORK_PER_ENTRY * (terms.len() * shares.len()) as u64;
        *work = work.checked_sub(needed).filter(|_| !stop.is_due())?;

        let sum = shares.iter().map(|&share| (share, 1.0));
        let whole = problem.add_constraint(sum, ComparisonOp::Eq, nodes);
        let limit = |(node, terms): (Node, Vec<_>)| {
            (node, problem.add_constraint(terms, ComparisonOp::Le, memories[node] * nodes / all))
        };
        let rows: Vec<_> = terms.into_iter().map(limit).collect();
        let solution = if needed < BRIEF { simplex(&problem) } else { watched(problem, stop) }?;
        let kept = FEW_COLUMNS.max(2 * rows.len());

        let mut memory = vec![0.0; memories.len()];
        for (node, row) in rows {
            memory[node] = (-solution.dual(row)?).max(0.0) * unit / all;
        }
        let share = |(pair, &share): (&Pair, &Variable)| Pair {
            share: solution.var_value(share) / nodes,
            ..*pair
        };
        let pairs = self.columns.iter().zip(&shares).map(share);
        let mut pairs: Vec<Pair> = pairs.filter(|pair| pair.share > NEGLIGIBLE).collect();
        pairs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        self.forget_all_but(kept, &pairs, &memory);
        Some((pairs, Prices { memory, level: solution.dual(whole)? * unit }))
    }

    /// Keeps the pairs in use, and the `kept` pairs that are cheapest with the price of their memory.
    fn forget_all_but(&mut self, kept: usize, used: &[Pair], prices: &[f64]) {
        if self.columns.len() > kept {
            let [r, s] = self.program.held;
            let value =
                |&Pair { stores: [u, v], cost, .. }: &Pair| cost + r * prices[u] + s * prices[v];
            self.columns.sort_by(|a, b| value(a).total_cmp(&value(b)));
            self.known = self.columns[..kept].iter().chain(used).map(|pair| pair.stores).collect();
            self.columns.retain(|pair| self.known.contains(&pair.stores));
        }
    }
}

fn simplex(problem: &Problem) -> Option<Solution> {
    problem.solve().ok()?.into_solution().ok()
}

/// Runs the simplex method on a thread of its own, and stops waiting for it once `stop` is due.
/// Pausing the method by the clock instead would let the clock choose between equal solutions.
fn watched(problem: Problem, stop: &Stop) -> Option<Solution> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(simplex(&problem)))).ok()?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(5)) {
            Err(RecvTimeoutError::Timeout) if !stop.is_due() => {}
            answer => return answer.ok().flatten(),
        }
    }
}
