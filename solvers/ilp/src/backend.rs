//! Handing a program to microlp, or with the `highs` feature to HiGHS.

use good_lp::{Expression, ProblemVariables, SolverModel, variable};
use joinbench_planner::Search;

use crate::program::{Program, Relation};

/// One step of the simplex method takes about as long as this many evaluations for each row.
const EVALUATIONS_PER_ROW: u64 = 100;

/// How far a solver got.
pub(crate) struct Progress {
    /// The value of each column in the best solution found.
    pub(crate) values: Option<Vec<f64>>,
    /// Whether no solution is better, or there is none. It is false when time or work ran out.
    pub(crate) is_proven: bool,
}

pub(crate) fn run(program: &Program, search: &Search) -> Result<Progress, String> {
    // The first relaxation cannot be interrupted by a count, so it is paid for in advance.
    let step = EVALUATIONS_PER_ROW * program.rows.len() as u64;
    search.count(step * program.rows.len() as u64 / 2);
    if search.should_stop() {
        return Ok(Progress { values: None, is_proven: false });
    }
    let mut problem = ProblemVariables::new();
    let define = |is_binary| if is_binary { variable().binary() } else { variable().min(0) };
    let variables: Vec<_> =
        program.columns.iter().map(|column| problem.add(define(column.is_binary))).collect();
    let objective: Expression =
        program.columns.iter().zip(&variables).map(|(column, &each)| column.cost * each).sum();
    let mut model = problem.minimise(objective).using(solver);
    for row in &program.rows {
        let left: Expression =
            row.terms.iter().map(|&(each, factor)| factor * variables[each]).sum();
        model.add_constraint(match row.relation {
            Relation::Equal => left.eq(row.right),
            Relation::AtMost => left.leq(row.right),
        });
    }
    finish(model, &variables, step, search)
}

#[cfg(feature = "highs")]
use good_lp::highs as solver;
#[cfg(not(feature = "highs"))]
use good_lp::microlp as solver;

/// Solves a few nodes at a time, and counts their steps in between.
#[cfg(not(feature = "highs"))]
fn finish(
    model: good_lp::solvers::microlp::MicroLpProblem,
    _variables: &[good_lp::Variable],
    step: u64,
    search: &Search,
) -> Result<Progress, String> {
    const NODES_AT_A_TIME: u64 = 8;
    let mut options = microlp::SolveOptions::default();
    (options.node_limit, options.time_limit) = (Some(NODES_AT_A_TIME), search.remaining());
    let program = model.as_inner().clone();
    let mut result = unless_cancelled(search, move || program.solve_with(options));
    let mut counted = 0;
    loop {
        let outcome = match result {
            Some(Ok(outcome)) => outcome,
            None => return Ok(Progress { values: None, is_proven: false }),
            Some(Err(microlp::Error::Infeasible)) => {
                return Ok(Progress { values: None, is_proven: true });
            }
            Some(Err(error)) => return Err(error.to_string()),
        };
        let steps = outcome.stats().lp_iterations;
        search.count(step * steps.saturating_sub(std::mem::replace(&mut counted, steps)));
        if outcome.is_optimal() || search.should_stop() {
            let values =
                outcome.solution().map(|best| best.iter().map(|(_, value)| value).collect());
            return Ok(Progress { values, is_proven: outcome.is_optimal() });
        }
        let mut options = outcome.last_resume_options();
        options.time_limit = search.remaining();
        result = unless_cancelled(search, move || outcome.resume_with(options));
    }
}

/// microlp heeds only its own limits, and pausing it by the clock could change its result. So each
/// call runs on a thread of its own, which a cancelled search leaves to finish that call alone.
#[cfg(not(feature = "highs"))]
fn unless_cancelled<T: Send + 'static>(
    search: &Search,
    call: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    use std::sync::mpsc::{RecvTimeoutError, channel};

    let (sender, answer) = channel();
    std::thread::spawn(move || drop(sender.send(call())));
    loop {
        match answer.recv_timeout(std::time::Duration::from_millis(10)) {
            Ok(value) => return Some(value),
            Err(RecvTimeoutError::Disconnected) => panic!("microlp panicked"),
            Err(_) if search.stop().is_cancelled() && search.should_stop() => return None,
            Err(_) => {}
        }
    }
}

/// HiGHS cannot be resumed, so the work that is left becomes a limit on its nodes.
#[cfg(feature = "highs")]
fn finish(
    model: good_lp::solvers::highs::HighsProblem,
    variables: &[good_lp::Variable],
    step: u64,
    search: &Search,
) -> Result<Progress, String> {
    use good_lp::{ResolutionError, Solution, SolutionStatus};

    const STEPS_PER_NODE: u64 = 20;
    // It stops at a gap of 0.01% unless told otherwise.
    let mut model = (model.set_option("mip_rel_gap", 0.0).set_option("mip_abs_gap", 0.0))
        .set_threads(rayon::current_num_threads() as u32);
    if let Some(remaining) = search.remaining() {
        model = model.set_time_limit(remaining.as_secs_f64());
    }
    if let Some(work) = search.remaining_work() {
        let nodes = (work / (step * STEPS_PER_NODE)).clamp(1, i32::MAX as u64);
        model = model.set_option("mip_max_nodes", nodes as i32);
    }
    let values = match model.solve() {
        Ok(best) => {
            let values = Some(variables.iter().map(|&each| best.value(each)).collect());
            if !matches!(best.status(), SolutionStatus::TimeLimit) {
                return Ok(Progress { values, is_proven: true });
            }
            values
        }
        Err(ResolutionError::Infeasible) => return Ok(Progress { values: None, is_proven: true }),
        // This is how good_lp reports a limit that came before any solution.
        Err(ResolutionError::Other("NoSolutionFound")) => None,
        Err(error) => return Err(error.to_string()),
    };
    if !search.should_stop() {
        search.count(search.remaining_work().unwrap_or(0));
    }
    Ok(Progress { values, is_proven: false })
}
