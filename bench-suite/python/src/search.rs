//! The `search` that a Python planner is handed.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use joinbench::model::Plan;
use joinbench::planner;
use pyo3::prelude::*;
use serde_json::Value;

use crate::error::Error;
use crate::function::Report;
use crate::problem::{Problem, keys_of};
use crate::values::to_plan;

/// The runner only lends its search, and Python may keep an object for ever. So this is a second
/// search with the same limits, which reports to the first.
#[derive(Clone)]
#[pyclass(frozen, module = "joinbench._native")]
pub struct Search {
    pub own: Arc<planner::Search>,
    pub problem: Problem,
    pub reports: Sender<Report>,
}

impl Search {
    pub fn like(lent: &planner::Search, problem: Problem, reports: Sender<Report>) -> Search {
        let own = planner::Search::new(lent.remaining(), lent.warm_starts().to_vec())
            .with_open_warm_starts(lent.open_warm_starts().to_vec())
            .with_work_limit(lent.remaining_work())
            .with_stop(lent.stop());
        Search { own: own.into(), problem, reports }
    }
}

#[pymethods]
impl Search {
    fn should_stop(&self) -> bool {
        self.own.should_stop()
    }

    fn count(&self, evaluations: u64) {
        self.own.count(evaluations);
    }

    fn evaluations(&self) -> u64 {
        self.own.evaluations()
    }

    fn elapsed(&self) -> f64 {
        self.own.elapsed().as_secs_f64()
    }

    fn remaining(&self) -> Option<f64> {
        self.own.remaining().map(|left| left.as_secs_f64())
    }

    fn remaining_work(&self) -> Option<u64> {
        self.own.remaining_work()
    }

    fn warm_starts(&self) -> String {
        let regions = self.own.warm_starts().iter().cloned().map(Plan::Nodes);
        let plans = regions.chain(self.own.open_warm_starts().iter().cloned().map(Plan::Open));
        plans
            .map(|plan| keys_of(&self.problem.inner().instance, &plan))
            .collect::<Value>()
            .to_string()
    }

    fn improved(&self, py: Python<'_>, plan: &Bound<'_, PyAny>) -> PyResult<()> {
        let keys = to_plan(plan)?;
        let plan =
            self.problem.evaluate(py, |it| it.resolve(&keys).map_err(Error::invalid_plan))?;
        // Nobody listens once the run is over.
        self.reports.send(Report::Plan(plan)).unwrap_or_default();
        Ok(())
    }
}
