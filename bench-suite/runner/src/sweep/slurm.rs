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
    /// `flags` are passed on to every task, and to the merge.
    pub fn new(
        program: &Path,
        experiment: &Path,
        out: &Path,
        flags: &[String],
    ) -> Result<Self, RunError> {
        let text = |path: &Path| {
            let absolute = std::path::absolute(path).ok().and_then(|path| path.to_str().map(quote));
            absolute.ok_or_else(|| {
                RunError::Refused(format!("{} cannot be named in a script", path.display()))
            })
        };
        let flags: String = flags.iter().map(|flag| format!(" {}", quote(flag))).collect();
        let command =
            format!("{} sweep {} --out {}{flags}", text(program)?, text(experiment)?, text(out)?);
        Ok(SlurmJob { command, folder: out.join("slurm") })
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
        [
            (self.folder.join("array.sbatch"), array),
            (self.folder.join("merge.sbatch"), merge),
            (self.submit_script(), submit),
        ]
    }
}

/// Inside single quotes, only a single quote means anything to the shell.
fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
