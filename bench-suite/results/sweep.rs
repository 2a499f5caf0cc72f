//! The files that a sweep leaves beside its saved runs.

use std::path::Path;

use joinbench_formats::{read_record, write_atomically};
use joinbench_records::experiment::{Outline, Results};
use joinbench_runner::RunError;
use joinbench_runner::sweep::{self, Experiment, SlurmJob};

use super::{Overwrite, refused};

/// Refuses a folder where [`save_sweep`] would replace files that no sweep wrote.
pub fn claim_for_sweep(folder: &Path, overwrite: Overwrite) -> Result<(), RunError> {
    if sweep::holds_results(folder) {
        return overwrite.readable(read_record::<Outline>(&folder.join("outline.json")).map(drop));
    }
    // Another process may be between these files and the outline, but then its runs are saved.
    let files =
        ["results.jsonl", "results.csv", "example-network.json"].map(|name| folder.join(name));
    overwrite.refuse_existing(files.into_iter().filter(|_| !folder.join("runs").is_dir()))
}

/// Writes a sweep's results as JSON Lines and as CSV.
pub fn save_sweep(folder: &Path, results: &Results) -> Result<(), RunError> {
    sweep::write_results(folder, results)?;
    let table = joinbench_plots::runs_csv(results).map_err(refused)?;
    Ok(write_atomically(&folder.join("results.csv"), &table)?)
}

/// Writes the scripts of a job array of at most this many tasks.
pub fn save_slurm_job(
    job: &SlurmJob,
    experiment: &Experiment,
    tasks: usize,
    overwrite: Overwrite,
) -> Result<(), RunError> {
    let scripts = job.scripts(experiment, tasks);
    let is_ours =
        |path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("# joinbench format"));
    let paths = scripts.iter().map(|(path, _)| path);
    overwrite.refuse_existing(paths.filter(|&path| !is_ours(path)).cloned())?;
    Ok(scripts.iter().try_for_each(|(path, script)| write_atomically(path, script.as_bytes()))?)
}
