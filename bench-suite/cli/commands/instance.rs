use std::path::PathBuf;

use joinbench_runner::external::write_instance;

use crate::cli::options::{Overrides, protect_inputs};
use crate::cli::output;

/// Export the instance as JSON, just as an outside planner reads it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench instance scenario.toml | python3 mine.py | joinbench score scenario.toml -"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// Save the instance here [default: print it]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the instance even when it is saved
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let loaded = args.overrides.load(args.scenario.as_deref())?;
    protect_inputs(args.out.as_deref(), args.scenario.as_deref(), &loaded)?;
    let mut document = Vec::new();
    write_instance(&loaded.problem, &mut document)?;
    if let Some(path) = &args.out {
        joinbench_formats::write_atomically(path, &document)?;
        if !args.json {
            return output::print(format_args!("Wrote {}", path.display()));
        }
    }
    output::print(str::from_utf8(&document)?.trim_end())
}
