//! Scoring plans that come from anywhere, beside those of planners.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use joinbench_formats::{FormatError, PlanFile, PlanResolver};

use crate::{
    Compared, Loaded, Options, Registry, RunError, Selected, Trial, compare_with, score_plan,
};

/// A plan to score, and where it came from.
#[derive(Clone, Debug)]
pub struct GivenPlan {
    plan: PlanFile,
    file: Option<PathBuf>,
    line: Option<usize>,
}

impl From<PlanFile> for GivenPlan {
    fn from(plan: PlanFile) -> Self {
        GivenPlan { plan, file: None, line: None }
    }
}

impl GivenPlan {
    /// The plans of one file, each with its first line, as `read_plans` gives them. Standard input
    /// has no path.
    pub fn of_file(path: Option<&Path>, plans: Vec<(usize, PlanFile)>) -> Vec<GivenPlan> {
        let is_alone = plans.len() == 1;
        let given = |(line, plan)| GivenPlan {
            plan,
            file: path.map(Path::to_owned),
            line: (!is_alone).then_some(line),
        };
        plans.into_iter().map(given).collect()
    }

    fn own_name(&self) -> Option<&str> {
        self.plan.planner.as_deref().map(str::trim).filter(|name| !name.is_empty())
    }

    fn locate(&self, mut error: FormatError) -> FormatError {
        (error.file, error.line) = (self.file.clone(), self.line);
        error
    }
}

/// Validates, scores and simulates the given plans, and then runs `planners` beside them.
///
/// A row takes the name in its plan's `planner` key, or else that of its file. An invalid plan is a
/// failed row, and an error if no plan is valid.
pub fn score(
    given: &[GivenPlan],
    loaded: &Loaded,
    registry: &Registry,
    planners: &[Selected],
    options: &Options,
    progress: &dyn Fn(&str),
) -> Result<Compared, RunError> {
    progress("scoring the plans");
    let resolver = PlanResolver::new(&loaded.problem.instance);
    let taken = planners.iter().map(|selected| selected.planner.name().to_owned()).collect();
    let named = given.iter().zip(names(given, taken)).take_while(|_| !options.stop.is_due());
    let trials: Vec<Trial> = named
        .map(|(given, name)| match resolver.resolve(&given.plan) {
            Ok(plan) => score_plan(&loaded.problem, &name, plan),
            Err(error) => Trial::failed(&name, given.locate(error)),
        })
        .collect();
    match trials.first() {
        Some(first) if trials.iter().all(|trial| trial.plan.is_none()) => {
            Err(RunError::Refused(first.run.reason.clone().unwrap_or_default()))
        }
        _ => compare_with(trials, loaded, registry, planners, options, progress),
    }
}

/// Gives each plan a name that is not `taken`. Where plans share a `planner`, their files tell them
/// apart, and where they share a file too, their places in the list do.
fn names(given: &[GivenPlan], mut taken: HashSet<String>) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = taken.iter().map(|name| (name.as_str(), 1)).collect();
    for name in given.iter().filter_map(GivenPlan::own_name) {
        *uses.entry(name).or_default() += 1;
    }
    let wanted = |(index, one @ GivenPlan { file, line, .. }): (usize, &GivenPlan)| {
        let stem = file.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        let has_own_file = stem.is_some() && line.is_none();
        match (one.own_name(), stem.as_deref().unwrap_or("plan")) {
            (Some(name), _) if uses[name] == 1 || !has_own_file => name.to_owned(),
            (_, stem) if has_own_file || given.len() == 1 => stem.to_owned(),
            (_, stem) => format!("{stem}-{}", index + 1),
        }
    };
    let wanted: Vec<String> = given.iter().enumerate().map(wanted).collect();
    let distinct = |(index, name): (usize, String)| {
        let mut name = name.replace(char::is_control, " ");
        while !taken.insert(name.clone()) {
            name += &format!("-{}", index + 1);
        }
        name
    };
    wanted.into_iter().enumerate().map(distinct).collect()
}
