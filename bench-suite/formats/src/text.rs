//! The text of a data file, before its format is known.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use joinbench_model::limits::MAX_FILE_BYTES;
use serde_json::value::RawValue;

use crate::error::quoted;
use crate::{FormatError, read_text};

/// What a `.gz` file may hold. A megabyte of gzip can unpack to a gigabyte.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

/// Reads a file of positions, links or readings, unpacking it if its name ends in `.gz`.
pub(crate) fn read_data(path: &Path) -> Result<String, FormatError> {
    if let Some(name) = crate::built_in_name(path) {
        return crate::built_in::network(name).map(str::to_owned);
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        return read_text(path, MAX_FILE_BYTES);
    }
    unpack(path, MAX_UNPACKED_BYTES)
        .map_err(|error| FormatError::new(format!("cannot be unpacked: {error}")).in_file(path))
}

fn unpack(path: &Path, limit: u64) -> io::Result<String> {
    let mut text = String::new();
    let mut unpacked = MultiGzDecoder::new(File::open(path)?).take(limit + 1);
    let read = unpacked.read_to_string(&mut text);
    if unpacked.limit() == 0 {
        let limit = limit >> 20;
        return Err(io::Error::other(format!("it holds over {limit} MiB, the limit for gzip")));
    }
    if text.contains('\0') {
        return Err(io::Error::other("it does not hold text"));
    }
    read.map(|_| text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn gzip_is_unpacked_only_up_to_the_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut packer = flate2::write::GzEncoder::new(file.as_file(), Default::default());
        packer.write_all(&[b'7'; 100]).and_then(|()| packer.try_finish()).unwrap();
        assert_eq!(unpack(file.path(), 100).unwrap().len(), 100);
        assert!(unpack(file.path(), 99).unwrap_err().to_string().contains("limit"));
    }
}
