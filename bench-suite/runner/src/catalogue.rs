//! Planning on the sink's estimates (§2.1.3).

use joinbench_geometry::Point;
use joinbench_model::{Stop, Table};
use joinbench_planner::Problem;
use joinbench_records::{Catalogue, Estimated, Run, Status};
use joinbench_sim::Estimates;

use crate::simulation::{simulator, tuples_of};
use crate::{Loaded, RunError, Selected, Trial, Trials, score_plan};

/// Runs planners on what the sink believes, and scores their plans on the truth.
pub(crate) struct Replanner<'a> {
    truth: &'a Problem,
    belief: &'a Problem,
    estimates: &'a Estimates,
    trials: Trials<'a>,
}

impl<'a> Replanner<'a> {
    /// Takes the sink's sample. There is no replanner if the scenario has no catalogue.
    pub fn new(
        loaded: &'a Loaded,
        trials: impl Fn(&'a Problem) -> Trials<'a>,
    ) -> Result<Option<Self>, RunError> {
        let truth = &loaded.problem;
        let Some(spec) = &truth.scenario.catalogue else { return Ok(None) };
        let tuples = tuples_of(loaded)?;
        let (estimates, belief) = loaded.belief.get_or_init(|| {
            let estimates = simulator(truth).survey(&tuples, spec.sample);
            let belief = believed(truth, &estimates);
            (estimates, belief)
        });
        Ok(Some(Replanner { truth, belief, estimates, trials: trials(belief) }))
    }

    /// `informed` is the same planner's run on the true values.
    pub fn run(&mut self, selected: &Selected, informed: &Run, stop: &Stop) -> Trial {
        let mut trial = rescore(self.truth, self.trials.run(selected));
        trial.run.catalogue = trial.plan.as_ref().map(|plan| {
            let mut catalogue = Catalogue::default();
            catalogue.sample_transmissions = self.estimates.transmissions;
            catalogue.setup_transmissions =
                self.estimates.transmissions + simulator(self.truth).with_stop(stop).announce(plan);
            catalogue.informed_cost = informed.cost;
            let costs = trial.run.cost.zip(informed.cost);
            catalogue.estimation_cost = costs.map(|(estimated, informed)| estimated - informed);
            catalogue.estimates = record(self.belief, self.estimates);
            catalogue
        });
        if stop.is_due() && trial.plan.is_some() {
            let reason = "it was stopped before its set-up had been counted";
            return Trial::unplanned(Run::unplanned(&trial.run.planner, Status::TimeLimit, reason));
        }
        trial
    }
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
    for (site, heard) in instance.tables.iter_mut().zip(&estimates.heard) {
        // Synthetic sources take turns, which the sink knows. Real ones count as in its sample.
        if !site.readings.is_empty() {
            site.readings = heard.clone();
        }
    }
    instance.model.density.get_or_insert(estimates.density);
    truth.with_instance(instance)
}

/// The trial as the true problem scores it. What was proven of the estimates proves nothing here.
fn rescore(truth: &Problem, believed: Trial) -> Trial {
    let Trial { run: planned, plan, .. } = believed;
    let unplanned =
        |status, reason| Trial::unplanned(Run::unplanned(&planned.planner, status, reason));
    // The estimates may have left the plan too small, or without some source.
    let mut trial = match plan.map(|plan| simulator(truth).mend(&plan)) {
        Some(Some(plan)) => score_plan(truth, &planned.planner, plan),
        Some(None) => {
            unplanned(Status::Infeasible, "the table that it chose to store does not fit")
        }
        None => unplanned(planned.status, planned.reason.as_deref().unwrap_or_default()),
    };
    trial.run.stderr = planned.stderr;
    if planned.plan_by.is_some() {
        (trial.run.plan_by, trial.run.reason) = (planned.plan_by, planned.reason);
    }
    (trial.run.seconds, trial.run.evaluations) = (planned.seconds, planned.evaluations);
    trial.run.trace.iter_mut().for_each(|improvement| improvement.seconds = planned.seconds);
    if planned.status == Status::TimeLimit && trial.plan.is_some() {
        trial.run.status = Status::TimeLimit;
    }
    trial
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
