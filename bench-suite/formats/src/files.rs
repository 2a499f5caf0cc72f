//! Bytes to and from the disk.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use tempfile::NamedTempFile;

use crate::FormatError;

/// The most text that a gzip file may hold. A megabyte of gzip can unpack to a gigabyte.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The name of a file that is still being written starts with this.
const DRAFT_PREFIX: &str = ".joinbench-draft-";

/// Reads a file of at most `limit` bytes as UTF-8, or as the UTF-16 that its byte-order mark names.
/// A gzip file is unpacked first, whatever its name. Each kind of line end becomes `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FormatError> {
    let unreadable = |error| FormatError::new(format!("cannot be read: {error}")).in_file(path);
    let mut bytes = read_at_most(path, limit).map_err(unreadable)?;
    if bytes.contains(&0) {
        return Err(FormatError::new("this is not text; save it as UTF-8 text").in_file(path));
    }
    if bytes.contains(&b'\r') {
        // This works in place, as a copy would double the memory that a large file takes.
        let mut previous = 0;
        bytes.retain_mut(|byte| {
            let is_second_half = std::mem::replace(&mut previous, *byte) == b'\r' && *byte == b'\n';
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            !is_second_half
        });
    }
    String::from_utf8(bytes).map_err(|error| unreadable(io::Error::other(error)))
}

/// Drops the code fence round text copied from Markdown. The lines keep their numbers.
pub(crate) fn without_fence(text: &str) -> &str {
    match text.find('\n') {
        Some(end) if text.starts_with("```") => text[end..].trim_end().trim_end_matches('`'),
        _ => text,
    }
}

/// Returns the file's text in UTF-8.
fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = |what: &str, limit: u64| {
        io::Error::other(format!("{what} is over the limit of {} MiB", limit >> 20))
    };
    let mut file = BufReader::new(File::open(path)?);
    let size = file.get_ref().metadata()?.len();
    if size > limit {
        return Err(too_large("it", limit));
    }
    let (source, what, limit): (Box<dyn Read>, _, _) =
        match file.fill_buf()?.starts_with(&GZIP_MAGIC) {
            true => {
                (Box::new(MultiGzDecoder::new(file)), "unpacked, it", limit.min(MAX_UNPACKED_BYTES))
            }
            false => (Box::new(file), "it", limit),
        };
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text =
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(source);
    // Neither a pipe nor a gzip file has a size to ask for.
    let mut bytes = Vec::with_capacity(size as usize);
    text.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    bytes.shrink_to_fit();
    if bytes.len() as u64 > limit { Err(too_large(what, limit)) } else { Ok(bytes) }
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
        drafts.push(draft(path, bytes).map_err(|error| fault(path, error))?);
    }
    let persist = |draft: Option<(NamedTempFile, PathBuf)>| {
        draft.map_or(Ok(()), |(file, path)| {
            file.persist(path).map(drop).map_err(|failed| failed.error)
        })
    };
    drafts.into_iter().zip(files).try_for_each(|(first, &(path, bytes))| {
        let written = persist(first).or_else(|error| match error.kind() {
            // Where machines do not see each other's locks, another run can take a draft for dead.
            io::ErrorKind::NotFound => persist(draft(path, bytes)?),
            _ => Err(error),
        });
        written.map_err(|error| fault(path, error))
    })
}

/// Returns a locked temporary file with these bytes, and the path that it is to take.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // Renaming would replace a device or a pipe instead of writing to it.
        return fs::write(path, bytes).map(|()| None);
    }
    // A symbolic link stays, and its target changes.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&path);
    fs::create_dir_all(folder)?;
    remove_dead_drafts(folder);
    // Made by `File` itself, it has a normal file's mode and not a temporary file's.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // A file system without locks only keeps its dead drafts.
    let _ = draft.as_file().try_lock();
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(Some((draft, path)))
}

/// Removes the drafts that killed runs left in a folder, the first time that this process writes
/// there. A lock ends with its process, so a draft that can be locked has no writer.
fn remove_dead_drafts(folder: &Path) {
    static TIDIED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !TIDIED.lock().is_ok_and(|mut tidied| tidied.insert(folder.to_owned())) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        // NFS locks only a file that is open for writing.
        let open = || File::options().write(true).open(entry.path());
        if is_draft && open().is_ok_and(|file| file.try_lock().is_ok()) {
            // A draft that stays does no harm, so this is no reason to fail the write.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
