use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, output};

/// Print a script that completes joinbench's commands and flags in your shell
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench completions bash > ~/.local/share/bash-completion/completions/joinbench"
)]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "joinbench", &mut script);
    output::print(String::from_utf8(script)?.trim_end())
}
