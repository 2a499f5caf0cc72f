pub mod job;
pub mod running;

use std::path::PathBuf;

use joinbench_runner::sweep::{Experiment, SlurmJob};

use self::job::Job;
use crate::cli::{Program, output, table};

/// Run an experiment file, and save its results, tables, figures and report
///
/// Each run is saved as it ends, so the same command continues an interrupted sweep. An experiment
/// file with a [commands] section runs those commands.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench sweep radius.toml --out results/radius")]
pub struct Args {
    /// An experiment file
    experiment: PathBuf,
    /// The folder for the runs and everything made from them
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the counts of runs as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: Job,
}

pub fn run(args: Args, program: &Program) -> anyhow::Result<()> {
    let experiment = Experiment::read(&args.experiment, crate::registry())?;
    let command = || Ok(vec!["sweep".to_owned(), SlurmJob::absolute(&args.experiment)?]);
    let progress = args.job.carry_out(&experiment, &args.out, program, command)?;
    if args.json {
        return output::print_json(&progress.counts);
    }
    if let Some(results) = &progress.results {
        let look = args.job.look.options();
        let has_lifetimes = results.records.iter().any(|record| record.lifetime.is_some());
        let summary = match has_lifetimes {
            true => joinbench_plots::table(results, &look, "lifetime")?,
            false => joinbench_plots::summary(results, &look)?,
        };
        let summary = summary.for_reading(&look);
        let rows = table::render(&summary.headings(), 1, summary.shown_rows());
        let notes = [summary.notes(), &[summary.caption().to_owned()]].concat().join("\n");
        output::print(format_args!("{rows}\n\n{notes}\n"))?;
    }
    output::print(progress.text)
}
