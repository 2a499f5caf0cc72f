//! Everything that the command line prints goes through here.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::Context;

/// Prints a line on stdout. A reader that has gone away, as with `| head`, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    print_if_read(text).map(drop)
}

/// As [`print`], and tells whether the reader is still there.
pub fn print_if_read(text: impl Display) -> anyhow::Result<bool> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write to standard output"),
    }
}

pub fn print_json(document: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(document)?)
}

/// Prints a line on stderr. If that fails, there is nowhere left to say so.
pub fn notice(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
