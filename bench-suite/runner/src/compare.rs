use std::time::Duration;

use joinbench_model::Plan;
use joinbench_records::{Comparison, Provenance, Run, Standing};

use crate::simulation::Simulation;
use crate::{Loaded, Registry, RunError, Selected, Trial, Trials, catalogue};

/// How to run a comparison.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// For each planner, warm starts included.
    pub time_limit: Option<Duration>,
    pub simulate: bool,
    pub provenance: Provenance,
}

impl Default for Options {
    fn default() -> Self {
        Options { time_limit: None, simulate: true, provenance: crate::provenance(None) }
    }
}

/// A comparison's record, and what stands behind it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compared {
    pub comparison: Comparison,
    pub trials: Vec<Trial>,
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
    // First, so that a simulation past the limits is refused before any planner has run.
    let simulation = options.simulate.then(|| Simulation::new(loaded)).transpose()?;
    let mut runner = Trials::new(&loaded.problem, registry, options.time_limit);
    let mut informed = Vec::new();
    for (index, selected) in planners.iter().enumerate() {
        progress(&format!(
            "planning with {} ({} of {})",
            selected.planner.name(),
            index + 1,
            planners.len()
        ));
        informed.push(runner.run(selected));
    }
    check_bounds(informed.iter().map(|trial| &trial.run))?;
    let mut trials = catalogue::replan(loaded, registry, planners, options, informed)?;
    for Trial { run, plan, .. } in &mut trials {
        if let (Some(simulation), Some(plan)) = (&simulation, plan) {
            progress(&format!("simulating {}", run.planner));
            match simulation.run_plan(&loaded.problem, plan) {
                Ok(simulated) => run.simulated = Some(simulated),
                // One plan past the simulator's limits must not cost the others their rows.
                Err(RunError::Refused(why)) => run.reason = Some(format!("not simulated: {why}")),
                Err(error) => return Err(error),
            }
            if matches!(plan, Plan::Schedule(shifts) if shifts.len() > 1) {
                let note = "a schedule costs the mean of its plans; only its first is simulated";
                run.reason.get_or_insert_with(|| note.to_owned());
            }
        }
    }
    let runs = trials.iter().map(|trial| trial.run.clone()).collect();
    let mut comparison = Comparison::new(loaded.setting(&options.provenance), runs);
    comparison.hop_table_seconds = runner.hop_table_seconds();
    Ok(Compared { comparison, trials, simulation })
}

/// Fails if any lower bound exceeds the cost of an in-class plan on the same instance.
pub(crate) fn check_bounds<'a>(
    runs: impl Iterator<Item = &'a Run> + Clone,
) -> Result<(), RunError> {
    let standing = Standing::of(runs.clone());
    let (Some(bound), Some(cost)) = (standing.lower_bound, standing.best_cost) else {
        return Ok(());
    };
    if standing.open_gap().is_none_or(|gap| gap >= 0.0) {
        return Ok(());
    }
    let who = |did: &dyn Fn(&Run) -> bool| {
        runs.clone().find(|run| did(run)).map_or("", |run| &run.planner)
    };
    Err(RunError::Contradiction(format!(
        "{} gave a lower bound of {bound}, but the plan of {} costs only {cost}",
        who(&|run| run.lower_bound == Some(bound)),
        who(&|run| run.in_class && run.cost == Some(cost)),
    )))
}
