//! Checking a plan in the simulator.

mod readings;

use std::borrow::Cow;
use std::time::Instant;

use joinbench_model::schedule::Shift;
use joinbench_model::{Instance, Plan, Scenario, Stop};
use joinbench_planner::Problem;
use joinbench_records::Simulated;
use joinbench_sim::limits::require_playable;
use joinbench_sim::{SimError, Simulator, Tuples, check_failures};

pub use self::readings::Readings;
use crate::{Loaded, RunError, Trial};

/// The most joined rows that are saved, over all files.
const MAX_JOINED_ROWS: u64 = 20_000_000;

/// Checks the scenario's failures. If it has readings, this reads them and gives the instance that
/// they make, in place of `unread`.
pub(crate) fn adopt_readings(
    scenario: &Scenario,
    unread: Instance,
    in_memory: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<(Instance, Option<Readings>), RunError> {
    check_failures(&scenario.failures, &unread)?;
    let Some(spec) = &scenario.readings else { return Ok((unread, None)) };
    let readings = Readings::read(spec, &unread, in_memory)?;
    let instance = readings.instance(scenario, &unread)?;
    notices.extend(readings.notices(&instance));
    Ok((instance, Some(readings)))
}

/// The tuples that every planner meets, and their central join.
#[derive(Debug)]
pub struct Simulation {
    tuples: Tuples,
    readings: Option<Readings>,
}

impl Simulation {
    /// Makes the tuples, or takes those of the readings.
    pub fn new(loaded: &Loaded) -> Result<Simulation, RunError> {
        require_playable(&loaded.problem.instance.query)?;
        let tuples = tuples_of(loaded)?.into_owned();
        Ok(Simulation { tuples, readings: loaded.readings.clone() })
    }

    /// Plays one round of a plan, unless `stop` comes due first. Results that differ from the
    /// central join's, with nothing lost on the way, are a [`RunError::Contradiction`].
    ///
    /// Each shift of a schedule plays the round. The transmissions are then their mean, weighted by
    /// rounds as the cost is, and the results are those of the shift that delivers the fewest.
    pub fn play(&self, problem: &Problem, plan: &Plan, stop: &Stop) -> Result<Simulated, RunError> {
        let started = Instant::now();
        let (mut tuple_hops, mut results) = (0.0, u64::MAX);
        for (shift, weight) in shifts(plan) {
            let round = simulator(problem).with_stop(stop).play(&self.tuples, &shift, |_| ())?;
            tuple_hops += weight * round.tuple_hops;
            results = results.min(round.results);
        }
        let mut simulated = Simulated::default();
        simulated.transmissions = tuple_hops.round() as u64;
        simulated.results = results;
        simulated.results_central = self.tuples.central_results();
        simulated.seconds = started.elapsed().as_secs_f64();
        Ok(simulated)
    }

    /// The files that `compare --out` saves for this run beside the results, as (name, content).
    ///
    /// With readings, these are the rows that reach the sink: one file for all the plans that
    /// deliver every row, and one for each plan that loses some.
    pub fn files(
        &self,
        problem: &Problem,
        trials: &[Trial],
    ) -> Result<Vec<(String, Vec<u8>)>, RunError> {
        let Some(readings) = &self.readings else { return Ok(Vec::new()) };
        let (mut files, mut rows) = (Vec::<(String, Vec<u8>)>::new(), 0);
        for Trial { run, plan, .. } in trials {
            let (Some(plan), Some(simulated)) = (plan, &run.simulated) else { continue };
            let name = match simulated.results == simulated.results_central {
                true => "joined.csv".to_owned(),
                false => format!("joined-{}.csv", run.planner.replace(is_unsafe_in_a_name, "_")),
            };
            if files.iter().any(|(known, _)| *known == name) {
                continue;
            }
            rows += simulated.results;
            if rows > MAX_JOINED_ROWS {
                return Err(RunError::Refused(format!(
                    "the joined rows were not saved, as they pass the limit of {MAX_JOINED_ROWS}; \
                     narrow the join"
                )));
            }
            for (shift, _) in shifts(plan) {
                let mut pairs = Vec::new();
                simulator(problem).play(&self.tuples, &shift, |pair| pairs.push(pair))?;
                if pairs.len() as u64 == simulated.results {
                    files.push((name, readings.joined_rows(pairs)?));
                    break;
                }
            }
        }
        Ok(files)
    }
}

/// Each shift of a schedule, or else the plan itself, with its share of the rounds.
fn shifts(plan: &Plan) -> Vec<(Plan, f64)> {
    let shifts = plan.shifts(|_, _| None).unwrap_or_default();
    if shifts.len() < 2 {
        return vec![(plan.clone(), 1.0)];
    }
    let (count, rounds) =
        (shifts.len() as f64, shifts.iter().map(|shift| shift.rounds).sum::<f64>());
    let weighted = |shift: Shift| {
        let weight = if rounds.is_normal() { shift.rounds / rounds } else { 1.0 / count };
        (shift.arrangement.into(), weight)
    };
    shifts.into_iter().map(weighted).collect()
}

fn is_unsafe_in_a_name(next: char) -> bool {
    !next.is_alphanumeric() && next != '-'
}

/// The scenario's readings, or else synthetic tuples.
pub(crate) fn tuples_of(loaded: &Loaded) -> Result<Cow<'_, Tuples>, RunError> {
    Ok(match &loaded.readings {
        Some(readings) => Cow::Borrowed(readings.tuples()),
        None => Cow::Owned(Tuples::synthetic(&loaded.problem.instance)?),
    })
}

pub(crate) fn simulator(problem: &Problem) -> Simulator<'_> {
    Simulator::new(&problem.scenario, &problem.instance, &problem.router)
}

impl From<SimError> for RunError {
    fn from(error: SimError) -> Self {
        match error {
            SimError::Input(error) => RunError::Input(error),
            SimError::Fault(fault) => RunError::Contradiction(fault),
            SimError::TooLarge { .. } => RunError::Refused(format!(
                "{error}; lower the tuples, windows or selectivity, or use --no-simulate"
            )),
            _ => RunError::Refused(error.to_string()),
        }
    }
}
