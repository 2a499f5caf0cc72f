use std::path::{Path, PathBuf};

use joinbench_formats::{FormatError, read_record, write_atomically};
use joinbench_records::experiment::Record;

/// Finished runs, one file each, named by fingerprint.
///
/// A file appears whole or not at all. No two runs share one, so any number of processes, on any
/// machines that share the folder, can fill a store without locks.
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(out: &Path) -> Store {
        Store { folder: out.join("runs") }
    }

    fn path(&self, fingerprint: &str) -> PathBuf {
        self.folder.join(format!("{fingerprint}.json"))
    }

    /// A damaged file counts as missing, so that its run is made again.
    pub fn get(&self, fingerprint: &str) -> Option<Record> {
        read_record(&self.path(fingerprint))
            .ok()
            .filter(|record: &Record| record.fingerprint == fingerprint)
    }

    pub fn put(&self, record: &Record) -> Result<(), FormatError> {
        let bytes = serde_json::to_vec(record).map_err(FormatError::new)?;
        write_atomically(&self.path(&record.fingerprint), &bytes)
    }
}
