use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use joinbench_formats::{PlanFile, PlanResolver, read_plans};
use joinbench_records::Run;
use joinbench_runner::{Loaded, Trial, compare_with, score_plan};

use super::compare::Output;
use super::plan::Export;
use crate::options::{Overrides, Planning, protect_inputs};
use crate::progress::Progress;
use crate::{report, table};

/// Check anyone's plans, then evaluate and simulate them
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench score scenario.toml plans.jsonl --planners graph-dp")]
pub struct Args {
    /// A scenario file. Give only plans to use the paper's 10,000 nodes
    scenario: PathBuf,
    /// Files of one or more plans in JSON, or - for standard input
    #[arg(value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// Also run these planners, such as graph-dp for the gap to the optimum
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    export: Export,
    #[command(flatten)]
    output: Output,
}

/// A plan, and where it was read.
struct Given<'a> {
    path: &'a Path,
    line: usize,
    file: PlanFile,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (scenario, paths) = args.inputs()?;
    let mut given = Vec::new();
    for &path in &paths {
        let source = if path == "-" { Path::new("/dev/stdin") } else { path };
        given.extend(read_plans(source)?.into_iter().map(|(line, file)| Given {
            path,
            line,
            file,
        }));
    }
    let registry = args.planning.registry()?;
    let outside = args.planning.commands.iter().map(|(name, _)| name);
    let names: Vec<String> = args.planners.iter().chain(outside).cloned().collect();
    let planners = if names.is_empty() { Vec::new() } else { registry.select(&names)? };
    let loaded = args.overrides.load(scenario)?;
    ensure!(
        args.export.target(&loaded)?.is_none() || given.len() == 1,
        "--geojson saves one plan, but {} were given",
        given.len()
    );
    let folder = args.output.claim(args.export.path())?;
    protect_inputs(args.export.path(), scenario.into_iter().chain(paths), &loaded)?;

    let taken = planners.iter().map(|selected| selected.planner.name().to_owned()).collect();
    let scored = score_all(&loaded, &given, taken)?;
    let (progress, options) = (Progress::start(), args.output.options(&args.planning));
    let compared =
        compare_with(scored, &loaded, &registry, &planners, &options, &|step| progress.step(step))?;
    drop(progress);
    args.export.save(&loaded, &compared.trials[0])?;
    let mut text = report::report(&loaded.problem.instance, &compared.comparison);
    if given.len() == 1 {
        text += &format!("\n\n{}", term_by_term(&compared.comparison.runs[0]));
    }
    args.output.deliver(&loaded, compared, &text, folder)
}

impl Args {
    /// The first argument is a plan if it stands alone, or is named like one.
    fn inputs(&self) -> anyhow::Result<(Option<&Path>, Vec<&Path>)> {
        let (first, plans) = (&*self.scenario, self.plans.iter().map(PathBuf::as_path));
        let is = |kind: &str| first.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
        if self.plans.is_empty() && is("toml") {
            bail!("give the plan too: joinbench score SCENARIO PLAN");
        }
        Ok(match self.plans.is_empty() || is("json") || is("jsonl") || first == "-" {
            true => (None, [first].into_iter().chain(plans).collect()),
            false => (Some(first), plans.collect()),
        })
    }
}

/// An invalid plan is a failed row, and an error if no plan is valid. Each row gets a name that is
/// not `taken`.
fn score_all(
    loaded: &Loaded,
    given: &[Given],
    mut taken: HashSet<String>,
) -> anyhow::Result<Vec<Trial>> {
    let resolver = PlanResolver::new(&loaded.problem.instance);
    let score = |(index, Given { path, line, file }): (usize, &Given)| {
        let mut name = match &file.planner {
            Some(name) => name.replace(char::is_control, " "),
            None if given.len() == 1 => "plan".to_owned(),
            None => format!("plan-{}", index + 1),
        };
        while !taken.insert(name.clone()) {
            name += &format!("-{}", index + 1);
        }
        match resolver.resolve(file) {
            Ok(plan) => score_plan(&loaded.problem, &name, plan),
            Err(error) if given.len() == 1 => Trial::failed(&name, error.in_file(path)),
            Err(error) => Trial::failed(&name, error.in_file(path).at_line(*line)),
        }
    };
    let trials: Vec<Trial> = given.iter().enumerate().map(score).collect();
    if trials.iter().all(|trial| trial.plan.is_none()) {
        bail!("{}", trials[0].run.reason.as_deref().unwrap_or_default());
    }
    Ok(trials)
}

fn term_by_term(run: &Run) -> String {
    let terms = run.terms.unwrap_or_default();
    let (what, crossing) = match (run.shifts.len(), run.parts.len()) {
        (0, 0) => {
            (format!("a region of size {}", table::count(run.region.len())), "crossing the region")
        }
        (0, _) => (
            format!("stores on {} nodes", table::count(run.region.len())),
            "crossing the trees, and on to homes",
        ),
        (shifts, _) => {
            (format!("{shifts} shifts, whose mean is shown"), "crossing the regions or trees")
        }
    };
    let rows = [
        ("routing R to its entry", terms.route_r),
        ("routing S to its entry", terms.route_s),
        (crossing, terms.spread),
        ("routing the results", terms.results),
    ];
    let fetch = (terms.fetch > 0.0).then_some(("fetching the tuples that match", terms.fetch));
    let rows = rows.into_iter().chain(fetch).chain([("cost", terms.total())]);
    let rows = rows.map(|(term, hops)| vec![term.to_owned(), table::amount(hops)]);
    let mut parts = vec![
        format!("The plan is valid, with {what}."),
        table::render(&["term", "tuple-hops"], 1, rows),
    ];
    parts.extend(run.simulated.as_ref().map(|found| {
        let [arrived, central] =
            [found.results, found.results_central].map(|n| table::amount(n as f64));
        format!("{arrived} results reached the sink; a central join gives {central}.")
    }));
    parts.join("\n\n")
}
