//! Running a sweep with progress, and saying what failed.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use joinbench_records::Status;
use joinbench_records::experiment::Results;
use joinbench_runner::sweep::{Pending, Sweep};

use crate::cli::output;

/// The least time between lines of progress when stderr is not a terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(5);
/// The causes of failure that are printed. The results have them all.
const MAX_CAUSES: usize = 10;

#[derive(Debug, clap::Args)]
pub struct Workers {
    /// How many runs go at once [default and most: as many as have cores of their own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    jobs: Option<u32>,
}

impl Workers {
    pub fn run(&self, title: &str, sweep: &Sweep, pending: &Pending) -> anyhow::Result<()> {
        let (total, saved) = (pending.runs(), pending.saved());
        output::notice(format_args!("{title}: {total} runs to do, {saved} already saved"));
        if let failures @ 1.. = pending.saved_failures() {
            output::notice(format_args!(
                "note: {failures} of the saved runs had failed; --retry-failed runs them again"
            ));
        }
        if total == 0 {
            return Ok(());
        }
        let most = sweep.most_workers()?;
        let workers = self.jobs.map_or(most, |jobs| jobs as usize);
        if workers > most {
            output::notice(format_args!(
                "note: running {most} at once, since more would share cores and inflate runtimes"
            ));
        }
        let style =
            ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(total as u64).with_style(style);
        let (started, last_line) = (Instant::now(), Mutex::new(Instant::now()));
        bar.tick();
        let outcome = sweep.run(pending, workers, &|_| {
            let mut last_line = last_line.lock().expect("reporting cannot panic");
            bar.inc(1);
            let done = bar.position();
            let left = started.elapsed().mul_f64(total as f64 / done as f64 - 1.0);
            let message = format!("{done} of {total} runs, about {} left", HumanDuration(left));
            if bar.is_hidden() && last_line.elapsed() >= LINE_INTERVAL {
                output::notice(&message);
                *last_line = Instant::now();
            }
            bar.set_message(message);
        });
        let kept = saved + bar.position() as usize;
        bar.finish_and_clear();
        outcome.with_context(|| {
            format!("the sweep stopped with {kept} runs saved, and the same command continues it")
        })
    }
}

/// Says why runs failed, the commonest cause first.
pub fn print_failures(results: &Results) {
    let mut causes = std::collections::BTreeMap::new();
    for record in results.records.iter().filter(|record| record.run.status == Status::Failed) {
        let reason = record.run.reason.as_deref().unwrap_or("no reason");
        *causes.entry((&record.run.planner, reason)).or_insert(0) += 1;
    }
    let mut causes: Vec<_> = causes.into_iter().collect();
    causes.sort_by_key(|&(_, runs)| std::cmp::Reverse(runs));
    for ((planner, reason), runs) in causes.iter().take(MAX_CAUSES) {
        output::notice(format_args!("{planner} failed in {runs} of its runs: {reason}"));
    }
    if causes.len() > MAX_CAUSES {
        output::notice(format_args!(
            "and {} more causes, in results.csv",
            causes.len() - MAX_CAUSES
        ));
    }
}
