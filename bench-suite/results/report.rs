//! The report, figures and tables in a folder, and the list that says which are ours.

use std::path::Path;

use joinbench_formats::{read_record, write_atomically, write_record};
use joinbench_plots::{Options, Section};
use joinbench_records::FORMAT;
use joinbench_runner::RunError;
use serde::{Deserialize, Serialize};

use super::{Folder, Overwrite, paper, refused, remove};

const INDEX: &str = "drawn.json";

/// The files of the last drawing in a folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Drawn {
    format: u32,
    files: Vec<String>,
}

/// A report with its figures and tables, held in memory.
#[non_exhaustive]
pub struct Report {
    /// The title of the page.
    pub title: String,
    /// One section for each kind of result, or for each experiment of the paper.
    pub sections: Vec<Section>,
}

impl Report {
    /// Draws the results that `compare`, `lifetime`, a sweep or the paper's rerun saved in a folder.
    pub fn read(folder: &Path, options: &Options) -> Result<Report, RunError> {
        match paper::holds_results(folder) {
            true => paper::report(folder, options),
            false => Folder::read(folder)?.report(options),
        }
    }

    /// Writes the report with its figures and tables. Those of an earlier drawing that this one lacks
    /// are removed, so that a stale figure cannot pass for a new one.
    pub fn save(
        &self,
        folder: &Path,
        options: &Options,
        overwrite: Overwrite,
    ) -> Result<Drawn, RunError> {
        let files =
            joinbench_plots::report(&self.title, &self.sections, options).map_err(refused)?;
        let names: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
        let present: Vec<&String> =
            names.iter().filter(|name| folder.join(name).exists()).collect();
        let earlier = claim(folder, overwrite)?;
        overwrite.refuse_existing(
            present
                .into_iter()
                .filter(|name| !earlier.contains(name))
                .map(|name| folder.join(name)),
        )?;

        // The index lists both drawings until the end, so that an interruption disowns no file.
        let stale: Vec<String> = earlier.into_iter().filter(|name| !names.contains(name)).collect();
        let index = folder.join(INDEX);
        write_record(&index, &Drawn { format: FORMAT, files: [&names[..], &stale].concat() })?;
        files
            .iter()
            .try_for_each(|file| write_atomically(&folder.join(&file.name), &file.bytes))?;
        for name in &stale {
            let (path, home) = (folder.join(name), Path::new(name).parent());
            if ["figures", "tables"].iter().any(|ours| home == Some(Path::new(ours)))
                && path.is_file()
            {
                remove(&path)?;
            }
        }
        let drawn = Drawn { format: FORMAT, files: names };
        write_record(&index, &drawn)?;
        Ok(drawn)
    }

    /// Says what was drawn, for a report that was saved in `folder`.
    pub fn describe(&self, folder: &Path) -> String {
        format!(
            "Drew {} figures and {} tables; see {}",
            self.sections.iter().map(|section| section.figures.len()).sum::<usize>(),
            self.sections.iter().map(|section| section.tables.len()).sum::<usize>(),
            folder.join("report.html").display()
        )
    }
}

/// Refuses a folder with someone else's report, and gives the files of the last drawing.
pub(super) fn claim(folder: &Path, overwrite: Overwrite) -> Result<Vec<String>, RunError> {
    // Asked first: a drawing that is under way elsewhere writes its index before its report.
    let (report, index) = (folder.join("report.html"), folder.join(INDEX));
    let has_report = report.exists();
    if !index.exists() {
        return overwrite.refuse_existing(has_report.then_some(report)).map(|()| Vec::new());
    }
    overwrite.readable(read_record(&index).map(|drawn: Drawn| drawn.files))
}
