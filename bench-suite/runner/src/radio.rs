//! The latency and the airtime of a run, and whether the scenario's rate is safe.

use joinbench_flows::{Stage, TraceError, busiest_neighbourhood, latency, trace};
use joinbench_model::schedule::Shift;
use joinbench_model::{Dataflow, Stop};
use joinbench_planner::Problem;
use joinbench_records::RadioMeasures;

use crate::scoring::shares;

/// Tracing so many links takes a fraction of a second. A larger plan goes without the measures.
const MAX_MEASURED_LINKS: usize = 5_000_000;

/// In ns-3, the plans of `docs/radio.md` lost 1% of their results at 40% or more of their highest
/// rates. This share leaves a margin below that.
const SAFE_SHARE: f64 = 0.3;

/// The measures of a valid plan.
pub(crate) fn measure(
    problem: &Problem,
    shifts: &[Shift],
    stop: &Stop,
) -> Result<RadioMeasures, TraceError> {
    Ok(measures_of(problem, shifts, &trace_shifts(problem, shifts, MAX_MEASURED_LINKS, stop)?))
}

/// The stages of each shift, with `most_links` links in all.
pub(crate) fn trace_shifts(
    problem: &Problem,
    shifts: &[Shift],
    most_links: usize,
    stop: &Stop,
) -> Result<Vec<Vec<Stage>>, TraceError> {
    let Problem { instance, router, .. } = problem;
    let stages = |shift: &Shift| {
        let dataflow = Dataflow::new(instance, &shift.arrangement);
        trace(instance, router, &dataflow, most_links / shifts.len(), stop)
    };
    shifts.iter().map(stages).collect()
}

pub(crate) fn measures_of(
    problem: &Problem,
    shifts: &[Shift],
    traced: &[Vec<Stage>],
) -> RadioMeasures {
    let (network, mut measures) = (problem.network(), RadioMeasures::default());
    for ((_, share), stages) in shares(shifts).zip(traced) {
        if let Some(latency) = latency(stages) {
            *measures.mean_hops.get_or_insert(0.0) += share * latency.mean_hops;
            measures.worst_hops = measures.worst_hops.max(Some(latency.worst_hops as u64));
        }
        let busiest = busiest_neighbourhood(network, &problem.scenario.energy, stages);
        if let Some(busiest) = busiest.filter(|busiest| busiest.seconds > measures.airtime_seconds)
        {
            measures.airtime_seconds = busiest.seconds;
            measures.busiest_node = Some(network.id(busiest.node).to_owned());
            measures.max_rate = Some(arrivals(problem) / busiest.seconds);
        }
    }
    measures
}

/// A warning, if `energy.round_seconds` makes tuples arrive faster than the plan can safely carry.
pub(crate) fn overload(problem: &Problem, measures: &RadioMeasures) -> Option<String> {
    let (round, node) = (problem.scenario.energy.round_seconds?, measures.busiest_node.as_ref()?);
    let safe_round = measures.airtime_seconds / SAFE_SHARE;
    (round < safe_round).then(|| {
        format!(
            "the channel around node {node:?} would be busy {:.0}% of the time, and a real radio may \
             lose results above {:.0}%; energy.round_seconds = {} would be safe",
            (100.0 * measures.airtime_seconds / round).ceil(),
            100.0 * SAFE_SHARE,
            (safe_round * 1000.0).ceil() / 1000.0,
        )
    })
}

fn arrivals(problem: &Problem) -> f64 {
    problem.instance.query.tuples.iter().sum::<u64>() as f64
}
