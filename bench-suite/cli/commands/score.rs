mod stream;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use joinbench_formats::{parse_plans, read_plans};
use joinbench_model::limits::MAX_PLAN_BYTES;
use joinbench_records::Run;
use joinbench_runner::{GivenPlan, score, with_outside};

use super::compare::Output;
use crate::cli::export::Export;
use crate::cli::options::{Overrides, Planning, protect_inputs};
use crate::cli::progress::Progress;
use crate::cli::{report, table};

/// Check anyone's plans, then evaluate and simulate them
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench score scenario.toml plans.jsonl --planners graph-dp")]
pub struct Args {
    /// A scenario file. Give only plans to use the paper's 10,000 nodes
    scenario: PathBuf,
    /// Files of one or more plans in JSON, or - for standard input
    #[arg(value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// Also run these planners, such as graph-dp to compare with the best region
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    /// Answer each line of standard input as it arrives, with one line of JSON: the plan's cost, or
    /// why it is invalid
    #[arg(long, conflicts_with_all = ["planners", "commands", "out", "geojson", "flows"])]
    stream: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    export: Export,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (scenario, paths) = args.inputs()?;
    if args.stream {
        ensure!(paths == ["-"], "--stream reads standard input; give - in place of the plans");
        return stream::answer_each_line(&args.overrides.load(scenario)?);
    }
    let given = paths.iter().map(|path| read(path)).collect::<anyhow::Result<Vec<_>>>()?.concat();
    let registry = args.planning.registry()?;
    let outside = args.planning.commands.iter().map(|(name, _)| name);
    let names = with_outside(&args.planners, outside);
    let planners = if names.is_empty() { Vec::new() } else { registry.select(&names)? };
    let loaded = args.overrides.load(scenario)?;
    args.export.check(&loaded, given.len())?;
    let folder = args.output.claim(args.export.paths())?;
    protect_inputs(args.export.paths(), scenario.into_iter().chain(paths), &loaded)?;

    let (progress, options) = (Progress::start(), args.output.options(&args.planning));
    let compared =
        score(&given, &loaded, &registry, &planners, &options, &|step| progress.step(step))?;
    drop(progress);
    args.export.save(&loaded, &compared.trials[0])?;
    let terms = (given.len() == 1).then(|| term_by_term(&compared.comparison.runs[0]));
    let text = report::report(&loaded.problem.instance, &compared.comparison, terms);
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

fn read(path: &Path) -> anyhow::Result<Vec<GivenPlan>> {
    if path != "-" {
        return Ok(GivenPlan::of_file(Some(path), read_plans(path)?));
    }
    let mut input = io::stdin().take(MAX_PLAN_BYTES + 1);
    let text = io::read_to_string(&mut input).context("standard input cannot be read")?;
    ensure!(input.limit() > 0, "standard input is over the limit of {} MiB", MAX_PLAN_BYTES >> 20);
    let plans = parse_plans(text.trim_start_matches('\u{feff}')).context("standard input")?;
    Ok(GivenPlan::of_file(None, plans))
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
