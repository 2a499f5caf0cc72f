//! The `joinbench` executable.

use std::process::ExitCode;

use joinbench::cli::{self, Program};

fn main() -> ExitCode {
    // Only sweeps need the path, and they say so if it cannot be read.
    let program = Program::executable(std::env::current_exe().unwrap_or_default());
    ExitCode::from(cli::run(std::env::args_os(), &program))
}
