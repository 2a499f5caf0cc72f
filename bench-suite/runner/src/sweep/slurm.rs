//! Scripts that run a sweep as a Slurm job array.

use std::path::{Path, PathBuf};

use joinbench_records::FORMAT;

use super::Experiment;
use crate::RunError;

/// The highest index that Slurm's default `MaxArraySize` of 1,001 allows.
const MAX_ARRAY: usize = 1000;

/// Where the cluster's nodes find the program, the experiment and the folder for results.
#[derive(Clone, Debug)]
pub struct SlurmJob {
    /// The sweep's command line, quoted for the shell.
    command: String,
    folder: PathBuf,
}

impl SlurmJob {
    /// The job of `program sweep EXPERIMENT --out OUT`. `flags` go to every task, and to the merge.
    pub fn new(
        program: &Path,
        experiment: &Path,
        out: &Path,
        flags: &[String],
    ) -> Result<Self, RunError> {
        let [program, experiment] = [program, experiment].map(SlurmJob::absolute);
        let command = [program?, "sweep".to_owned(), experiment?];
        SlurmJob::of_command(&command, out, flags)
    }

    /// The job of any command that takes `--out`, `--jobs`, `--shard` and `--merge` as `sweep` does.
    /// It runs in another folder, so its paths must be [`absolute`](Self::absolute).
    pub fn of_command(command: &[String], out: &Path, flags: &[String]) -> Result<Self, RunError> {
        let out_flag = ["--out".to_owned(), SlurmJob::absolute(out)?];
        let words: Vec<String> =
            command.iter().chain(&out_flag).chain(flags).map(|word| quote(word)).collect();
        Ok(SlurmJob { command: words.join(" "), folder: out.join("slurm") })
    }

    /// A path as a word of a command that may run in any folder.
    pub fn absolute(path: &Path) -> Result<String, RunError> {
        let absolute = std::path::absolute(path).ok();
        absolute.and_then(|path| path.into_os_string().into_string().ok()).ok_or_else(|| {
            RunError::Refused(format!("{} cannot be named in a script", path.display()))
        })
    }

    /// The script that the user runs.
    pub fn submit_script(&self) -> PathBuf {
        self.folder.join("submit.sh")
    }

    /// Each script's path and text. There are never more tasks than instances.
    pub fn scripts(&self, experiment: &Experiment, tasks: usize) -> [(PathBuf, String); 3] {
        let (command, threads) = (&self.command, experiment.threads);
        let tasks = tasks.clamp(1, experiment.instances());
        let size = tasks.min(MAX_ARRAY);
        let offsets = (0..tasks).step_by(MAX_ARRAY).map(|offset| format!(" {offset}"));
        let offsets: String = offsets.collect();
        let array = format!(
            "#!/bin/sh\n\
             #SBATCH --job-name=joinbench\n\
             #SBATCH --array=1-{size}\n\
             #SBATCH --ntasks=1\n\
             #SBATCH --cpus-per-task={threads}\n\
             #SBATCH --hint=nomultithread\n\
             #SBATCH --output=shard-%A-%a.log\n\
             # joinbench format {FORMAT}. Each task runs one shard, on cores of its own.\n\
             # The argument is the number of shards in earlier arrays.\n\
             shard=$((${{1:-0}} + SLURM_ARRAY_TASK_ID))\n\
             [ \"$shard\" -le {tasks} ] || exit 0\n\
             exec {command} --jobs 1 --shard \"$shard/{tasks}\"\n"
        );
        let merge = format!(
            "#!/bin/sh\n\
             #SBATCH --job-name=joinbench-merge\n\
             #SBATCH --ntasks=1\n\
             #SBATCH --output=merge-%j.log\n\
             # joinbench format {FORMAT}. Gathers the shards' runs and draws the report.\n\
             exec {command} --merge\n"
        );
        let submit = format!(include_str!("submit.sh.in"), format = FORMAT, offsets = offsets);
        // The template keeps the line ends of the checkout, and the shell refuses CRLF.
        let submit = submit.replace("\r\n", "\n");
        [
            (self.folder.join("array.sbatch"), array),
            (self.folder.join("merge.sbatch"), merge),
            (self.submit_script(), submit),
        ]
    }
}

/// Inside single quotes, only a single quote means anything to the shell.
fn quote(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|next| next.is_ascii_lowercase() || next == '-') {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
