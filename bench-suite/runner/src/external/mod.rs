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
use joinbench_model::Plan;
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::RunError;
pub use instance::write_instance;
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
/// Only the nodes of its plan are taken: it can claim no cost and no bound.
#[derive(Clone, Debug)]
pub struct ExternalPlanner {
    name: String,
    command: String,
    folder: PathBuf,
}

impl ExternalPlanner {
    /// `command` is run by `/bin/sh`.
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
        Ok(ExternalPlanner { name: name.into(), command: command.into(), folder: ".".into() })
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
        let deadline = Deadline { started: Instant::now(), limit };
        let input = instance::spool(problem, deadline, search.remaining_work())?;
        let (mut process, output) = Process::start(&self.command, &self.folder, input)?;
        let mut session = Session {
            replies: replies::listen(output),
            resolver: PlanResolver::new(&problem.instance),
            search,
            latest: None,
        };
        let ending = session.follow(&mut process, deadline);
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
        self.run(problem, search)
            .unwrap_or_else(|error| Outcome::failed(format!("the command was not run: {error}")))
    }
}

#[derive(Clone, Copy)]
struct Deadline {
    started: Instant,
    limit: Duration,
}

impl Deadline {
    fn remaining(self) -> Duration {
        self.limit.saturating_sub(self.started.elapsed())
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
    /// Takes plans until the command ends, with its status, or until the deadline, with none.
    fn follow(
        &mut self,
        process: &mut Process,
        deadline: Deadline,
    ) -> Result<Option<ExitStatus>, String> {
        let status = loop {
            let status = process.status().map_err(|error| error.to_string())?;
            if status.is_some() || deadline.remaining().is_zero() {
                break status;
            }
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => self.take(reply)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL),
            }
        };
        process.stop();
        let grace = Deadline { started: Instant::now(), limit: GRACE };
        while let Ok(reply) = self.replies.recv_timeout(grace.remaining()) {
            // A command that crashed, or that we stopped, may have been in the middle of a plan.
            if reply != Reply::CutOff || status.is_some_and(|status| status.success()) {
                self.take(reply)?;
            }
            if grace.remaining().is_zero() {
                break;
            }
        }
        Ok(status)
    }

    fn take(&mut self, reply: Reply) -> Result<(), String> {
        let plan = match reply {
            Reply::Plan(file) => self.resolver.resolve(&file),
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
