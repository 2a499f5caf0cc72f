//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use joinbench_runner::external::ExternalPlanner;
use joinbench_runner::{Loaded, Options, Registry, with_outside};

use crate::cli::output;
use crate::cli::progress::Progress;
use crate::results::{Overwrite, resolved};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Force {
    /// Replace files in the output folder even if joinbench did not write them
    #[arg(long)]
    pub force: bool,
}

impl Force {
    pub fn overwrite(self) -> Overwrite {
        if self.force { Overwrite::Anything } else { Overwrite::OwnFiles }
    }
}

#[derive(Debug, clap::Args)]
pub struct Overrides {
    /// Override a scenario key, such as network.radius=0.18 (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Overrides {
    /// Reads the scenario, or takes the built-in one, builds its network and prints its notices.
    pub fn load(&self, scenario: Option<&Path>) -> anyhow::Result<Loaded> {
        let scenario = joinbench_formats::read_scenario(scenario, &self.set)?;
        let progress = Progress::start();
        progress.step("building the network");
        let loaded = joinbench_runner::load(scenario)?;
        drop(progress);
        loaded.notices.iter().for_each(|notice| output::notice(format_args!("note: {notice}")));
        loaded
            .warnings()
            .iter()
            .for_each(|warning| output::notice(format_args!("warning: {warning}")));
        Ok(loaded)
    }
}

/// Refuses outputs that are the same file as each other, or as one that the command reads.
pub fn protect_inputs<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
    loaded: &Loaded,
) -> anyhow::Result<()> {
    let mut read: Vec<PathBuf> = inputs.into_iter().map(resolved).collect();
    read.extend(loaded.problem.scenario.clone().files().map(|path| resolved(path)));
    let mut written = Vec::new();
    // A device or a pipe loses nothing.
    for path in outputs.into_iter().filter(|path| path.is_file() || !path.exists()) {
        let (file, name) = (resolved(path), path.display());
        ensure!(!read.contains(&file), "{name} is an input of this command; write to another file");
        ensure!(
            !written.contains(&file),
            "two outputs are the same file, {name}; give each a path of its own"
        );
        written.push(file);
    }
    Ok(())
}

#[derive(Debug, clap::Args)]
pub struct Planning {
    /// Stop each planner after this long and take its best plan so far
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Stop each planner after this many evaluations, at the same point on every machine
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub work_limit: Option<u64>,
    /// Add an outside planner: a command that reads the instance and prints a plan (repeatable)
    #[arg(long = "command", value_name = "NAME=COMMAND", value_parser = parse_command)]
    pub commands: Vec<(String, String)>,
}

impl Planning {
    /// The built-in planners and those of `--command`.
    pub fn registry(&self) -> anyhow::Result<Registry> {
        let mut registry = crate::registry();
        for (name, command) in &self.commands {
            registry.add_command(ExternalPlanner::new(name, command)?)?;
        }
        Ok(registry)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.time_limit, options.work_limit) = (self.time_limit, self.work_limit);
        options.provenance = crate::provenance();
        options
    }

    /// The list given to `--planners` with the outside planners added. An empty list means all.
    pub fn with_commands(&self, planners: &[String]) -> Vec<String> {
        let outside = self.commands.iter().map(|(name, _)| name).filter(|_| !planners.is_empty());
        with_outside(planners, outside)
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a finite number of seconds, zero or more")
}

fn parse_count(text: &str) -> Result<u64, &'static str> {
    let count = text.parse().ok().filter(|count: &f64| *count >= 0.0 && count.fract() == 0.0);
    count.map(|count| count as u64).ok_or("give a whole number, such as 5000 or 1e6")
}

fn parse_command(text: &str) -> Result<(String, String), &'static str> {
    let (name, command) =
        text.split_once('=').ok_or("give NAME=COMMAND, such as mine='python3 mine.py'")?;
    Ok((name.trim().to_owned(), command.to_owned()))
}
