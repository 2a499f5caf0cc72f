//! A Python function as a planner. The runner's thread waits while the calling thread runs it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, PoisonError};

use joinbench::model::{Plan, Stop};
use joinbench::planner::{self, Outcome, Planner};
use joinbench::runner::{Inputs, Registry, RunError, Settings};
use pyo3::prelude::*;
use serde_json::Value;

use crate::job::{Caller, Event};
use crate::problem::Problem;
use crate::search::Search;

/// The fields of `joinbench._planners.Function`, which is all that the runner knows of a function.
#[derive(Clone, FromPyObject)]
pub struct Function {
    pub name: String,
    identity: String,
    warm_starts: Vec<String>,
    files: Vec<PathBuf>,
}

/// Where the functions run, and what their problems are made of.
#[derive(Clone)]
pub struct Host {
    pub caller: Caller,
    /// The problem that the user gave, if any.
    pub problem: Option<Problem>,
    pub inputs: Inputs,
}

impl Host {
    /// The built-in planners, and then the functions.
    pub fn registry(&self, functions: &[Function]) -> Result<Registry, RunError> {
        let mut registry = joinbench::registry();
        for function in functions {
            let warm_starts = function.warm_starts.iter().map(|name| interned(name)).collect();
            let (name, host) = (function.name.clone(), self.clone());
            let plain = Hosted {
                name,
                function: function.clone(),
                warm_starts,
                settings: Settings::new(),
                host,
            };
            registry.add_with_settings(&function.name, move |name, settings| {
                Ok(Arc::new(Hosted { name, settings, ..plain.clone() }))
            })?;
        }
        let mut warm_starts = functions.iter().flat_map(|function| &function.warm_starts);
        warm_starts.try_for_each(|name| registry.get(name).map(drop))?;
        Ok(registry)
    }
}

/// The trait wants names that last for ever, so each distinct one is leaked once.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(kept);
    kept
}

/// What a running function tells the runner's thread.
pub enum Report {
    Plan(Plan),
    /// It has ended. If it raised an exception, this holds the message and the traceback.
    End(Option<(String, String)>),
}

/// A request to run a function once.
pub struct Call {
    function: String,
    settings: Settings,
    search: Search,
}

impl Call {
    /// Runs the function. An error is an exception that must end the job, such as Ctrl-C.
    pub fn answer(self, listener: &Bound<'_, PyAny>, stop: &Stop) -> PyResult<()> {
        let Call { function, settings, search } = self;
        let arguments =
            (function, search.problem.clone(), search.clone(), Value::from(settings).to_string());
        let ending = listener.call_method1("plan", arguments).and_then(|it| it.extract());
        // The job is cancelled first, so that it cannot save this run as a whole one.
        let ending = ending.inspect_err(|_| stop.cancel());
        let failure = ending.as_ref().map_or(None, Option::clone);
        search.reports.send(Report::End(failure)).unwrap_or_default();
        ending.map(drop)
    }
}

#[derive(Clone)]
struct Hosted {
    /// The function's name, followed by the settings.
    name: String,
    function: Function,
    warm_starts: Vec<&'static str>,
    settings: Settings,
    host: Host,
}

impl Planner for Hosted {
    fn name(&self) -> &str {
        &self.name
    }

    fn plan(&self, problem: &planner::Problem, lent: &planner::Search) -> Outcome {
        let Host { caller, problem: user, inputs } = &self.host;
        let (sender, reports) = channel();
        let search =
            Search::like(lent, Problem::for_planner(problem, user.as_ref(), inputs), sender);
        let (own, function) = (search.own.clone(), self.function.name.clone());
        caller.send(Event::Call(Call { function, settings: self.settings.clone(), search }.into()));
        let mut latest = None;
        let failure = loop {
            match reports.recv() {
                Ok(Report::Plan(plan)) if latest.as_ref() == Some(&plan) => {}
                Ok(Report::Plan(plan)) => lent.improved(latest.insert(plan).clone()),
                Ok(Report::End(failure)) => break failure,
                Err(_) => break None,
            }
        };
        lent.count(own.evaluations());
        let is_over_work = lent.remaining_work() == Some(0);
        match (failure, latest) {
            (Some((message, traceback)), _) => {
                let mut outcome = Outcome::failed(message);
                outcome.stderr = Some(traceback).filter(|text| !text.is_empty());
                outcome
            }
            (None, plan) if own.stop().is_due() || is_over_work => Outcome::out_of_time(plan),
            (None, Some(plan)) => Outcome::finished(plan),
            (None, None) => Outcome::failed("it returned no plan"),
        }
    }

    fn warm_starts(&self, _: &planner::Problem) -> Vec<&'static str> {
        self.warm_starts.clone()
    }

    fn identity(&self) -> String {
        self.function.identity.clone()
    }

    fn input_files(&self) -> Vec<PathBuf> {
        self.function.files.clone()
    }
}
