//! Folders of results, and the reports that are drawn from them.
//!
//! A [`Folder`] takes the results of `compare`, `lifetime` and a sweep without losing any file, and
//! [`Report::read`] draws whatever a folder holds. [`Paper`] reruns the paper's experiments. A
//! [`ResultSet`] holds one command's results in memory, to be saved later.

mod folder;
mod names;
mod overwrite;
mod paper;
mod report;
mod scoreboard;
mod set;
mod single;
mod style;
mod sweep;

use std::path::{Component, Path, PathBuf};

use joinbench_formats::FormatError;
use joinbench_runner::RunError;

pub use self::folder::Folder;
pub use self::names::check_names;
pub use self::overwrite::Overwrite;
pub use self::paper::Paper;
pub use self::report::{Drawn, Report};
pub(crate) use self::scoreboard::{save_scoreboard, scoreboard_of};
pub use self::set::ResultSet;
pub use self::style::read_style;
pub use self::sweep::{claim_for_sweep, save_slurm_job, save_sweep};

fn refused(reason: impl ToString) -> RunError {
    RunError::Refused(reason.to_string())
}

fn remove(path: &Path) -> Result<(), FormatError> {
    std::fs::remove_file(path)
        .map_err(|error| FormatError::new(format!("cannot be removed: {error}")).in_file(path))
}

/// Gives one spelling for each file, even one that does not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut resolved = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}
