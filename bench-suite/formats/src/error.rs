use std::fmt;
use std::path::{Path, PathBuf};

use joinbench_model::InputError;

use crate::refusal::Expected;

/// Input that cannot be used: where it is, as far as that is known, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatError {
    /// The file that holds the fault.
    pub file: Option<PathBuf>,
    /// The line that holds the fault, counted from 1.
    pub line: Option<usize>,
    /// A dotted key, such as `network.radius`.
    pub key: Option<String>,
    /// The cause, and what to do about it.
    pub message: String,
    /// If this is set, the error ends with a list of the forms that are read.
    pub(crate) expected: Option<Expected>,
}

impl FormatError {
    /// An error that has no place yet.
    pub fn new(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        FormatError { file: None, line: None, key: None, message, expected: None }
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the line, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        FormatError { line: Some(line), ..self }
    }

    /// Names the dotted key.
    pub fn at_key(self, key: impl Into<String>) -> Self {
        FormatError { key: Some(key.into()), ..self }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(out, "{}: ", file.display())?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        if let Some(key) = &self.key {
            write!(out, "{}: ", on_one_line(key))?;
        }
        out.write_str(&on_one_line(&self.message))?;
        self.expected.map_or(Ok(()), |expected| expected.fmt(out))
    }
}

/// Ids and names from a file may hold line ends, or codes that a terminal would obey.
fn on_one_line(text: &str) -> String {
    let shown = |next: char| {
        if next.is_control() { next.escape_debug().collect() } else { next.to_string() }
    };
    text.chars().map(shown).collect()
}

impl std::error::Error for FormatError {}

impl From<InputError> for FormatError {
    fn from(error: InputError) -> Self {
        FormatError::new(error.advice).at_key(error.key)
    }
}

/// A user's text in quotes, cut short and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
