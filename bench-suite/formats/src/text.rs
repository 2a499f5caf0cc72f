//! The text of a data file, before its format is known.

use std::path::Path;

use joinbench_model::limits::MAX_FILE_BYTES;
use serde_json::value::RawValue;

use crate::error::quoted;
use crate::{FormatError, read_text};

/// Reads a file of positions, links, resources or readings.
pub(crate) fn read_data(path: &Path) -> Result<String, FormatError> {
    match crate::built_in_name(path) {
        Some(name) => crate::built_in::network(name).map(str::to_owned),
        None => read_text(path, MAX_FILE_BYTES),
    }
}

/// Refuses text in which reading has replaced bytes that are not UTF-8.
pub(crate) fn decoded(text: &str) -> Result<&str, String> {
    match text.contains(char::REPLACEMENT_CHARACTER) {
        true => {
            Err(format!("{} has bytes that are not UTF-8; save the file as UTF-8", quoted(text)))
        }
        false => Ok(text),
    }
}

pub(crate) fn is_json(text: &str) -> bool {
    // JSON has no comments, but it should be the JSON parser that says so.
    let mut lines = text.lines().map(|line| line.trim_start_matches([' ', '\t', '[']));
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"));
    first.is_some_and(|line| line.starts_with('{'))
        || (text.trim_start().starts_with('[') && serde_json::from_str::<&RawValue>(text).is_ok())
}

pub(crate) fn is_xml(text: &str) -> bool {
    let starts = ["<?xml", "<!", "<simconf", "<simulation", "<kml", "<gpx", "<html"];
    starts.iter().any(|start| text.trim_start().starts_with(start))
}

/// A JSON string's content, or anything else as written. Null and the empty string are `None`.
pub(crate) fn text_of(value: &RawValue) -> Option<String> {
    let text = serde_json::from_str(value.get()).unwrap_or_else(|_| Some(value.get().to_owned()));
    text.filter(|text: &String| !text.is_empty())
}

/// Finds the lines of places in a text. It reads the text once if they are asked for in order.
#[derive(Clone)]
pub(crate) struct LineFinder<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineFinder<'a> {
    pub fn new(text: &'a str) -> Self {
        LineFinder { text, offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        if offset < self.offset {
            *self = LineFinder::new(self.text);
        }
        self.line += self.text[self.offset..offset].matches('\n').count();
        self.offset = offset;
        self.line
    }

    /// The line where a slice of the text starts.
    pub fn line_of(&mut self, part: &str) -> usize {
        self.line_at(part.as_ptr() as usize - self.text.as_ptr() as usize)
    }
}
