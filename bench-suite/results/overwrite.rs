use std::fmt::Display;
use std::path::PathBuf;

use joinbench_runner::RunError;

use super::refused;

const ADVICE: &str = "choose another folder, or replace it with --force";

/// Which files in a folder of results may be replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Only the files that joinbench wrote may be replaced.
    #[default]
    OwnFiles,
    /// Any file that is in the way may be replaced.
    Anything,
}

impl Overwrite {
    /// Refuses to go on if any of these files, which joinbench did not write, exists.
    pub(crate) fn refuse_existing(
        self,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), RunError> {
        match paths.into_iter().find(|path| self != Overwrite::Anything && path.exists()) {
            Some(path) => {
                Err(refused(format!("{} was not written by joinbench; {ADVICE}", path.display())))
            }
            None => Ok(()),
        }
    }

    /// Gives what was read. A file that cannot be read is an error, unless it may be replaced.
    pub(crate) fn readable<T: Default>(self, read: Result<T, impl Display>) -> Result<T, RunError> {
        match read {
            Err(_) if self == Overwrite::Anything => Ok(T::default()),
            read => read.map_err(|error| refused(format!("{error}; {ADVICE}"))),
        }
    }
}
