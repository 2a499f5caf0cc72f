//! Solving one block.

use joinbench_model::Placement;
use joinbench_planner::Search;

use crate::backend;
use crate::block::Block;
use crate::program::{Program, Relation};
use crate::reduction::can_fill;

/// microlp wants a row's coefficients within six orders of magnitude.
const LEAST_COEFFICIENT: f64 = 1e-5;
/// The objective runs from 0 to this, so that the solvers' absolute tolerances are negligible.
const OBJECTIVE_SCALE: f64 = 1e3;

/// What the solver found among a block's regions that cost at most the cutoff.
pub(crate) struct Answer {
    pub(crate) placement: Option<Placement>,
    /// Whether no other such region is cheaper. It is false when time ran out.
    pub(crate) is_proven: bool,
}

pub(crate) fn solve(block: &Block, cutoff: f64, search: &Search) -> Result<Answer, String> {
    let mut program = Program::default();
    let chosen = block.formulate(&mut program, "");
    let budget = cutoff - std::mem::take(&mut program.columns[chosen[0]].cost);
    if budget <= 0.0 || !can_fill(block.costs, &block.patch) {
        return Ok(Answer { placement: None, is_proven: true });
    }
    program.require([(chosen[0], 1.0)], Relation::Equal, 1.0);
    impose_budget(&mut program, budget);
    let progress = backend::run(&program, search)?;
    let placement = progress.values.and_then(|values| {
        let taken = block.patch.nodes.iter().zip(&chosen).filter(|&(_, &x)| values[x] > 0.5);
        block.costs.place(taken.map(|(&node, _)| node).collect())
    });
    Ok(Answer { placement, is_proven: progress.is_proven })
}

/// Adds the row that lets the solver prune by the incumbent, which may lie in another block.
/// Lowering or dropping a cost keeps every region within the budget feasible.
fn impose_budget(program: &mut Program, budget: f64) {
    let mut terms = Vec::new();
    for (variable, column) in program.columns.iter_mut().enumerate() {
        let share = (column.cost / budget).min(10.0);
        column.cost = share * OBJECTIVE_SCALE;
        if share >= LEAST_COEFFICIENT {
            terms.push((variable, share));
        }
    }
    if !terms.is_empty() {
        program.require(terms, Relation::AtMost, 1.0);
    }
}
