use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use joinbench_formats::{FormatError, read_record, write_atomically};
use joinbench_records::experiment::Record;

const UNPOISONED: &str = "nothing panics while the store is locked";

/// Finished runs, by fingerprint.
pub enum Store {
    /// Each run has a file, which appears whole or not at all. No two runs share one, so any number
    /// of processes, on any machines that share the folder, can fill it without locks.
    Folder(PathBuf),
    Memory(Mutex<HashMap<String, Record>>),
}

impl Store {
    /// A damaged file counts as missing, so that its run is made again.
    pub fn get(&self, fingerprint: &str) -> Option<Record> {
        match self {
            Store::Folder(out) => read_record(&path(out, fingerprint))
                .ok()
                .filter(|record: &Record| record.fingerprint == fingerprint),
            Store::Memory(records) => records.lock().expect(UNPOISONED).get(fingerprint).cloned(),
        }
    }

    pub fn put(&self, record: &Record) -> Result<(), FormatError> {
        match self {
            Store::Folder(out) => {
                let bytes = serde_json::to_vec(record).map_err(FormatError::new)?;
                write_atomically(&path(out, &record.fingerprint), &bytes)
            }
            Store::Memory(records) => {
                records
                    .lock()
                    .expect(UNPOISONED)
                    .insert(record.fingerprint.clone(), record.clone());
                Ok(())
            }
        }
    }
}

fn path(out: &Path, fingerprint: &str) -> PathBuf {
    out.join("runs").join(format!("{fingerprint}.json"))
}
