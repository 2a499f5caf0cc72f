use joinbench_model::PlanClass;
use joinbench_records::Comparison;

use crate::pipeline::Pipeline;
use crate::simulation::Simulation;
use crate::{Loaded, Options, Registry, RunError, Selected, Trial, bounds, sizes};

/// A comparison's record, and what stands behind it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compared {
    /// What is printed and saved.
    pub comparison: Comparison,
    /// The plans, in the order of the runs.
    pub trials: Vec<Trial>,
    /// The tuples that they met, if they were simulated.
    pub simulation: Option<Simulation>,
}

/// Runs each planner in turn, scores its plan and simulates it. `progress` hears of each step.
pub fn compare(
    loaded: &Loaded,
    registry: &Registry,
    planners: &[Selected],
    options: &Options,
    progress: &dyn Fn(&str),
) -> Result<Compared, RunError> {
    compare_with(Vec::new(), loaded, registry, planners, options, progress)
}

/// As [`compare`], with plans from [`score_plan`](crate::score_plan) in the first rows.
pub fn compare_with(
    scored: Vec<Trial>,
    loaded: &Loaded,
    registry: &Registry,
    planners: &[Selected],
    options: &Options,
    progress: &dyn Fn(&str),
) -> Result<Compared, RunError> {
    let mut pipeline =
        Pipeline::new(loaded, registry, options, true, progress).require_every_stage()?;
    let given = scored.into_iter().map(|trial| pipeline.follow(trial, progress));
    let mut finished = given.collect::<Result<Vec<_>, _>>()?;
    finished.extend(pipeline.run_all(planners, progress)?);
    let trials: Vec<Trial> = finished.into_iter().map(|finished| finished.trial).collect();
    let runs = trials.iter().map(|trial| &trial.run);
    let found = &mut pipeline.setting.bounds;
    // Under an equality it is no part of `bound`, and serves only to measure plans of one part.
    if found.one_part_bound.is_none()
        && runs.clone().any(|run| run.class() == Some(PlanClass::OnePart))
    {
        bounds::add_one_part_bound(found, &loaded.problem, &options.stop_for_bounds());
    }
    bounds::check(found, runs.clone())?;
    let mut comparison = Comparison::new(pipeline.setting.clone(), runs.cloned().collect());
    comparison.hop_table_seconds = pipeline.hop_table_seconds();
    let planned = &comparison.runs[comparison.runs.len().saturating_sub(planners.len())..];
    comparison.other_shipping =
        sizes::other_shipping(&loaded.problem, registry, planners, planned, options);
    Ok(Compared { comparison, trials, simulation: pipeline.simulation.transpose()? })
}
