//! What one run of the program used.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

use crate::{Error, Times, Workload};

/// The time and memory that one command took, and what it printed.
#[derive(Clone, Debug)]
pub struct Usage {
    /// The time on the clock.
    pub seconds: f64,
    /// The time of all threads, in the program and in the system.
    pub cpu_seconds: f64,
    /// The most memory in use. Linux never gives less than the peak of the calling process.
    pub peak_megabytes: f64,
    report: Value,
}

impl Usage {
    /// Runs a workload on `threads` threads, or on every core for 0.
    pub fn of(program: &Path, workload: &Workload, threads: usize) -> Result<Usage, Error> {
        let mut command = Command::new(program);
        command.args(&workload.arguments).env("RAYON_NUM_THREADS", threads.to_string());
        let started = Instant::now();
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let printed = child.stdout.take().map(std::io::read_to_string).transpose()?;
        let used = child.wait4()?;
        if !used.status.success() {
            return Err(format!("joinbench {} failed", workload.arguments.join(" ")).into());
        }
        Ok(Usage {
            seconds: started.elapsed().as_secs_f64(),
            cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            peak_megabytes: used.rusage.maxrss as f64 * 1e-6,
            report: serde_json::from_str(&printed.unwrap_or_default())?,
        })
    }

    /// The run with the median CPU time, among `repeats` on every core.
    pub fn median_of(program: &Path, workload: &Workload, repeats: usize) -> Result<Usage, Error> {
        let runs = (0..repeats).map(|_| Usage::of(program, workload, 0));
        let mut runs = runs.collect::<Result<Vec<_>, _>>()?;
        runs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
        Ok(runs.swap_remove(repeats / 2))
    }

    /// The command's CPU time, and the time that it reported for each stage. A slower stage shows
    /// in its own row at its full size, however little of the command it is.
    pub fn times(&self, workload: &Workload) -> Times {
        let mut stages = vec![("hop tables".to_owned(), &self.report["hop_table_seconds"])];
        for run in self.report["runs"].as_array().into_iter().flatten() {
            let planner = run["planner"].as_str().unwrap_or_default();
            stages.push((planner.to_owned(), &run["seconds"]));
            stages.push((format!("{planner}, simulated"), &run["simulated"]["seconds"]));
            stages.push((format!("{planner}, lifetime"), &run["lifetime"]["seconds"]));
        }
        let stages =
            stages.into_iter().filter_map(|(stage, seconds)| Some((stage, seconds.as_f64()?)));
        let all = stages.chain([("CPU time".to_owned(), self.cpu_seconds)]);
        all.map(|(stage, seconds)| (format!("{}/{stage}", workload.name), seconds)).collect()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Usage { seconds, cpu_seconds, peak_megabytes, .. } = self;
        write!(formatter, "{seconds:.2} s, {cpu_seconds:.2} CPU-s, {peak_megabytes:.0} MB")
    }
}
