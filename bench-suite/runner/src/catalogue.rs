//! Planning on the sink's estimates (§2.1.3).

use joinbench_geometry::Point;
use joinbench_layout::lay_out;
use joinbench_model::{Plan, Shift, Table};
use joinbench_planner::Problem;
use joinbench_records::{Catalogue, Estimated, Run, Status};
use joinbench_sim::Estimates;

use crate::simulation::{simulator, tuples_of};
use crate::{Loaded, Options, Registry, RunError, Selected, Trial, Trials, score_plan};

/// If the scenario has a catalogue, replaces each of `informed`, which were planned on the true
/// values, by the same planner's trial on the estimates.
pub(crate) fn replan(
    loaded: &Loaded,
    registry: &Registry,
    planners: &[Selected],
    options: &Options,
    informed: Vec<Trial>,
) -> Result<Vec<Trial>, RunError> {
    let truth = &loaded.problem;
    let Some(spec) = &truth.scenario.catalogue else { return Ok(informed) };
    let estimates = simulator(truth).survey(&*tuples_of(loaded)?, spec.sample);
    let belief = believed(truth, &estimates);
    let mut trials = Trials::new(&belief, registry, options.time_limit);
    let replanned = planners.iter().zip(informed).map(|(selected, informed)| {
        let mut trial = rescore(truth, trials.run(selected));
        trial.run.catalogue = trial.plan.as_ref().map(|plan| {
            let mut catalogue = Catalogue::default();
            catalogue.sample_transmissions = estimates.transmissions;
            catalogue.setup_transmissions =
                estimates.transmissions + simulator(truth).announce(plan);
            catalogue.informed_cost = informed.run.cost;
            let costs = trial.run.cost.zip(informed.run.cost);
            catalogue.estimation_cost = costs.map(|(estimated, informed)| estimated - informed);
            catalogue.estimates = record(&belief, &estimates);
            catalogue
        });
        trial
    });
    Ok(replanned.collect())
}

/// The problem as the sink sees it. It knows the links, the windows and the nodes' memory.
fn believed(truth: &Problem, estimates: &Estimates) -> Problem {
    let mut instance = truth.instance.clone();
    instance.query.selectivity = estimates.selectivity;
    instance.query.tuples = estimates.tuples;
    if instance.workloads().is_empty() {
        // A static table was overestimated, as the network is known to hold the smaller one.
        let room = instance.room(instance.network.nodes());
        let smaller = usize::from(estimates.tuples[1] < estimates.tuples[0]);
        instance.query.tuples[smaller] = room;
    }
    for (site, heard) in instance.tables.iter_mut().zip(&estimates.sources) {
        let places = heard.iter().map(|&node| truth.network().position(node));
        site.requested =
            places.fold(Point::ORIGIN, |sum, at| sum + at) * (1.0 / heard.len() as f64);
        site.nodes = heard.clone();
    }
    instance.model.density.get_or_insert(estimates.density);
    Problem::new(truth.scenario.clone(), instance)
}

/// The trial as the true problem scores it. What was proven of the estimates proves nothing here.
fn rescore(truth: &Problem, believed: Trial) -> Trial {
    let Trial { run: planned, plan, .. } = believed;
    let mut trial = match plan.map(|plan| conform(truth, plan)) {
        Some(Some(plan)) => score_plan(truth, &planned.planner, plan),
        absent => {
            let (status, reason) = match absent {
                None => (planned.status, planned.reason.unwrap_or_default()),
                Some(_) => {
                    (Status::Infeasible, "the table that it chose to store does not fit".into())
                }
            };
            Trial {
                run: Run::unplanned(&planned.planner, status, reason),
                plan: None,
                placement: None,
            }
        }
    };
    (trial.run.seconds, trial.run.evaluations) = (planned.seconds, planned.evaluations);
    trial.run.trace.iter_mut().for_each(|improvement| improvement.seconds = planned.seconds);
    if planned.status == Status::TimeLimit && trial.plan.is_some() {
        trial.run.status = Status::TimeLimit;
    }
    trial
}

/// The plan, grown where the estimates left it too small or without some source.
fn conform(truth: &Problem, plan: Plan) -> Option<Plan> {
    let simulator = simulator(truth);
    if let Plan::Schedule(shifts) = &plan {
        let repaired =
            |shift: &Shift| Some(Shift::new(simulator.repair(&shift.placement)?, shift.rounds));
        return shifts.iter().map(repaired).collect::<Option<_>>().map(Plan::Schedule);
    }
    let placement = lay_out(&truth.instance, &truth.router, &plan)?;
    let repaired = simulator.repair(&placement)?;
    Some(if repaired == placement { plan } else { Plan::Nodes(repaired) })
}

fn record(belief: &Problem, estimates: &Estimates) -> Estimated {
    let mut record = Estimated::default();
    record.sampled = estimates.sampled;
    record.tuples = belief.instance.query.tuples;
    record.sources = Table::BOTH.map(|table| belief.instance.sources(table).len());
    record.centres = belief.instance.tables.each_ref().map(|site| site.requested);
    record.selectivity = estimates.selectivity;
    record.density = belief.geometry.density;
    record
}
