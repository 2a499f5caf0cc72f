use std::path::{Path, PathBuf};

use joinbench_runner::{Compared, Loaded, Options};

use crate::cli::options::{Force, Overrides, Planning};
use crate::cli::progress::Progress;
use crate::cli::{output, report};
use crate::results::Folder;

/// Run planners on one scenario, and show each plan's cost and its gap to the optimum
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench compare --planners heuristic,graph-dp --set network.radius=0.18 --out results/first"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes]
    scenario: Option<PathBuf>,
    /// The planners to run, separated by commas, with any settings after colons, as in
    /// gradient:starts=8 [default: all that aim at cost]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    output: Output,
}

/// The flags of `compare` and `score` that say what to measure, print and save.
#[derive(Debug, clap::Args)]
pub struct Output {
    /// Score the plans without moving tuples through them
    #[arg(long)]
    no_simulate: bool,
    /// Save the results, and a map of each plan, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let registry = args.planning.registry()?;
    let planners = registry.select(&args.planning.with_commands(&args.planners))?;
    let folder = args.output.claim(None)?;
    let loaded = args.overrides.load(args.scenario.as_deref())?;

    let (progress, options) = (Progress::start(), args.output.options(&args.planning));
    let compared = joinbench_runner::compare(&loaded, &registry, &planners, &options, &|step| {
        progress.step(step)
    })?;
    drop(progress);
    let text = report::report(&loaded.problem.instance, &compared.comparison, None);
    args.output.deliver(&loaded, compared, &text, folder)
}

impl Output {
    pub fn options(&self, planning: &Planning) -> Options {
        let mut options = planning.options();
        options.simulate = !self.no_simulate;
        options
    }

    /// `other` is a file that the command also writes.
    pub fn claim<'a>(
        &self,
        others: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Option<Folder>> {
        let Some(out) = &self.out else { return Ok(None) };
        let folder = Folder::claim(out, self.force.overwrite())?;
        others.into_iter().try_for_each(|path| folder.require_free(path))?;
        Ok(Some(folder))
    }

    /// Prints `text` or the JSON, and saves the results in the folder that was claimed.
    pub fn deliver(
        &self,
        loaded: &Loaded,
        mut compared: Compared,
        text: &str,
        folder: Option<Folder>,
    ) -> anyhow::Result<()> {
        if folder.is_some() && self.json {
            loaded.add_traffic(&mut compared.comparison.runs);
        }
        if self.json {
            output::print_json(&compared.comparison.with_gaps())
        } else {
            output::print(text)
        }?;
        if let Some(mut folder) = folder {
            let report = folder.save_comparison(loaded, &compared, &Default::default())?;
            output::notice(report.describe(folder.path()));
        }
        Ok(())
    }
}
