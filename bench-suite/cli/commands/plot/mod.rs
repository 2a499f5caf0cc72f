pub mod drawing;

use std::path::PathBuf;

use self::drawing::Look;
use crate::cli::options::Force;
use crate::cli::output;
use crate::results::Report;

/// Redraw the figures, tables and report of saved results, running no planner
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench plot results/radius --page acm --planners heuristic,graph-dp --label graph-dp=Ours"
)]
pub struct Args {
    /// The --out folder of compare, lifetime, sweep or paper
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The planners to show, in order [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    look: Look,
    /// Write the drawings here, and leave those in DIR as they are
    #[arg(long, value_name = "OTHER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print the names of the files as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = args.look.options();
    options.planners = args.planners;
    let out = args.out.as_ref().unwrap_or(&args.folder);
    let report = Report::read(&args.folder, &options)?;
    let drawn = report.redraw(out, &options, args.force.overwrite())?;
    match (args.json, options.figures.is_empty()) {
        (true, _) => output::print_json(&drawn),
        (false, true) => output::print(report.describe(out)),
        (false, false) => output::print(report.describe_figures(out)),
    }
}
