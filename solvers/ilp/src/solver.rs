//! Solving one block with good_lp.

use good_lp::solvers::{SolutionStatus, WithTimeLimit};
use good_lp::{Expression, ProblemVariables, ResolutionError, Solution, SolverModel, variable};
use joinbench_model::Placement;
use joinbench_planner::Search;

use crate::block::Block;
use crate::program::{Program, Relation, Variable};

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

pub(crate) fn solve(
    block: &Block,
    cutoff: f64,
    search: &Search,
) -> Result<Answer, ResolutionError> {
    let nothing = |is_proven| Ok(Answer { placement: None, is_proven });
    let mut program = Program::default();
    let chosen = block.formulate(&mut program, "");
    let budget = cutoff - std::mem::take(&mut program.columns[chosen[0]].cost);
    if budget <= 0.0 || chosen.len() < block.costs.size {
        return nothing(true);
    }
    program.require([(chosen[0], 1.0)], Relation::Equal, 1.0);
    impose_budget(&mut program, budget);
    search.count(1);
    match run(&program, &chosen, search) {
        Ok((values, is_proven)) => {
            let nodes = block.patch.nodes.iter().zip(values);
            let region = nodes.filter(|(_, value)| *value > 0.5).map(|(&node, _)| node).collect();
            Ok(Answer { placement: block.costs.place(region), is_proven })
        }
        Err(ResolutionError::Infeasible) => nothing(true),
        // Both solvers report a time-out without a solution as an error.
        Err(_) if search.is_out_of_time() => nothing(false),
        Err(error) => Err(error),
    }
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

/// The values of the `wanted` variables, and whether they are optimal.
fn run(
    program: &Program,
    wanted: &[Variable],
    search: &Search,
) -> Result<(Vec<f64>, bool), ResolutionError> {
    let mut problem = ProblemVariables::new();
    let define = |is_binary| if is_binary { variable().binary() } else { variable().min(0) };
    let variables: Vec<_> =
        program.columns.iter().map(|column| problem.add(define(column.is_binary))).collect();
    let objective: Expression =
        program.columns.iter().zip(&variables).map(|(column, &each)| column.cost * each).sum();
    let mut model = problem.minimise(objective).using(backend);
    for row in &program.rows {
        let left: Expression =
            row.terms.iter().map(|&(each, factor)| factor * variables[each]).sum();
        model.add_constraint(match row.relation {
            Relation::Equal => left.eq(row.right),
            Relation::AtMost => left.leq(row.right),
        });
    }
    if let Some(remaining) = search.remaining() {
        // A limit of centuries would overflow on its way back to a `Duration`.
        model = model.with_time_limit(remaining.as_secs_f64().min(1e9));
    }
    let solution = model.solve()?;
    let values = wanted.iter().map(|&each| solution.value(variables[each])).collect();
    Ok((values, !matches!(solution.status(), SolutionStatus::TimeLimit)))
}

#[cfg(not(feature = "highs"))]
use good_lp::microlp as backend;

/// HiGHS stops at a gap of 0.01% unless told otherwise.
#[cfg(feature = "highs")]
fn backend(problem: good_lp::variable::UnsolvedProblem) -> good_lp::solvers::highs::HighsProblem {
    good_lp::highs(problem).set_option("mip_rel_gap", 0.0).set_option("mip_abs_gap", 0.0)
}
