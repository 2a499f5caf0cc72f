use std::path::PathBuf;

use anyhow::bail;

/// The flag that lets a command replace files that joinbench did not write.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Overwrite {
    /// Replace files in the output folder even if joinbench did not write them
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    const ADVICE: &str = "choose another folder, or replace it with --force";

    /// Refuses to go on if any of these files exists.
    pub fn refuse_existing(self, paths: impl IntoIterator<Item = PathBuf>) -> anyhow::Result<()> {
        match paths.into_iter().find(|path| !self.force && path.exists()) {
            Some(path) => {
                bail!("{} was not written by joinbench; {}", path.display(), Self::ADVICE)
            }
            None => Ok(()),
        }
    }

    /// What was read, unless it is to be replaced anyway.
    pub fn readable<T: Default>(self, read: anyhow::Result<T>) -> anyhow::Result<T> {
        match read {
            Err(_) if self.force => Ok(T::default()),
            read => read.map_err(|error| anyhow::anyhow!("{error:#}; {}", Self::ADVICE)),
        }
    }
}
