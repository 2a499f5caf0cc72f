//! Findings, figures and tables, gathered in one page that needs no other file.

mod opening;
mod page;
mod section;

pub(crate) use opening::Opening;
use rayon::prelude::*;
pub use section::Section;

use crate::{Figure, File, Options, PlotError};

/// Refuses a column or a figure that the options name and no section has.
fn check_choices(sections: &[Section], options: &Options) -> Result<(), PlotError> {
    let tables = || sections.iter().flat_map(|section| &section.tables);
    if let Some(name) = options.columns.iter().find(|name| !tables().any(|table| table.has(name))) {
        return Err(PlotError::new(format!("no table of these results has the column {name}")));
    }
    let names: Vec<String> = sections.iter().flat_map(|it| it.figure_names.clone()).collect();
    let drawn = || sections.iter().flat_map(|section| &section.figures);
    let is_drawn = |wanted: &&String| {
        drawn().any(|it| it.name == **wanted || it.name.ends_with(&format!("-{wanted}")))
    };
    match options.figures.iter().find(|wanted| !is_drawn(wanted)) {
        Some(wanted) => Err(PlotError::absent("figure", wanted, &names)),
        None => Ok(()),
    }
}

/// The report as one HTML page that needs no other file. It makes no PDF or PNG.
pub fn report_html(
    title: &str,
    sections: &[Section],
    options: &Options,
) -> Result<String, PlotError> {
    check_choices(sections, options)?;
    page::render(title, sections, options)
}

/// Makes `report.html`, and the files of every figure and table in it.
pub fn report(
    title: &str,
    sections: &[Section],
    options: &Options,
) -> Result<Vec<File>, PlotError> {
    let page = report_html(title, sections, options)?;
    let figures: Vec<&Figure> = sections.iter().flat_map(|section| &section.figures).collect();
    let rendered = figures.par_iter().map(|figure| figure.files_with(options));
    let mut files: Vec<File> =
        rendered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    for whole in sections.iter().flat_map(|section| &section.tables) {
        let file = |ending, bytes| File::new(format!("tables/{}.{ending}", whole.name), bytes);
        let shown = whole.for_reading(options);
        files.push(file("csv", whole.csv()?));
        files.push(file("md", shown.markdown().into()));
        files.push(file("tex", shown.latex().into()));
    }
    files.push(File::new("report.html".to_owned(), page.into()));
    Ok(files)
}
