//! Saved numbers that no run gives and no axis can show.

use joinbench_records::experiment::{Record, Results};

use crate::PlotError;
use crate::draw::LARGEST;

/// Refuses results with a number that no axis can show, and says where it is.
pub fn check(results: &Results) -> Result<(), PlotError> {
    let is_absurd = |value: &f64| value.is_finite() && value.abs() > LARGEST;
    let refuse = |place: String, value: f64| {
        PlotError::new(format!(
            "{place} holds {value:e}, and the limit is {LARGEST:e}; mend the saved results, or run \
             the command that made them again"
        ))
    };
    for record in &results.records {
        for (field, values) in measures(record) {
            if let Some(value) = values.into_iter().find(is_absurd) {
                let (planner, seed) = (&record.run.planner, record.seed);
                return Err(refuse(format!("{field} of {planner:?} with seed {seed}"), value));
            }
        }
    }
    let positions = results.map.iter().flat_map(|map| map.positions.iter().chain(&map.left_out));
    match positions.flat_map(|at| [at.x, at.y]).find(is_absurd) {
        Some(value) => Err(refuse("a position of the saved network".to_owned(), value)),
        None => Ok(()),
    }
}

/// The numbers that figures draw, under their names in the JSON.
fn measures(Record { run, setting, lifetime, .. }: &Record) -> Vec<(&'static str, Vec<f64>)> {
    let bounds = &setting.bounds;
    let terms = run.terms.iter().chain(&run.detours);
    let mut measures = vec![
        ("cost", Vec::from_iter(run.cost)),
        ("seconds", vec![run.seconds]),
        ("lower_bound", Vec::from_iter(run.lower_bound)),
        (
            "a term",
            terms.flat_map(|t| [t.route_r, t.route_s, t.spread, t.results, t.fetch]).collect(),
        ),
        ("trace", run.trace.iter().flat_map(|step| [step.seconds, step.cost]).collect()),
        ("traffic", run.traffic.iter().map(|&(_, _, load)| load).collect()),
        ("floor", Vec::from_iter(bounds.floor)),
        ("a bound", bounds.on_cost().chain(run.open_bound).map(|bound| bound.cost).collect()),
        ("ceiling", bounds.ceiling.into_iter().chain(bounds.ceiling_within_memory).collect()),
    ];
    if let Some(life) = lifetime {
        let milestones = [life.first_death, life.low_yield, life.cut_off, Some(life.rounds)];
        measures.extend([
            ("lifetime", milestones.into_iter().flatten().collect()),
            ("timeline", life.timeline.iter().flat_map(|s| [s.round, s.result_yield]).collect()),
            ("load", life.load.clone()),
        ]);
    }
    measures
}
