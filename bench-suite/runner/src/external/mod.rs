//! Planners that are outside commands. `docs/extending.md` describes what they read and print.

mod instance;
mod process;
mod replies;

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use joinbench_formats::PlanResolver;
use joinbench_model::{Plan, Stop};
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::{RunError, Settings};
pub use instance::{query_document, write_instance};
use process::Process;
use replies::Reply;

/// The time that a command gets when the run has no limit, so that a hang ends.
pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
/// How often a running command is checked for its end, and so the grain of its timing.
const POLL: Duration = Duration::from_millis(2);
/// How long a stopped command's pipes may stay open.
const GRACE: Duration = Duration::from_secs(1);

/// A planner that runs a shell command, which reads the instance as JSON and prints a plan.
///
/// Only its plan and its count of evaluations are taken: it can claim no cost and no bound.
#[derive(Clone, Debug)]
pub struct ExternalPlanner {
    name: String,
    command: String,
    folder: PathBuf,
    settings: Settings,
}

impl ExternalPlanner {
    /// A planner of this name, whose `command` is run by `/bin/sh`.
    pub fn new(name: &str, command: &str) -> Result<Self, RunError> {
        // Names become parts of file names, and of lists separated by commas.
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|next| next.is_alphanumeric() || "-_.+".contains(next));
        if !is_plain || name.len() > 64 {
            return Err(RunError::Refused(format!(
                "{name:?} cannot name a planner; give up to 64 letters, digits and - _ . +, \
                 starting with a letter or digit"
            )));
        }
        if command.trim().is_empty() {
            return Err(RunError::Refused(format!("the command of planner {name:?} is empty")));
        }
        let (name, command) = (name.to_owned(), command.to_owned());
        Ok(ExternalPlanner { name, command, folder: ".".into(), settings: Settings::new() })
    }

    pub(crate) fn variant(&self, name: String, settings: Settings) -> Self {
        ExternalPlanner { name, settings, ..self.clone() }
    }

    /// Runs the command in this folder instead of the working one.
    #[must_use]
    pub fn in_folder(self, folder: impl AsRef<Path>) -> Self {
        ExternalPlanner { folder: self.folder.join(folder), ..self }
    }

    /// The files that the command's words name, such as its script. Its results depend on them.
    pub fn files(&self) -> Vec<PathBuf> {
        let quoted = self.command.split(['\'', '"']);
        let words =
            self.command.split(|next: char| next.is_whitespace() || "'\";&|<=()".contains(next));
        let mut files: Vec<PathBuf> =
            words.chain(quoted).map(|word| self.folder.join(word)).collect();
        files.retain(|path| path.is_file());
        files.sort();
        files.dedup();
        files
    }

    fn run(&self, problem: &Problem, search: &Search) -> io::Result<Outcome> {
        let limit = search.remaining().unwrap_or(DEFAULT_TIME_LIMIT);
        let stop = search.stop().after(Some(limit));
        let input = instance::spool(problem, limit, search, &self.settings)?;
        let (mut process, output) = Process::start(&self.command, &self.folder, input)?;
        let mut session = Session {
            replies: replies::listen(output),
            resolver: PlanResolver::new(&problem.instance),
            search,
            latest: None,
        };
        let ending = session.follow(&mut process, &stop);
        let stderr = process.into_stderr(GRACE);
        // The last line usually names a crash's cause.
        let failed = |failure: &str| match stderr.as_deref().and_then(|text| text.lines().last()) {
            Some(line) => {
                Outcome::failed(format!("{failure}; its last message: {:.200}", line.trim()))
            }
            None => Outcome::failed(failure),
        };
        let mut outcome = match (ending, session.latest) {
            (Ok(Some(status)), Some(plan)) if status.success() => Outcome::finished(plan),
            (Ok(None), Some(plan)) => Outcome::out_of_time(Some(plan)),
            (Ok(Some(status)), None) if status.success() => failed("it printed no plan"),
            (Ok(Some(status)), _) => failed(&format!("the command failed ({status})")),
            (Ok(None), None) if stop.is_cancelled() => Outcome::out_of_time(None),
            (Ok(None), None) => failed(&format!(
                "it was stopped at the time limit of {:.2} s, with no plan",
                limit.as_secs_f64()
            )),
            (Err(fault), _) => failed(&fault),
        };
        outcome.stderr = stderr;
        Ok(outcome)
    }
}

impl Planner for ExternalPlanner {
    fn name(&self) -> &str {
        &self.name
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.run(problem, search).unwrap_or_else(|error| match search.stop().is_cancelled() {
            true => Outcome::out_of_time(None),
            false => Outcome::failed(format!("the command was not run: {error}")),
        })
    }

    fn identity(&self) -> String {
        self.command.clone()
    }

    /// The targets of `>` are left out, since the command itself changes them.
    fn input_files(&self) -> Vec<PathBuf> {
        let is_break = |next: char| next.is_whitespace() || "'\";&|()".contains(next);
        let redirections = self.command.split('>').skip(1);
        let targets = redirections.filter_map(|rest| rest.split(is_break).find(|w| !w.is_empty()));
        let outputs: Vec<&str> = targets.map(|target| target.trim_start_matches("./")).collect();
        let mut files = self.files();
        files.retain(|file| !outputs.iter().any(|output| file.ends_with(output)));
        files
    }
}

/// The plans of one running command.
struct Session<'a> {
    replies: Receiver<Reply>,
    resolver: PlanResolver<'a>,
    search: &'a Search,
    latest: Option<Plan>,
}

impl Session<'_> {
    /// Takes plans until the command ends, with its status, or until `stop` is due, with none.
    fn follow(&mut self, process: &mut Process, stop: &Stop) -> Result<Option<ExitStatus>, String> {
        let status = loop {
            let status = process.status().map_err(|error| error.to_string())?;
            if status.is_some() || stop.is_due() {
                break status;
            }
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => self.take(reply)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL),
            }
        };
        process.stop();
        let stopped = Instant::now();
        while let Ok(reply) = self.replies.recv_timeout(GRACE.saturating_sub(stopped.elapsed())) {
            // A command that crashed, or that we stopped, may have been in the middle of a plan.
            if reply != Reply::CutOff || status.is_some_and(|status| status.success()) {
                self.take(reply)?;
            }
            if stopped.elapsed() >= GRACE {
                break;
            }
        }
        Ok(status)
    }

    fn take(&mut self, reply: Reply) -> Result<(), String> {
        let plan = match reply {
            Reply::Plan(file, evaluations) => {
                self.search.count(evaluations.saturating_sub(self.search.evaluations()));
                self.resolver.resolve(&file)
            }
            Reply::Invalid(error) => Err(error),
            Reply::CutOff => return Err("its output ends in the middle of a plan".to_owned()),
            Reply::Nonsense(fault) => return Err(fault),
        };
        let plan = plan.map_err(|error| format!("invalid plan: {error}"))?;
        if self.latest.as_ref() != Some(&plan) {
            self.search.improved(plan.clone());
        }
        self.latest = Some(plan);
        Ok(())
    }
}
