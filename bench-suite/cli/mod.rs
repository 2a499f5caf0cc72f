//! The `joinbench` command, for any program to call. No other part of the library prints.

mod commands;
mod export;
mod options;
mod output;
mod progress;
mod report;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Parser, Subcommand};
use joinbench_runner::sweep::{Build, SlurmJob};

/// What the command line must know of the program that it runs in.
#[derive(Clone, Debug)]
pub struct Program {
    launcher: PathBuf,
    arguments: Vec<String>,
    code: PathBuf,
}

impl Program {
    /// An executable that holds joinbench, and passes on all of its arguments.
    pub fn executable(path: PathBuf) -> Program {
        Program::new(path.clone(), Vec::new(), path)
    }

    /// A cluster's jobs start joinbench as `launcher` with `arguments`, such as `python -m joinbench`.
    /// The file `code` holds joinbench itself, so its content tells one build from another.
    pub fn new(launcher: PathBuf, arguments: Vec<String>, code: PathBuf) -> Program {
        Program { launcher, arguments, code }
    }

    fn build(&self) -> anyhow::Result<Build> {
        Build::of_file(&self.code, crate::provenance()).context("cannot identify this program")
    }

    /// The words that start joinbench from any folder.
    fn command(&self) -> anyhow::Result<Vec<String>> {
        Ok([vec![SlurmJob::absolute(&self.launcher)?], self.arguments.clone()].concat())
    }
}

/// Plans joins inside wireless sensor networks, and says how far each plan is from optimal.
#[derive(Debug, Parser)]
#[command(name = "joinbench", bin_name = "joinbench", version)]
#[command(after_help = "Example:\n  joinbench compare --set query.selectivity=2e-4")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Compare(commands::compare::Args),
    Lifetime(commands::lifetime::Args),
    Planners(commands::planners::Args),
    Route(commands::route::Args),
    Inspect(commands::inspect::Args),
    Init(commands::init::Args),
    Plan(commands::plan::Args),
    Instance(commands::instance::Args),
    Score(commands::score::Args),
    Sweep(commands::sweep::Args),
    Suite(commands::suite::Args),
    Plot(commands::plot::Args),
    Paper(commands::paper::Args),
    Completions(commands::completions::Args),
}

/// Reads the flags that every drawing command takes, such as `--page=acm`, or says which is wrong.
pub fn drawing_options(flags: &[String]) -> Result<joinbench_plots::Options, String> {
    #[derive(Parser)]
    #[command(no_binary_name = true, disable_help_flag = true)]
    struct Flags {
        #[command(flatten)]
        look: commands::plot::drawing::Look,
    }
    Flags::try_parse_from(flags).map(|flags| flags.look.options()).map_err(|error| {
        let text = error.to_string();
        text.trim_start_matches("error: ")
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned()
    })
}

/// Runs the command in `arguments`, whose first item is the program's name, and returns its exit
/// status. It prints on standard output and standard error, and never ends the process.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    program: &Program,
) -> u8 {
    let command = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command,
        Err(usage) => {
            // If even the help cannot be printed, there is nowhere left to say so.
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let outcome = match command {
        Command::Compare(args) => commands::compare::run(args),
        Command::Lifetime(args) => commands::lifetime::run(args),
        Command::Planners(args) => commands::planners::run(args),
        Command::Route(args) => commands::route::run(args),
        Command::Inspect(args) => commands::inspect::run(args),
        Command::Init(args) => commands::init::run(args),
        Command::Plan(args) => commands::plan::run(args),
        Command::Instance(args) => commands::instance::run(args),
        Command::Score(args) => commands::score::run(args),
        Command::Sweep(args) => commands::sweep::run(args, program),
        Command::Suite(args) => commands::suite::run(args, program),
        Command::Plot(args) => commands::plot::run(args),
        Command::Paper(args) => commands::paper::run(args, program),
        Command::Completions(args) => commands::completions::run(args),
    };
    match outcome {
        Ok(()) => 0,
        Err(error) => {
            output::notice(format_args!("error: {error:#}"));
            1
        }
    }
}
