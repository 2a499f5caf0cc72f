//! Carrying out an experiment whole, in shards or on a cluster, as `sweep` and `suite run` do.

use std::path::{Path, PathBuf};

use anyhow::bail;
use joinbench_records::experiment::Results;
use joinbench_records::{FORMAT, Status};
use joinbench_runner::sweep::{Experiment, Shard, SlurmJob, Sweep};
use serde_json::{Value, json};

use super::running::{Workers, print_failures};
use crate::cli::Program;
use crate::cli::commands::plot::drawing::Look;
use crate::cli::options::Force;
use crate::results::{Folder, check_names, claim_for_sweep, save_slurm_job, save_sweep};

#[derive(Debug, clap::Args)]
pub struct Job {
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
    #[command(flatten)]
    pub look: Look,
}

/// How far a job got.
pub struct Progress {
    /// The counts of runs, as `--json` prints them.
    pub counts: Value,
    /// What the user should do next, or where the results are.
    pub text: String,
    /// Every run of the experiment, unless only a shard or the scripts were asked for.
    pub results: Option<Results>,
}

impl Job {
    /// `command` is what follows the program's name for the same experiment in any working folder.
    pub fn carry_out(
        &self,
        experiment: &Experiment,
        out: &Path,
        program: &Program,
        command: impl FnOnce() -> anyhow::Result<Vec<String>>,
    ) -> anyhow::Result<Progress> {
        let (look, overwrite) = (self.look.options(), self.force.overwrite());
        check_names(&look, [&experiment.outline].into_iter())?;
        claim_for_sweep(out, overwrite)?;
        let will_draw = !self.no_plot && self.shard.is_none();
        let folder = will_draw.then(|| Folder::claim(out, overwrite)).transpose()?;
        let sweep = Sweep::in_folder(experiment, out, &program.build()?)?;
        let runs = experiment.runs();
        let mut counts = json!({ "format": FORMAT, "runs": runs });
        if let Some(tasks) = self.slurm {
            let command = [program.command()?, command()?].concat();
            let submit = self.write_scripts(experiment, out, &command, tasks as usize)?;
            counts["submit"] = submit.to_string_lossy().into();
            let text = format!(
                "Wrote a job array for {runs} runs. Submit it with: sh {}",
                submit.display()
            );
            return Ok(Progress { counts, text, results: None });
        }

        let pending = sweep.pending(self.shard.unwrap_or(Shard::WHOLE), self.retry_failed);
        (counts["ran"], counts["reused"]) = (pending.runs().into(), pending.saved().into());
        if !self.merge {
            self.workers.run(&experiment.outline.title, &sweep, &pending)?;
        }
        if self.shard.is_some() {
            let text =
                "This shard is complete. When all are, run the sweep with --merge.".to_owned();
            return Ok(Progress { counts, text, results: None });
        }

        let results = sweep.collect()?;
        save_sweep(out, &results)?;
        print_failures(&results);
        let with =
            |status| results.records.iter().filter(|record| record.run.status == status).count();
        counts["failed"] = with(Status::Failed).into();
        counts["timed_out"] = with(Status::TimeLimit).into();
        if with(Status::Failed) == runs {
            let reason = results.records.iter().find_map(|record| record.run.reason.as_deref());
            bail!("every run failed, the first with: {}", reason.unwrap_or("no reason"));
        }
        let mut text = format!("The runs ({runs}) are in {}", out.join("results.csv").display());
        if let Some(folder) = folder {
            text += &format!("\n{}", folder.with_sweep(results.clone()).draw(&look)?.describe(out));
        }
        Ok(Progress { counts, text, results: Some(results) })
    }

    /// Gives the path of the script that submits the others.
    fn write_scripts(
        &self,
        experiment: &Experiment,
        out: &Path,
        command: &[String],
        tasks: usize,
    ) -> anyhow::Result<PathBuf> {
        let mut flags = if self.no_plot { vec!["--no-plot".to_owned()] } else { self.look.flags() };
        flags.extend(self.force.force.then(|| "--force".to_owned()));
        let job = SlurmJob::of_command(command, out, &flags)?;
        save_slurm_job(&job, experiment, tasks, self.force.overwrite())?;
        Ok(job.submit_script())
    }
}
