//! `suite run`: one sweep and one scoreboard for each track.

use std::path::{Path, PathBuf};

use joinbench_records::FORMAT;
use joinbench_records::experiment::Results;
use joinbench_runner::external::ExternalPlanner;
use joinbench_runner::sweep::SlurmJob;
use joinbench_runner::{Registry, with_outside};
use joinbench_suite::{Contest, Entry, Records, Score, Scoreboard};
use serde_json::{Value, json};

use super::Selection;
use crate::cli::commands::sweep::job::Job;
use crate::cli::options::Planning;
use crate::cli::{Program, output, table};
use crate::results::{save_scoreboard, scoreboard_of};

const LEGEND: &str = "\
A planner solves an instance with any plan of the track, is best where it matches the record, and
proves a plan that meets a bound of the same run. Its mean and worst gap to the records cover the
instances that it solved. The primal integral is 0 for the record at once, and 1 for no plan.
Time is a shifted geometric mean.";

/// Run planners on the instances, and print each one's score against the records
///
/// Each planner has one thread and 10 seconds for each instance, unless --time-limit says otherwise.
/// Each run is saved as it ends, so the same command continues an interrupted one.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench suite run --track any --planners split --command mine='python3 mine.py' --out results/mine"
)]
pub struct Run {
    #[command(flatten)]
    selection: Selection,
    /// The planners to run, separated by commas [default: each track's built-in ones]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    planning: Planning,
    /// The folder in which outside planners run [default: the working folder]
    #[arg(long, value_name = "DIR", default_value = ".", hide_default_value = true)]
    command_dir: PathBuf,
    /// The folder for the results. Of several tracks, each gets a folder inside it
    #[arg(long, value_name = "DIR", default_value = "results/suite")]
    out: PathBuf,
    /// Print the scoreboards as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: Job,
}

impl Run {
    pub fn run(self, program: &Program) -> anyhow::Result<()> {
        let (entries, registry) = (self.selection.entries()?, self.registry()?);
        let contests: Vec<Contest> =
            entries.chunk_by(|a, b| a.track == b.track).map(|track| self.contest(track)).collect();
        if contests.is_empty() {
            output::notice("note: none of these instances is open, so there is nothing to run");
        }
        let mut documents = Vec::new();
        for contest in &contests {
            let out = if contests.len() == 1 {
                self.out.clone()
            } else {
                self.out.join(contest.track.name())
            };
            let experiment = contest.experiment(registry.clone())?;
            let mut progress =
                self.job.carry_out(&experiment, &out, program, || self.command(contest))?;
            if let Some(results) = &progress.results {
                let text;
                (progress.counts["scoreboard"], text) = score(contest, results, &out)?;
                progress.text = format!("{text}\n\n{}\n", progress.text);
            }
            if !self.json {
                output::print(progress.text)?;
            }
            documents.push(progress.counts);
        }
        if self.json {
            return output::print_json(&json!({ "format": FORMAT, "tracks": documents }));
        }
        let has_scores = documents.iter().any(|document| document.get("scoreboard").is_some());
        if has_scores { output::print(LEGEND) } else { Ok(()) }
    }

    fn registry(&self) -> anyhow::Result<Registry> {
        let mut registry = crate::registry();
        for (name, command) in &self.planning.commands {
            registry
                .add_command(ExternalPlanner::new(name, command)?.in_folder(&self.command_dir))?;
        }
        Ok(registry)
    }

    fn contest(&self, entries: &[&Entry]) -> Contest {
        let mut contest = Contest::new(entries[0].track, Records::built_in());
        contest.instances = entries.iter().copied().cloned().collect();
        let listed = if self.planners.is_empty() { &contest.planners } else { &self.planners };
        contest.planners =
            with_outside(listed, self.planning.commands.iter().map(|(name, _)| name));
        contest.time_limit = self.planning.time_limit.unwrap_or(contest.time_limit);
        contest.work_limit = self.planning.work_limit;
        contest
    }

    /// The command that runs one track of this one, from any folder.
    fn command(&self, contest: &Contest) -> anyhow::Result<Vec<String>> {
        let mut words = vec!["suite".to_owned(), "run".to_owned()];
        words.extend(contest.instances.iter().map(|entry| format!("--instances={}", entry.name)));
        words.extend(contest.planners.iter().map(|name| format!("--planners={name}")));
        words.extend(
            self.planning.commands.iter().map(|(name, line)| format!("--command={name}={line}")),
        );
        words.push(format!("--command-dir={}", SlurmJob::absolute(&self.command_dir)?));
        words.push(format!("--time-limit={}", contest.time_limit.as_secs_f64()));
        words.extend(contest.work_limit.map(|limit| format!("--work-limit={limit}")));
        Ok(words)
    }
}

/// Saves the scoreboard and every plan that beats a record. It gives both as JSON and as text.
fn score(contest: &Contest, results: &Results, out: &Path) -> anyhow::Result<(Value, String)> {
    let document = save_scoreboard(out, &scoreboard_of(contest, results))?;
    let mut text = describe(&contest.scoreboard(results), Records::built_in().version);
    for record in document["new_records"].as_array().into_iter().flatten() {
        let [instance, planner, path] =
            ["instance", "planner", "plan"].map(|key| record[key].as_str().unwrap_or_default());
        let [value, previous] =
            ["value", "previous"].map(|key| record[key].as_f64().unwrap_or_default());
        text += &format!(
            "\n\nNew record on {instance}: {planner} has {value:.2}, against {previous:.2}.\nIts plan is in {path}"
        );
    }
    Ok((document, text))
}

fn describe(scoreboard: &Scoreboard, version: u32) -> String {
    let Scoreboard { track, instances, time_limit, planners, .. } = scoreboard;
    let row = |score: &Score| {
        let mut row = vec![score.planner.clone()];
        row.extend([score.solved, score.best, score.proven].map(table::count));
        row.extend([score.mean_gap, score.worst_gap].map(|gap| table::or_absent(gap, table::gap)));
        row.extend([format!("{:.4}", score.primal_integral), table::seconds(score.seconds)]);
        row
    };
    let header = [
        "planner",
        "solved",
        "best",
        "proven",
        "mean to record",
        "worst to record",
        "primal integral",
        "time",
    ];
    let noun = if *instances == 1 { "instance" } else { "instances" };
    let remarks: Vec<&str> =
        planners.iter().flat_map(|score| &score.remarks).map(String::as_str).collect();
    let text = format!(
        "Track {track}: {instances} {noun}, {time_limit} s for each, records of version {version}\n\n{}\n\n{}",
        table::render(&header, 1, planners.iter().map(row)),
        remarks.join("\n"),
    );
    text.trim_end().to_owned()
}
