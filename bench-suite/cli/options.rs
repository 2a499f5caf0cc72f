//! Flags that several commands share.

use std::path::Path;
use std::time::Duration;

use joinbench_records::Provenance;
use joinbench_runner::external::ExternalPlanner;
use joinbench_runner::{Loaded, Options, Registry};

use crate::output;
use crate::progress::Progress;

pub fn provenance() -> Provenance {
    joinbench_runner::provenance(option_env!("JOINBENCH_COMMIT"))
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
        Ok(loaded)
    }
}

#[derive(Debug, clap::Args)]
pub struct Planning {
    /// Stop each planner after this long and take its best plan so far
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Add an outside planner: a command that reads the instance and prints a plan (repeatable)
    #[arg(long = "command", value_name = "NAME=COMMAND", value_parser = parse_command)]
    pub commands: Vec<(String, String)>,
}

impl Planning {
    /// The built-in planners and those of `--command`.
    pub fn registry(&self) -> anyhow::Result<Registry> {
        let mut registry = joinbench::registry();
        for (name, command) in &self.commands {
            registry.add(ExternalPlanner::new(name, command)?)?;
        }
        Ok(registry)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.time_limit = self.time_limit;
        options.provenance = provenance();
        options
    }

    /// The list given to `--planners` with the outside planners added. An empty list means all.
    pub fn with_commands(&self, planners: &[String]) -> Vec<String> {
        let outside = self.commands.iter().map(|(name, _)| name).filter(|_| !planners.is_empty());
        planners.iter().chain(outside).cloned().collect()
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a finite number of seconds, zero or more")
}

fn parse_command(text: &str) -> Result<(String, String), &'static str> {
    let (name, command) =
        text.split_once('=').ok_or("give NAME=COMMAND, such as mine='python3 mine.py'")?;
    Ok((name.trim().to_owned(), command.to_owned()))
}
