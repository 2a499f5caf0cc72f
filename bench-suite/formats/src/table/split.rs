//! Lines into cells. The csv crate cannot split at aligned spaces, and it lets an unclosed quote
//! swallow the rest of a file.

use std::borrow::Cow;

use joinbench_model::limits::MAX_COLUMNS;

use super::number::is_number;
use crate::FormatError;

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    Char(char),
    /// Any run of white space.
    Spaces,
    /// A tab or at least two spaces, so that one space may stand inside a cell.
    Gaps,
    /// Any run of commas and white space.
    Mixed,
}

impl Separator {
    pub fn name(self) -> &'static str {
        match self {
            Separator::Char(',') => "commas",
            Separator::Char(';') => "semicolons",
            Separator::Char('\t') => "tabs",
            Separator::Char('|') => "bars",
            Separator::Char(_) | Separator::Spaces | Separator::Gaps => "spaces",
            Separator::Mixed => "commas and spaces",
        }
    }

    /// Whether an empty cell leaves a trace.
    pub fn keeps_empty_cells(self) -> bool {
        matches!(self, Separator::Char(_))
    }

    fn is_padding(self, next: char) -> bool {
        let is_space = next.is_whitespace() && next != '\n' && self != Separator::Char(next);
        is_space || next == '\u{feff}' || (self == Separator::Mixed && next == ',')
    }

    /// The length of the unquoted cell that `text` starts with.
    fn cell_length(self, text: &str) -> usize {
        let ends_cell = |&(at, next): &(usize, char)| match self {
            Separator::Char(separator) => next == separator || next == '\n',
            Separator::Gaps if next == ' ' => text[at + 1..].starts_with(char::is_whitespace),
            _ => next == '\n' || self.is_padding(next),
        };
        text.char_indices().find(ends_cell).map_or(text.len(), |(at, _)| at)
    }
}

/// One row of a table, with its cells trimmed and unquoted.
#[derive(Clone, Debug)]
pub(crate) struct Row<'a> {
    /// Where it starts, counted from 1.
    pub line: usize,
    /// As written.
    pub text: &'a str,
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    /// Empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The rows of a text, without its comments, empty rows, rules and code fences.
#[derive(Clone, Debug)]
pub(crate) struct Splitter<'a> {
    rest: &'a str,
    line: usize,
    separator: Separator,
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str, first_line: usize, separator: Separator) -> Self {
        Splitter { rest: text, line: first_line, separator }
    }

    /// The cells at the start of the text, and their length up to the end of the line.
    fn split(&self) -> Result<(Vec<Cow<'a, str>>, usize), String> {
        let separator = self.separator;
        let (mut rest, mut cells) = (self.rest, Vec::<Cow<str>>::new());
        loop {
            rest = rest.trim_start_matches(|next| separator.is_padding(next));
            let ends_row = || {
                let follows_number = || cells.last().is_some_and(|cell| is_number(cell));
                at_line_end(rest) || (rest.starts_with('#') && follows_number())
            };
            if !separator.keeps_empty_cells() && ends_row() {
                break;
            }
            if cells.len() == MAX_COLUMNS {
                return Err(format!("a row may have at most {MAX_COLUMNS} cells"));
            }
            let (cell, after) = match quoted_cell(rest, separator)? {
                Some(found) => found,
                None => plain_cell(rest, separator),
            };
            cells.push(cell);
            rest = after;
            if let Separator::Char(separator) = separator {
                let Some(after) = rest.strip_prefix(separator) else { break };
                rest = after;
            }
        }
        Ok((cells, self.rest.len() - rest.len() + first_line(rest).len()))
    }

    fn pass(&mut self, length: usize) -> &'a str {
        let passed = &self.rest[..length];
        self.line += passed.matches('\n').count() + 1;
        self.rest = self.rest.get(length + 1..).unwrap_or_default();
        passed
    }
}

impl<'a> Iterator for Splitter<'a> {
    type Item = Result<Row<'a>, FormatError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            let (line, text) = (self.line, first_line(self.rest));
            if is_decoration(text) {
                self.pass(text.len());
                continue;
            }
            match self.split() {
                Ok((cells, length)) => {
                    let row = Row { line, text: self.pass(length), cells };
                    if row.width() > 0 {
                        return Some(Ok(row));
                    }
                }
                Err(message) => {
                    self.pass(text.len());
                    return Some(Err(FormatError::new(message).at_line(line)));
                }
            }
        }
        None
    }
}

/// What a comment line says.
pub(super) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let is_spreadsheet_error = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"]
        .iter()
        .any(|e| line.starts_with(e));
    let is_comment = line.starts_with(['#', '%']) || line.starts_with("//");
    (is_comment && !is_spreadsheet_error).then(|| line.trim_start_matches(['#', '%', '/']))
}

fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let is_rule = || {
        line.chars().all(|next| "-=+|: \t".contains(next))
            && (line.contains("---") || line.contains("==="))
    };
    line.is_empty() || comment(line).is_some() || line.starts_with("```") || is_rule()
}

fn first_line(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(line, _)| line)
}

fn at_line_end(text: &str) -> bool {
    text.is_empty() || text.starts_with('\n')
}

fn plain_cell(text: &str, separator: Separator) -> (Cow<'_, str>, &str) {
    let cell = &text[..separator.cell_length(text)];
    let before_comment = cell.split_once('#').map(|(before, _)| before);
    let number = before_comment.filter(|before| before.ends_with(' ') && is_number(before.trim()));
    let cell = number.unwrap_or(cell);
    (Cow::Borrowed(cell.trim_end()), &text[cell.len()..])
}

/// The quoted cell that `text` starts with, if it does, and the text after it.
fn quoted_cell(text: &str, separator: Separator) -> Result<Option<(Cow<'_, str>, &str)>, String> {
    let unclosed = || "a quote opens here and is not closed".to_owned();
    let Some(body) = text.strip_prefix('"') else { return Ok(None) };
    let mut end = body.find('"').ok_or_else(unclosed)?;
    while body[end + 1..].starts_with('"') {
        end += 2 + body[end + 2..].find('"').ok_or_else(unclosed)?;
    }
    let (inside, after) = (&body[..end], &body[end + 1..]);
    let (trailing, after) = after.split_at(separator.cell_length(after));
    match (trailing.trim().is_empty(), inside.contains('"')) {
        (true, false) => Ok(Some((Cow::Borrowed(inside.trim()), after))),
        (true, true) => Ok(Some((Cow::Owned(inside.trim().replace("\"\"", "\"")), after))),
        (false, _) if inside.contains('\n') => Err(unclosed()),
        // As in `"Big" lamp`, where the quotes are part of the text.
        (false, _) => Ok(None),
    }
}
