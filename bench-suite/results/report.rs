//! The report, figures and tables in a folder, and the list that says which are ours.

use std::path::Path;

use joinbench_formats::{read_record, write_atomically, write_record};
use joinbench_plots::{Options, Section};
use joinbench_records::FORMAT;
use joinbench_records::experiment::Outline;
use joinbench_runner::RunError;
use serde::{Deserialize, Serialize};

use super::names::unused_in_style;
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
    unused_in_style: Vec<String>,
}

impl Report {
    pub(super) fn new<'a>(
        title: String,
        sections: Vec<Section>,
        options: &Options,
        outlines: impl Iterator<Item = &'a Outline>,
    ) -> Report {
        let unused_in_style = unused_in_style(options, outlines, &sections);
        Report { title, sections, unused_in_style }
    }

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
        self.write(folder, options, overwrite, false)
    }

    /// As [`save`](Self::save), for results that have not changed since they were last drawn. If
    /// `options` names some figures and the folder has a report, only those figures are replaced.
    pub fn redraw(
        &self,
        folder: &Path,
        options: &Options,
        overwrite: Overwrite,
    ) -> Result<Drawn, RunError> {
        let only_figures = !options.figures.is_empty() && folder.join("report.html").exists();
        self.write(folder, options, overwrite, only_figures)
    }

    fn write(
        &self,
        folder: &Path,
        options: &Options,
        overwrite: Overwrite,
        only_figures: bool,
    ) -> Result<Drawn, RunError> {
        let mut files =
            joinbench_plots::report(&self.title, &self.sections, options).map_err(refused)?;
        files.retain(|file| !only_figures || file.name.starts_with("figures/"));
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
        if only_figures {
            return Ok(Drawn { format: FORMAT, files: names });
        }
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
            "{}Drew {} figures and {} tables; see {}",
            self.warning(),
            self.sections.iter().map(|section| section.figures.len()).sum::<usize>(),
            self.sections.iter().map(|section| section.tables.len()).sum::<usize>(),
            folder.join("report.html").display()
        )
    }

    /// Says what was drawn, when only some figures were asked for.
    pub fn describe_figures(&self, folder: &Path) -> String {
        let figures = self.sections.iter().flat_map(|section| &section.figures);
        let names: Vec<&str> = figures.map(|figure| figure.name.as_str()).collect();
        let home = folder.join("figures");
        format!("{}Drew {}; see {}", self.warning(), names.join(", "), home.display())
    }

    fn warning(&self) -> String {
        match &self.unused_in_style[..] {
            [] => String::new(),
            names => format!("This drawing has no use for these names in the style: {names:?}\n"),
        }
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
