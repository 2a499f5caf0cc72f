pub mod running;

use std::path::PathBuf;

use anyhow::bail;
use joinbench_plots::Options;
use joinbench_records::experiment::Results;
use joinbench_records::{FORMAT, Status};
use joinbench_runner::sweep::{Experiment, Shard, SlurmJob, Sweep};
use serde_json::json;

use self::running::Workers;
use super::plot::drawing::Look;
use crate::cli::options::Force;
use crate::cli::{Program, output, table};
use crate::results::{Folder, check_names, claim_for_sweep, save_slurm_job, save_sweep};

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
    #[command(flatten)]
    workers: Workers,
    /// Run again the saved runs that failed
    #[arg(long, conflicts_with_all = ["merge", "slurm"])]
    retry_failed: bool,
    /// Run only the Ith of N parts, and leave the results to --merge
    #[arg(long, value_name = "I/N", group = "part")]
    shard: Option<Shard>,
    /// Run nothing, and gather the runs that the shards saved
    #[arg(long, group = "part")]
    merge: bool,
    /// Run nothing, and write the scripts of a Slurm job array with this many tasks
    #[arg(long, value_name = "TASKS", group = "part", value_parser = clap::value_parser!(u32).range(1..))]
    slurm: Option<u32>,
    /// Save the results without drawing them
    #[arg(long)]
    no_plot: bool,
    #[command(flatten)]
    force: Force,
    /// Print the counts of runs as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: Args, program: &Program) -> anyhow::Result<()> {
    let experiment = Experiment::read(&args.experiment, crate::registry())?;
    let look = args.look.options();
    check_names(&look, [&experiment.outline].into_iter())?;
    claim_for_sweep(&args.out, args.force.overwrite())?;
    let will_draw = !args.no_plot && args.shard.is_none();
    let folder = will_draw.then(|| Folder::claim(&args.out, args.force.overwrite())).transpose()?;
    let sweep = Sweep::in_folder(&experiment, &args.out, &program.build()?)?;
    if let Some(tasks) = args.slurm {
        return write_job(&args, program, &experiment, tasks as usize);
    }
    let pending = sweep.pending(args.shard.unwrap_or(Shard::WHOLE), args.retry_failed);
    if !args.merge {
        args.workers.run(&experiment.outline.title, &sweep, &pending)?;
    }
    let mut counts = json!({ "format": FORMAT, "runs": experiment.runs(), "ran": pending.runs(), "reused": pending.saved() });
    if args.shard.is_some() {
        return report(
            &args,
            &counts,
            "This shard is complete. When all are, run the sweep with --merge.",
        );
    }
    let results = sweep.collect()?;
    save_sweep(&args.out, &results)?;
    running::print_failures(&results);
    let with = |status| results.records.iter().filter(|record| record.run.status == status).count();
    counts["failed"] = with(Status::Failed).into();
    counts["timed_out"] = with(Status::TimeLimit).into();
    if with(Status::Failed) == results.records.len() {
        let reason = results.records.iter().find_map(|record| record.run.reason.as_deref());
        bail!("every run failed, the first with: {}", reason.unwrap_or("no reason"));
    }
    report(&args, &counts, &summarise(&args, folder, results, &look)?)
}

fn report(args: &Args, document: &serde_json::Value, text: &str) -> anyhow::Result<()> {
    if args.json { output::print_json(document) } else { output::print(text) }
}

/// Draws the report in `folder`, if there is one, and gives the text to print.
fn summarise(
    args: &Args,
    folder: Option<Folder>,
    results: Results,
    look: &Options,
) -> anyhow::Result<String> {
    let has_lifetimes = results.records.iter().any(|record| record.lifetime.is_some());
    let summary = match has_lifetimes {
        true => joinbench_plots::table(&results, look, "lifetime")?,
        false => joinbench_plots::summary(&results, look)?,
    };
    let summary = summary.for_reading(look);
    let mut text = table::render(&summary.headings(), 1, summary.shown_rows());
    text +=
        &format!("\n\n{}", [summary.notes(), &[summary.caption().to_owned()]].concat().join("\n"));
    text += &format!(
        "\n\n{} runs are in {}",
        results.records.len(),
        args.out.join("results.csv").display()
    );
    if let Some(folder) = folder {
        text += &format!("\n{}", folder.with_sweep(results).draw(look)?.describe(&args.out));
    }
    Ok(text)
}

fn write_job(
    args: &Args,
    program: &Program,
    experiment: &Experiment,
    tasks: usize,
) -> anyhow::Result<()> {
    let mut command = program.command()?;
    command.extend(["sweep".to_owned(), SlurmJob::absolute(&args.experiment)?]);
    let mut flags = if args.no_plot { vec!["--no-plot".to_owned()] } else { args.look.flags() };
    flags.extend(args.force.force.then(|| "--force".to_owned()));
    let job = SlurmJob::of_command(&command, &args.out, &flags)?;
    save_slurm_job(&job, experiment, tasks, args.force.overwrite())?;
    let submit = job.submit_script();
    let document =
        json!({ "format": FORMAT, "runs": experiment.runs(), "submit": submit.to_string_lossy() });
    report(
        args,
        &document,
        &format!(
            "Wrote a job array for {} runs. Submit it with: sh {}",
            experiment.runs(),
            submit.display()
        ),
    )
}
