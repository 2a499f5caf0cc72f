//! The report, figures and tables in a folder, and the list that says which are ours.

use std::path::Path;

use anyhow::Context;
use joinbench_formats::{read_record, write_atomically, write_record};
use joinbench_plots::{Options, Section};
use joinbench_records::FORMAT;
use serde::{Deserialize, Serialize};

use super::Overwrite;

const INDEX: &str = "drawn.json";

/// The files of the last drawing in a folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Drawn {
    format: u32,
    files: Vec<String>,
}

/// Refuses a folder with someone else's report, and gives the files of the last drawing.
pub fn claim(folder: &Path, overwrite: Overwrite) -> anyhow::Result<Vec<String>> {
    // Asked first: a drawing that is under way elsewhere writes its index before its report.
    let (report, index) = (folder.join("report.html"), folder.join(INDEX));
    let has_report = report.exists();
    if !index.exists() {
        return overwrite.refuse_existing(has_report.then_some(report)).map(|()| Vec::new());
    }
    overwrite.readable(read_record(&index).map(|drawn: Drawn| drawn.files).map_err(Into::into))
}

/// Writes the report with its figures and tables. Those of an earlier drawing that this one lacks
/// are removed, so that a stale figure cannot pass for a new one.
pub fn save(
    folder: &Path,
    title: &str,
    sections: &[Section],
    options: &Options,
    overwrite: Overwrite,
) -> anyhow::Result<Drawn> {
    let files = joinbench_plots::report(title, sections, options)?;
    let names: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
    let present: Vec<&String> = names.iter().filter(|name| folder.join(name).exists()).collect();
    let earlier = claim(folder, overwrite)?;
    overwrite.refuse_existing(
        present.into_iter().filter(|name| !earlier.contains(name)).map(|name| folder.join(name)),
    )?;

    // The index lists both drawings until the end, so that an interruption disowns no file.
    let stale: Vec<String> = earlier.into_iter().filter(|name| !names.contains(name)).collect();
    let index = folder.join(INDEX);
    write_record(&index, &Drawn { format: FORMAT, files: [&names[..], &stale].concat() })?;
    files.iter().try_for_each(|file| write_atomically(&folder.join(&file.name), &file.bytes))?;
    for name in &stale {
        let (path, home) = (folder.join(name), Path::new(name).parent());
        if ["figures", "tables"].iter().any(|ours| home == Some(Path::new(ours))) && path.is_file()
        {
            std::fs::remove_file(&path)
                .with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    let drawn = Drawn { format: FORMAT, files: names };
    write_record(&index, &drawn)?;
    Ok(drawn)
}

pub fn describe(folder: &Path, sections: &[Section]) -> String {
    format!(
        "Drew {} figures and {} tables; see {}",
        sections.iter().map(|section| section.figures.len()).sum::<usize>(),
        sections.iter().map(|section| section.tables.len()).sum::<usize>(),
        folder.join("report.html").display()
    )
}
