//! From a planner's answer to a scored record. Nothing that a planner says of its cost is used.

use std::time::Duration;

use joinbench_cost::{Score, score, score_open};
use joinbench_formats::name_shift;
use joinbench_layout::lay_out_shifts;
use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Class, Instance, Placement, Plan, RouteFinder, Routing, Stop};
use joinbench_planner::{Ending, Outcome, Problem};
use joinbench_records::{BestKnown, CostTerms, Improvement, Run, Status};
use joinbench_routing::Router;

use crate::attempt::Attempt;
use crate::options::shared_stop;

/// Scoring an improvement takes a layout and routing, so a longer list is thinned evenly.
const MAX_TRACE_POINTS: usize = 12;
/// The best shape of a cancelled planner is kept if it can be laid out in this time.
const TIME_AFTER_CANCELLING: Duration = Duration::from_millis(80);
const CANCELLED: &str = "it was cancelled";

/// A scored run, with the plan and the placement behind it if it is valid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The record that is printed and saved.
    pub run: Run,
    /// The plan as the planner gave it.
    pub plan: Option<Plan>,
    /// The plan's region, or a schedule's first. An open plan has none.
    pub placement: Option<Placement>,
    /// The shifts of the plan on real nodes. It is empty without a plan.
    pub turns: Vec<Shift>,
}

impl Trial {
    /// A row for a plan that could not be made or read.
    pub fn failed(name: &str, reason: impl ToString) -> Trial {
        Trial::unplanned(Run::unplanned(name, Status::Failed, reason.to_string()))
    }

    pub(crate) fn unplanned(run: Run) -> Trial {
        Trial { run, plan: None, placement: None, turns: Vec::new() }
    }
}

/// Validates and scores a plan from anywhere. An invalid one gives a failed run that says why.
pub fn score_plan(problem: &Problem, name: &str, plan: Plan) -> Trial {
    assess(problem, name, Attempt::instant(Outcome::finished(plan)), &Stop::default(), None)
}

/// Scores what a planner returned. Laying out a shape can take long, so it is given up once `stop`
/// is due, and the plans of the trace are scored for no longer than `time_limit`.
pub(crate) fn assess(
    problem: &Problem,
    name: &str,
    attempt: Attempt,
    stop: &Stop,
    time_limit: Option<Duration>,
) -> Trial {
    let mut run = Run::default();
    run.planner = name.to_owned();
    run.seconds = attempt.spent.as_secs_f64();
    run.evaluations = attempt.evaluations;
    run.lower_bound = attempt.outcome.lower_bound.filter(|bound| bound.is_finite());
    run.open_bound = attempt.outcome.open_bound.filter(|bound| bound.cost.is_finite());
    for bound in run.lower_bound.iter_mut().chain(run.open_bound.as_mut().map(|it| &mut it.cost)) {
        *bound += problem.fetch();
    }
    run.stderr = attempt.outcome.stderr;
    (run.status, run.reason) = match attempt.outcome.ending {
        Ending::Finished if attempt.outcome.plan.is_some() => (Status::Feasible, None),
        Ending::OutOfTime if stop.is_due() => (Status::TimeLimit, Some(CANCELLED.to_owned())),
        Ending::OutOfTime => {
            let reason =
                attempt.outcome.plan.is_none().then(|| "no plan within the time limit".to_owned());
            (Status::TimeLimit, reason)
        }
        Ending::Infeasible(reason) => (Status::Infeasible, Some(reason)),
        Ending::Skipped(reason) => (Status::Skipped, Some(reason)),
        Ending::Failed(reason) => (Status::Failed, Some(reason)),
        Ending::Finished => (Status::Failed, Some("the planner returned no plan".to_owned())),
        other => (Status::Failed, Some(format!("the planner ended with {other:?}"))),
    };
    if let Some(baseline) =
        attempt.stand_in.filter(|_| attempt.outcome.plan.is_some() || !stop.is_due())
    {
        run.plan_by = attempt.outcome.plan.as_ref().map(|_| baseline.to_owned());
        let whose = run.plan_by.as_ref().map(|name| format!(", so this is {name}'s plan"));
        let whose = whose.unwrap_or_default();
        run.reason = Some(format!("the hop tables did not finish within the time limit{whose}"));
    }
    let Some(plan) = attempt.outcome.plan else { return Trial::unplanned(run) };
    let last_chance = stop.is_due().then(|| Stop::default().after(Some(TIME_AFTER_CANCELLING)));
    match evaluate(problem, &plan, last_chance.as_ref().unwrap_or(stop)) {
        Ok(None) => {
            (run.status, run.reason) = (Status::TimeLimit, Some(CANCELLED.to_owned()));
            Trial::unplanned(run)
        }
        Ok(Some((shifts, terms))) => {
            describe(&mut run, problem, &plan, &shifts, terms);
            let last = Improvement::new(run.seconds, terms.total());
            run.trace =
                trace(problem, &attempt.improvements, &plan, last, &shared_stop(stop, time_limit));
            if run.in_class && BestKnown::of([&run]).is_proven() {
                run.status = Status::Optimal;
            }
            let placement = shifts[0].arrangement.placement().cloned();
            Trial { run, plan: Some(plan), placement, turns: shifts }
        }
        Err(fault) => {
            (run.status, run.reason) = (Status::Failed, Some(format!("invalid plan: {fault}")));
            (run.lower_bound, run.open_bound) = (None, None);
            Trial::unplanned(run)
        }
    }
}

/// The plan's shifts and terms, or `None` if `stop` came due while its shape was laid out.
fn evaluate(
    problem: &Problem,
    plan: &Plan,
    stop: &Stop,
) -> Result<Option<(Vec<Shift>, CostTerms)>, String> {
    let shifts = shifts_of(&problem.instance, &problem.router.until(stop), plan);
    if matches!(plan, Plan::Shape { .. }) && stop.is_due() {
        return Ok(None);
    }
    let shifts = shifts?;
    let terms = routed_terms(problem, &problem.router, &shifts)?;
    Ok(Some((shifts, terms)))
}

/// The shifts of any plan on real nodes. There is at least one.
pub(crate) fn shifts_of(
    instance: &Instance,
    router: &dyn RouteFinder,
    plan: &Plan,
) -> Result<Vec<Shift>, String> {
    let shifts = lay_out_shifts(instance, router, plan);
    let shifts = shifts.filter(|shifts| !shifts.is_empty()).ok_or("it stands for no placement")?;
    if shifts.len() > 1
        && !shifts.iter().all(|shift| shift.rounds.is_finite() && shift.rounds > 0.0)
    {
        return Err("each shift of a schedule needs a finite number of rounds above zero".into());
    }
    Ok(shifts)
}

/// Each shift with its share of the rounds.
pub(crate) fn shares(shifts: &[Shift]) -> impl Iterator<Item = (&Arrangement, f64)> {
    let longest = shifts.iter().map(|shift| shift.rounds).fold(0.0, f64::max);
    // Scaled first, so that the sum cannot overflow.
    let weight = move |shift: &Shift| if shifts.len() > 1 { shift.rounds / longest } else { 1.0 };
    let all: f64 = shifts.iter().map(weight).sum();
    shifts.iter().map(move |shift| (&shift.arrangement, weight(shift) / all))
}

/// Validates each shift, and scores it by routing afresh.
fn routed_terms(problem: &Problem, router: &Router, shifts: &[Shift]) -> Result<CostTerms, String> {
    let instance = &problem.instance;
    mean_terms(shifts, problem.fetch(), |arrangement| {
        let scored = match arrangement {
            Arrangement::Region(placement) => score(instance, router, placement),
            Arrangement::Open(plan) => score_open(instance, router, plan).map_err(Into::into),
        };
        scored.map_err(|fault| fault.to_string())
    })
}

/// A schedule costs the mean of its plans, weighted by their rounds and without its moves.
pub(crate) fn mean_terms(
    shifts: &[Shift],
    fetch: f64,
    score: impl Fn(&Arrangement) -> Result<Score, String>,
) -> Result<CostTerms, String> {
    let mut terms = CostTerms::default();
    for (arrangement, share) in shares(shifts) {
        let Score { routes, spread, results, .. } = score(arrangement)?;
        terms.route_r += share * routes[0];
        terms.route_s += share * routes[1];
        terms.spread += share * spread;
        terms.results += share * results;
    }
    terms.fetch = fetch;
    Ok(terms)
}

fn describe(run: &mut Run, problem: &Problem, plan: &Plan, shifts: &[Shift], terms: CostTerms) {
    let name = |shift| name_shift(problem.network(), shift);
    let joinbench_records::Shift { stored, region, entry_r, entry_s, base_station, parts, .. } =
        name(&shifts[0]);
    (run.stored, run.region, run.entry_r, run.entry_s) = (Some(stored), region, entry_r, entry_s);
    (run.base_station, run.parts) = (base_station, parts);
    run.model_cost =
        problem.geometry.plan_cost(&problem.instance, plan).map(|cost| cost + terms.fetch);
    (run.cost, run.terms) = (Some(terms.total()), Some(terms));
    if plan.is_schedule() {
        run.shifts = shifts.iter().map(name).collect();
        // JSON has no infinity, and a lone shift serves for ever whatever it says.
        run.shifts[0].rounds = run.shifts[0].rounds.min(f64::MAX);
    } else if let Some(placement) = shifts[0].arrangement.placement() {
        run.in_class = placement.class() == Class::InNetwork;
        run.detours = detours(problem, shifts, terms);
    }
}

/// The part of each term that least-cost routes would save.
fn detours(problem: &Problem, shifts: &[Shift], mut terms: CostTerms) -> Option<CostTerms> {
    if problem.router.is_least_cost() {
        return Some(CostTerms::default());
    }
    let router = Router::new(problem.instance.network.clone(), Routing::Etx);
    let least = routed_terms(problem, &router, shifts).ok()?;
    terms.route_r -= least.route_r;
    terms.route_s -= least.route_s;
    terms.spread -= least.spread;
    terms.results -= least.results;
    // No plan can change the fetch, so none is charged with its detours.
    terms.fetch = 0.0;
    Some(terms)
}

/// The cost of the plan that the planner would have returned at each moment. A geometric planner
/// goes by its model, so its cost on the network can rise on the way.
fn trace(
    problem: &Problem,
    improvements: &[(Duration, Plan)],
    result: &Plan,
    last: Improvement,
    stop: &Stop,
) -> Vec<Improvement> {
    let stride = improvements.len().div_ceil(MAX_TRACE_POINTS).max(1);
    let kept = improvements
        .iter()
        .enumerate()
        .filter(|(index, _)| index % stride == 0 || index + 1 == improvements.len());
    let scored = kept.take_while(|_| !stop.is_due()).filter_map(|(_, (at, plan))| {
        let cost =
            if plan == result { last.cost } else { evaluate(problem, plan, stop).ok()??.1.total() };
        Some(Improvement::new(at.as_secs_f64(), cost))
    });
    scored.chain([last]).collect()
}
