//! From a planner's answer to a scored record. Nothing that a planner says of its cost is used.

use std::time::Duration;

use joinbench_cost::{Score, score};
use joinbench_layout::lay_out;
use joinbench_model::{Class, Placement, Plan, Table};
use joinbench_planner::{Ending, Outcome, Problem};
use joinbench_records::{CostTerms, Improvement, Run, Standing, Status};

use crate::trial::Attempt;

/// Scoring an improvement takes a layout and routing, so a longer list is thinned evenly.
const MAX_TRACE_POINTS: usize = 12;

/// A scored run, with the plan and the placement behind it if it is valid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    pub run: Run,
    pub plan: Option<Plan>,
    pub placement: Option<Placement>,
}

/// Validates and scores a plan from anywhere. An invalid one gives a failed run that says why.
pub fn score_plan(problem: &Problem, name: &str, plan: Plan) -> Trial {
    assess(problem, name, Attempt::instant(Outcome::finished(plan)))
}

pub(crate) fn assess(problem: &Problem, name: &str, attempt: Attempt) -> Trial {
    let mut run = Run::default();
    run.planner = name.to_owned();
    run.seconds = attempt.spent.as_secs_f64();
    run.evaluations = attempt.evaluations;
    run.lower_bound = attempt.outcome.lower_bound.filter(|bound| bound.is_finite());
    (run.status, run.reason) = match attempt.outcome.ending {
        Ending::Finished if attempt.outcome.plan.is_some() => (Status::Feasible, None),
        Ending::OutOfTime => {
            let reason =
                attempt.outcome.plan.is_none().then(|| "no plan within the time limit".to_owned());
            (Status::TimeLimit, reason)
        }
        Ending::Infeasible(reason) => (Status::Infeasible, Some(reason)),
        Ending::Skipped(reason) => (Status::Skipped, Some(reason)),
        Ending::Failed(reason) => (Status::Failed, Some(reason)),
        _ => (Status::Failed, Some("the planner returned no plan".to_owned())),
    };
    let Some(plan) = attempt.outcome.plan else {
        return Trial { run, plan: None, placement: None };
    };
    match evaluate(problem, &plan) {
        Ok((placement, terms)) => {
            describe(&mut run, problem, &plan, &placement, terms);
            run.trace = trace(
                problem,
                &attempt.improvements,
                &plan,
                Improvement::new(run.seconds, total(terms)),
            );
            if run.in_class && Standing::of([&run]).is_proven() {
                run.status = Status::Optimal;
            }
            Trial { run, plan: Some(plan), placement: Some(placement) }
        }
        Err(fault) => {
            (run.status, run.reason, run.lower_bound) =
                (Status::Failed, Some(format!("invalid plan: {fault}")), None);
            Trial { run, plan: None, placement: None }
        }
    }
}

/// A schedule costs the mean of its placements, weighted by their rounds and without its moves.
fn evaluate(problem: &Problem, plan: &Plan) -> Result<(Placement, CostTerms), String> {
    let (instance, router) = (&problem.instance, &problem.router);
    let first = lay_out(instance, router, plan).ok_or("it stands for no placement")?;
    let shifts: Vec<(&Placement, f64)> = match plan {
        Plan::Schedule(shifts) if shifts.len() > 1 => {
            shifts.iter().map(|shift| (&shift.placement, shift.rounds)).collect()
        }
        _ => vec![(&first, 1.0)],
    };
    if !shifts.iter().all(|(_, rounds)| rounds.is_finite() && *rounds > 0.0) {
        return Err(
            "each shift of a schedule needs a finite number of rounds above zero".to_owned()
        );
    }
    let all_rounds: f64 = shifts.iter().map(|(_, rounds)| rounds).sum();
    let mut terms = CostTerms::default();
    for (placement, rounds) in shifts {
        let Score { routes, spread, results, .. } =
            score(instance, router, placement).map_err(|fault| fault.to_string())?;
        let share = rounds / all_rounds;
        terms.route_r += share * routes[0];
        terms.route_s += share * routes[1];
        terms.spread += share * spread;
        terms.results += share * results;
    }
    Ok((first, terms))
}

fn total(terms: CostTerms) -> f64 {
    terms.route_r + terms.route_s + terms.spread + terms.results
}

fn describe(
    run: &mut Run,
    problem: &Problem,
    plan: &Plan,
    placement: &Placement,
    terms: CostTerms,
) {
    let id = |node| problem.network().id(node).to_owned();
    run.model_cost = problem.geometry.plan_cost(&problem.instance, plan);
    run.cost = Some(total(terms));
    run.terms = Some(terms);
    run.in_class = placement.class() == Class::InNetwork && !matches!(plan, Plan::Schedule(_));
    run.stored = Some(placement.stored().name().to_owned());
    run.region = placement.region().iter().copied().map(id).collect();
    [run.entry_r, run.entry_s] = Table::BOTH.map(|table| placement.entry(table).map(id));
}

/// The cost of the plan that the planner would have returned at each moment. A geometric planner
/// goes by its model, so its cost on the network can rise on the way.
fn trace(
    problem: &Problem,
    improvements: &[(Duration, Plan)],
    result: &Plan,
    last: Improvement,
) -> Vec<Improvement> {
    let stride = improvements.len().div_ceil(MAX_TRACE_POINTS).max(1);
    let kept = improvements
        .iter()
        .enumerate()
        .filter(|(index, _)| index % stride == 0 || index + 1 == improvements.len());
    let scored = kept.filter_map(|(_, (at, plan))| {
        let cost = if plan == result { last.cost } else { total(evaluate(problem, plan).ok()?.1) };
        Some(Improvement::new(at.as_secs_f64(), cost))
    });
    scored.chain([last]).collect()
}
