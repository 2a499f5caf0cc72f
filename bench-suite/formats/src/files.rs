//! Bytes to and from the disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::FormatError;

/// Reads a file of at most `limit` bytes as UTF-8, or as the UTF-16 that its byte-order mark names.
/// Each kind of line end becomes `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FormatError> {
    let bytes = read_at_most(path, limit)
        .map_err(|error| FormatError::new(format!("cannot be read: {error}")).in_file(path))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(FormatError::new("this is not text; save it as UTF-8 text").in_file(path));
    }
    let has_returns = text.contains('\r');
    Ok(if has_returns { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// Drops the code fence round text copied from Markdown. The lines keep their numbers.
pub(crate) fn without_fence(text: &str) -> &str {
    match text.find('\n') {
        Some(end) if text.starts_with("```") => text[end..].trim_end().trim_end_matches('`'),
        _ => text,
    }
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is over the limit of {} MiB", limit >> 20));
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large());
    }
    // A pipe has no size to ask for.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Writes the whole file or leaves what was there. Missing folders are created.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FormatError> {
    write_together(&[(path, bytes)])
}

/// As [`write_atomically`], but no file is replaced until all are on the disk, so that a full disk
/// leaves the old set whole.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<(), FormatError> {
    let fault =
        |path: &Path, error| FormatError::new(format!("cannot be written: {error}")).in_file(path);
    let mut drafts = Vec::new();
    for &(path, bytes) in files {
        drafts.extend(draft(path, bytes).map_err(|error| fault(path, error))?);
    }
    drafts.into_iter().try_for_each(|(draft, path)| {
        draft.persist(&path).map_err(|failed| fault(&path, failed.error))
    })
}

/// A temporary file with these bytes, and the path that it is to take.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // Renaming would replace a device or a pipe instead of writing to it.
        return fs::write(path, bytes).map(|()| None);
    }
    // A symbolic link stays, and its target changes.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&path);
    fs::create_dir_all(folder)?;
    // Made by `File` itself, it has a normal file's mode and not a temporary file's.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(Some((draft.into_temp_path(), path)))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
