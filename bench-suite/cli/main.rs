//! The `joinbench` command. Only this binary prints or exits.

mod commands;
mod folder;
mod options;
mod output;
mod progress;
mod report;
mod table;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Plans joins inside wireless sensor networks, and says how far each plan is from optimal.
#[derive(Debug, Parser)]
#[command(name = "joinbench", version)]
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
    Plot(commands::plot::Args),
    Paper(commands::paper::Args),
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Compare(args) => commands::compare::run(args),
        Command::Lifetime(args) => commands::lifetime::run(args),
        Command::Planners(args) => commands::planners::run(args),
        Command::Route(args) => commands::route::run(args),
        Command::Inspect(args) => commands::inspect::run(args),
        Command::Init(args) => commands::init::run(args),
        Command::Plan(args) => commands::plan::run(args),
        Command::Instance(args) => commands::instance::run(args),
        Command::Score(args) => commands::score::run(args),
        Command::Sweep(args) => commands::sweep::run(args),
        Command::Plot(args) => commands::plot::run(args),
        Command::Paper(args) => commands::paper::run(args),
        Command::Completions(args) => commands::completions::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::notice(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
