mod summary;

use std::path::PathBuf;

use joinbench_runner::lifetime::lifetime;

use crate::cli::options::{Force, Overrides, Planning};
use crate::cli::output;
use crate::cli::progress::Progress;
use crate::results::Folder;

/// Run each planner's plan until the network stops delivering, and show how long it lasted
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench lifetime --planners graph-dp,rotation --set network.radius=0.18 --out results/life"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes]
    scenario: Option<PathBuf>,
    /// The planners to run, separated by commas [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    /// Save the results and their figures in this folder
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
    let planners = registry.select_for_lifetime(&args.planning.with_commands(&args.planners))?;
    let folder = args.out.map(|out| Folder::claim(&out, args.force.overwrite())).transpose()?;
    let loaded = args.overrides.load(args.scenario.as_deref())?;

    let progress = Progress::start();
    let options = args.planning.options();
    let lived = lifetime(&loaded, &registry, &planners, &options, &|step| progress.step(step))?;
    drop(progress);
    let mut comparison = lived.comparison;
    if folder.is_some() {
        loaded.add_traffic(comparison.runs.iter_mut().map(|record| &mut record.run));
    }
    if args.json {
        output::print_json(&comparison.with_gaps())?;
    } else {
        output::print(summary::summary(&loaded.problem.scenario, &comparison))?;
    }
    if let Some(mut folder) = folder {
        let report = folder.save_lifetimes(&loaded, comparison, &Default::default())?;
        output::notice(report.describe(folder.path()));
    }
    Ok(())
}
