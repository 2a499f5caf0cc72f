//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use joinbench_model::Instance;
use joinbench_records::Provenance;
use joinbench_runner::external::ExternalPlanner;
use joinbench_runner::{Loaded, Options, Registry};

use crate::progress::Progress;
use crate::{output, table};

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
        cut_off(&loaded.problem.instance)
            .for_each(|warning| output::notice(format_args!("warning: {warning}")));
        Ok(loaded)
    }
}

/// Says which places lie outside the largest component, since another node then stands in for them.
fn cut_off(instance: &Instance) -> impl Iterator<Item = String> {
    let network = &instance.network;
    let [r, s] = &instance.tables;
    let places = [
        ("the sink", instance.sink_is_cut_off, instance.sink, instance.sink_moved),
        ("R", r.is_cut_off, r.nodes[0], r.moved),
        ("S", s.is_cut_off, s.nodes[0], s.moved),
    ];
    let key = if network.is_unit_disk() { "radius" } else { "max_etx" };
    places.into_iter().filter(|place| place.1).map(move |(place, _, node, moved)| {
        format!(
            "{place} is cut off from the network, so node {:?}, {} away, stands in for it; a larger network.{key} may connect it",
            network.id(node),
            table::three_digits(moved),
        )
    })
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

/// One spelling for each file, even one that does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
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
        let mut registry = joinbench::registry();
        for (name, command) in &self.commands {
            registry.add(ExternalPlanner::new(name, command)?)?;
        }
        Ok(registry)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.time_limit, options.work_limit) = (self.time_limit, self.work_limit);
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

fn parse_count(text: &str) -> Result<u64, &'static str> {
    let count = text.parse().ok().filter(|count: &f64| *count >= 0.0 && count.fract() == 0.0);
    count.map(|count| count as u64).ok_or("give a whole number, such as 5000 or 1e6")
}

fn parse_command(text: &str) -> Result<(String, String), &'static str> {
    let (name, command) =
        text.split_once('=').ok_or("give NAME=COMMAND, such as mine='python3 mine.py'")?;
    Ok((name.trim().to_owned(), command.to_owned()))
}
